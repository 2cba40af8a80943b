//! The draw call.

use glam::UVec2;

use super::pipelines::INDICES_A_PAGE;
use crate::FrameStats;

/// All that is needed to record one camera's draw.
#[derive(Debug)]
pub(crate) struct Draw {
    pub(super) pipeline: wgpu::RenderPipeline,
    pub(super) bindings: wgpu::BindGroup,
    pub(super) indices: wgpu::Buffer,
    pub(super) list: wgpu::Buffer,
    /// Where in `list` the pages start, in bytes.
    pub(super) list_start: u64,
    pub(super) pages: u32,
    pub(super) quads: u64,
    pub(super) scissor: (UVec2, UVec2),
    pub(super) target_size: UVec2,
}

impl Draw {
    /// Records into a pass that has just begun, setting only the state that differs from that.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, stats: &mut FrameStats) {
        let (corner, size) = self.scissor;
        if size != self.target_size {
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        }
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, self.list.slice(self.list_start..));
        pass.draw_indexed(0..INDICES_A_PAGE, 0, 0..self.pages);
        stats.draw_calls += 1;
        stats.quads_drawn += self.quads;
    }

    /// Records into a pass whose state is unknown.
    pub fn record_as_guest(&self, pass: &mut wgpu::RenderPass<'_>, stats: &mut FrameStats) {
        let UVec2 { x: width, y: height } = self.target_size;
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(0, 0, width, height);
        self.record(pass, stats);
        pass.set_scissor_rect(0, 0, width, height);
    }
}

/// Every render pass begins here, to be counted.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
    stats: &mut FrameStats,
) -> wgpu::RenderPass<'a> {
    stats.render_passes += 1;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("hitofude"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    })
}
