//! Adding and removing the scenes that are drawn into images.

use glam::UVec2;

use super::camera::Camera;
use super::state::{RenderTexture, Scene};
use crate::image::{self, Origin};
use crate::{Color, Error, Image};

/// # Render textures
impl Scene {
    /// Gives an image of `size` that shows `scene`, for any sprite, mesh or mask of this scene.
    ///
    /// It is drawn in a pass of its own, but only on frames when it has changed, and again after a
    /// lost device. Textures are drawn in the order they were added, so one may show an earlier one.
    ///
    /// # Errors
    /// If the size is 0, or over 8,192 a side.
    pub fn add_render_texture(
        &mut self,
        name: &str,
        size: impl Into<UVec2>,
        scene: Scene,
    ) -> Result<Image, Error> {
        let size = size.into();
        image::check_size(name, size)?;
        if size.max_element() > crate::limits::PICTURE_SIDE {
            let cause =
                format!("a render texture is at most {} a side", crate::limits::PICTURE_SIDE);
            return Err(Error::Image { name: name.to_owned(), cause });
        }
        let image = Image::on_gpu(name, Origin::RenderTexture, size);
        let mut camera = Camera::new(size.as_vec2());
        camera.set_background(Color::TRANSPARENT);
        self.render_textures.push(RenderTexture { scene, camera, image: image.clone() });
        Ok(image)
    }

    /// The render textures, oldest first.
    pub fn render_textures(&self) -> &[RenderTexture] {
        &self.render_textures
    }

    /// The render texture behind `image`, to edit.
    pub fn render_texture_mut(&mut self, image: &Image) -> Option<&mut RenderTexture> {
        self.render_textures.iter_mut().find(|texture| texture.image == *image)
    }

    /// Stops drawing into `image`. It keeps its last picture, unless the device is lost.
    pub fn remove_render_texture(&mut self, image: &Image) -> Option<RenderTexture> {
        let index = self.render_textures.iter().position(|texture| texture.image == *image)?;
        Some(self.render_textures.remove(index))
    }
}
