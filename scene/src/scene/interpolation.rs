//! Interpolating a scene and its cameras between fixed steps.

use glam::Vec2;

use super::camera::{Camera, Step};
use super::state::Scene;
use crate::graph::{Placement, Stride};

/// # Interpolation
impl Camera {
    /// Has a window that interpolates show the new view at once, and not glide to it. Call it in the update that
    /// moves the camera.
    pub fn teleport(&mut self) -> &mut Self {
        self.step = Step::default();
        self
    }

    pub(crate) fn begin_step(&mut self) {
        self.step = Step { start: Some(self.placement()), stride: Stride::default() };
    }

    pub(crate) fn end_step(&mut self) {
        if let Some(start) = self.step.start.take() {
            self.step.stride = Stride::between(start, self.placement());
        }
    }

    pub(crate) fn show_between_steps(&mut self, fraction: f32) {
        let now = self.placement();
        let shown = self.step.stride.show(now, fraction);
        self.place(shown);
    }

    pub(crate) fn restore_placement(&mut self) {
        let now = self.placement();
        let truth = self.step.stride.restore(now);
        self.place(truth);
    }

    fn placement(&self) -> Placement {
        let (position, scale) = (self.center(), Vec2::splat(self.zoom()));
        Placement { position, rotation: self.rotation(), scale, other: self.offset() }
    }

    fn place(&mut self, Placement { position, rotation, scale, other }: Placement) {
        self.set_center(position).set_rotation(rotation).set_zoom(scale.x).set_offset(other);
    }
}

/// Each of these recurses as deep as render textures nest.
impl Scene {
    pub(crate) fn begin_step(&mut self) {
        self.nodes.begin_step();
        self.each_render_texture(Self::begin_step, Camera::begin_step);
    }

    pub(crate) fn end_step(&mut self) {
        self.nodes.end_step();
        self.each_render_texture(Self::end_step, Camera::end_step);
    }

    pub(crate) fn restore_placements(&mut self) {
        self.nodes.restore_placements();
        self.each_render_texture(Self::restore_placements, Camera::restore_placement);
    }

    fn each_render_texture(&mut self, scene: fn(&mut Self), camera: fn(&mut Camera)) {
        for texture in &mut self.render_textures {
            scene(&mut texture.scene);
            camera(&mut texture.camera);
        }
    }
}
