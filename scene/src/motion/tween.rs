//! One gradual change of one property that is under way.

use std::f64::consts::TAU;

use glam::{Vec2, Vec4};

use super::offsets::{Addition, Offsets};
use super::time::has_reached;
use super::{Ease, Property};
use crate::NodeId;
use crate::graph::{NodeIndex, NodeStore};

/// An endless spin loses its whole turns beyond this many radians. Up to here, an `f32` has steps of
/// less than a thirtieth of a degree.
const MAX_SPIN: f64 = 8192.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tween {
    /// With `relative`, its value is what to add.
    property: Property,
    relative: bool,
    ease: Ease,
    length: f32,
    elapsed: f64,
    from: [f32; 4],
    /// The value that it last wrote.
    written: [f32; 4],
}

impl Tween {
    pub fn new(property: Property, relative: bool, ease: Ease, length: f32, from: Vec4) -> Self {
        Self {
            property,
            relative,
            ease,
            length,
            elapsed: 0.0,
            from: from.into(),
            written: from.into(),
        }
    }

    #[inline]
    pub fn ends_within(&self, seconds: f64) -> bool {
        has_reached(self.elapsed + seconds, self.length.into())
    }

    /// Plays the last `seconds` of a step, in which it does not end.
    #[inline(always)]
    pub fn advance(
        &mut self,
        nodes: &mut NodeStore,
        offsets: &mut Offsets,
        node: (NodeId, NodeIndex),
        seconds: f64,
    ) {
        self.elapsed += seconds;
        let share = self.elapsed as f32 / self.length;
        let share = if self.ease == Ease::Linear { share } else { self.ease.apply(share) };
        match self.property {
            // Most tweens move, and this spares them the lanes and the branches of the other properties.
            Property::Position(offset)
                if self.relative && !offsets.is_watched(node.1, self.property) =>
            {
                let [from, written] = [self.from, self.written].map(|it| Vec2::new(it[0], it[1]));
                let present = nodes.header(node.1).position();
                let from = from + (present - written);
                let position = from + offset * share;
                from.write_to_slice(&mut self.from);
                position.write_to_slice(&mut self.written);
                nodes.node_mut(node.0).set_position(position);
            }
            _ => self.write(nodes, offsets, node, share, [seconds, 0.0]),
        }
    }

    /// Plays to its end, and gives what is left of `seconds`.
    pub fn finish(
        &mut self,
        nodes: &mut NodeStore,
        offsets: &mut Offsets,
        node: (NodeId, NodeIndex),
        seconds: f64,
    ) -> f64 {
        let left = (self.elapsed + seconds - f64::from(self.length)).max(0.0);
        self.write(nodes, offsets, node, 1.0, [seconds, left]);
        left
    }

    /// Keeps a turn that has just finished, and is repeated for ever, from drifting. `remainder` carries
    /// what the node's `f32` could not hold from one repetition to the next.
    pub fn correct_spin(&self, nodes: &mut NodeStore, node: NodeId, remainder: &mut f32) {
        if let (Property::Rotation(turn), true) = (self.property, self.relative) {
            let exact = f64::from(self.from[0]) + f64::from(turn) + f64::from(*remainder);
            let exact = if exact.abs() > MAX_SPIN { exact % TAU } else { exact };
            if exact.is_finite() {
                *remainder = (exact - f64::from(exact as f32)) as f32;
                nodes.node_mut(node).set_rotation(exact as f32);
            }
        }
    }

    /// `left` is as in an [`Addition`].
    fn write(
        &mut self,
        nodes: &mut NodeStore,
        offsets: &mut Offsets,
        (id, index): (NodeId, NodeIndex),
        share: f32,
        left: [f64; 2],
    ) {
        let value = if self.relative {
            // Whatever else moved the node has moved the starting point too.
            let present = self.property.read(nodes, index);
            let mut from = Vec4::from(self.from) + (present - Vec4::from(self.written));
            let change = self.property.numbers() * share;
            if offsets.is_watched(index, self.property) {
                from -= offsets.add(
                    index,
                    self.property,
                    Addition { by: from + change - present, left },
                );
            }
            self.from = from.into();
            from + change
        } else {
            self.property.approached_from(self.from.into(), share)
                + offsets.total(index, self.property)
        };
        self.written = value.into();
        self.property.write(value, nodes.node_mut(id));
    }
}
