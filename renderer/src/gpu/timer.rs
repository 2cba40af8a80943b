//! Timing passes on the GPU. Results are picked up a frame or two later, and never waited for.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::device::Gpu;
use crate::timing::GpuTime;

/// A frame with more passes than this goes untimed, as when nobody takes the timings.
const MAX_PASSES: usize = 512;

/// Frames whose results may be outstanding. Past that, the oldest is given up.
const MAX_FRAMES: usize = 8;

const LABEL: &str = "hitofude timestamps";
const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub(super) type Timestamps<'a> = Option<wgpu::RenderPassTimestampWrites<'a>>;

/// The start and the end of one pass.
struct PassTimer {
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    arrived: Arc<AtomicBool>,
    is_light: bool,
}

#[derive(Default)]
pub(crate) struct GpuTimer {
    on: bool,
    /// Two for each pass of a frame. All share one set, since Metal allows only 32 sets.
    queries: Option<wgpu::QuerySet>,
    /// This frame's passes, of which the first `resolved` have been asked for.
    passes: Vec<PassTimer>,
    resolved: usize,
    outstanding: VecDeque<Vec<PassTimer>>,
    spare: Vec<PassTimer>,
    latest: Option<GpuTime>,
}

impl GpuTimer {
    pub fn set(&mut self, gpu: &Gpu, on: bool) {
        self.on = on && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    }

    /// The timestamps for the next pass. Call [`resolve`](Self::resolve) on its encoder afterwards.
    #[inline]
    pub fn timestamps(&mut self, gpu: &Gpu) -> Timestamps<'_> {
        self.timestamps_for(gpu, false)
    }

    /// The same for a compute pass.
    #[inline]
    pub fn compute_timestamps(
        &mut self,
        gpu: &Gpu,
    ) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        self.timestamps(gpu).map(|it| wgpu::ComputePassTimestampWrites {
            query_set: it.query_set,
            beginning_of_pass_write_index: it.beginning_of_pass_write_index,
            end_of_pass_write_index: it.end_of_pass_write_index,
        })
    }

    /// The same for a pass of the light buffer.
    pub fn light_timestamps(&mut self, gpu: &Gpu) -> Timestamps<'_> {
        self.timestamps_for(gpu, true)
    }

    #[inline]
    fn timestamps_for(&mut self, gpu: &Gpu, is_light: bool) -> Timestamps<'_> {
        if !self.on || self.passes.len() > MAX_PASSES {
            return None;
        }
        let first = 2 * self.passes.len() as u32;
        let query_set = self.queries.get_or_insert_with(|| {
            gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some(LABEL),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * (MAX_PASSES as u32 + 1),
            })
        });
        let pass = self.passes.push_mut(self.spare.pop().unwrap_or_else(|| PassTimer::new(gpu)));
        pass.is_light = is_light;
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    #[inline]
    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Some(queries) = &self.queries else { return };
        for (first, pass) in (0..).step_by(2).zip(&self.passes).skip(self.resolved) {
            encoder.resolve_query_set(queries, first..first + 2, &pass.resolved, 0);
            encoder.copy_buffer_to_buffer(&pass.resolved, 0, &pass.readable, 0, BYTES);
            let arrived = Arc::clone(&pass.arrived);
            encoder.map_buffer_on_submit(&pass.readable, wgpu::MapMode::Read, .., move |result| {
                arrived.store(result.is_ok(), Ordering::Release);
            });
        }
        self.resolved = self.passes.len();
    }

    /// Ends a frame, and gives the time of the newest one that the GPU has finished.
    pub fn end_frame(&mut self, gpu: &Gpu) -> Option<GpuTime> {
        self.resolved = 0;
        match std::mem::take(&mut self.passes) {
            passes if (1..=MAX_PASSES).contains(&passes.len()) => {
                self.outstanding.push_back(passes)
            }
            _ => {}
        }
        self.outstanding.drain(..self.outstanding.len().saturating_sub(MAX_FRAMES));
        _ = gpu.device.poll(wgpu::PollType::Poll);
        let have_arrived = |passes: &mut Vec<PassTimer>| {
            passes.iter().all(|pass| pass.arrived.load(Ordering::Acquire))
        };
        while let Some(passes) = self.outstanding.pop_front_if(have_arrived) {
            let (mut time, period) =
                (GpuTime::default(), f64::from(gpu.queue.get_timestamp_period()));
            for pass in &passes {
                let taken = Duration::from_nanos((pass.read() as f64 * period) as u64);
                time.all += taken;
                time.lights += if pass.is_light { taken } else { Duration::ZERO };
            }
            self.latest = Some(time);
            self.spare.extend(passes);
        }
        self.latest
    }
}

impl PassTimer {
    fn new(gpu: &Gpu) -> Self {
        use wgpu::BufferUsages as Usage;
        Self {
            resolved: gpu.buffer(LABEL, BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            readable: gpu.buffer(LABEL, BYTES, Usage::MAP_READ),
            arrived: Arc::default(),
            is_light: false,
        }
    }

    /// Returns the ticks that the pass took. The timer can then be used again.
    fn read(&self) -> u64 {
        let mapped = self.readable.get_mapped_range(..);
        let [start, end]: [u64; 2] = mapped.map_or([0; 2], |it| bytemuck::pod_read_unaligned(&it));
        self.readable.unmap();
        self.arrived.store(false, Ordering::Relaxed);
        end.saturating_sub(start)
    }
}
