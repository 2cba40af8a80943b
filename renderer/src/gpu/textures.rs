//! The texture array that holds every image.

use glam::UVec2;
use hitofude_scene::raw::{LAYER_SIZE, MIP_LEVELS};

use super::{Gpu, extent};
use crate::batch::Images;
use crate::profile::AtlasUse;
use crate::{FrameStats, RenderError};

/// 256 layers take 5.3 GiB, and are wgpu's default limit.
const MAX_LAYERS: u32 = 256;

/// Bytes of texels that may wait in staging memory before they are submitted.
const STAGING_BYTES: usize = 64 << 20;

pub(crate) struct TextureArray {
    pub images: Images,
    pub(super) texture: wgpu::Texture,
    pub(super) view: wgpu::TextureView,
    /// Rises when the texture is replaced, which outdates every bind group.
    pub(super) generation: u32,
}

impl TextureArray {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let images = Images::new(gpu.device.limits().max_texture_array_layers.min(MAX_LAYERS))?;
        let (texture, view) = create(gpu, 1)?;
        Ok(Self { images, texture, view, generation: 0 })
    }

    /// Sends the images that were packed since the last call.
    pub fn upload(&mut self, gpu: &Gpu, stats: &mut FrameStats) -> Result<(), RenderError> {
        let packer = &self.images.packer;
        if packer.layers() > self.texture.depth_or_array_layers() {
            // Doubling, because a new layer means a new array; but not past what the device has.
            let needed = packer.layers();
            let doubled = needed.next_power_of_two().min(packer.max_layers());
            self.grow(gpu, doubled).or_else(|_| self.grow(gpu, needed)).map_err(|error| {
                let mebibytes = bytes(needed) >> 20;
                let RenderError::Device { cause } = error else { return error };
                RenderError::device(format!(
                    "the images need a texture of {needed} layers, {mebibytes} MiB: {cause}"
                ))
            })?;
        }
        let mut staged = 0;
        for (image, tile) in self.images.packer.take_fresh() {
            tile.levels(&image, |level, corner, size, texels| {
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
        // Submitted at once, or it would overwrite the writes that follow.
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
