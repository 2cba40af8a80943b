//! Getting images onto the GPU other than by showing them.

use std::time::Duration;

use hitofude_scene::sync::{self, ImageData};
use hitofude_scene::{Filter, Image, Rect};
use web_time::Instant;

use super::api::Renderer;
use crate::frame::Resources;
use crate::{FrameStats, RenderError};

/// A preload sends about this many texels between two looks at the clock.
const STEP_TEXELS: u64 = 1 << 19;

/// How far a [preload](Renderer::preload) has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pixels that are on the GPU.
    pub done: u64,
    /// The pixels of all the images, without their clear margins.
    pub total: u64,
}

impl Progress {
    /// Whether every image is ready.
    pub fn is_done(self) -> bool {
        self.done == self.total
    }

    /// The part that is done, from 0 to 1.
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { (self.done as f64 / self.total as f64) as f32 }
    }
}

/// # Images
impl Renderer {
    /// Sends `images` to the GPU with their mip levels, so that first showing them costs nothing.
    ///
    /// It stops once `budget` has passed, though never before it has sent something. A loading screen
    /// calls it in each frame with the same images until they are done. Keep the images alive, since the
    /// renderer frees those that are dropped.
    ///
    /// # Errors
    /// If the device has no room for them.
    pub fn preload(&mut self, images: &[Image], budget: Duration) -> Result<Progress, RenderError> {
        let Resources { gpu, textures, .. } = &mut self.resources;
        let (started, stats) = (Instant::now(), &mut FrameStats::default());
        // All get their places first, so that the array grows only once.
        let mut progress = Progress::default();
        for image in images {
            let (done, total) = textures.send(image, 0)?;
            (progress.done, progress.total) = (progress.done + done, progress.total + total);
        }
        let mut next_look = progress.done + STEP_TEXELS;
        'sending: for image in images {
            let (mut done, total) = textures.send(image, 0)?;
            while done < total {
                if progress.done >= next_look {
                    textures.update(gpu, true, stats)?;
                    if started.elapsed() >= budget {
                        break 'sending;
                    }
                    next_look = progress.done + STEP_TEXELS;
                }
                let before = std::mem::replace(&mut done, textures.send(image, 1)?.0);
                progress.done += done - before;
            }
            let whole = Rect::new(0.0, 0.0, image.size().x as f32, image.size().y as f32);
            // The mip levels of an image that changes would have to follow every change.
            let filter = if ImageData(image).is_fixed() { Filter::Linear } else { Filter::Nearest };
            textures.images.parts(image, whole, filter);
        }
        textures.update(gpu, true, stats)?;
        gpu.queue.submit([]);
        // An image that is listed twice was counted only once on its way.
        progress.done =
            images.iter().map(|it| Ok(textures.send(it, 0)?.0)).sum::<Result<_, RenderError>>()?;
        Ok(progress)
    }

    /// Makes an image of what a texture of your own holds now. `name` appears in messages.
    ///
    /// The texels are copied on the GPU, so the image shares the one draw like any other. They must
    /// have premultiplied alpha, and are taken to be sRGB whatever the format. Only this renderer has
    /// them: with another, the image is clear until that one [updates](Self::update_image) it.
    ///
    /// # Errors
    /// Unless it is a 2D texture of this device with one layer and one sample, a format of colours that are not
    /// integers, and the `TEXTURE_BINDING` usage. Of several mip levels the first is used.
    pub fn image_from_texture(
        &mut self,
        name: &str,
        texture: &wgpu::Texture,
    ) -> Result<Image, RenderError> {
        let image = sync::external_image(name, [texture.width(), texture.height()].into())?;
        self.update_image(&image, texture)?;
        Ok(image)
    }

    /// Copies `texture` to an image that [`image_from_texture`](Self::image_from_texture) made. Submit
    /// what draws to the texture first.
    ///
    /// # Errors
    /// As [`image_from_texture`](Self::image_from_texture), and if the image was made in another way
    /// or has another size.
    pub fn update_image(
        &mut self,
        image: &Image,
        texture: &wgpu::Texture,
    ) -> Result<(), RenderError> {
        let Resources { gpu, textures, .. } = &mut self.resources;
        if let Some(cause) = refusal(image, texture) {
            return Err(sync::image_error(image.name(), cause).into());
        }
        let first = wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            ..Default::default()
        };
        // The store is brought up to date apart, so that a bad texture cannot spoil its submission.
        textures.send(image, usize::MAX)?;
        let stats = &mut FrameStats::default();
        textures.update(gpu, false, stats)?;
        gpu.checked(|| textures.copy_from(gpu, &texture.create_view(&first), image, stats))?
    }
}

/// Why `texture` cannot be copied to `image`.
fn refusal(image: &Image, texture: &wgpu::Texture) -> Option<String> {
    let (format, size) = (texture.format(), image.size());
    let kind = format.sample_type(None, None).filter(|_| format.has_color_aspect());
    Some(if !ImageData(image).is_external() {
        "only an image from `Renderer::image_from_texture` can be updated from a texture".to_owned()
    } else if size != [texture.width(), texture.height()].into() {
        format!(
            "it is {}×{}, but the texture is {}×{}",
            size.x,
            size.y,
            texture.width(),
            texture.height()
        )
    } else if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
        "its texture lacks the TEXTURE_BINDING usage".to_owned()
    } else if texture.dimension() != wgpu::TextureDimension::D2
        || texture.sample_count() * texture.depth_or_array_layers() != 1
    {
        "its texture must be 2D, with one sample and one layer".to_owned()
    } else if !matches!(kind, Some(wgpu::TextureSampleType::Float { .. })) {
        format!("its texture has the format {format:?}, which does not hold colours")
    } else {
        return None;
    })
}
