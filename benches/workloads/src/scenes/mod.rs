//! The list of workloads. Each generates the same scene every time.

mod battle;
mod crowds;
mod rigs;

pub use crowds::bunnies;

use crate::SceneSpec;

/// A named scene.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// Its name on the command line and in reports.
    pub name: &'static str,
    /// Generates the scene.
    pub generate: fn() -> SceneSpec,
    /// How many times faster than the best peer Hitofude aims to be, if there is a target.
    pub target: Option<f64>,
}

/// The main workloads, which the engine is judged by.
pub const WORKLOADS: [Workload; 15] = [
    Workload { name: "battle", generate: battle::battle, target: Some(25.0) },
    Workload { name: "bunnies", generate: || crowds::bunnies(100_000), target: Some(12.0) },
    Workload { name: "rigs", generate: rigs::moving_roots, target: Some(200.0) },
    Workload { name: "rigs-all", generate: rigs::turning_joints, target: Some(8.0) },
    Workload { name: "scroller", generate: || crowds::scroller(1_000_000), target: Some(20.0) },
    Workload { name: "interleaved", generate: crowds::interleaved, target: Some(120.0) },
    Workload { name: "churn", generate: crowds::churn, target: Some(12.0) },
    Workload { name: "y-sort", generate: crowds::y_sort, target: Some(4.0) },
    Workload { name: "swarm", generate: crowds::swarm, target: Some(5.0) },
    Workload { name: "animated", generate: crowds::animated, target: Some(100.0) },
    Workload { name: "particles", generate: crowds::particles, target: Some(20.0) },
    Workload { name: "labels", generate: crowds::labels, target: Some(2.0) },
    Workload { name: "skeletons", generate: rigs::skeletons, target: Some(10.0) },
    Workload { name: "tiles", generate: || crowds::tiles(1024), target: Some(10.0) },
    Workload { name: "survivors", generate: crowds::survivors, target: Some(4.0) },
];

/// Further workloads: three of the main ones at other sizes, one that is half off the screen, and one
/// that is bound by fill rate.
pub const EXTRAS: [Workload; 6] = [
    Workload { name: "bunnies-1m", generate: || crowds::bunnies(1_000_000), target: None },
    Workload { name: "scroller-100k", generate: || crowds::scroller(100_000), target: None },
    Workload { name: "tiles-256", generate: || crowds::tiles(256), target: None },
    Workload { name: "tiles-4096", generate: || crowds::tiles(4096), target: None },
    Workload { name: "battle-aside", generate: battle::half_offscreen, target: None },
    Workload { name: "large", generate: crowds::large, target: None },
];

/// Finds a main or extra workload by its name.
pub fn find(name: &str) -> Option<Workload> {
    WORKLOADS.into_iter().chain(EXTRAS).find(|workload| workload.name == name)
}
