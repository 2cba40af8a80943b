//! Playing animation clips.
//!
//! Each node that has played one has a `Player`, which holds a `Play` for each clip that counts towards its pose. The player
//! hands a skeleton a list of layers, and blends the keys for other nodes in its `Channels`.

mod animator;
mod channels;
mod event;
mod play;
mod player;
mod players;

pub use animator::Animator;
pub use event::ClipEvent;
pub(crate) use players::Players;
