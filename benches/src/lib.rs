//! The benchmarks: Hitofude on the shared workloads, beside its peers, a bare wgpu program and a
//! ladder of simpler renderers. `docs/performance.md` has the method.
//!
//! The workloads use only the public API of `hitofude`, with no hints. Tests assert counts; times
//! are only ever reported.
//!
//! ```
//! let spec = (hitofude_workloads::WORKLOADS[0].generate)();
//! let mut battle = hitofude_benches::Engine::new(spec, false)?;
//! assert_eq!(battle.draw()?.draw_calls, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
mod gpu_report;
mod harness;
mod images;
mod layers;
mod looks;
mod renderers;
mod report;
mod shader_stats;
mod shadows;
mod suite;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgGroup, Parser};
use hitofude_workloads::worker::{self, BoxError};
use hitofude_workloads::{EXTRAS, WORKLOADS, Workload};
pub use renderers::Engine;

use crate::harness::{Candidate, RunOptions};

/// The arguments that choose workloads and candidates, which most modes choose for themselves.
const CHOICES: [&str; 3] = ["workloads", "floor", "peers"];

/// `--chart` needs one of these. The last four are here because the first release accepted it with them.
const ALLOW_CHART: [&str; 6] =
    ["peers", "report", "ladder", "scaling", "shadows", "shadow_methods"];

/// The arguments that the shadow benchmarks have no use for.
const SETTINGS: [&str; 3] = ["cpu_only", "frames", "json"];

/// Times Hitofude: its CPU cost on wgpu's noop device, and whole frames on a real adapter.
#[derive(Parser)]
#[command(group(ArgGroup::new("with_peers").args(ALLOW_CHART).multiple(true)))]
struct Arguments {
    /// The workloads to run; the main ones if none is named
    #[arg(value_parser = workload_names())]
    workloads: Vec<String>,
    /// Also run the floor: bare wgpu that sends only the bytes that must change
    #[arg(long)]
    floor: bool,
    /// Also build and run Bevy and macroquad, and the floor. macroquad needs an X display
    #[arg(long)]
    peers: bool,
    /// With --peers or --report: draw the results as a PNG
    #[arg(long, value_name = "FILE", requires = "with_peers")]
    chart: Option<PathBuf>,
    /// Instead, add the optimisations one by one to a plain recursive renderer
    #[arg(long, group = "mode", conflicts_with_all = CHOICES)]
    ladder: bool,
    /// Instead, compare 100,000 sprites with 1,000,000
    #[arg(long, group = "mode", conflicts_with_all = CHOICES)]
    scaling: bool,
    /// Instead, compare the CPU's time with the profiler off and on
    #[arg(long, group = "mode", conflicts_with_all = ["floor", "peers"])]
    profiler: bool,
    /// Instead, compare shadows with a shader that tests every edge
    #[arg(long, group = "mode", conflicts_with_all = CHOICES, conflicts_with_all = SETTINGS)]
    shadows: bool,
    /// Instead, draw four ways to find shadows side by side, as a PNG
    #[arg(long, value_name = "FILE", group = "mode", conflicts_with_all = CHOICES, conflicts_with_all = SETTINGS)]
    shadow_methods: Option<PathBuf>,
    /// Instead, time showing and editing images and making pipelines, and measure texture memory
    #[arg(long, group = "mode", conflicts_with_all = CHOICES, conflicts_with = "json")]
    images: bool,
    /// Instead, time flashes, materials, shapes, trails and debug circles, beside moving sprites
    #[arg(long, group = "mode", conflicts_with_all = CHOICES, conflicts_with = "json")]
    looks: bool,
    /// Instead, time blurs of two widths, and many small layers
    #[arg(long, group = "mode", conflicts_with_all = CHOICES, conflicts_with = "json")]
    layers: bool,
    /// Instead, compile every pipeline with Mesa's Radeon compiler, which needs no GPU, and print its cost
    #[arg(long, group = "mode", conflicts_with_all = CHOICES)]
    shader_stats: bool,
    /// Print one report on this machine's GPU to send to the project. It runs the floor too, and any peers' programs that lie beside this one
    #[arg(long, group = "mode", conflicts_with_all = ["cpu_only", "json"])]
    report: bool,
    /// Leave out the real adapter, and so the comparison of pictures
    #[arg(long)]
    cpu_only: bool,
    /// The most frames to time in each workload; slow ones stop after about 3 s
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    frames: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Run as one of the harness's processes
    #[arg(long, hide = true)]
    worker: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Arguments {
    fn runs_floor(&self) -> bool {
        self.floor || self.peers || self.report
    }
}

fn workload_names() -> Vec<&'static str> {
    WORKLOADS.iter().chain(&EXTRAS).map(|workload| workload.name).collect()
}

