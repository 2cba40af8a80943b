//! Sorting the scene's changes into a list of work for each part.

use hitofude_scene::sync::{Activity, Changes, Dirty, Ledger, NodeFlags, NodeIndex, SceneView};
use rustc_hash::FxHashSet;

use super::attachments::Attachments;
use super::lookahead::STRIDE;
use super::transforms::{MAX_BAKED_QUADS, Promotion, Transforms};

/// The changes that a palette entry absorbs, so that no quad needs to be written.
pub(super) const MOTION: Dirty = Dirty::TRANSLATION.union(Dirty::LINEAR).union(Dirty::COLOR);

/// One update's work. The lists are empty between updates, and keep their capacity.
#[derive(Debug, Default)]
pub(super) struct WorkLists {
    /// The changes that the palette's fast path left, and after [`Self::take`] only those that no
    /// palette entry could absorb.
    pub remaining: Vec<(NodeIndex, Dirty)>,
    /// Rows whose node was removed. A new node may have taken the row since.
    pub removed: Vec<NodeIndex>,
    /// Nodes that were attached, and have been removed, hidden or given a new parent.
    pub detached: Vec<NodeIndex>,
    /// Nodes that need a palette entry, unless they have one.
    pub promoted: Vec<(NodeIndex, Promotion)>,
    /// Nodes whose quads must be written again.
    pub redrawn: Vec<NodeIndex>,
    /// Nodes whose material is new, has changed or is gone.
    pub new_material: Vec<NodeIndex>,
    /// Nodes whose clip or mask must be written.
    pub reclipped: Vec<NodeIndex>,
    /// Sprites that only show another image, and labels that only show other glyphs. They may have been detached since.
    pub swapped: Vec<NodeIndex>,
    /// Emitters and skeletons that the scene's clock has changed, and tile layers whose cells were edited.
    pub advanced: Vec<NodeIndex>,
    /// The tops of subtrees that must be attached.
    pub arrived: Vec<NodeIndex>,
    /// These two are only for the profiler: why each of those arrives, and the tops that have left to arrive again.
    pub arrival_causes: Vec<Activity>,
    rebuilt: FxHashSet<NodeIndex>,
    /// The tops of attached subtrees whose place in paint order changed.
    pub displaced: Vec<NodeIndex>,
}

impl WorkLists {
    /// Takes the scene's changes. The motion of nodes that have a palette entry is applied at once,
    /// and the result is the number of those nodes. With `rebuild`, the whole tree arrives.
    pub fn take(
        &mut self,
        changes: &mut Changes<'_>,
        rebuild: bool,
        attachments: &Attachments,
        transforms: &mut Transforms,
        ledger: &mut Ledger,
    ) -> u64 {
        let movers = ledger.is_on().then(|| some_movers(changes.view()));
        let (palette, mut moved) = (transforms.palette_mut(), changes.view().changed().len());
        changes.drain(|changed, headers, linears| {
            palette.apply_moves(
                changed,
                headers,
                linears,
                [&mut self.displaced, &mut self.swapped, &mut self.advanced],
                &mut self.remaining,
            );
        });
        moved -= self.remaining.len() + self.swapped.len();
        let scene = changes.view();
        self.remaining.retain_mut(|(node, dirty)| {
            if *dirty == Dirty::IMAGE {
                self.swapped.push(*node);
                return false;
            }
            if let Some(entry) = palette.entry_of(*node)
                && dirty.intersects(MOTION)
                && !dirty.contains(Dirty::REMOVED)
            {
                palette.apply_edit(scene, entry, *dirty);
                moved += 1;
                *dirty -= MOTION;
            }
            // The motion of a hidden node is dropped, since the node is read afresh when it is shown.
            !dirty.is_empty() && (!MOTION.contains(*dirty) || attachments.contains(*node))
        });
        self.remaining.extend(rebuild.then_some((NodeIndex::ROOT, Dirty::SUBTREE)));
        if let Some(movers) = movers {
            ledger.note_all(Activity::Moves, &movers, moved, |&node| node.get());
        }
        moved as u64
    }

