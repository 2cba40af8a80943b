//! The benchmark workloads, and the harness that times them. `docs/performance.md` has the method.
//!
//! Workloads use only the public API of `hitofude`, with no hints. Tests elsewhere assert counts;
//! times are only ever reported.
//!
//! ```
//! let battle = &hitofude_benches::WORKLOADS[0];
//! assert_eq!((battle.build)().scene.node_count(), 2000);
//! ```

mod floor;
mod harness;
mod report;
mod workloads;

use std::process::ExitCode;

use clap::Parser;
pub use harness::Bench;
pub use workloads::{Running, WORKLOADS, Workload};

/// Times Hitofude's CPU cost on wgpu's noop device.
#[derive(Parser)]
struct Arguments {
    /// The workloads to run; all of them if none is named
    #[arg(value_parser = WORKLOADS.map(|workload| workload.name))]
    workloads: Vec<String>,
    /// Frames to time in each workload
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// Runs the benchmarks as the command line asks.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let chosen = |workload: &&Workload| {
        arguments.workloads.is_empty()
            || arguments.workloads.iter().any(|name| name == workload.name)
    };
    let mut results = Vec::new();
    for workload in WORKLOADS.iter().filter(chosen) {
        eprintln!("running {}", workload.name);
        match harness::measure(workload, arguments.frames) {
            Ok(result) => results.push(result),
            Err(error) => {
                eprintln!("{}: {error}", workload.name);
                return ExitCode::FAILURE;
            }
        }
    }
    println!("{}", if arguments.json { report::json(&results) } else { report::table(&results) });
    ExitCode::SUCCESS
}
