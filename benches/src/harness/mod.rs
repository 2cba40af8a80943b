//! Measures several renderers in alternating time slices, so that all meet the same background
//! noise.

mod candidate;
mod results;
mod validation;

use std::path::Path;
use std::time::Duration;

pub(crate) use candidate::Candidate;
use candidate::Worker;
use hitofude_workloads::Workload;
use hitofude_workloads::worker::{BoxError, TimeSlice};
use results::FrameTimes;
pub(crate) use results::{Comparison, Measurement, median};

const CPU_ROUNDS: u32 = 10;
const WHOLE_ROUNDS: u32 = 5;
const SLICE_LIMIT: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunOptions {
    /// The most frames to time for each candidate.
    pub frames: u32,
    /// Whether to also time whole frames on a real adapter, and compare their pictures.
    pub whole_frames: bool,
}

/// Measures each candidate on its workload. If a peer cannot start, or there is no real adapter,
/// that part is skipped with a message.
pub(crate) fn run(
    entries: &[(Candidate, Workload)],
    options: RunOptions,
) -> Result<Comparison, BoxError> {
    let (mut started, mut workers) = (Vec::new(), Vec::new());
    for (candidate, workload) in entries {
        match candidate.start(workload.name, None) {
            Ok(worker) => {
                started.push((candidate.clone(), *workload));
                workers.push(worker);
            }
            Err(error) if candidate.peer.is_some() => {
                eprintln!("{} is not measured: {error}", candidate.name())
            }
            Err(error) => return Err(format!("{}: {error}", candidate.name()).into()),
        }
    }
    let all_times = run_interleaved(workers, CPU_ROUNDS, options.frames)?;
    let mut comparison: Comparison = (started.into_iter().zip(all_times))
        .map(|((candidate, workload), cpu)| Measurement {
            candidate,
            workload,
            cpu,
            whole: None,
            mismatch: None,
        })
        .collect();
    validation::check_quads(&comparison)?;
    if options.whole_frames {
        measure_whole_frames(&mut comparison, tempfile::tempdir()?.path(), options)?;
    }
    Ok(comparison)
}

fn measure_whole_frames(
    comparison: &mut Comparison,
    folder: &Path,
    options: RunOptions,
) -> Result<(), BoxError> {
    let (file, mut reference) = (folder.join("picture.rgba"), None);
    let (mut drawn, mut workers) = (Vec::new(), Vec::new());
    for measurement in comparison.iter_mut().filter(|measurement| is_worth_drawing(measurement)) {
        match measurement.candidate.start(measurement.workload.name, Some(file.clone())) {
            Ok(worker) => workers.push(worker),
            Err(error) => {
                let name = measurement.candidate.name();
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
        measurement.mismatch = Some(validation::compare(measurement, &picture, reference)?);
        drawn.push(measurement);
    }
    for (measurement, times) in
        drawn.into_iter().zip(run_interleaved(workers, WHOLE_ROUNDS, options.frames)?)
    {
        measurement.whole = Some(times);
    }
    Ok(())
}

/// Whether to run a candidate on the real adapter. A peer's variant that has failed to batch is
/// skipped, because its draw calls can fill a software driver's memory.
fn is_worth_drawing(measurement: &Measurement) -> bool {
    let has_batched =
        measurement.candidate.peer.is_none() || measurement.cpu.ready.counts.draw_calls < 200;
    has_batched && measurement.candidate.finishes_frames()
}

fn run_interleaved(
    mut workers: Vec<Worker>,
    rounds: u32,
    frames: u32,
) -> Result<Vec<FrameTimes>, BoxError> {
    let rounds = rounds.min(frames);
    let slice = TimeSlice { frames: frames / rounds, limit: SLICE_LIMIT };
    let mut slices = vec![Vec::new(); workers.len()];
    for _ in 0..rounds {
        for (worker, slices) in workers.iter_mut().zip(&mut slices) {
            slices.push(worker.run_slice(slice)?);
        }
    }
    Ok(workers
        .into_iter()
        .zip(slices)
        .map(|(worker, slices)| FrameTimes::new(worker.ready, &slices))
        .collect())
}
