//! The compute pass before a draw, which patches the scene's tables and then makes the view's vertices.

use crate::device::Gpu;
use crate::gpu::timer::GpuTimer;

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: [u32; 2],
}

/// Dispatches that wait to be recorded. They must be submitted before the next frame begins.
#[derive(Default)]
pub(crate) struct ComputeQueue(Vec<Dispatch>);

impl ComputeQueue {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(in crate::gpu) fn push(
        &mut self,
        pipeline: wgpu::ComputePipeline,
        bindings: wgpu::BindGroup,
        workgroups: [u32; 2],
    ) {
        self.0.push(Dispatch { pipeline, bindings, workgroups });
    }

    /// Records them in one pass, if there are any.
    #[inline]
    pub fn record(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        timer: Option<&mut GpuTimer>,
    ) {
        if self.is_empty() {
            return;
        }
        let timestamp_writes = timer.and_then(|timer| timer.compute_timestamps(gpu));
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        for Dispatch { pipeline, bindings, workgroups: [x, y] } in self.0.drain(..) {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups(x, y, 1);
        }
    }

    /// Submits `other` and then the dispatches, if there is either.
    pub fn submit(&mut self, gpu: &Gpu, other: Option<wgpu::CommandBuffer>) {
        if !self.is_empty() || other.is_some() {
            let mut encoder = gpu.encoder();
            self.record(gpu, &mut encoder, None);
            gpu.queue.submit(other.into_iter().chain([encoder.finish()]));
        }
    }
}
