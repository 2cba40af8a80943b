//! The copy to a target with an sRGB format. The GPU would blend such a target in linear light, so
//! the frame is drawn to a plain intermediate texture first.

use glam::UVec2;

use super::draw::begin_pass;
use crate::device::Gpu;
use crate::gpu::timer::Timestamps;
use crate::{FrameStats, PassInfo, RenderError};

#[derive(Default)]
pub(crate) struct SrgbCopy {
    pipeline: Option<(wgpu::TextureFormat, wgpu::RenderPipeline)>,
    picture: Option<(UVec2, wgpu::TextureView, wgpu::BindGroup)>,
}

impl SrgbCopy {
    /// If `pass` needs an intermediate texture, changes `pass` to describe that texture and returns it.
    pub fn intermediate(
        &mut self,
        gpu: &Gpu,
        pass: &mut PassInfo,
    ) -> Result<Option<wgpu::TextureView>, RenderError> {
        let format = pass.attachments.color;
        if !format.has_srgb_suffix() || pass.attachments.samples != 1 {
            return Ok(None);
        }
        pass.attachments.color = wgpu::TextureFormat::Rgba8Unorm;
        if self.pipeline.take_if(|(made_for, _)| *made_for != format).is_some() {
            self.picture = None;
        }
        let (_, pipeline) = self.pipeline.get_or_insert_with(|| {
            (format, gpu.cover_pipeline(&hitofude_shaders::COPY, format.into(), 1))
        });
        self.picture.take_if(|(size, ..)| *size != pass.size);
        let create = || {
            let usage =
                wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let texture = gpu.texture("hitofude picture", pass.size, pass.attachments.color, usage);
            let view = texture.create_view(&Default::default());
            let bindings = gpu.bind_group(
                &pipeline.get_bind_group_layout(0),
                [wgpu::BindingResource::TextureView(&view)],
            );
            (pass.size, view, bindings)
        };
        if self.picture.is_none() {
            self.picture = Some(gpu.checked(create)?);
        }
        Ok(self.picture.as_ref().map(|(_, view, _)| view.clone()))
    }

    /// Copies the plain texture to `target`.
    pub fn finish(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        timestamps: Timestamps<'_>,
        stats: &mut FrameStats,
    ) {
        if let (Some((_, pipeline)), Some((.., bindings))) = (&self.pipeline, &self.picture) {
            let mut pass = begin_pass(
                encoder,
                target,
                wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                timestamps,
                stats,
            );
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.draw(0..3, 0..1);
            stats.draw_calls += 1;
            stats.state_changes += 2;
        }
    }
}