    /// Detaches every node that was removed, hidden or given a new parent, and lists them.
    pub fn find_leavers(
        &mut self,
        scene: SceneView<'_>,
        attachments: &mut Attachments,
        ledger: &mut Ledger,
    ) {
        // Removed nodes go first, because a new node may already have the same row.
        for (at, &(node, dirty)) in self.remaining.iter().enumerate() {
            if let Some(&(later, _)) = self.remaining.get(at + 2 * STRIDE) {
                attachments.prefetch(later);
            }
            if dirty.contains(Dirty::REMOVED) {
                self.removed.push(node);
                self.detached.extend(attachments.detach(node).then_some(node));
            }
        }
        ledger.note(Activity::Churn, NodeIndex::NONE, self.removed.len() as u64);
        for &(top, dirty) in &self.remaining {
            let earlier = self.detached.len();
            let leaves = dirty.contains(Dirty::SUBTREE)
                || !scene.flags(top).contains(NodeFlags::SHOWN) && attachments.lot(top).is_none();
            let mut next = (leaves && attachments.contains(top)).then_some(top);
            while let Some(node) = next {
                let was_attached = attachments.detach(node);
                self.detached.extend(was_attached.then_some(node));
                next = scene.next_in_subtree(node, top, was_attached);
            }
            if ledger.is_on() && self.detached.len() > earlier {
                if dirty.contains(Dirty::SUBTREE) {
                    // It comes back as a part of any new parent that had nothing to draw.
                    let unattached =
                        scene.ancestors(top).take_while(|&it| !attachments.contains(it));
                    self.rebuilt.extend(unattached);
                } else {
                    ledger.note(Activity::Visibility, top, (self.detached.len() - earlier) as u64);
                }
            }
        }
        if !self.detached.is_empty() {
            self.displaced.retain(|&node| attachments.contains(node));
            self.advanced.retain(|&node| attachments.contains(node));
        }
    }

    /// Fills the other lists. All promotions are known before any quad is written, so each quad is
    /// written in its final space, whatever order the edits came in.
    pub fn plan(&mut self, scene: SceneView<'_>, attachments: &Attachments, is_timed: bool) {
        for (node, dirty) in self.remaining.drain(..) {
            if attachments.contains(node) {
                if dirty.intersects(MOTION) {
                    self.promoted.push((node, Promotion::Moved));
                }
                if dirty.contains(Dirty::GEOMETRY) {
                    self.redrawn.push(node);
                }
                if dirty.contains(Dirty::MATERIAL) {
                    self.new_material.push(node);
                }
                if dirty & (Dirty::IMAGE | Dirty::GEOMETRY) == Dirty::IMAGE {
                    self.swapped.push(node);
                }
                if dirty & (Dirty::ADVANCED | Dirty::GEOMETRY) == Dirty::ADVANCED {
                    self.advanced.push(node);
                }
                if dirty.contains(Dirty::CLIP) {
                    self.reclipped.push(node);
                }
                if dirty.contains(Dirty::ORDER) {
                    self.displaced.push(node);
                }
            } else if scene.flags(node).contains(NodeFlags::SHOWN) {
                // An edit to a node that is not yet attached does not count as motion. Its result
                // is baked in like the node's other values.
                match scene.parent(node) {
                    Some(parent) if !attachments.contains(parent) => continue,
                    Some(parent) if scene.shown_children(parent) > MAX_BAKED_QUADS => {
                        self.promoted.push((parent, Promotion::TooLargeToBake));
                    }
                    _ => {}
                }
                self.arrived.push(node);
                if is_timed {
                    self.arrival_causes.push(match dirty.contains(Dirty::SUBTREE) {
                        _ if self.rebuilt.contains(&node) => Activity::Rebuilds,
                        true => Activity::Churn,
                        false => Activity::Visibility,
                    });
                }
            }
        }
    }

    pub fn clear(&mut self) {
        let Self { removed, detached, redrawn, new_material, reclipped, .. } = self;
        for list in [removed, detached, redrawn, new_material, reclipped] {
            list.clear();
        }
        self.promoted.clear();
        self.swapped.clear();
        self.advanced.clear();
        self.arrived.clear();
        self.arrival_causes.clear();
        self.rebuilt.clear();
        self.displaced.clear();
    }
}

/// Of a few changed nodes that are evenly spread, those that have moved or faded. The rest are `NONE`.
#[cold]
fn some_movers(scene: SceneView<'_>) -> [NodeIndex; 16] {
    let has_moved = |&node: &NodeIndex| {
        scene.dirty(node).intersects(MOTION) && !scene.dirty(node).contains(Dirty::REMOVED)
    };
    std::array::from_fn(|at| {
        let node = scene.changed().get(at * scene.changed().len() / 16).copied();
        node.filter(has_moved).unwrap_or(NodeIndex::NONE)
    })
}
