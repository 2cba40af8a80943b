//! Noticing when so many siblings were displaced that one sort of them all beats a search for each.

use std::ops::Range;

use hitofude_scene::sync::{NodeIndex, SceneView};

/// Siblings are sorted in bulk if, of the displaced ones, there are at least this many, and they are at least one in
/// [`MIN_SHARE`] of their parent's shown children.
const MIN_COUNT: u32 = 32;
const MIN_SHARE: u32 = 40;

/// In place of a count: the parent has been listed.
const LISTED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct BulkSort {
    /// Each run of siblings among the displaced nodes, with their parent.
    runs: Vec<(NodeIndex, Range<usize>)>,
    /// By node: how many of its children were displaced. All are 0 between calls.
    counts: Vec<u32>,
}

impl BulkSort {
    /// Where enough siblings are in `displaced`, replaces them with their parent.
    pub fn replace_with_parents(&mut self, scene: SceneView<'_>, displaced: &mut Vec<NodeIndex>) {
        let count = displaced.len();
        if count < MIN_COUNT as usize {
            return;
        }
        self.counts.resize(scene.rows(), 0);
        for (at, &node) in displaced.iter().enumerate() {
            let parent = scene.parent(node).unwrap_or(node);
            match self.runs.last_mut() {
                Some((known, run)) if *known == parent => run.end = at + 1,
                _ => self.runs.push((parent, at..at + 1)),
            }
        }
        for (parent, run) in &self.runs {
            self.counts[parent.row()] += run.len() as u32;
        }
        for (parent, run) in &self.runs {
            let siblings = &mut self.counts[parent.row()];
            if *siblings < MIN_COUNT.max(scene.shown_children(*parent) / MIN_SHARE) {
                displaced.extend_from_within(run.clone());
            } else if std::mem::replace(siblings, LISTED) != LISTED {
                displaced.push(*parent);
            }
        }
        for (parent, _) in self.runs.drain(..) {
            self.counts[parent.row()] = 0;
        }
        displaced.drain(..count);
    }
}
