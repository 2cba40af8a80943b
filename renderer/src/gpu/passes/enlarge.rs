//! The small picture of a low-resolution camera, and the draw that enlarges it.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::draw::{Draw, DrawCall};
use crate::camera::{Enlargement, ViewParams};
use crate::device::Gpu;
use crate::gpu::features::Features;
use crate::gpu::pipelines::Pipelines;
use crate::{FrameStats, RenderError};

pub(crate) struct SmallPicture {
    pub view: wgpu::TextureView,
    made_for: (UVec2, wgpu::TextureFormat),
    to_texel: (wgpu::Buffer, Option<[Vec2; 2]>),
    bindings: wgpu::BindGroup,
}

impl SmallPicture {
    /// The picture in `slot`, which is made anew unless it suits `params`.
    pub fn fit<'a>(
        slot: &'a mut Option<Self>,
        gpu: &Gpu,
        pipelines: &Pipelines,
        params: &ViewParams,
    ) -> Result<&'a mut Self, RenderError> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let made_for @ (size, format) = (params.target_size, params.attachments.color);
        let create = || {
            let usage =
                wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let view = gpu
                .texture("hitofude small picture", size, format, usage)
                .create_view(&Default::default());
            let buffer = gpu.buffer("hitofude enlargement", 16, wgpu::BufferUsages::UNIFORM);
            let resources = [
                buffer.as_entire_binding(),
                TextureView(&view),
                Sampler(&pipelines.shared.sampler),
            ];
            let bindings = gpu.bind_group(&pipelines.shared.enlarge, resources);
            Self { view, made_for, to_texel: (buffer, None), bindings }
        };
        Ok(match slot.take().filter(|it| it.made_for == made_for) {
            Some(picture) => slot.insert(picture),
            None => slot.insert(gpu.checked(create)?),
        })
    }

    /// The draw that covers the camera's viewport with the picture. It binds `vertices`, and reads none.
    pub fn draw(
        &mut self,
        (gpu, pipelines): (&Gpu, &mut Pipelines),
        Enlargement { scale, shift, scissor, target_size, attachments }: Enlargement,
        vertices: wgpu::Buffer,
        stats: &mut FrameStats,
    ) -> Result<Draw, RenderError> {
        let to_texel = [scale, shift];
        if self.to_texel.1.replace(to_texel) != Some(to_texel) {
            gpu.write(&self.to_texel.0, 0, bytemuck::bytes_of(&to_texel), stats);
        }
        Ok(Draw {
            first_call: DrawCall { pipeline: pipelines.enlarge(gpu, attachments)?, quads: 0..1 },
            later_calls: Arc::default(),
            bindings: self.bindings.clone(),
            indices: pipelines.shared.indices(gpu, 1)?,
            vertices,
            features: Features::empty(),
            quads: 0,
            scissor,
            target_size,
        })
    }
}
