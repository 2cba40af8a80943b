//! Who is in a match, and what the screen calls them.

use hitofude_shooter_net::protocol::RosterEntry;
use hitofude_shooter_sim::{BySeat, Seat};

pub type Roster = BySeat<Option<RosterEntry>>;

pub(super) fn name_of(roster: &Roster, seat: Seat) -> &str {
    roster[seat].as_ref().map_or("", |member| &member.name)
}

/// A name, and whether that is the viewer or is away.
pub(super) fn display_name(roster: &Roster, seat: Seat, viewer: Seat) -> String {
    let remark = match &roster[seat] {
        _ if seat == viewer => " (you)",
        Some(member) if member.away => " (away)",
        _ => "",
    };
    format!("{}{remark}", name_of(roster, seat))
}
