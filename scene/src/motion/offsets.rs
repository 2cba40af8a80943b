//! What `_by` actions add to a property while a `_to` action sets it.
//!
//! The `_to` action adds their sum to all that it writes. Actions play one after another within a step, and
//! start and end anywhere in it, so each addition has the part of the step in which it was made.

use glam::{DVec2, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::Property;
use crate::graph::NodeIndex;

/// A change, and the seconds of the step that were left at its start and at its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Addition {
    pub by: Vec4,
    pub left: [f64; 2],
}

#[derive(Debug, Default)]
struct Sum {
    /// Since the latest `_to` action began.
    total: DVec2,
    /// The step that the other two fields are about.
    step: u64,
    /// The seconds that were left when a `_to` action began.
    began: Option<f64>,
    additions: Vec<Addition>,
}

#[derive(Debug, Default)]
pub(super) struct Offsets {
    /// By node row: the [`bit`] of each property that a `_to` action has been run on. Two bits further up it
    /// says whether anything has been added.
    marks: Vec<u8>,
    sums: FxHashMap<(NodeIndex, u8), Sum>,
    step: u64,
}

/// It is 0 for the properties that have no `_by` action.
#[inline]
pub(super) fn bit(property: Property) -> u8 {
    match property {
        Property::Position(_) => 1,
        Property::Rotation(_) => 2,
        _ => 0,
    }
}

impl Addition {
    /// The part of it that was made in the last `seconds` of the step.
    fn within(self, seconds: f64) -> DVec2 {
        let [start, end] = self.left;
        let share = if start <= seconds { 1.0 } else { ((seconds - end) / (start - end)).max(0.0) };
        self.by.xy().as_dvec2() * share
    }
}

impl Offsets {
    pub fn begin_step(&mut self) {
        self.step += 1;
    }

    /// Starts to keep sums for some properties of a node.
    #[inline]
    pub fn watch(&mut self, node: NodeIndex, bits: u8) {
        if bits != 0 {
            self.marks.resize(self.marks.len().max(node.row() + 1), 0);
            self.marks[node.row()] |= bits;
        }
    }

    /// Whether [`Self::add`] must be told of what `_by` actions do to a property.
    #[inline]
    pub fn is_watched(&self, node: NodeIndex, property: Property) -> bool {
        self.marks.get(node.row()).is_some_and(|marks| marks & bit(property) != 0)
    }

    /// Returns the part that a `_to` action has overwritten, because it began later in this step.
    pub fn add(&mut self, node: NodeIndex, property: Property, addition: Addition) -> Vec4 {
        self.marks[node.row()] |= bit(property) << 2;
        let sum = self.sum(node, bit(property));
        let kept = addition.within(sum.began.unwrap_or(f64::INFINITY));
        sum.total += kept;
        sum.additions.push(addition);
        addition.by - kept.as_vec2().extend(0.0).extend(0.0)
    }

    /// Begins a `_to` action with `seconds` of the step left.
    pub fn restart(&mut self, node: NodeIndex, property: Property, seconds: f64) {
        if bit(property) != 0 {
            let sum = self.sum(node, bit(property));
            sum.additions.retain(|it| it.left[1] < seconds);
            sum.total = sum.additions.iter().map(|it| it.within(seconds)).sum();
            sum.began = Some(seconds);
        }
    }

    /// What has been added since the latest `_to` action began.
    #[inline]
    pub fn total(&self, node: NodeIndex, property: Property) -> Vec4 {
        let has_sum = self.marks.get(node.row()).is_some_and(|it| it >> 2 & bit(property) != 0);
        let sum = has_sum.then(|| self.sums.get(&(node, bit(property)))).flatten();
        sum.map_or(Vec4::ZERO, |it| it.total.as_vec2().extend(0.0).extend(0.0))
    }

    fn sum(&mut self, node: NodeIndex, bit: u8) -> &mut Sum {
        let sum = self.sums.entry((node, bit)).or_default();
        if std::mem::replace(&mut sum.step, self.step) != self.step {
            sum.additions.clear();
            sum.began = None;
        }
        sum
    }
}
