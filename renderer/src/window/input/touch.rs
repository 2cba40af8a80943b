//! Fingers on a touch screen.

use glam::Vec2;
use winit::event::TouchPhase;

use crate::target::Letterbox;

/// One finger, from [`Input::touches`](crate::window::Input::touches).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    id: u64,
    start: Vec2,
    position: Vec2,
    is_new: bool,
    has_ended: bool,
    is_pointer: bool,
}

impl Touch {
    /// A number that stays the same until the finger is lifted.
    pub fn id(self) -> u64 {
        self.id
    }

    /// Where it is, in screen coordinates.
    pub fn position(self) -> Vec2 {
        self.position
    }

    /// Where it came down, in screen coordinates.
    pub fn start(self) -> Vec2 {
        self.start
    }

    /// Whether it came down since the last update.
    pub fn is_new(self) -> bool {
        self.is_new
    }

    /// Whether it was lifted since the last update. The next update will not see it.
    pub fn has_ended(self) -> bool {
        self.has_ended
    }

    /// Applies an event to the finger that it is about, and returns that.
    pub(super) fn follow(all: &mut Vec<Self>, event: &winit::event::Touch) -> Option<Self> {
        let (id, position) =
            (event.id, Vec2::new(event.location.x as f32, event.location.y as f32));
        if event.phase == TouchPhase::Started {
            all.iter_mut().filter(|it| it.id == id).for_each(Self::end);
            let is_pointer = all.iter().all(|it| it.has_ended);
            all.push(Self {
                id,
                start: position,
                position,
                is_new: true,
                has_ended: false,
                is_pointer,
            });
        }
        let touch = all.iter_mut().find(|it| it.id == id && !it.has_ended)?;
        touch.position = position;
        touch.has_ended = matches!(event.phase, TouchPhase::Ended | TouchPhase::Cancelled);
        Some(*touch)
    }

    pub(super) fn is_pointer(self) -> bool {
        self.is_pointer
    }

    pub(super) fn on_screen(self, letterbox: Letterbox) -> Self {
        Self {
            start: letterbox.to_screen(self.start),
            position: letterbox.to_screen(self.position),
            ..self
        }
    }

    pub(super) fn end(&mut self) {
        self.has_ended = true;
    }

    /// Returns whether the next update sees it.
    pub(super) fn end_step(&mut self) -> bool {
        self.is_new = false;
        !self.has_ended
    }
}
