//! What the view needs to draw Ricochet, whether it comes from a live match or from a replay.

use std::time::Duration;

use hitofude_shooter_net::Client;
use hitofude_shooter_sim::ricochet::{Arena, Side};

use super::roster::name_of;

/// One moment of a match, as one player sees it.
pub struct RicochetFrame<'a> {
    /// Two ticks in a row, and how far between them the moment lies.
    pub arenas: [&'a Arena; 2],
    pub fraction: f32,
    pub viewer: Side,
    /// By side.
    pub names: [&'a str; 2],
    /// The input delay in ticks, and how long it has waited for the other; `None` in a replay.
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
