//! One engine on one workload, in a process of its own, timed by the same code as every other.
//!
//! The harness starts a worker for each engine and lets them run in short turns, so that all meet
//! the same noise and each has its own memory figure. They exchange lines of JSON: a [`Job`] is
//! answered by [`Ready`], and then each [`TimeSlice`] by [`Timings`], until the input ends.

use std::error::Error;
use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::SceneSpec;

/// Any error, since a worker only prints it.
pub type BoxError = Box<dyn Error>;

/// Quads and pictures are compared after this many frames of edits.
pub const VALIDATION_FRAME: u32 = 8;

/// What a worker is to run.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Job {
    /// The name of a workload.
    pub workload: String,
    /// Which of the worker's ways to draw.
    pub variant: String,
    /// Where to save the RGBA bytes of the [`VALIDATION_FRAME`]. With this the frames are drawn on a real
    /// adapter and waited for; without it nothing is rasterised.
    pub picture: Option<PathBuf>,
}

/// The counters of one frame.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Counts {
    /// Of the scene, without any copy to the target.
    pub draw_calls: u64,
    /// Sent to the rasteriser.
    pub quads: u64,
    /// Bytes sent to the GPU, if the engine can tell.
    pub bytes: Option<u64>,
    /// Nodes that it looked at, if it can tell.
    pub nodes_visited: Option<u64>,
}

/// A scene in one engine.
pub trait BenchRenderer {
    /// Draws with no edits, for the first time.
    fn first_draw(&mut self) -> Result<(), BoxError>;
    /// Makes one frame's edits and draws. On a real adapter it waits for the picture.
    fn frame(&mut self) -> Result<(), BoxError>;
    /// As [`frame`](Self::frame), but it is not timed, and may do more work to count.
    fn counted_frame(&mut self) -> Result<Counts, BoxError>;
    /// The last frame as RGBA, rows from the top.
    fn picture(&mut self) -> Result<Vec<u8>, BoxError>;
    /// The name of what it draws on.
    fn adapter(&self) -> String;
}

/// The answer to a [`Job`].
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Ready {
    /// See [`BenchRenderer::adapter`].
    pub adapter: String,
    /// To open the device and build the scene from its plan.
    pub build_ms: f64,
    /// To draw it for the first time.
    pub first_frame_ms: f64,
    /// Of the [`VALIDATION_FRAME`].
    pub counts: Counts,
}

/// Time for a worker to run: until either limit is reached, and at least one frame.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct TimeSlice {
    /// Frames to time.
    pub frames: u32,
    /// Time to spend on them. A tenth as much goes first to frames that refill the caches.
    pub limit: Duration,
}

/// The answer to a [`TimeSlice`].
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Timings {
    /// The wall time of each frame.
    pub frame_ms: Vec<f64>,
    /// The processor time of those frames together, on all threads.
    pub processor_ms: f64,
    /// The process's resident bytes now.
    pub resident: u64,
    /// The most that it has had, where the system says; else the same.
    pub peak: u64,
}

/// Runs a worker on standard input and output.
///
/// # Errors
/// If the job names no workload, the engine fails, or the harness goes away mid-message.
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

/// Linux's high-water mark.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// The result of `work`, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1000.0)
}

/// Writes one message.
///
/// # Errors
/// If the other side has gone.
pub fn send(output: &mut impl Write, message: &impl Serialize) -> Result<(), BoxError> {
    writeln!(output, "{}", serde_json::to_string(message)?)?;
    Ok(output.flush()?)
}

/// Reads one message, passing over whatever else an engine prints. `None` at the end.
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
