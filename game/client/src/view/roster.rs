//! The players in a match, and how the HUDs name them.

use hitofude_shooter_net::protocol::RosterEntry;
use hitofude_shooter_sim::{BySeat, Seat};

pub type Roster = BySeat<Option<RosterEntry>>;

pub(super) fn name_of(roster: &Roster, seat: Seat) -> &str {
    roster[seat].as_ref().map_or("", |member| &member.name)
}

/// The name of the player in `seat`, marked if he is the viewer or his connection has dropped.
pub(super) fn display_name(roster: &Roster, seat: Seat, viewer: Seat) -> String {
    let is_away = roster[seat].as_ref().is_some_and(|entry| entry.away);
    marked_name(name_of(roster, seat), seat == viewer, is_away)
}

pub(super) fn marked_name(name: &str, is_viewer: bool, is_away: bool) -> String {
    match (is_viewer, is_away) {
        (true, _) => format!("{name} (you)"),
        (false, true) => format!("{name} (away)"),
        (false, false) => name.to_owned(),
    }
}

/// The headline at the end of a match. `winner` is his name and whether he is the viewer, or `None`
/// after a draw.
pub(super) fn result_headline(winner: Option<(&str, bool)>) -> String {
    match winner {
        None => "A draw".to_owned(),
        Some((_, true)) => "You win!".to_owned(),
        Some((name, false)) => format!("{name} wins"),
    }
}
