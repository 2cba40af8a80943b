//! Both players' inputs for a lockstep match, and which of them still have to be sent.

use hitofude_shooter_sim::ricochet::{ShipInput, Side};

use crate::protocol::LockstepPacket;

/// Every input since the match began. Input `n` of each player takes the arena from tick `n` to
/// tick `n + 1`.
#[derive(Debug, Default)]
pub(super) struct InputBuffer {
    local: Vec<ShipInput>,
    remote: Vec<ShipInput>,
    /// How many of the local inputs the other player has confirmed.
    acknowledged: usize,
    /// What the local player is doing now. New inputs are copies of it.
    current: ShipInput,
    /// Whether he has fired since the last input was made, so that a short tap is not lost.
    fire_latched: bool,
}

impl InputBuffer {
    pub fn set_current(&mut self, input: ShipInput) {
        self.current = input;
        self.fire_latched |= input.fires;
    }

    /// Makes local inputs until there are `count`. When the input delay grows this repeats an
    /// input, and when it shrinks this makes none for a tick.
    pub fn fill_local(&mut self, count: u32) {
        while self.local.len() < count as usize {
            let fires = std::mem::take(&mut self.fire_latched) || self.current.fires;
            self.local.push(ShipInput { fires, ..self.current });
        }
    }

    /// Takes the acknowledgement and the new inputs from the other player's packet.
    pub fn receive(&mut self, packet: &LockstepPacket) {
        self.acknowledged =
            self.acknowledged.max(self.local.len().min(packet.acknowledged as usize));
        self.receive_inputs(packet.first, packet.inputs.iter().map(|&byte| byte.into()));
    }

    /// Takes the other player's inputs from index `first` on.
    ///
    /// Inputs that would leave a gap are ignored. So are those that lie more than a full packet
    /// ahead of the local ones, which bounds the memory that the other player can make us use.
    pub fn receive_inputs(&mut self, first: u32, inputs: impl Iterator<Item = ShipInput>) {
        if let Some(known) = self.remote.len().checked_sub(first as usize) {
            let room =
                (self.local.len() + LockstepPacket::MAX_INPUTS).saturating_sub(self.remote.len());
            self.remote.extend(inputs.skip(known).take(room));
        }
    }

    /// The other player's input for the step after `tick`, if it has arrived.
    pub fn remote(&self, tick: u32) -> Option<ShipInput> {
        self.remote.get(tick as usize).copied()
    }

    /// The inputs for the step after `tick`, indexed by side. The local one must exist.
    ///
    /// If the other's is missing, he is taken to move as he last did, and not to fire: a bullet that
    /// comes late is easier to follow than one that vanishes.
    pub fn pair_or_guess(&self, tick: u32, local_side: Side) -> [ShipInput; 2] {
        let guess = ShipInput { fires: false, ..self.remote.last().copied().unwrap_or_default() };
        let (local, remote) = (self.local[tick as usize], self.remote(tick).unwrap_or(guess));
        Side::BOTH.map(|side| if side == local_side { local } else { remote })
    }

    /// The local inputs that have not taken effect by `tick`, which must have been played.
    pub fn pending(&self, tick: u32) -> &[ShipInput] {
        &self.local[tick as usize..]
    }

    /// The index of the oldest unacknowledged local input, and as many inputs from there on as fit
    /// in a packet.
    pub fn unacknowledged(&self) -> (u32, Vec<u8>) {
        let inputs = self.local[self.acknowledged..].iter().take(LockstepPacket::MAX_INPUTS);
        (self.acknowledged as u32, inputs.map(|&input| input.into()).collect())
    }

    pub fn local_count(&self) -> usize {
        self.local.len()
    }

    pub fn remote_count(&self) -> usize {
        self.remote.len()
    }
}
