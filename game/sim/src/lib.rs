//! The rules of the Hitofude shooter. The server and its clients run the same step function.
//!
//! Nothing here reads a clock, a socket or a renderer, and no rule uses floating point, so every
//! machine that is given the same inputs reaches the same state. It is part of the game, not of the
//! engine's stable API.
//!
//! ```
//! use hitofude_shooter_sim::{SantaBot, History, Inputs, Mode, Seat, Tick, World};
//!
//! let (mut world, mut history) = (World::new(Mode::Duel, Tick(0)), History::default());
//! let mut bots: Vec<_> = Seat::all().take(2).map(|seat| SantaBot::new(seat, 7)).collect();
//! bots.iter().for_each(|bot| world.spawn(bot.seat()));
//! while !world.is_over() {
//!     let mut inputs = Inputs::default();
//!     bots.iter_mut().for_each(|bot| inputs[bot.seat()] = bot.decide(&world));
//!     world.step(&inputs, &mut history);
//! }
//! assert!(world.scores.0.contains(&100));
//! ```

mod bot;
mod field;
mod game;
mod history;
mod input;
mod point;
mod present;
pub mod ricochet;
pub mod rules;
mod santa;
mod seat;
mod tick;
mod world;

pub use bot::SantaBot;
pub use field::{Mode, Obstacle, ObstacleKind};
pub use game::Game;
pub use history::History;
pub use input::{Input, Inputs, Throw, WalkDirection};
pub use point::{PIXEL, Point};
pub use present::{Hit, Present, ShotId};
pub use santa::Santa;
pub use seat::{BySeat, SEATS, Seat};
pub use tick::{TICK_DURATION, TICKS_PER_SECOND, Tick};
pub use world::{Phase, World};
