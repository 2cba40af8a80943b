//! One engine on one workload, in a process of its own, timed by the same code as every other.
//!
//! The harness starts a worker for each engine and lets them run in short turns, so that all meet
//! the same noise and each has its own memory figure. They exchange lines of JSON: a [`Job`] is
//! answered by [`Ready`], and then each [`Turn`] by [`Timings`], until the input ends.

use std::error::Error;
use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Plan;

/// Any error, since a worker only prints it.
pub type Failure = Box<dyn Error>;

/// Quads and pictures are compared after this many frames of edits.
pub const PROOF_FRAME: u32 = 8;

/// What a worker is to run.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Job {
    /// The name of a workload.
    pub workload: String,
    /// Which of the worker's ways to draw.
    pub variant: String,
    /// Where to save the RGBA bytes of the [`PROOF_FRAME`]. With this the frames are drawn on a real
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
pub trait Contender {
    /// Draws with no edits, for the first time.
    fn first_draw(&mut self) -> Result<(), Failure>;
    /// Makes one frame's edits and draws. On a real adapter it waits for the picture.
    fn frame(&mut self) -> Result<(), Failure>;
    /// As [`frame`](Self::frame), but it is not timed, and may do more work to count.
    fn counted_frame(&mut self) -> Result<Counts, Failure>;
    /// The last frame as RGBA, rows from the top.
    fn picture(&mut self) -> Result<Vec<u8>, Failure>;
    /// The name of what it draws on.
    fn adapter(&self) -> String;
}

/// The answer to a [`Job`].
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Ready {
    /// See [`Contender::adapter`].
    pub adapter: String,
    /// To open the device and build the scene from its plan.
    pub build_ms: f64,
    /// To draw it for the first time.
    pub first_frame_ms: f64,
    /// Of the [`PROOF_FRAME`].
    pub counts: Counts,
}

/// Time for a worker to run: until either limit is reached, and at least one frame.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Turn {
    /// Frames to time.
    pub frames: u32,
    /// Time to spend on them. A tenth as much goes first to frames that refill the caches.
    pub limit: Duration,
}

/// The answer to a [`Turn`].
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
    build: impl FnOnce(&Job, Plan) -> Result<Box<dyn Contender>, Failure>,
) -> Result<(), Failure> {
    let (mut input, mut output) = (std::io::stdin().lock(), std::io::stdout());
    let job: Job = receive(&mut input)?.ok_or("this program is run by hitofude-benches")?;
    let plan = (crate::find(&job.workload).ok_or("there is no such workload")?.plan)();
    let (contender, build_ms) = timed(|| build(&job, plan));
    let mut contender = contender?;
    let (drawn, first_frame_ms) = timed(|| contender.first_draw());
    drawn?;
    (1..PROOF_FRAME).try_for_each(|_| contender.frame())?;
    let counts = contender.counted_frame()?;
    if let Some(path) = &job.picture {
        std::fs::write(path, contender.picture()?)?;
    }
    send(&mut output, &Ready { adapter: contender.adapter(), build_ms, first_frame_ms, counts })?;
    while let Some(turn) = receive(&mut input)? {
        send(&mut output, &take_turn(&mut *contender, turn)?)?;
    }
    Ok(())
}

fn take_turn(contender: &mut dyn Contender, turn: Turn) -> Result<Timings, Failure> {
    let start = Instant::now();
    while start.elapsed() < turn.limit / 10 {
        contender.frame()?;
    }
    let mut frame_ms = Vec::with_capacity(turn.frames as usize);
    let (start, processor) = (Instant::now(), ProcessTime::try_now()?);
    while frame_ms.is_empty()
        || frame_ms.len() < turn.frames as usize && start.elapsed() < turn.limit
    {
        let (drawn, ms) = timed(|| contender.frame());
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
pub fn send(output: &mut impl Write, message: &impl Serialize) -> Result<(), Failure> {
    writeln!(output, "{}", serde_json::to_string(message)?)?;
    Ok(output.flush()?)
}

/// Reads one message, passing over whatever else an engine prints. `None` at the end.
///
/// # Errors
/// If the message is not a `T`.
pub fn receive<T: DeserializeOwned>(input: &mut impl BufRead) -> Result<Option<T>, Failure> {
    for line in input.lines() {
        let line = line?;
        if line.starts_with('{') {
            return Ok(Some(serde_json::from_str(&line)?));
        }
    }
    Ok(None)
}
