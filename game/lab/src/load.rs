//! `shooter-lab load`: runs many duels on one server, over real loopback sockets.

use std::net::Ipv4Addr;
use std::num::NonZeroU8;
use std::time::Instant;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Client, ConnectOptions, Identity, LinkConditions, Socket, Status};
use hitofude_shooter_server::{Settings, UdpServer};
use hitofude_shooter_sim::{Mode, TICK_DURATION, TICKS_PER_SECOND, World};
use serde_json::json;

use crate::metrics::Metrics;
use crate::stress_bot::StressBot;

/// How many clients connect in each frame. This stays within the server's handshake rate limit.
const JOINS_PER_FRAME: usize = 2;

#[derive(clap::Args)]
pub struct Options {
    /// Duels at once, each with two bots
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=2000))]
    duels: u16,
    /// How long to play once all have joined
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=3600))]
    seconds: u16,
    /// The threads that the server may use
    #[arg(long, default_value = "1")]
    threads: NonZeroU8,
}

struct Player {
    client: Client,
    socket: Socket,
    bot: StressBot,
}

impl Player {
    /// Runs one frame. If `may_send` is set, it also asks for a match or a rematch when one is
    /// needed.
    fn update(&mut self, may_send: bool) {
        let (now, client) = (Instant::now(), &mut self.client);
        self.socket.receive(now, client);
        client.update(now, |frame| self.bot.decide(frame));
        while client.poll_event().is_some() {}
        if may_send && *client.status() == Status::Lobby {
            client.send_message(now, &ClientMessage::FindMatch(Mode::Duel.into()));
        } else if may_send && client.confirmed().is_some_and(World::is_over) {
            client.send_message(now, &ClientMessage::Rematch);
        }
        self.socket.send(now, client);
    }
}

/// The shares of a core and the rates cover only the time after all the players have joined. The late
/// ticks include the joining too.
pub fn run(options: &Options) -> Metrics {
    let (count, identity) = (2 * usize::from(options.duels), Identity::generate()?);
    let settings = Settings {
        max_players: count,
        max_per_address: count,
        threads: options.threads.into(),
        ..Settings::default()
    };
    let server_thread =
        UdpServer::bind((Ipv4Addr::LOCALHOST, 0).into(), &identity, settings)?.spawn();
    let (server, fingerprint) =
        (server_thread.addresses[0].resolve()?, Some(identity.fingerprint()));
    let connect_options =
        ConnectOptions { server, fingerprint, name: "Load".into(), ticket: None, seed: None };

    let (mut players, started) = (Vec::new(), Instant::now());
    let joining_frames = (count / JOINS_PER_FRAME) as u32 + TICKS_PER_SECOND;
    let mut joined = server_thread.report();
    for frame in 0..joining_frames + u32::from(options.seconds) * TICKS_PER_SECOND {
        if frame == joining_frames {
            joined = server_thread.report();
        }
        for _ in 0..JOINS_PER_FRAME.min(count - players.len()) {
            let socket = Socket::open(server, LinkConditions::default())
                .map_err(|error| format!("cannot open socket {}: {error}", players.len() + 1))?;
            let client = Client::new(Instant::now(), connect_options.clone())?;
            players.push(Player { client, socket, bot: StressBot::new(players.len() as u64) });
        }
        for (index, player) in (0..).zip(&mut players) {
            player.update((frame + index) % 30 == 0);
        }
        std::thread::sleep(
            (started + TICK_DURATION * (frame + 1)).saturating_duration_since(Instant::now()),
        );
    }

    let playing = players.iter().filter(|it| *it.client.status() == Status::InMatch).count();
    let stats = players.iter().map(|player| player.client.snapshot_stats());
    let (snapshots, corrections) =
        stats.fold((0, 0), |sum, it| (sum.0 + it.snapshots, sum.1 + it.corrections));
    let report = server_thread.finish().ok_or("the server's thread failed")?;
    let [core_share, tick_thread_share] = report.core_shares_since(&joined);
    let [received, sent] = [0, 1].map(|at| {
        (report.packets[at] - joined.packets[at]) as f64
            / (report.elapsed - joined.elapsed).as_secs_f64()
    });
    Ok(json!({
        "duels": report.matches,
        "players_at_end": playing,
        "core_share": core_share,
        "tick_thread_share": tick_thread_share,
        "received_packets_per_s": received.round(),
        "sent_packets_per_s": sent.round(),
        "ticks": report.ticks,
        "late_tick_share": report.late_ticks as f64 / report.ticks.max(1) as f64,
        "worst_tick_ms": report.worst_lateness.as_secs_f64() * 1000.0,
        "snapshots": snapshots,
        "corrected_share": corrections as f64 / snapshots.max(1) as f64,
    }))
}
