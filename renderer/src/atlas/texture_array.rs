//! The texture array that holds every image.

use glam::UVec2;
use hitofude_scene::sync::MIP_LEVELS;

use super::mips;
use super::packer::LAYER_SIZE;
use super::store::ImageStore;
use crate::device::{Gpu, extent};
use crate::{FrameStats, RenderError};

/// 256 layers take 5.3 GiB, and are wgpu's default limit.
const MAX_LAYERS: u32 = 256;

/// Bytes of texels that may wait in staging memory before they are submitted.
const STAGING_BYTES: usize = 64 << 20;

/// The texture array that holds every image and glyph of a renderer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AtlasUse {
    /// Images, atlas frames and glyphs.
    pub images: u64,
    /// Layers of 2,048² texels.
    pub layers: u64,
    /// Their memory, mip levels included.
    pub bytes: u64,
    /// The part that is taken, from 0 to 1.
    pub used_share: f64,
}

pub(crate) struct TextureArray {
    pub images: ImageStore,
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// Rises when the texture is replaced, which outdates every bind group.
    pub generation: u32,
    /// Rises when every image loses its place, which outdates every scene's quads.
    pub epoch: u32,
}

impl TextureArray {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let images = ImageStore::new(gpu.device.limits().max_texture_array_layers.min(MAX_LAYERS))?;
        let (texture, view) = create(gpu, 1)?;
        Ok(Self { images, texture, view, generation: 0, epoch: 0 })
    }

    /// Sends the images that were packed since the last call.
    pub fn upload(&mut self, gpu: &Gpu, stats: &mut FrameStats) -> Result<(), RenderError> {
        let packer = &self.images.packer;
        if packer.layers() > self.texture.depth_or_array_layers() {
            // Adding a layer means copying the whole array, so it doubles if the device allows that.
            let needed = packer.layers();
            let doubled = needed.next_power_of_two().min(packer.max_layers());
            if let Err(error) = self.grow(gpu, doubled).or_else(|_| self.grow(gpu, needed)) {
                // Every image is forgotten, so that scenes which do fit can still be drawn.
                self.images = ImageStore::new(self.images.packer.max_layers())?;
                self.epoch += 1;
                let mebibytes = bytes(needed) >> 20;
                let RenderError::Device { cause } = error else { return Err(error) };
                return Err(RenderError::device(format!(
                    "the images need a texture of {needed} layers, {mebibytes} MiB: {cause}"
                )));
            }
        }
        let mut staged = 0;
        for (image, tile) in self.images.packer.take_unsent() {
            mips::for_each_level(&tile, &image, |level, corner, size, texels| {
                let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: tile.layer };
                let place = wgpu::TexelCopyTextureInfo {
                    mip_level: level,
                    origin,
                    ..self.texture.as_image_copy()
                };
                gpu.write_texels(place, size, texels, stats);
                staged += texels.len();
            });
            if staged > STAGING_BYTES {
                gpu.queue.submit([]);
                staged = 0;
            }
        }
        Ok(())
    }

    pub fn usage(&self) -> AtlasUse {
        let (images, texels) = self.images.packer.usage();
        let layers = self.texture.depth_or_array_layers();
        AtlasUse {
            images,
            layers: layers.into(),
            bytes: bytes(layers),
            used_share: texels as f64 / f64::from(layers * LAYER_SIZE.pow(2)),
        }
    }

    fn grow(&mut self, gpu: &Gpu, layers: u32) -> Result<(), RenderError> {
        let (texture, view) = create(gpu, layers)?;
        let mut encoder = gpu.encoder();
        for mip_level in 0..MIP_LEVELS {
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..self.texture.as_image_copy() },
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                extent(UVec2::splat(LAYER_SIZE >> mip_level), self.texture.depth_or_array_layers()),
            );
        }
        // The copy is submitted at once, or it would overwrite the writes that follow.
        gpu.queue.submit([encoder.finish()]);
        (self.texture, self.view) = (texture, view);
        self.generation += 1;
        Ok(())
    }
}

fn bytes(layers: u32) -> u64 {
    (0..MIP_LEVELS).map(|level| u64::from(LAYER_SIZE >> level).pow(2) * 4 * u64::from(layers)).sum()
}

fn create(gpu: &Gpu, layers: u32) -> Result<(wgpu::Texture, wgpu::TextureView), RenderError> {
    use wgpu::TextureUsages as Usage;
    // GL cannot tell an array of one layer from a plain texture unless it is told.
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    gpu.checked(|| {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("hitofude images"),
            size: extent(UVec2::splat(LAYER_SIZE), layers),
            mip_level_count: MIP_LEVELS,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            // Not sRGB: texels are filtered and blended as they are stored.
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: dimension,
        });
        let view =
            texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        (texture, view)
    })
}

#[cfg(test)]
mod tests {
    use hitofude_scene::{Camera, Color, Image, Node, Scene};

    use super::ImageStore;
    use crate::{RenderError, Renderer};

    #[test]
    fn scenes_that_fit_are_still_drawn_after_the_array_fails_to_grow() {
        // The packer is told of more layers than the device gives, as when memory runs out.
        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
        let required_limits = wgpu::Limits { max_texture_array_layers: 2, ..Default::default() };
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.unwrap().request_device(&descriptor)).unwrap();
        let mut renderer = Renderer::new(&device, &queue).unwrap();
        renderer.resources.textures.images = ImageStore::new(8).unwrap();

        let filled = |size: [u32; 2], color: Color| {
            let rgba = color.to_array().repeat((size[0] * size[1]) as usize);
            let mut scene = Scene::new();
            scene.add(scene.root(), Node::sprite(Image::from_rgba("fill", size, rgba).unwrap()));
            scene
        };
        let mut corner = |scene: &mut Scene| {
            renderer.capture(scene, &Camera::new([4.0; 2]), [4, 4]).map(|drawn| drawn.0.pixel(0, 0))
        };
        let (red, green) = (Color::rgb(255, 0, 0), Color::rgb(0, 255, 0));
        let mut earlier = filled([8, 8], red);
        assert_eq!(corner(&mut earlier).unwrap(), Some(red));
        let error = corner(&mut filled([6000, 1100], Color::WHITE)).unwrap_err();
        assert!(
            matches!(&error, RenderError::Device { cause } if cause.contains("layers")),
            "{error}"
        );
        assert_eq!(corner(&mut filled([8, 8], green)).unwrap(), Some(green));
        assert_eq!(corner(&mut earlier).unwrap(), Some(red));
    }
}
