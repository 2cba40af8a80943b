//! A client's datagram in a match that the server decides.

use hitofude_shooter_sim::{History, Input, Throw, Tick, WalkDirection};
use serde::{Deserialize, Serialize};

use super::Malformed;

/// In a stride's byte: the next of the throws belongs to this tick.
const THROWS: u8 = 0x10;

/// Every input that the server has not acknowledged, so that a lost packet costs nothing.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct InputPacket {
    /// From the client's [`Seating`](super::Seating).
    pub stay: u8,
    /// The tick of the last input.
    pub newest: Tick,
    /// The newest snapshot that the client has is this many ticks before that.
    seen: i16,
    /// A byte for each tick, oldest first.
    directions: Vec<u8>,
    throws: Vec<Throw>,
}

impl InputPacket {
    /// `inputs` are for the ticks up to `newest`, and `seen` is the newest snapshot's tick.
    pub fn new(stay: u8, newest: Tick, seen: Tick, inputs: &[Input]) -> Self {
        let byte = |input: &Input| input.direction.code() | input.throw.map_or(0, |_| THROWS);
        Self {
            stay,
            newest,
            seen: newest.since(seen) as i16,
            directions: inputs.iter().map(byte).collect(),
            throws: inputs.iter().filter_map(|input| input.throw).collect(),
        }
    }

    /// The tick of the newest snapshot that the client has.
    pub fn seen(&self) -> Tick {
        self.newest.before(i32::from(self.seen).cast_unsigned())
    }

    /// Each input with its tick.
    ///
    /// # Errors
    /// If there are too many, or the throws do not match the ticks that have one.
    pub fn inputs(&self) -> Result<impl Iterator<Item = (Tick, Input)>, Malformed> {
        let throwing = self.directions.iter().filter(|&byte| byte & THROWS != 0).count();
        if self.directions.len() > History::LENGTH as usize || throwing != self.throws.len() {
            return Err(Malformed);
        }
        let (mut throws, ages) =
            (self.throws.iter().copied(), (0..self.directions.len() as u32).rev());
        Ok(self.directions.iter().zip(ages).map(move |(byte, age)| {
            let throw = (byte & THROWS != 0).then(|| throws.next()).flatten();
            (
                self.newest.before(age),
                Input { direction: WalkDirection::from_code(byte & 0xf), throw },
            )
        }))
    }
}
