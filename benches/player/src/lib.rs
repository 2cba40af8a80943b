//! The benchmark scenes in Hitofude, built and edited through its public API alone.
//!
//! ```
//! let spec = hitofude_workloads::bunnies(10);
//! let mut player = hitofude_workload_player::Player::new(spec).unwrap();
//! let bunny = player.scene.node(player.scene.root()).unwrap().children().next().unwrap();
//! let before = player.scene.node(bunny).unwrap().position();
//! player.edit();
//! assert_ne!(player.scene.node(bunny).unwrap().position(), before);
//! ```

#[cfg(target_arch = "wasm32")]
mod browser;
mod characters;
mod files;
mod game;
mod player;
mod tiles;

pub use player::Player;
