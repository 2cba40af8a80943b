//! The benchmark scenes as plain data, and the timing that every engine shares.
//!
//! This crate depends on no engine. Each engine builds its own scene from a [`SceneSpec`], applies
//! that scene's [`Script`] through its own API, and is timed in a [`worker`] process.
//!
//! ```
//! let battle = hitofude_workloads::find("battle").unwrap();
//! assert_eq!((battle.generate)().nodes.len(), 2000);
//! ```

mod atlas;
mod characters;
mod counters;
mod geometry;
mod manual_game;
mod manual_scene;
mod scenes;
mod script;
mod sparks;
mod spec;
mod sprite_state;
mod survivors;
mod tiles;
#[cfg(not(target_arch = "wasm32"))]
pub mod worker;

pub use atlas::Atlas;
pub use characters::{Bone, Characters, SkinVertex};
pub use counters::{Counters, digits};
pub use geometry::{Point, SCREEN, STEP_SECONDS};
pub use manual_game::{ManualGame, Stamp};
pub use manual_scene::{ManualScene, PlacedSprite, Quad};
pub use scenes::{EXTRAS, WORKLOADS, Workload, bunnies, find};
pub use script::{Churn, Flyer, Joint, Pan, Script, Sway};
pub use sparks::Sparks;
pub use spec::{Appearance, NodeSpec, SceneSpec};
pub use sprite_state::{Motion, Playhead};
pub use survivors::{DamageNumber, Survivors};
pub use tiles::{ManualTiles, TileEdit, Tiles};