/// Runs the benchmarks as the command line asks.
pub fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), BoxError> {
    if arguments.worker {
        return worker::serve(renderers::build);
    }
    if arguments.shader_stats {
        return Ok(writeln!(std::io::stdout(), "{}", shader_stats::measure(arguments.json)?)?);
    }
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build, so its times mean nothing. Add --release.");
    }
    if let Some(path) = &arguments.shadow_methods {
        return Ok(writeln!(std::io::stdout(), "{}", shadows::draw_methods(path)?)?);
    } else if arguments.shadows {
        return Ok(writeln!(std::io::stdout(), "{}", shadows::compare_speed()?)?);
    }
    let options = RunOptions { frames: arguments.frames, whole_frames: !arguments.cpu_only };
    if arguments.images {
        return Ok(writeln!(
            std::io::stdout(),
            "{}",
            images::measure(options.whole_frames, options.frames)?
        )?);
    } else if arguments.layers {
        return Ok(writeln!(std::io::stdout(), "{}", layers::measure(options)?)?);
    } else if arguments.looks {
        return Ok(writeln!(std::io::stdout(), "{}", looks::measure(options)?)?);
    }
    let comparisons = if arguments.ladder {
        suite::ladder(options)?
    } else if arguments.scaling {
        suite::scaling(options)?
    } else if arguments.profiler {
        suite::profiler(&chosen(arguments), options)?
    } else {
        suite::compare(&chosen(arguments), &candidates(arguments)?, options)?
    };
    let text = if arguments.json {
        report::json(&comparisons)
    } else if arguments.report {
        gpu_report::make(&comparisons, options)?
    } else if arguments.ladder {
        report::ladder(&comparisons)
    } else if arguments.scaling {
        report::scaling(&comparisons)
    } else if arguments.profiler {
        report::profiler(&comparisons)
    } else {
        report::summary(&comparisons)
    };
    writeln!(std::io::stdout(), "{text}")?;
    arguments.chart.as_ref().map_or(Ok(()), |path| report::chart(&comparisons, path))
}

fn chosen(arguments: &Arguments) -> Vec<Workload> {
    if !arguments.workloads.is_empty() {
        return arguments.workloads.iter().filter_map(|it| hitofude_workloads::find(it)).collect();
    }
    // `large` is bound by fill rate, so its time means something only next to the floor's.
    let large = hitofude_workloads::find("large").filter(|_| arguments.runs_floor());
    WORKLOADS.into_iter().chain(large).collect()
}

fn candidates(arguments: &Arguments) -> Result<Vec<Candidate>, BoxError> {
    let mut candidates = vec![Candidate::built_in(renderers::HITOFUDE)?];
    if arguments.runs_floor() {
        candidates.push(Candidate::built_in(renderers::FLOOR)?);
    }
    if arguments.peers {
        candidates.extend(Candidate::build_peers()?);
    } else if arguments.report {
        candidates.extend(Candidate::peers_in(&std::env::current_exe()?.with_file_name("")));
    }
    Ok(candidates)
}
