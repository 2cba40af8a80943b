//! The overlay's culling bounds.

use glam::Vec2;
use hitofude_scene::{Camera, Color, Mesh, Node, NodeId, Rect, Scene};

use crate::target::Letterbox;

/// With more boxes than this, an even choice of them is shown.
const MAX_BOXES: usize = 1000;

pub(super) const SCREEN: Color = Color::WHITE;
pub(super) const DRAWN: Color = Color::rgb(90, 220, 110);
pub(super) const CULLED: Color = Color::rgb(255, 90, 90);

#[derive(Debug, Default)]
pub(super) struct Outlines(Option<NodeId>);

impl Outlines {
    /// `boxes` are in the world, which `camera` shows at `scale` of its usual size.
    pub fn show(
        &mut self,
        scene: &mut Scene,
        boxes: &[(Rect, bool)],
        camera: &Camera,
        scale: f32,
        letterbox: Letterbox,
    ) {
        self.hide(scene);
        let group = *self.0.insert(scene.add(scene.root(), Node::group().with_z(-1)));
        let center = camera.viewport().center();
        let mut add = |on_screen: [Vec2; 4], width, color| {
            let corners = on_screen.map(|it| letterbox.to_target(center + (it - center) * scale));
            if let Ok(line) = Mesh::closed_line(corners, width, color) {
                scene.add(group, Node::new(line));
            }
        };
        let corners = |Rect { min, max }| [min, min.with_x(max.x), max, min.with_y(max.y)];
        for &(bounds, drawn) in boxes.iter().step_by(boxes.len().div_ceil(MAX_BOXES).max(1)) {
            let color = if drawn { DRAWN } else { CULLED };
            add(corners(bounds).map(|corner| camera.world_to_screen(corner)), 1.0, color);
        }
        add(corners(camera.viewport()), 2.0, SCREEN);
    }

    pub fn hide(&mut self, scene: &mut Scene) {
        self.0.take().map(|group| scene.remove(group));
    }
}
