//! Drawing a frame's quads again, as a diagram. None of it is counted or timed.

use glam::{UVec2, Vec4};
use hitofude_scene::Blend;
use wgpu::util::DeviceExt;
use wgpu::{BlendComponent, BlendFactor, BlendState, LoadOp};

use super::draw::{Draw, DrawCall, begin_pass, draw_quads};
use crate::camera::ViewParams;
use crate::device::Gpu;
use crate::diagram::Diagram;
use crate::gpu::features::Features;
use crate::gpu::pipelines::{Pipelines, Variant};
use crate::target::Attachments;
use crate::{FrameStats, RenderError, Target};

const COUNTS: Attachments =
    Attachments { color: wgpu::TextureFormat::R8Unorm, depth_stencil: None, samples: 1 };

/// What turns counts of layers into colours, on one kind and size of target.
struct HeatMap {
    made_for: (Attachments, UVec2),
    counts: wgpu::TextureView,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

#[derive(Default)]
pub(crate) struct DiagramPass {
    heat: Option<HeatMap>,
}

impl DiagramPass {
    /// Paints over the part of `target` that `params` covers.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        diagram: Diagram,
        (draw, params): (Option<&Draw>, &ViewParams),
        target: &Target<'_>,
    ) -> Result<(), RenderError> {
        let Some((corner, size)) = params.scissor else { return Ok(()) };
        let (attachments, uncounted) = (target.pass.attachments, &mut FrameStats::default());
        let made_for = (attachments, target.pass.size);
        let heat = match self.heat.take().filter(|heat| heat.made_for == made_for) {
            Some(heat) => self.heat.insert(heat),
            None => self.heat.insert(gpu.checked(|| HeatMap::new(gpu, made_for))?),
        };
        let mut encoder = gpu.encoder();
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let mut pass = begin_pass(&mut encoder, &heat.counts, clear, None, uncounted);
        if let Some(draw) = draw.filter(|_| diagram == Diagram::Overdraw) {
            let variant = Variant::new(
                COUNTS,
                draw.features & (Features::GENERAL | Features::LOOKS),
                Blend::Add,
            );
            draw.bind(&mut pass, uncounted);
            pass.set_pipeline(&pipelines.engine(gpu, &hitofude_shaders::COUNT_LAYERS, variant)?);
            for call in draw.calls() {
                draw_layers(&mut pass, call);
            }
        }
        drop(pass);

        // For the other diagram nothing was counted, so this paints the viewport black.
        let mut pass = begin_pass(&mut encoder, target.view, LoadOp::Load, None, uncounted);
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.set_pipeline(&heat.pipeline);
        pass.set_bind_group(0, &heat.bindings, &[]);
        pass.draw(0..3, 0..1);
        if let Some(draw) = draw.filter(|_| diagram == Diagram::DrawCalls) {
            let color =
                BlendComponent { src_factor: BlendFactor::Constant, ..BlendComponent::OVER };
            let blend = BlendState { color, alpha: BlendComponent::OVER };
            draw.bind(&mut pass, uncounted);
            let variant =
                Variant { attachments, features: draw.features - Features::LIGHTS, blend };
            pass.set_pipeline(&pipelines.engine(gpu, &hitofude_shaders::LIGHT_GREY, variant)?);
            for (index, call) in (0..).zip(draw.calls()) {
                let [r, g, b, a] = diagram.color(index).premultiplied().as_dvec4().to_array();
                pass.set_blend_constant(wgpu::Color { r, g, b, a });
                draw_layers(&mut pass, call);
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl HeatMap {
    fn new(gpu: &Gpu, made_for: (Attachments, UVec2)) -> Self {
        let (Attachments { color: format, samples, .. }, size) = made_for;
        let label = "hitofude heat map";
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let counts = gpu.texture(label, size, COUNTS.color, usage).create_view(&Default::default());
        let colors: [Vec4; 256] = std::array::from_fn(|layers| {
            let color = Diagram::Overdraw.color(layers as u32).premultiplied();
            if format.has_srgb_suffix() {
                color.truncate().map(to_linear).extend(color.w)
            } else {
                color
            }
        });
        let colors = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(&colors),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let pipeline = gpu.cover_pipeline(&hitofude_shaders::HEAT, format.into(), samples);
        let resources = [wgpu::BindingResource::TextureView(&counts), colors.as_entire_binding()];
        let bindings = gpu.bind_group(&pipeline.get_bind_group_layout(0), resources);
        Self { made_for, counts, pipeline, bindings }
    }
}

/// Draws a call's quads without the background. That counts as no layer, since most frames get it
/// from a clear.
fn draw_layers(pass: &mut wgpu::RenderPass<'_>, call: &DrawCall) {
    draw_quads(pass, call.quads.start.max(1)..call.quads.end, 0);
}

/// Undoes the encoding that an sRGB target applies.
fn to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
