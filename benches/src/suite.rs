//! Chooses the candidates and the workloads for each kind of run.

use hitofude_workloads::Workload;
use hitofude_workloads::worker::BoxError;

use crate::harness::{self, Candidate, Comparison, RunOptions};
use crate::renderers::{HITOFUDE, PROFILED, RUNGS};

/// Measures every candidate on each workload in turn.
pub(crate) fn compare(
    workloads: &[Workload],
    candidates: &[Candidate],
    options: RunOptions,
) -> Result<Vec<Comparison>, BoxError> {
    let comparison = |(index, workload): (usize, &Workload)| {
        eprintln!("[{}/{}] {}", index + 1, workloads.len(), workload.name);
        let entries: Vec<_> =
            candidates.iter().map(|candidate| (candidate.clone(), *workload)).collect();
        let comparison = harness::run(&entries, options)?;
        for measurement in comparison.iter().filter(|_| candidates.len() > 1) {
            let whole = measurement
                .whole
                .as_ref()
                .map(|times| format!(", whole frame {:.2}", times.median));
            let (name, cpu) = (measurement.candidate.name(), measurement.cpu.median);
            eprintln!("      {name}: {cpu:.4} ms{}", whole.unwrap_or_default());
        }
        Ok(comparison)
    };
    workloads.iter().enumerate().map(comparison).collect()
}

/// Measures Hitofude and then each rung from the lowest, on the two battle scenes.
pub(crate) fn ladder(options: RunOptions) -> Result<Vec<Comparison>, BoxError> {
    let names = [HITOFUDE].into_iter().chain(RUNGS.map(|rung| rung.name));
    let candidates = names.map(Candidate::built_in).collect::<Result<Vec<_>, _>>()?;
    compare(&[named("battle")?, named("battle-aside")?], &candidates, options)
}

/// Measures Hitofude on two pairs of scenes, in which the second has ten times the sprites.
pub(crate) fn scaling(options: RunOptions) -> Result<Vec<Comparison>, BoxError> {
    let (engine, options) =
        (Candidate::built_in(HITOFUDE)?, RunOptions { whole_frames: false, ..options });
    let comparison = |[small, large]: [&str; 2]| {
        eprintln!("{small} and {large}");
        harness::run(&[(engine.clone(), named(small)?), (engine.clone(), named(large)?)], options)
    };
    [["bunnies", "bunnies-1m"], ["scroller-100k", "scroller"]].into_iter().map(comparison).collect()
}

/// Measures Hitofude as it is, and while it records each frame's costs.
pub(crate) fn profiler(
    workloads: &[Workload],
    options: RunOptions,
) -> Result<Vec<Comparison>, BoxError> {
    let candidates = [Candidate::built_in(HITOFUDE)?, Candidate::built_in(PROFILED)?];
    compare(workloads, &candidates, RunOptions { whole_frames: false, ..options })
}

fn named(name: &str) -> Result<Workload, BoxError> {
    Ok(hitofude_workloads::find(name).ok_or_else(|| format!("there is no workload {name}"))?)
}
