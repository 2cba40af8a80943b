//! Timing frames on the noop device, which validates and copies buffers but draws nothing.

use std::time::Instant;

use hitofude::{FrameStats, RenderError, Renderer, Target};

use crate::floor::Floor;
use crate::workloads::{Running, SCREEN, Workload};

const WARM_UP_FRAMES: u32 = 30;

/// The engine and its floors take turns of this many frames, so that all meet the same noise.
const FRAMES_A_TURN: u32 = 50;

/// A workload with a renderer and a target of its own.
pub struct Bench {
    /// The scene and its edits.
    pub running: Running,
    renderer: Renderer,
    view: wgpu::TextureView,
}

impl Bench {
    /// Puts a workload on a new noop device with default limits.
    ///
    /// # Errors
    /// If the renderer cannot be made.
    pub fn new(running: Running) -> Result<Self, RenderError> {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        let renderer = Renderer::new(&device, &queue)?;
        let view = renderer.create_texture(SCREEN.as_uvec2())?.create_view(&Default::default());
        Ok(Self { running, renderer, view })
    }

    /// Draws with no edits.
    ///
    /// # Errors
    /// If drawing fails.
    pub fn draw(&mut self) -> Result<FrameStats, RenderError> {
        self.renderer.render(
            &mut self.running.scene,
            &self.running.camera,
            &Target::new(&self.view),
        )
    }

    /// Makes one frame's edits, and draws.
    ///
    /// # Errors
    /// If drawing fails.
    pub fn frame(&mut self) -> Result<FrameStats, RenderError> {
        (self.running.edit)(&mut self.running.scene, &mut self.running.camera);
        self.draw()
    }
}

/// Milliseconds a frame.
pub(crate) struct Times {
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
}

impl Times {
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let at = |share: f64| samples[((samples.len() - 1) as f64 * share).round() as usize];
        Self { median: at(0.5), p99: at(0.99), worst: at(1.0) }
    }
}

pub(crate) struct Measurement {
    pub name: &'static str,
    pub cpu: Times,
    pub build_ms: f64,
    pub first_frame_ms: f64,
    pub last_frame: FrameStats,
    /// Each floor's bytes a sprite, and its times.
    pub floors: Vec<(usize, Times)>,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1000.0)
}

pub(crate) fn measure(workload: &Workload, frames: u32) -> Result<Measurement, RenderError> {
    let (running, build_ms) = timed(workload.build);
    let mut bench = Bench::new(running)?;
    let (first_frame, first_frame_ms) = timed(|| bench.draw());
    let mut last_frame = first_frame?;
    let floors = if workload.has_floor { Floor::all() } else { Vec::new() };
    let mut floors: Vec<_> = floors.into_iter().map(|floor| (floor, Vec::new())).collect();
    for _ in 0..WARM_UP_FRAMES {
        bench.frame()?;
        floors.iter_mut().for_each(|(floor, _)| floor.frame());
    }

    let mut samples = Vec::with_capacity(frames as usize);
    for done in (0..frames).step_by(FRAMES_A_TURN as usize) {
        let turn = 0..FRAMES_A_TURN.min(frames - done);
        for _ in turn.clone() {
            let (stats, ms) = timed(|| bench.frame());
            last_frame = stats?;
            samples.push(ms);
        }
        for (floor, samples) in &mut floors {
            samples.extend(turn.clone().map(|_| timed(|| floor.frame()).1));
        }
    }
    let floors = floors
        .into_iter()
        .map(|(floor, samples)| (floor.row_bytes(), Times::of(samples)))
        .collect();
    Ok(Measurement {
        name: workload.name,
        cpu: Times::of(samples),
        build_ms,
        first_frame_ms,
        last_frame,
        floors,
    })
}
