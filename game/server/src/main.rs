//! `shooter-server`: a dedicated server for the Hitofude shooter, which needs no configuration.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;
use hitofude_shooter_net::DEFAULT_PORT;
use hitofude_shooter_server::{Settings, UdpServer, load_or_create_identity, state_folder};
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
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..=4096))]
    max_players: u16,
    /// Where its certificate and key are kept [default: the user's data folder]
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
}

static STOP: AtomicBool = AtomicBool::new(false);

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(std::io::stderr(), "shooter-server: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    // Log only the server's own lines, which are rate-limited. Anyone could fill the log with
    // QUIC's lines by sending packets.
    let own = Targets::new().with_targets(
        ["hitofude_shooter_server", "shooter_server"].map(|it| (it, LevelFilter::INFO)),
    );
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    let lines = lines.log_internal_errors(false).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(own).try_init()?;
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?;

    let identity = load_or_create_identity(&arguments.state.unwrap_or_else(state_folder))?;
    let (max_players, seed) = (arguments.max_players.into(), RandomState::new().hash_one(0_u8));
    let server = UdpServer::bind(
        arguments.bind,
        &identity,
        Settings { max_players, seed, ..Settings::default() },
    )?;
    for address in server.addresses() {
        _ = writeln!(std::io::stdout(), "Join at {address}");
    }
    tracing::info!(address = %server.addresses()[0], max_players, "listening");
    let report = server.run(&STOP);
    tracing::info!(report.ticks, report.late_ticks, "stopped");
    Ok(())
}
