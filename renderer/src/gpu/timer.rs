//! Timing passes on the GPU. Results are picked up a frame or two later, and never waited for.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Gpu;
use crate::profile::GpuTime;

/// A frame with more passes than this goes untimed, as when nobody takes the timings.
const MAX_PASSES: usize = 256;

/// Frames whose results may be outstanding. Past that, the oldest is given up.
const MAX_FRAMES: usize = 8;

const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub(super) type Stamps<'a> = Option<wgpu::RenderPassTimestampWrites<'a>>;

/// The start and the end of one pass.
struct Lap {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    arrived: Arc<AtomicBool>,
    is_light: bool,
}

#[derive(Default)]
pub(crate) struct GpuTimer {
    on: bool,
    /// This frame's laps, of which the first `resolved` have been asked for.
    laps: Vec<Lap>,
    resolved: usize,
    outstanding: VecDeque<Vec<Lap>>,
    spare: Vec<Lap>,
    latest: Option<GpuTime>,
}

impl GpuTimer {
    pub fn set(&mut self, gpu: &Gpu, on: bool) {
        self.on = on && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    }

    /// For the next pass. Call [`resolve`](Self::resolve) on its encoder afterwards.
    #[inline]
    pub fn stamps(&mut self, gpu: &Gpu) -> Stamps<'_> {
        self.stamps_for(gpu, false)
    }

    /// The same for a pass of the light buffer.
    pub fn light_stamps(&mut self, gpu: &Gpu) -> Stamps<'_> {
        self.stamps_for(gpu, true)
    }

    #[inline]
    fn stamps_for(&mut self, gpu: &Gpu, is_light: bool) -> Stamps<'_> {
        if !self.on || self.laps.len() > MAX_PASSES {
            return None;
        }
        let lap = self.laps.push_mut(self.spare.pop().unwrap_or_else(|| Lap::new(gpu)));
        lap.is_light = is_light;
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &lap.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        })
    }

    #[inline]
    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        for lap in &self.laps[self.resolved..] {
            encoder.resolve_query_set(&lap.queries, 0..2, &lap.resolved, 0);
            encoder.copy_buffer_to_buffer(&lap.resolved, 0, &lap.readable, 0, BYTES);
            let arrived = Arc::clone(&lap.arrived);
            encoder.map_buffer_on_submit(&lap.readable, wgpu::MapMode::Read, .., move |result| {
                arrived.store(result.is_ok(), Ordering::Release);
            });
        }
        self.resolved = self.laps.len();
    }

    /// Ends a frame, and gives the time of the newest one that the GPU has finished.
    pub fn end_frame(&mut self, gpu: &Gpu) -> Option<GpuTime> {
        self.resolved = 0;
        match std::mem::take(&mut self.laps) {
            laps if (1..=MAX_PASSES).contains(&laps.len()) => self.outstanding.push_back(laps),
            _ => {}
        }
        self.outstanding.drain(..self.outstanding.len().saturating_sub(MAX_FRAMES));
        _ = gpu.device.poll(wgpu::PollType::Poll);
        let have_arrived =
            |laps: &mut Vec<Lap>| laps.iter().all(|lap| lap.arrived.load(Ordering::Acquire));
        while let Some(laps) = self.outstanding.pop_front_if(have_arrived) {
            let (mut time, period) =
                (GpuTime::default(), f64::from(gpu.queue.get_timestamp_period()));
            for lap in &laps {
                let taken = Duration::from_nanos((lap.read() as f64 * period) as u64);
                time.all += taken;
                time.lights += if lap.is_light { taken } else { Duration::ZERO };
            }
            self.latest = Some(time);
            self.spare.extend(laps);
        }
        self.latest
    }
}

impl Lap {
    fn new(gpu: &Gpu) -> Self {
        use wgpu::BufferUsages as Usage;
        let label = "hitofude timestamps";
        let queries = wgpu::QuerySetDescriptor {
            label: Some(label),
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        };
        Self {
            queries: gpu.device.create_query_set(&queries),
            resolved: gpu.buffer(label, BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            readable: gpu.buffer(label, BYTES, Usage::MAP_READ),
            arrived: Arc::default(),
            is_light: false,
        }
    }

    /// The ticks that it took. It can then be used again.
    fn read(&self) -> u64 {
        let mapped = self.readable.get_mapped_range(..);
        let [start, end]: [u64; 2] = mapped.map_or([0; 2], |it| bytemuck::pod_read_unaligned(&it));
        self.readable.unmap();
        self.arrived.store(false, Ordering::Relaxed);
        end.saturating_sub(start)
    }
}
