//! One gradual change of one property that is under way.

use std::f64::consts::TAU;

use glam::Vec4;

use super::time::has_reached;
use super::{Ease, Property};
use crate::NodeId;
use crate::graph::{NodeIndex, NodeStore};

/// An endless spin loses its whole turns beyond this many radians. Up to here, an `f32` has steps of
/// less than a hundredth of a degree.
const MAX_SPIN: f64 = 1024.0;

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

    /// Plays `seconds` in which it does not end.
    #[inline]
    pub fn advance(&mut self, nodes: &mut NodeStore, node: (NodeId, NodeIndex), seconds: f64) {
        self.elapsed += seconds;
        self.write(nodes, node, self.ease.apply(self.elapsed as f32 / self.length));
    }

    /// Plays to its end, and gives what is left of `seconds`.
    pub fn finish(
        &mut self,
        nodes: &mut NodeStore,
        node: (NodeId, NodeIndex),
        seconds: f64,
    ) -> f64 {
        self.write(nodes, node, 1.0);
        (self.elapsed + seconds - f64::from(self.length)).max(0.0)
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

    #[inline(always)]
    fn write(&mut self, nodes: &mut NodeStore, (id, index): (NodeId, NodeIndex), share: f32) {
        let value = if self.relative {
            // Whatever else moved the node has moved the starting point too.
            let from = Vec4::from(self.from)
                + (self.property.read(nodes, index) - Vec4::from(self.written));
            self.from = from.into();
            from + self.property.numbers() * share
        } else {
            self.property.approached_from(self.from.into(), share)
        };
        self.written = value.into();
        self.property.write(value, nodes.node_mut(id));
    }
}
