//! `shooter-server`: a dedicated server for the Hitofude shooter, which needs no configuration.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::{Parser, value_parser};
use hitofude_shooter_net::DEFAULT_PORT;
use hitofude_shooter_server::{
    ServerThread, Settings, TickReport, UdpServer, load_or_create_identity, state_folder,
    write_public_file,
};
use signal_hook::consts::{SIGINT, SIGTERM};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// Serves Santa duels, Snowfields and Ricochet. It prints its join address, and logs JSON lines to standard error.
#[derive(Parser)]
#[command(name = "shooter-server", version)]
struct Arguments {
    /// The address and UDP port to listen on; port 0 takes any that is free
    #[arg(long, value_name = "IP:PORT", default_value_t = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())]
    bind: SocketAddr,
    /// The most players at once
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u16).range(1..=4096))]
    max_players: u16,
    /// The most players from one IP address, or from one IPv6 network of 64 bits
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_per_address as u16, value_parser = value_parser!(u16).range(1..=4096))]
    max_per_address: u16,
    /// An address that any number of players may come from, such as a school's; may be repeated
    #[arg(long, value_name = "IP")]
    shared_address: Vec<IpAddr>,
    /// The threads to share the work among [default: one for each core, up to 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// How long running matches may go on after SIGTERM or Ctrl+C; a second signal stops them at once
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    drain: u16,
    /// How often to report the load
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u16).range(1..))]
    status_every: u16,
    /// Also keep the load in this file, in Prometheus's text format
    #[arg(long, value_name = "OUT.prom", value_parser = metrics_path)]
    metrics_file: Option<PathBuf>,
    /// Where its certificate and key are kept [default: the user's data folder]
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
}

/// More threads gain little, because one of them reads the socket and hands out the work.
const MAX_DEFAULT_THREADS: usize = 8;

/// Accepts only the extension that Prometheus reads, so that a slip cannot overwrite another kind of file.
fn metrics_path(text: &str) -> Result<PathBuf, &'static str> {
    Some(text.into())
        .filter(|_| text.ends_with(".prom"))
        .ok_or("name it *.prom, since that is its format")
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(std::io::stderr(), "shooter-server: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    // Log only the server's own lines, which are rate-limited. Anyone could fill the log with
    // QUIC's lines by sending packets.
    let own = Targets::new().with_targets(
        ["hitofude_shooter_server", "shooter_server"].map(|it| (it, LevelFilter::INFO)),
    );
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    let lines = lines.log_internal_errors(false).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(own).try_init()?;
    // SIGHUP is left alone, so that `nohup` works.
    let is_signalled = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
    }

    let identity = load_or_create_identity(&arguments.state.clone().unwrap_or_else(state_folder))?;
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = arguments.threads.map_or(cores.min(MAX_DEFAULT_THREADS), usize::from);
    let settings = Settings {
        max_players: arguments.max_players.into(),
        max_per_address: arguments.max_per_address.into(),
        threads: threads.try_into()?,
        seed: RandomState::new().hash_one(0_u8),
        ..Settings::default()
    };
    let mut server = UdpServer::bind(arguments.bind, &identity, settings)?;
    arguments.shared_address.iter().for_each(|&address| server.share_address(address));
    write_metrics(arguments, &TickReport::default())?;
    for address in server.addresses() {
        _ = writeln!(std::io::stdout(), "Join at {address}");
    }
    tracing::info!(address = %server.addresses()[0], max_players = settings.max_players, threads, "listening");
    let server = server.spawn();
    supervise(arguments, &server, &is_signalled);
    let report = server.finish().ok_or("the server's thread failed")?;
    tracing::info!(report.ticks, report.late_ticks, "stopped");
    Ok(write_metrics(arguments, &TickReport { players: 0, current_matches: 0, ..report })?)
}

/// Passes signals on and reports the load, until the server has stopped.
fn supervise(arguments: &Arguments, server: &ServerThread, is_signalled: &AtomicBool) {
    let (mut earlier, mut reported_at, mut drain) =
        (TickReport::default(), Instant::now(), arguments.drain);
    while !server.is_finished() {
        std::thread::sleep(Duration::from_millis(20));
        let stops = is_signalled.swap(false, Ordering::Relaxed);
        if stops {
            tracing::info!(within_seconds = drain, "stopping");
            server.stop_within(Duration::from_secs(std::mem::take(&mut drain).into()));
        }
        if stops || reported_at.elapsed().as_secs() >= arguments.status_every.into() {
            let report = server.report();
            let report = TickReport { is_stopping: report.is_stopping || stops, ..report };
            let [core_share, tick_thread_share] = report.core_shares_since(&earlier);
            let (players, matches) = (report.players, report.current_matches);
            tracing::info!(
                players,
                matches,
                core_share,
                tick_thread_share,
                report.ticks,
                report.late_ticks,
                "status"
            );
            if let Err(error) = write_metrics(arguments, &report) {
                tracing::warn!(error, "the metrics were not written");
            }
            (earlier, reported_at) = (report, Instant::now());
        }
    }
}

fn write_metrics(arguments: &Arguments, report: &TickReport) -> Result<(), String> {
    arguments.metrics_file.iter().try_for_each(|path| {
        write_public_file(path, report.to_prometheus().as_bytes())
            .map_err(|cause| format!("{}: {cause}", path.display()))
    })
}
