//! What a window does to its scenes and cameras, other than drawing them.

use crate::{Camera, Rect, Scene};

/// A scene, and the cameras that look at it.
#[derive(Debug)]
pub struct Stepped<'a> {
    /// The scene.
    pub scene: &'a mut Scene,
    /// Its first camera.
    pub camera: &'a mut Camera,
    /// Any others.
    pub extra_cameras: &'a mut [Camera],
}

impl Stepped<'_> {
    /// Starts an update whose moves will be interpolated.
    pub fn begin_step(mut self) {
        self.scene.begin_step();
        self.each_camera(|camera, _| camera.begin_step());
    }

    /// Ends that update.
    pub fn end_step(mut self) {
        self.scene.end_step();
        self.each_camera(|camera, _| camera.end_step());
    }

    /// Advances the scene, and shows it and its cameras as they are when `fraction` of the next step has passed.
    /// The cameras do not yet follow their nodes.
    pub fn show(mut self, seconds: f32, fraction: f32) {
        self.scene.advance_between_steps(Some(seconds), Some(fraction));
        self.each_camera(|camera, _| camera.show_between_steps(fraction));
    }

    /// Puts everything in its true place again. It must come between one `show` and the next, or the next step.
    pub fn restore(mut self) {
        self.scene.restore_placements();
        self.each_camera(|camera, _| camera.restore_placement());
    }

    /// Gives `screen` to each camera that filled the screen, whose viewport is one of `earlier` or was given in this way.
    pub fn fit_cameras(mut self, earlier: [Rect; 2], screen: Rect, keeps_corner: bool) {
        self.each_camera(|camera, _| camera.fit_screen(earlier, screen, keeps_corner));
    }

    /// Visits its cameras in order.
    pub fn each_camera(&mut self, mut visit: impl FnMut(&mut Camera, &Scene)) {
        visit(self.camera, self.scene);
        self.extra_cameras.iter_mut().for_each(|camera| visit(camera, self.scene));
    }
}
