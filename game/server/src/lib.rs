//! The server of the Hitofude shooter. It pairs the players, and simulates or relays all their
//! matches.
//!
//! [`Server`] takes packets and the time as arguments. [`UdpServer`] runs it on a real socket, and
//! [`SimulatedNetwork`] runs it with its clients on simulated links. The crate knows no renderer,
//! and it is part of the game, not of the engine's stable API.
//!
//! ```
//! use std::time::Duration;
//!
//! use hitofude_shooter_net::{LinkConditions, Status, protocol::ClientMessage};
//! use hitofude_shooter_server::{SimulatedNetwork, Settings};
//! use hitofude_shooter_sim::Mode;
//!
//! let mut network = SimulatedNetwork::new(Settings::default())?;
//! let player = network.connect("Nick", LinkConditions::new(150, 15, 5))?;
//! network.idle(Duration::from_secs(2));
//! network.send_message(player, &ClientMessage::PlayBots(Mode::Duel.into()));
//! network.idle(Duration::from_secs(2));
//! assert_eq!(*network.players[player].client.status(), Status::InMatch);
//! # Ok::<(), hitofude_shooter_net::Error>(())
//! ```

mod authoritative;
mod clock;
mod error;
mod link_args;
mod lobby;
mod player;
mod relay;
mod report;
mod room;
mod server;
mod settings;
mod simulated_network;
mod socket;
mod storage;
mod udp_server;

pub use error::Error;
pub use link_args::LinkArgs;
pub use report::TickReport;
pub use server::Server;
pub use settings::Settings;
pub use simulated_network::{SimulatedMachine, SimulatedNetwork};
pub use storage::{load_or_create_identity, state_folder, write_private_file, write_public_file};
pub use udp_server::{ServerThread, UdpServer};
