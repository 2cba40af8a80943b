//! Acting on a window from outside, and waiting for what it shows.

use std::cell::Cell;
use std::process::Command;
use std::time::{Duration, Instant};

use hitofude::window::Stage;
use hitofude::{Color, Vec2};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

pub const BLUE: Color = Color::rgb(0, 0, 255);

/// A pixel of the X screen. With no window manager, the window lies at its top left.
pub fn pixel(at: Vec2) -> Color {
    let (x11, screen) = x11rb::connect(None).unwrap();
    let root = x11.setup().roots[screen].root;
    let request = x11.get_image(ImageFormat::Z_PIXMAP, root, at.x as i16, at.y as i16, 1, 1, !0);
    let bgr = request.unwrap().reply().unwrap().data;
    Color::rgb(bgr[2], bgr[1], bgr[0])
}

pub fn xdotool(line: &str) {
    assert!(Command::new("xdotool").args(line.split(' ')).status().unwrap().success());
}

pub fn resize(stage: &Stage, width: u32, height: u32) {
    _ = stage.window().request_inner_size(hitofude::winit::dpi::PhysicalSize::new(width, height));
}

/// What to do, and then what to wait for.
pub type Step<'a> = (&'a str, &'a dyn Fn(&mut Stage), &'a dyn Fn(&mut Stage) -> bool);

/// Takes steps in turn, and closes the window after the last.
pub struct Script<'a> {
    steps: &'a [Step<'a>],
    deadline: Option<Instant>,
}

impl<'a> Script<'a> {
    pub fn new(steps: &'a [Step<'a>]) -> Self {
        Self { steps, deadline: None }
    }

    pub fn update(&mut self, stage: &mut Stage) {
        let (name, act, is_met) = self.steps[0];
        let limit = *self.deadline.get_or_insert_with(|| {
            act(stage);
            Instant::now() + Duration::from_secs(60)
        });
        assert!(Instant::now() < limit, "still waiting for {name}");
        if is_met(stage) {
            (self.steps, self.deadline) = (&self.steps[1..], None);
        }
        if self.is_done() {
            stage.exit();
        }
    }

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }
}

/// Whether thirty more updates have passed without a frame. `last` holds the latest frame, and the updates since.
pub fn has_stalled(stage: &Stage, last: &Cell<(u64, u32)>) -> bool {
    let (frame, step) = last.get();
    let stalled = frame == stage.frames();
    last.set((stage.frames(), if stalled { step + 1 } else { 0 }));
    stalled && step > 0 && step % 30 == 0
}
