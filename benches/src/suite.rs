//! Which races each kind of run is made of.

use hitofude_workloads::Workload;
use hitofude_workloads::worker::BoxError;

use crate::harness::{self, Candidate, Comparison, RunOptions};
use crate::renderers::{HITOFUDE, RUNGS};

/// Every entrant on each workload.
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

/// Hitofude, and then the rungs from the lowest.
pub(crate) fn ladder(options: RunOptions) -> Result<Vec<Comparison>, BoxError> {
    let names = [HITOFUDE].into_iter().chain(RUNGS.map(|rung| rung.name));
    let candidates = names.map(Candidate::built_in).collect::<Result<Vec<_>, _>>()?;
    compare(&[named("battle")?, named("battle-aside")?], &candidates, options)
}

/// Hitofude against itself: the small scene, then the one ten times its size.
pub(crate) fn scaling(options: RunOptions) -> Result<Vec<Comparison>, BoxError> {
    let (engine, options) =
        (Candidate::built_in(HITOFUDE)?, RunOptions { whole_frames: false, ..options });
    let comparison = |[small, large]: [&str; 2]| {
        eprintln!("{small} and {large}");
        harness::run(&[(engine.clone(), named(small)?), (engine.clone(), named(large)?)], options)
    };
    [["bunnies", "bunnies-1m"], ["scroller-100k", "scroller"]].into_iter().map(comparison).collect()
}

fn named(name: &str) -> Result<Workload, BoxError> {
    Ok(hitofude_workloads::find(name).ok_or_else(|| format!("there is no workload {name}"))?)
}
