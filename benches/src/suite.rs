//! Which races each kind of run is made of.

use hitofude_workloads::Workload;
use hitofude_workloads::worker::Failure;

use crate::contenders::{HITOFUDE, RUNGS};
use crate::race::{self, Entrant, Heat, Pace};

/// Every entrant on each workload.
pub(crate) fn compare(
    workloads: &[Workload],
    entrants: &[Entrant],
    pace: Pace,
) -> Result<Vec<Heat>, Failure> {
    let heat = |(index, workload): (usize, &Workload)| {
        eprintln!("[{}/{}] {}", index + 1, workloads.len(), workload.name);
        let field: Vec<_> = entrants.iter().map(|entrant| (entrant.clone(), *workload)).collect();
        let heat = race::run(&field, pace)?;
        for outcome in heat.iter().filter(|_| entrants.len() > 1) {
            let whole =
                outcome.whole.as_ref().map(|lap| format!(", whole frame {:.2}", lap.median));
            let (name, cpu) = (outcome.entrant.name(), outcome.cpu.median);
            eprintln!("      {name}: {cpu:.4} ms{}", whole.unwrap_or_default());
        }
        Ok(heat)
    };
    workloads.iter().enumerate().map(heat).collect()
}

/// Hitofude, and then the rungs from the lowest.
pub(crate) fn ladder(pace: Pace) -> Result<Vec<Heat>, Failure> {
    let names = [HITOFUDE].into_iter().chain(RUNGS.map(|rung| rung.name));
    let entrants = names.map(Entrant::own).collect::<Result<Vec<_>, _>>()?;
    compare(&[named("battle")?, named("battle-aside")?], &entrants, pace)
}

/// Hitofude against itself: the small scene, then the one ten times its size.
pub(crate) fn scaling(pace: Pace) -> Result<Vec<Heat>, Failure> {
    let (engine, pace) = (Entrant::own(HITOFUDE)?, Pace { whole_frames: false, ..pace });
    let heat = |[small, large]: [&str; 2]| {
        eprintln!("{small} and {large}");
        race::run(&[(engine.clone(), named(small)?), (engine.clone(), named(large)?)], pace)
    };
    [["bunnies", "bunnies-1m"], ["scroller-100k", "scroller"]].into_iter().map(heat).collect()
}

fn named(name: &str) -> Result<Workload, Failure> {
    Ok(hitofude_workloads::find(name).ok_or_else(|| format!("there is no workload {name}"))?)
}
