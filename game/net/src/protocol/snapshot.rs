//! Snapshots: the part of the world that a client may see, delta-encoded against a *baseline*,
//! which is an earlier snapshot that the client has acknowledged.

use hitofude_shooter_sim::{Hit, Mode, Present, Santa, Seat, Tick, World};
use serde::{Deserialize, Serialize};

use super::Malformed;

/// When the client's latest input packet arrived. The client synchronises its clock with this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct InputTiming {
    /// The tick of the packet's newest input, minus the snapshot's tick.
    pub newest: i16,
    /// How long before that input's tick the packet arrived, in [subticks](Self::SUBTICKS). It is
    /// negative if the packet was late.
    pub early: i16,
}

impl InputTiming {
    /// The number of subticks in a tick.
    pub const SUBTICKS: f64 = 16.0;
}

/// The state of a Santa match at one tick, as one client may see it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Snapshot {
    /// The id from the client's [`SeatAssignment`](super::SeatAssignment).
    pub session_id: u8,
    /// The tick whose state this is.
    pub tick: Tick,
    /// The server has received the client's inputs up to this many ticks after `tick`.
    pub inputs_ahead: u8,
    /// The timing of the latest input packet, if one has arrived since the previous snapshot.
    pub input_timing: Option<InputTiming>,
    /// The hits since the baseline, so that a lost snapshot hides none. They are only for effects:
    /// the scores are sent separately.
    pub hits: Vec<Hit>,
    /// How many ticks older the baseline is. With 0, the baseline is an empty field.
    baseline_age: u8,
    round_start: Option<Tick>,
    scores: Vec<(Seat, u32)>,
    /// The Santas that have changed. A position is relative to the baseline's, if that has one.
    santas: Vec<(Seat, Option<Santa>)>,
    /// One bit for each of the baseline's presents, set if it is gone. The others have flown
    /// straight on, so they are not sent again.
    removed_presents: u64,
    new_presents: Vec<Present>,
}

impl Snapshot {
    /// Encodes `world` as the changes from `baseline`, which must be 1 to 255 ticks older. With no
    /// baseline, the whole world is encoded.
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

    /// The tick of this snapshot's baseline, or `None` if the snapshot is complete in itself.
    pub fn baseline(&self) -> Option<Tick> {
        (self.baseline_age > 0).then(|| self.tick.before(self.baseline_age.into()))
    }

    /// Reconstructs the world, given the one at the tick of [`baseline`](Self::baseline).
    ///
    /// # Errors
    /// If the result is not a world that the rules could have produced.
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
        // Restore the order by age: a present that has just come into range may be older than the
        // rest.
        let now = world.tick;
        world.presents.sort_by_key(|present| (present.id.fired.since(now), present.id.owner));
        if world.is_valid() { Ok(world) } else { Err(Malformed) }
    }
}
