//! `shooter-lab`: measures the netcode. `docs/networking.md` has the figures and what each means.

mod connect;
mod link;
mod load;
mod metrics;
mod stress_bot;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Measures the shooter's netcode.
#[derive(Parser)]
#[command(name = "shooter-lab", version)]
struct Arguments {
    #[command(subcommand)]
    experiment: Experiment,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Experiment {
    /// Bots play through the real transport, on a simulated link and clock
    Link(link::Options),
    /// Players join a match on a simulated link, once for each of many seeds
    #[command(mut_arg("seconds", |arg| arg.hide(true)), mut_arg("diverge_at", |arg| arg.hide(true)))]
    Connect(connect::Options),
    /// Bots play duels against a server on real loopback sockets, for a bounded time
    Load(load::Options),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let metrics = match &arguments.experiment {
        Experiment::Link(options) => link::run(options),
        Experiment::Connect(options) => connect::run(options),
        Experiment::Load(options) => load::run(options),
    };
    let mut out = std::io::stdout();
    match metrics {
        Ok(metrics) if arguments.json => _ = writeln!(out, "{metrics:#}"),
        Ok(metrics) => {
            for (key, value) in metrics.as_object().into_iter().flatten() {
                match value.as_f64().filter(|_| value.is_f64()) {
                    Some(number) => _ = writeln!(out, "{key:24}{number:.4}"),
                    None => _ = writeln!(out, "{key:24}{value}"),
                }
            }
        }
        Err(error) => {
            _ = writeln!(std::io::stderr(), "shooter-lab: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
