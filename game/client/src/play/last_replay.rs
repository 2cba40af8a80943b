//! The replay that the menus offer to save.

use hitofude_shooter_sim::ricochet::Replay;

/// The most recent Ricochet match that got past its countdown.
pub struct LastReplay {
    pub replay: Replay,
    pub is_saved: bool,
    /// Where the replay was saved, or why saving failed. It is empty until the player has tried.
    pub save_message: String,
}
