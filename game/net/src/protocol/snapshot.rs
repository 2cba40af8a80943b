//! The server's datagram: what a client may see of the world, as changes to what it has seen.

use hitofude_shooter_sim::{Hit, Mode, Present, Santa, Seat, Tick, World};
use serde::{Deserialize, Serialize};

use super::Malformed;

/// How the latest input packet arrived. The client steers its clock by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct InputTiming {
    /// The tick of its newest input, less the snapshot's.
    pub newest: i16,
    /// How long before that tick it arrived, in [`SUBTICKS`](Self::SUBTICKS) of a tick.
    pub early: i16,
}

impl InputTiming {
    /// To a tick.
    pub const SUBTICKS: f64 = 16.0;
}

/// One tick's state.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Snapshot {
    /// From the client's [`SeatAssignment`](super::SeatAssignment).
    pub session_id: u8,
    /// The tick that it shows.
    pub tick: Tick,
    /// The server has the client's inputs up to this many ticks later.
    pub inputs_ahead: u8,
    /// If an input packet has come since the last snapshot.
    pub input_timing: Option<InputTiming>,
    /// Hits since the baseline, so that none goes unseen. Scores do not depend on them.
    pub hits: Vec<Hit>,
    /// Ticks back to the baseline; 0 for an empty field.
    baseline_age: u8,
    round_start: Option<Tick>,
    scores: Vec<(Seat, u32)>,
    /// Positions are relative to the baseline's.
    santas: Vec<(Seat, Option<Santa>)>,
    /// A bit for each of the baseline's presents that is gone. The rest have flown straight on.
    removed_presents: u64,
    new_presents: Vec<Present>,
}

impl Snapshot {
    /// The changes from `baseline`, which is 1 to 255 ticks older, to `world`.
    pub fn new(session_id: u8, world: &World, baseline: Option<&World>) -> Self {
        let empty = World::new(world.mode, world.tick);
        let before = baseline.unwrap_or(&empty);
        let santa = |seat: Seat| {
            let mut santa = world.santas[seat];
            if let (Some(santa), Some(earlier)) = (&mut santa, before.santas[seat]) {
                santa.position = santa.position - earlier.position;
            }
            (seat, santa)
        };
        let is_in = |world: &World, it: &Present| world.presents.iter().any(|own| own.id == it.id);
        let removed_presents =
            before.presents.iter().enumerate().filter(|(_, it)| !is_in(world, it));
        Self {
            session_id,
            tick: world.tick,
            inputs_ahead: 0,
            input_timing: None,
            hits: Vec::new(),
            baseline_age: world.tick.since(before.tick) as u8,
            round_start: (world.round_start != before.round_start).then_some(world.round_start),
            scores: Seat::all()
                .filter(|&seat| world.scores[seat] != before.scores[seat])
                .map(|seat| (seat, world.scores[seat]))
                .collect(),
            santas: Seat::all()
                .filter(|&seat| world.santas[seat] != before.santas[seat])
                .map(santa)
                .collect(),
            removed_presents: removed_presents.fold(0, |bits, (at, _)| bits | 1 << at),
            new_presents: world.presents.iter().filter(|it| !is_in(before, it)).copied().collect(),
        }
    }

    /// The tick of the snapshot that this one changes, if any.
    pub fn baseline(&self) -> Option<Tick> {
        (self.baseline_age > 0).then(|| self.tick.before(self.baseline_age.into()))
    }

    /// The world that it shows, given the one at its [`baseline`](Self::baseline).
    ///
    /// # Errors
    /// If that is no world that the rules could make.
    pub fn apply(&self, mode: Mode, baseline: Option<&World>) -> Result<World, Malformed> {
        let mut world = baseline.cloned().unwrap_or_else(|| World::new(mode, self.tick));
        world.tick = self.tick;
        world.round_start = self.round_start.unwrap_or(world.round_start);
        self.scores.iter().for_each(|&(seat, score)| world.scores[seat] = score);
        for &(seat, mut santa) in &self.santas {
            if let (Some(santa), Some(earlier)) = (&mut santa, world.santas[seat]) {
                santa.position = santa.position + earlier.position;
            }
            world.santas[seat] = santa;
        }
        let mut removed_presents = self.removed_presents;
        world.presents.retain_mut(|present| {
            present.position = present.position + present.velocity.times(self.baseline_age.into());
            let flies = removed_presents & 1 == 0;
            removed_presents >>= 1;
            flies
        });
        world.presents.extend(&self.new_presents);
        // One that has just come into view may be older than the others.
        let now = world.tick;
        world.presents.sort_by_key(|present| (present.id.fired.since(now), present.id.owner));
        if world.is_valid() { Ok(world) } else { Err(Malformed) }
    }
}
