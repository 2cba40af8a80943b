//! The rules of the Hitofude shooter: integers, and one step function.
//!
//! Nothing here reads a clock, a socket or a renderer, and nothing uses floating point, so every
//! machine that is given the same inputs reaches the same state. It is part of the game, not of the
//! engine's stable API.
//!
//! ```
//! use hitofude_shooter_sim::{Bot, Duel, History, Side, Tick};
//!
//! let (mut duel, mut history) = (Duel::new(Tick(0)), History::default());
//! let mut bots = Side::BOTH.map(|side| Bot::new(side, 7));
//! while duel.outcome().is_none() {
//!     let inputs = bots.each_mut().map(|bot| bot.decide(&duel));
//!     duel.step(inputs, &mut history);
//! }
//! assert!(duel.santas.iter().any(|santa| santa.score == 100));
//! ```

mod bot;
mod duel;
mod history;
mod input;
pub mod rules;
mod space;
mod tick;

pub use bot::Bot;
pub use duel::{Duel, Hit, Outcome, Present, Santa, ShotId, Side};
pub use history::History;
pub use input::{Input, Stride, Throw};
pub use space::{PIXEL, Point};
pub use tick::{TICKS_A_SECOND, Tick};
