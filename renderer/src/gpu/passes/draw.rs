//! The main pass, which draws the quads that one camera sees.

use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

use crate::FrameStats;
use crate::gpu::features::Features;
use crate::gpu::shared::INDICES_A_QUAD;
use crate::gpu::timer::Timestamps;

/// The quads of the list that one call draws.
#[derive(Clone, Debug)]
pub(in crate::gpu) struct DrawCall {
    pub pipeline: wgpu::RenderPipeline,
    pub quads: Range<u32>,
}

/// All that is needed to record one camera's draw.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    /// The call for everything up to the first material or blending that splits the draw.
    pub(in crate::gpu) first_call: DrawCall,
    pub(in crate::gpu) later_calls: Arc<Vec<DrawCall>>,
    pub(in crate::gpu) bindings: wgpu::BindGroup,
    pub(in crate::gpu) indices: wgpu::Buffer,
    pub(in crate::gpu) vertices: wgpu::Buffer,
    pub(in crate::gpu) features: Features,
    pub(in crate::gpu) quads: u64,
    pub(in crate::gpu) scissor: (UVec2, UVec2),
    pub(in crate::gpu) target_size: UVec2,
}

impl Draw {
    /// Records the draw into a pass that has just begun. It sets only the state that differs from a new
    /// pass's.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, stats: &mut FrameStats) {
        self.bind(pass, stats);
        let mut pipeline = None;
        for call in self.calls() {
            if pipeline.replace(&call.pipeline) != Some(&call.pipeline) {
                pass.set_pipeline(&call.pipeline);
                stats.state_changes += 1;
            }
            draw_quads(pass, call.quads.clone(), 0);
            stats.draw_calls += 1;
        }
        stats.quads_drawn += self.quads;
    }

    /// Sets what all its calls share.
    pub(super) fn bind(&self, pass: &mut wgpu::RenderPass<'_>, stats: &mut FrameStats) {
        let (corner, size) = self.scissor;
        if size != self.target_size {
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            stats.state_changes += 1;
        }
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        stats.state_changes += 3;
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &DrawCall> {
        [&self.first_call].into_iter().chain(&*self.later_calls).filter(|it| !it.quads.is_empty())
    }

    /// The same draw with only some of its quads, and perhaps on only one pixel.
    #[cold]
    pub fn part(&self, quads: Range<u32>, pixel: Option<UVec2>) -> Self {
        let cut = |call: &DrawCall| DrawCall {
            pipeline: call.pipeline.clone(),
            quads: call.quads.start.max(quads.start)..call.quads.end.min(quads.end),
        };
        Self {
            first_call: cut(&self.first_call),
            later_calls: Arc::new(self.later_calls.iter().map(cut).collect()),
            scissor: pixel.map_or(self.scissor, |it| (it, UVec2::ONE)),
            ..self.clone()
        }
    }

    /// Records the draw into the application's own pass, whose state is unknown.
    pub fn record_in_foreign_pass(&self, pass: &mut wgpu::RenderPass<'_>, stats: &mut FrameStats) {
        let UVec2 { x: width, y: height } = self.target_size;
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(0, 0, width, height);
        self.record(pass, stats);
        pass.set_scissor_rect(0, 0, width, height);
        stats.state_changes += 3;
    }
}

/// `placement` is 0 unless they go to a picture.
pub(super) fn draw_quads(pass: &mut wgpu::RenderPass<'_>, quads: Range<u32>, placement: u32) {
    pass.draw_indexed(
        quads.start * INDICES_A_QUAD..quads.end * INDICES_A_QUAD,
        0,
        placement..placement + 1,
    );
}

/// A pass that holds at most one camera's draw.
pub(crate) fn draw_pass(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
    timestamps: Timestamps<'_>,
    draw: Option<&Draw>,
    stats: &mut FrameStats,
) {
    let mut pass = begin_pass(encoder, view, load, timestamps, stats);
    if let Some(draw) = draw {
        draw.record(&mut pass, stats);
    }
}

pub(super) fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
    timestamps: Timestamps<'_>,
    stats: &mut FrameStats,
) -> wgpu::RenderPass<'a> {
    begin_pass_on(encoder, &[Some(attachment(view, load))], timestamps, stats)
}

/// Every render pass begins here, to be counted.
pub(super) fn begin_pass_on<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
    timestamp_writes: Timestamps<'_>,
    stats: &mut FrameStats,
) -> wgpu::RenderPass<'a> {
    stats.render_passes += 1;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("hitofude"),
        color_attachments,
        timestamp_writes,
        ..Default::default()
    })
}
