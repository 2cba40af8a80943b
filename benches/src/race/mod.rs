//! Running several workers in turn.

mod entrant;
mod proof;

use std::path::Path;
use std::time::Duration;

pub(crate) use entrant::Entrant;
use entrant::Worker;
use hitofude_workloads::Workload;
use hitofude_workloads::worker::{Failure, Ready, Timings, Turn};

const CPU_ROUNDS: u32 = 10;
const WHOLE_ROUNDS: u32 = 5;
const TURN_LIMIT: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// The most to time.
    pub frames: u32,
    pub whole_frames: bool,
}

/// One worker's times, in milliseconds a frame.
#[derive(Debug)]
pub(crate) struct Lap {
    pub ready: Ready,
    pub frames: usize,
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
    pub mean: f64,
    /// The mean of the processor time on all threads.
    pub processor: f64,
    /// In bytes.
    pub resident: u64,
    pub peak: u64,
}

impl Lap {
    fn new(ready: Ready, turns: &[Timings]) -> Self {
        let mut samples: Vec<f64> = turns.iter().flat_map(|turn| &turn.frame_ms).copied().collect();
        samples.sort_by(f64::total_cmp);
        let frames = samples.len();
        let at = |share: f64| samples[((frames - 1) as f64 * share).round() as usize];
        Self {
            ready,
            frames,
            median: at(0.5),
            p99: at(0.99),
            worst: at(1.0),
            mean: samples.iter().sum::<f64>() / frames as f64,
            processor: turns.iter().map(|turn| turn.processor_ms).sum::<f64>() / frames as f64,
            resident: turns.last().map_or(0, |turn| turn.resident),
            peak: turns.last().map_or(0, |turn| turn.peak),
        }
    }
}

/// One entrant on one workload.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub entrant: Entrant,
    pub workload: Workload,
    pub cpu: Lap,
    /// On a real adapter.
    pub whole: Option<Lap>,
    /// The share of painted pixels that differ from the first entrant's.
    pub mismatch: Option<f64>,
}

/// Outcomes that were measured in turn, so that their ratios hold. Hitofude's is first.
pub(crate) type Heat = Vec<Outcome>;

/// A peer that cannot run here is left out with a message, and so is the real adapter.
pub(crate) fn run(field: &[(Entrant, Workload)], pace: Pace) -> Result<Heat, Failure> {
    let (mut started, mut workers) = (Vec::new(), Vec::new());
    for (entrant, workload) in field {
        match entrant.start(workload.name, None) {
            Ok(worker) => {
                started.push((entrant.clone(), *workload));
                workers.push(worker);
            }
            Err(error) if entrant.peer.is_some() => {
                eprintln!("{} is not measured: {error}", entrant.name())
            }
            Err(error) => return Err(format!("{}: {error}", entrant.name()).into()),
        }
    }
    let laps = take_turns(workers, CPU_ROUNDS, pace.frames)?;
    let mut heat: Heat = (started.into_iter().zip(laps))
        .map(|((entrant, workload), cpu)| Outcome {
            entrant,
            workload,
            cpu,
            whole: None,
            mismatch: None,
        })
        .collect();
    proof::check_quads(&heat)?;
    if pace.whole_frames {
        draw_for_real(&mut heat, tempfile::tempdir()?.path(), pace)?;
    }
    Ok(heat)
}

fn draw_for_real(heat: &mut Heat, folder: &Path, pace: Pace) -> Result<(), Failure> {
    let (file, mut reference) = (folder.join("picture.rgba"), None);
    let (mut drawn, mut workers) = (Vec::new(), Vec::new());
    for outcome in heat.iter_mut().filter(|outcome| is_worth_drawing(outcome)) {
        match outcome.entrant.start(outcome.workload.name, Some(file.clone())) {
            Ok(worker) => workers.push(worker),
            Err(error) => {
                let name = outcome.entrant.name();
                eprintln!(
                    "{name}'s whole frames are not measured (--cpu-only skips them): {error}"
                );
                if reference.is_none() {
                    return Ok(());
                }
                continue;
            }
        }
        let picture = std::fs::read(&file)?;
        let reference = reference.get_or_insert_with(|| picture.clone());
        outcome.mismatch = Some(proof::compare(outcome, &picture, reference)?);
        drawn.push(outcome);
    }
    for (outcome, lap) in drawn.into_iter().zip(take_turns(workers, WHOLE_ROUNDS, pace.frames)?) {
        outcome.whole = Some(lap);
    }
    Ok(())
}

/// Not a peer's variant that has failed to batch: its draws can fill a software driver's memory.
fn is_worth_drawing(outcome: &Outcome) -> bool {
    let has_batched = outcome.entrant.peer.is_none() || outcome.cpu.ready.counts.draw_calls < 200;
    has_batched && outcome.entrant.finishes_frames()
}

fn take_turns(mut workers: Vec<Worker>, rounds: u32, frames: u32) -> Result<Vec<Lap>, Failure> {
    let rounds = rounds.min(frames);
    let turn = Turn { frames: frames / rounds, limit: TURN_LIMIT };
    let mut turns = vec![Vec::new(); workers.len()];
    for _ in 0..rounds {
        for (worker, turns) in workers.iter_mut().zip(&mut turns) {
            turns.push(worker.take_turn(turn)?);
        }
    }
    Ok(workers
        .into_iter()
        .zip(turns)
        .map(|(worker, turns)| Lap::new(worker.ready, &turns))
        .collect())
}
