//! A panel that shows a player's name, and his score or health as both a bar and a number.

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;

use super::art::{Art, outlined_text};

/// The tint of a bar's unfilled part.
pub const TRACK: Color = Color::rgba(143, 159, 224, 70);

pub struct StatBar {
    name: NodeId,
    number: NodeId,
    bar: NodeId,
    full: Vec2,
}

impl StatBar {
    /// Adds a panel that is `width` pixels wide and centred on `position`. The name and the bar
    /// start from the left if `side` is -1, and from the right if it is 1.
    pub fn new(
        scene: &mut Scene,
        art: &mut Art,
        (parent, position): (NodeId, Vec2),
        width: f32,
        side: f32,
    ) -> Result<Self, Error> {
        let panel = Node::new(art.nine_slice(duel::PANEL, [width, 52.0])?).with_position(position);
        let (panel, edge) = (scene.add(parent, panel), width / 2.0);
        let (full, start) = (Vec2::new(width - 100.0, 14.0), [0.5 + side / 2.0, 0.5]);
        let bar = Node::new(art.nine_slice(duel::GAUGE, full)?.with_anchor(start))
            .at(side * (edge - 14.0), 10.0);
        scene.add(panel, bar.clone().with_tint(TRACK));
        let name = Node::new(outlined_text("", 14.0).with_anchor(start));
        Ok(Self {
            bar: scene.add(panel, bar),
            name: scene.add(panel, name.at(side * (edge - 16.0), -11.0)),
            number: scene.add(panel, Node::text("", 32.0).at(side * (43.0 - edge), -1.0)),
            full,
        })
    }

    /// Updates the panel. The bar is full when `number` reaches `max`.
    pub fn show(&self, scene: &mut Scene, name: &str, color: Color, number: u32, max: u32) {
        let share = (number as f32 / max as f32).min(1.0);
        scene.node_mut(self.name).set_string(name);
        scene.node_mut(self.number).set_string(number.to_string());
        scene.node_mut(self.bar).set_size(self.full * Vec2::new(share, 1.0)).set_tint(color);
    }
}
