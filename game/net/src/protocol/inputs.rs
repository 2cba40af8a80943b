//! The datagram that carries a player's inputs in a Santa match.

use hitofude_shooter_sim::{History, Input, Throw, Tick, WalkDirection};
use serde::{Deserialize, Serialize};

use super::Malformed;

/// This bit is set in a tick's direction byte if the next entry of `throws` belongs to that tick.
const HAS_THROW: u8 = 0x10;

/// Every input that the server has not acknowledged. The next packet repeats them, so losing one
/// packet loses no input.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct InputPacket {
    /// The id from the client's [`SeatAssignment`](super::SeatAssignment).
    pub session_id: u8,
    /// The tick of the last input.
    pub newest: Tick,
    /// How many ticks before `newest` the client's newest snapshot is.
    acked_snapshot: i16,
    /// One byte for each tick, oldest first: a direction's code, and perhaps `HAS_THROW`.
    directions: Vec<u8>,
    throws: Vec<Throw>,
}

impl InputPacket {
    /// Packs `inputs`, of which the last is for the tick `newest`. `acked_snapshot` is the tick of
    /// the newest snapshot that the client has.
    pub fn new(session_id: u8, newest: Tick, acked_snapshot: Tick, inputs: &[Input]) -> Self {
        let byte = |input: &Input| input.direction.code() | input.throw.map_or(0, |_| HAS_THROW);
        Self {
            session_id,
            newest,
            acked_snapshot: newest.since(acked_snapshot) as i16,
            directions: inputs.iter().map(byte).collect(),
            throws: inputs.iter().filter_map(|input| input.throw).collect(),
        }
    }

    /// The tick of the newest snapshot that the client has.
    pub fn acked_snapshot(&self) -> Tick {
        self.newest.before(i32::from(self.acked_snapshot).cast_unsigned())
    }

    /// Unpacks the inputs, oldest first, each with its tick.
    ///
    /// # Errors
    /// If there are too many inputs, or the number of throws differs from the number of ticks that
    /// claim one.
    pub fn inputs(&self) -> Result<impl Iterator<Item = (Tick, Input)>, Malformed> {
        let throwing = self.directions.iter().filter(|&byte| byte & HAS_THROW != 0).count();
        if self.directions.len() > History::LENGTH as usize || throwing != self.throws.len() {
            return Err(Malformed);
        }
        let (mut throws, ages) =
            (self.throws.iter().copied(), (0..self.directions.len() as u32).rev());
        Ok(self.directions.iter().zip(ages).map(move |(byte, age)| {
            let throw = (byte & HAS_THROW != 0).then(|| throws.next()).flatten();
            (
                self.newest.before(age),
                Input { direction: WalkDirection::from_code(byte & 0xf), throw },
            )
        }))
    }
}
