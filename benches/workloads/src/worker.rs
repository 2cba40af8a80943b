//! A worker runs one engine on one workload, in its own process. Every engine is timed by this
//! code.
//!
//! The harness starts a worker for each engine and runs them in short, alternating time slices. All
//! of them then meet the same noise, and each has its own memory figure.
//!
//! The harness and a worker exchange lines of JSON. The worker answers a [`Job`] with [`Ready`],
//! and then each [`TimeSlice`] with [`Timings`], until its input ends.

use std::error::Error;
use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::SceneSpec;

/// Any error. A worker only ever prints one.
pub type BoxError = Box<dyn Error>;

/// The frame at which the engines' quads and pictures are compared, counted in frames of edits.
pub const VALIDATION_FRAME: u32 = 8;

/// What a worker is to run.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Job {
    /// The name of a workload.
    pub workload: String,
    /// The name of one of the worker's ways of drawing.
    pub variant: String,
    /// Where to save the RGBA bytes of the [`VALIDATION_FRAME`]. If this is set, frames are drawn
    /// on a real adapter and waited for. Otherwise nothing is rasterised.
    pub picture: Option<PathBuf>,
}

/// The counters of one frame.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Counts {
    /// The draw calls for the scene, not counting any final copy to the target.
    pub draw_calls: u64,
    /// The quads that were sent to the rasteriser.
    pub quads: u64,
    /// The bytes that were sent to the GPU, if the engine can report them.
    pub bytes: Option<u64>,
    /// The nodes that the engine visited, if it can report them.
    pub nodes_visited: Option<u64>,
}

/// A workload's scene in one engine, as a worker drives it.
pub trait BenchRenderer {
    /// Draws the scene as it stands, without making any edits.
    fn first_draw(&mut self) -> Result<(), BoxError>;
    /// Makes one frame's edits and draws. On a real adapter, it waits for the frame to finish.
    fn frame(&mut self) -> Result<(), BoxError>;
    /// Does the same as [`frame`](Self::frame), and returns the frame's counters. It is never
    /// timed, so it may do extra work to count.
    fn counted_frame(&mut self) -> Result<Counts, BoxError>;
    /// Reads the last frame back as RGBA bytes, row by row from the top.
    fn picture(&mut self) -> Result<Vec<u8>, BoxError>;
    /// The name of the adapter that the engine draws on.
    fn adapter(&self) -> String;
}

/// The answer to a [`Job`].
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Ready {
    /// See [`BenchRenderer::adapter`].
    pub adapter: String,
    /// The time to open the device and build the scene, in milliseconds.
    pub build_ms: f64,
    /// The time to draw the scene for the first time, in milliseconds.
    pub first_frame_ms: f64,
    /// The counters of the [`VALIDATION_FRAME`].
    pub counts: Counts,
}

/// Tells a worker to time frames until it reaches either limit. It always times at least one.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct TimeSlice {
    /// The most frames to time.
    pub frames: u32,
    /// The most time to spend on them. Before that, a tenth as much goes to untimed frames that
    /// warm the caches.
    pub limit: Duration,
}

/// The answer to a [`TimeSlice`].
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Timings {
    /// The wall time of each frame, in milliseconds.
    pub frame_ms: Vec<f64>,
    /// The processor time of all those frames on all threads, in milliseconds.
    pub processor_ms: f64,
    /// The process's resident memory after the frames, in bytes.
    pub resident: u64,
    /// The process's peak resident memory in bytes, or `resident` if the system does not report a
    /// peak.
    pub peak: u64,
}

/// Runs a worker on standard input and output.
///
/// # Errors
/// If the job names an unknown workload, the engine fails, or the harness exits in mid-message.
pub fn serve(
    build: impl FnOnce(&Job, SceneSpec) -> Result<Box<dyn BenchRenderer>, BoxError>,
) -> Result<(), BoxError> {
    let (mut input, mut output) = (std::io::stdin().lock(), std::io::stdout());
    let job: Job = receive(&mut input)?.ok_or("this program is run by hitofude-benches")?;
    let spec = (crate::find(&job.workload).ok_or("there is no such workload")?.generate)();
    let (renderer, build_ms) = timed(|| build(&job, spec));
    let mut renderer = renderer?;
    let (drawn, first_frame_ms) = timed(|| renderer.first_draw());
    drawn?;
    (1..VALIDATION_FRAME).try_for_each(|_| renderer.frame())?;
    let counts = renderer.counted_frame()?;
    if let Some(path) = &job.picture {
        std::fs::write(path, renderer.picture()?)?;
    }
    send(&mut output, &Ready { adapter: renderer.adapter(), build_ms, first_frame_ms, counts })?;
    while let Some(slice) = receive(&mut input)? {
        send(&mut output, &run_slice(&mut *renderer, slice)?)?;
    }
    Ok(())
}

fn run_slice(renderer: &mut dyn BenchRenderer, slice: TimeSlice) -> Result<Timings, BoxError> {
    let start = Instant::now();
    while start.elapsed() < slice.limit / 10 {
        renderer.frame()?;
    }
    let mut frame_ms = Vec::with_capacity(slice.frames as usize);
    let (start, processor) = (Instant::now(), ProcessTime::try_now()?);
    while frame_ms.is_empty()
        || frame_ms.len() < slice.frames as usize && start.elapsed() < slice.limit
    {
        let (drawn, ms) = timed(|| renderer.frame());
        drawn?;
        frame_ms.push(ms);
    }
    let processor_ms = processor.try_elapsed()?.as_secs_f64() * 1000.0;
    let resident = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
    Ok(Timings { frame_ms, processor_ms, resident, peak: peak_memory().unwrap_or(0).max(resident) })
}

/// The process's peak resident memory in bytes. Only Linux reports it.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// Runs `work`, and returns its result with the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1000.0)
}

/// Writes one message as a line of JSON.
///
/// # Errors
/// If the other process has closed the pipe.
pub fn send(output: &mut impl Write, message: &impl Serialize) -> Result<(), BoxError> {
    writeln!(output, "{}", serde_json::to_string(message)?)?;
    Ok(output.flush()?)
}

/// Reads one message, skipping any other lines that an engine prints. Returns `None` at the end of
/// the input.
///
/// # Errors
/// If the message is not a `T`.
pub fn receive<T: DeserializeOwned>(input: &mut impl BufRead) -> Result<Option<T>, BoxError> {
    for line in input.lines() {
        let line = line?;
        if line.starts_with('{') {
            return Ok(Some(serde_json::from_str(&line)?));
        }
    }
    Ok(None)
}
