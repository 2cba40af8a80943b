//! The menu that Esc opens.

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;

use super::SCREEN;
use super::art::frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Resume,
    Restart,
    Quit,
}

const CHOICES: [Choice; 3] = [Choice::Resume, Choice::Restart, Choice::Quit];

pub struct Menu {
    root: NodeId,
    buttons: [NodeId; 3],
    selected: usize,
    /// A pointer at rest must not take the selection back from the keys.
    last_pointer: Option<Vec2>,
}

impl Menu {
    pub fn new(scene: &mut Scene, parent: NodeId) -> Result<Self, Error> {
        let veil = Node::rect(SCREEN, Color::rgba(10, 14, 44, 150)).with_position(SCREEN / 2.0);
        let root = scene.add(parent, veil.named("menu").with_visible(false));
        let panel = Node::new(frame(duel::PANEL, [240.0, 52.0])?);
        let buttons = std::array::from_fn(|index| {
            let button = scene.add(root, panel.clone().at(0.0, (index as f32 - 1.0) * 68.0));
            scene.add(button, Node::text(["Resume", "Start again", "Quit"][index], 22.0));
            button
        });
        Ok(Self { root, buttons, selected: 0, last_pointer: None })
    }

    pub fn open(&mut self, scene: &mut Scene, open: bool) {
        scene.node_mut(self.root).set_visible(open);
        self.selected = 0;
    }

    pub fn selected(&self) -> Choice {
        CHOICES[self.selected]
    }

    /// Moves the selection by some buttons, wrapping around.
    pub fn shift(&mut self, by: i32) {
        self.selected = (self.selected as i32 + by).rem_euclid(CHOICES.len() as i32) as usize;
    }

    /// The choice under the pointer, which is also selected if the pointer has moved.
    pub fn point_at(&mut self, scene: &Scene, pointer: Option<Vec2>) -> Option<Choice> {
        let moved = std::mem::replace(&mut self.last_pointer, pointer) != pointer;
        let is_button = |hit: NodeId| self.buttons.iter().position(|&button| button == hit);
        let index = scene.pick_all(pointer?).find_map(is_button)?;
        if moved {
            self.selected = index;
        }
        Some(CHOICES[index])
    }

    pub fn show(&self, scene: &mut Scene) {
        for (index, &button) in self.buttons.iter().enumerate() {
            let (scale, opacity) = if index == self.selected { (1.08, 1.0) } else { (1.0, 0.65) };
            scene.node_mut(button).set_scale([scale, scale]).set_opacity(opacity);
        }
    }
}
