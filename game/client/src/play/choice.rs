//! What the menus offer, and which of them the player has opened.

use crate::controls::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Name,
    Address,
    Mode,
    Solo,
    Host,
    Join,
    Bots,
    FindAnother,
    Rematch,
    SaveReplay,
    Copy,
    Resume,
    Leave,
    Quit,
    Settings,
    Music,
    Effects,
    Lights,
    Shake,
    Rollback,
    Fullscreen,
    Keys,
    Rebind(Action),
    ResetKeys,
    /// Closes a submenu.
    Back,
}

/// A page that lies over the main menu, or over the menu of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submenu {
    Settings,
    /// The bindings, and the action whose new key is awaited.
    Keys(Option<Action>),
}
