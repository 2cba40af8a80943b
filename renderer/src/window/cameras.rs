//! A stage's cameras, in the order that they draw.

use hitofude_scene::{Camera, Scene};

use crate::RenderError;

pub(super) struct Cameras<'a> {
    pub main: (&'a mut Scene, &'a Camera),
    pub extra: &'a [Camera],
    pub overlay: Option<&'a mut (Scene, Camera)>,
}

impl Cameras<'_> {
    /// Visits each with its scene and its name. The main one has no name.
    pub fn each(
        &mut self,
        mut visit: impl FnMut(&mut Scene, &Camera, Option<&'static str>) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let (scene, camera) = &mut self.main;
        visit(scene, camera, None)?;
        self.extra.iter().try_for_each(|camera| visit(scene, camera, Some("extra camera")))?;
        self.overlay
            .iter_mut()
            .try_for_each(|(scene, camera)| visit(scene, camera, Some("overlay")))
    }
}
