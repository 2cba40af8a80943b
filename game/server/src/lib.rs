//! The server of the Hitofude shooter: matchmaking, and many matches decided or relayed in one thread.
//!
//! [`Server`] takes bytes and time, [`Host`] runs it on a real socket, and [`Rig`] on a simulated
//! network. It knows no renderer, and is part of the game, not of the engine's stable API.
//!
//! ```
//! use std::time::Duration;
//!
//! use hitofude_shooter_net::{LinkConditions, Status, protocol::ClientMessage};
//! use hitofude_shooter_server::{Rig, Settings};
//! use hitofude_shooter_sim::Mode;
//!
//! let mut rig = Rig::new(Settings::default())?;
//! let player = rig.connect("Nick", LinkConditions::new(150, 15, 5))?;
//! rig.idle(Duration::from_secs(2));
//! rig.send_message(player, &ClientMessage::PlayBots(Mode::Duel.into()));
//! rig.idle(Duration::from_secs(2));
//! assert_eq!(*rig.players[player].client.status(), Status::InMatch);
//! # Ok::<(), hitofude_shooter_net::Error>(())
//! ```

mod error;
mod host;
mod keep;
mod lobby;
mod referee;
mod relay;
mod rig;
mod room;
mod server;

pub use error::Error;
pub use host::{Host, Report, Running};
pub use keep::{kept_identity, state_folder, write_privately};
pub use rig::{Rig, Terminal};
pub use server::{Server, Settings};
