//! Drawing inside the application's own render pass.

use std::sync::Arc;

use crate::FrameStats;
use crate::gpu::Draw;

/// One camera's share of the GPU's state, for drawing inside your own render pass.
///
/// Keep one for each camera from frame to frame. [`Renderer::prepare`](crate::Renderer::prepare)
/// fills it, and [`draw`](Self::draw) records it. Submit that pass before you prepare the same view
/// again, and before you prepare or render the scene with further edits.
#[derive(Debug, Default)]
pub struct View {
    /// Its address tells views apart, and its count tells the renderer when this one is gone.
    pub(crate) identity: Arc<()>,
    pub(crate) draw: Option<Draw>,
    pub(crate) stats: FrameStats,
}

impl View {
    /// A view that draws nothing until it is prepared.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records the draw, and returns its counters with those of preparing it.
    ///
    /// It sets the pass's pipeline, bind group 0, index buffer, vertex buffer 0, viewport and
    /// scissor, and leaves the last two covering the whole attachment. The camera's background is
    /// drawn too, so make that transparent to see what the pass already holds.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) -> FrameStats {
        let mut stats = self.stats;
        if let Some(draw) = &self.draw {
            draw.record_in_foreign_pass(pass, &mut stats);
        }
        stats
    }
}
