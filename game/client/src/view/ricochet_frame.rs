//! What the view needs to draw Ricochet, whether it comes from a live match or from a replay.

use std::time::Duration;

use hitofude_shooter_net::Client;
use hitofude_shooter_sim::ricochet::{Arena, Side};

use super::roster::name_of;

/// A Ricochet match at one instant, as one player sees it.
pub struct RicochetFrame<'a> {
    /// Two consecutive ticks, older first.
    pub arenas: [&'a Arena; 2],
    /// The interpolation factor between the two arenas, from 0 to 1.
    pub fraction: f32,
    pub viewer: Side,
    /// The players' names, indexed by side.
    pub names: [&'a str; 2],
    /// The input delay in ticks and the length of the present stall, or `None` in a replay.
    pub link: Option<(u32, Duration)>,
}

impl<'a> RicochetFrame<'a> {
    pub fn from_client(client: &'a Client) -> Option<Self> {
        let lockstep = client.lockstep()?;
        let (arenas, fraction) = lockstep.interpolation();
        let names = Side::BOTH.map(|side| name_of(client.roster(), side.seat()));
        Some(Self {
            arenas,
            fraction,
            viewer: lockstep.side(),
            names,
            link: Some((lockstep.input_delay(), lockstep.stall_duration())),
        })
    }

    pub fn from_replay(arenas: [&'a Arena; 2], viewer: Side) -> Self {
        Self { arenas, fraction: 1.0, viewer, names: ["Red", "Blue"], link: None }
    }
}
