//! What the view needs to draw Ricochet, whether it comes from a live match or from a replay.

use std::time::Duration;

use hitofude_shooter_net::{ArenaFrame, Client, SyncMode};
use hitofude_shooter_sim::ricochet::{Arena, Side};

use super::roster::name_of;

/// A Ricochet match at one instant, as one player sees it.
pub struct RicochetFrame<'a> {
    /// The ships and the bullets, which may rest on a guess.
    pub drawn: ArenaFrame,
    /// The latest state that is certain. Health and the result come from it, so they are never taken back.
    pub confirmed: &'a Arena,
    pub viewer: Side,
    /// The players' names, indexed by side.
    pub names: [&'a str; 2],
    /// The mode, the input delay in ticks and the length of the present stall, or `None` in a replay.
    pub link: Option<(SyncMode, u32, Duration)>,
}

impl<'a> RicochetFrame<'a> {
    pub fn from_client(client: &'a Client) -> Option<Self> {
        let lockstep = client.lockstep()?;
        Some(Self {
            drawn: lockstep.frame(),
            confirmed: &lockstep.record().arena,
            viewer: lockstep.side(),
            names: Side::BOTH.map(|side| name_of(client.roster(), side.seat())),
            link: Some((lockstep.mode(), lockstep.input_delay(), lockstep.stall_duration())),
        })
    }

    pub fn from_replay(arena: &'a Arena, viewer: Side) -> Self {
        Self {
            drawn: ArenaFrame::between(arena, arena, 1.0),
            confirmed: arena,
            viewer,
            names: ["Red", "Blue"],
            link: None,
        }
    }
}
