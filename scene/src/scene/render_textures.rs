//! Adding and removing the scenes that are drawn into images.

use glam::UVec2;

use super::camera::{Camera, Culling};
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
        camera.set_background(Color::TRANSPARENT).set_culling(Culling::X);
        self.render_texture_indices.insert(image.address(), self.render_textures.len());
        self.render_textures.push(RenderTexture { scene, camera, image: image.clone() });
        Ok(image)
    }

    /// The render textures, oldest first.
    pub fn render_textures(&self) -> &[RenderTexture] {
        &self.render_textures
    }

    /// The render texture behind `image`, to edit.
    pub fn render_texture_mut(&mut self, image: &Image) -> Option<&mut RenderTexture> {
        self.render_texture_index(image).map(|index| &mut self.render_textures[index])
    }

    /// Stops drawing into `image`. It keeps its last picture, unless the device is lost.
    pub fn remove_render_texture(&mut self, image: &Image) -> Option<RenderTexture> {
        let index = self.render_textures.iter().position(|texture| texture.image == *image)?;
        self.render_texture_indices.remove(&image.address());
        Some(self.render_textures.remove(index))
    }

    /// A look-up that misses the remembered index searches, and remembers all the indices afresh.
    fn render_texture_index(&mut self, image: &Image) -> Option<usize> {
        let is_it = |texture: &RenderTexture| texture.image == *image;
        let known = self.render_texture_indices.get(&image.address()).copied();
        let known = known.filter(|&index| self.render_textures.get(index).is_some_and(is_it));
        known.or_else(|| {
            let addresses = self.render_textures.iter().map(|texture| texture.image.address());
            self.render_texture_indices.clear();
            self.render_texture_indices.extend(addresses.zip(0..));
            self.render_texture_indices.get(&image.address()).copied()
        })
    }
}
