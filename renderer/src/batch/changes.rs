//! Sorting the scene's changes into the work that each needs.

use hitofude_scene::raw::{Flags, NodeIndex, Tables};

use super::ahead::nodes_past;
use super::bake::MAX_BAKED;
use super::layout::QuadId;
use super::palette::Status;
use super::{Batch, NodeState};

/// The changes that a palette entry absorbs.
const MOTION: Flags = Flags::MOVED.union(Flags::TURNED).union(Flags::FADED);

/// One update's work. The lists are empty between updates and keep their capacity.
#[derive(Debug, Default)]
pub(super) struct Work {
    /// Changed nodes that the palette's quick loops passed over.
    unsorted: Vec<NodeIndex>,
    /// Changes that an entry could not absorb.
    pub structural: Vec<(NodeIndex, Flags)>,
    /// Nodes that gained or lost an entry: all that is baked below them changes space.
    pub rebased: Vec<NodeIndex>,
    /// Nodes whose own drawable changed.
    pub redrawn: Vec<NodeIndex>,
    /// Nodes whose clip or mask changed.
    pub reclipped: Vec<NodeIndex>,
    /// Nodes whose animated tiles changed.
    pub ticked: Vec<NodeIndex>,
    /// The tops of subtrees that are newly shown.
    pub arrived: Vec<NodeIndex>,
    /// The tops of subtrees whose place in paint order changed.
    pub displaced: Vec<NodeIndex>,
}

impl Batch {
    /// Clears the scene's change flags. Nodes that have an entry and only moved are done here.
    pub(super) fn take_changes(&mut self, tables: &mut Tables) {
        let mut changed = std::mem::take(&mut tables.changed);
        let Work { displaced, unsorted, structural, .. } = &mut self.work;
        self.palette.follow_edits(&changed, tables, displaced, unsorted);
        let mut followed = changed.len() - unsorted.len();
        for node in unsorted.drain(..) {
            let head = &mut tables.heads[node.row()];
            let mut changes = head.flags & Flags::CHANGES;
            head.flags -= Flags::CHANGES;
            if let Some(entry) = self.palette.entry_of(node)
                && changes.intersects(MOTION)
                && !changes.contains(Flags::FREED)
            {
                self.palette.follow(entry, node, changes, tables);
                followed += 1;
                changes -= MOTION;
            }
            // A node that is not shown is read afresh when it is.
            if !changes.is_empty() && (self.nodes[node.row()].attached || !MOTION.contains(changes))
            {
                structural.push((node, changes));
            }
        }
        self.visited += followed as u64;
        changed.clear();
        tables.changed = changed;
    }

    /// Frees the quads and entries of whatever was removed, hidden or given a new parent.
    pub(super) fn detach_leavers(&mut self, tables: &Tables) {
        let structural = std::mem::take(&mut self.work.structural);
        // Removed nodes go first: a new node may already have the same row.
        for (at, &(node, changes)) in structural.iter().enumerate() {
            self.before_detaching(nodes_past(&structural, at, |change| change.0));
            if changes.contains(Flags::FREED) {
                self.detach(node);
                self.nodes[node.row()] = NodeState::NEW;
            }
        }
        for &(top, changes) in &structural {
            let leaves =
                changes.contains(Flags::PLACED) || !tables.flags(top).contains(Flags::SHOWN);
            let mut next = (leaves && self.nodes[top.row()].attached).then_some(top);
            while let Some(node) = next {
                next = tables.step(node, top, self.nodes[node.row()].attached);
                self.detach(node);
            }
        }
        if !structural.is_empty() {
            self.work.displaced.retain(|node| self.nodes[node.row()].attached);
        }
        self.work.structural = structural;
    }

    /// Decides which nodes get an entry, before anything is baked. Every bake is then final,
    /// whatever order the changes came in.
    pub(super) fn plan_bakes(&mut self, tables: &Tables) {
        let mut structural = std::mem::take(&mut self.work.structural);
        for (node, changes) in structural.drain(..) {
            if self.nodes[node.row()].attached {
                if changes.intersects(MOTION) {
                    self.promote(node, Status::RESTLESS | Status::EDITED);
                }
                if changes.contains(Flags::REDRAWN) {
                    self.work.redrawn.push(node);
                } else if changes.contains(Flags::RESTYLED) {
                    self.restyle(tables, node);
                }
                if changes.contains(Flags::TICKED) {
                    self.work.ticked.push(node);
                }
                if changes.contains(Flags::RECLIPPED) {
                    self.work.reclipped.push(node);
                }
                if changes.contains(Flags::REORDERED) {
                    self.work.displaced.push(node);
                }
            } else if tables.flags(node).contains(Flags::SHOWN) {
                // Edits before a node is first drawn are not moves, so they are simply baked in.
                match tables.links[node.row()].parent.get() {
                    Some(parent) if !self.nodes[parent.row()].attached => continue,
                    Some(parent) if tables.links[parent.row()].shown_children > MAX_BAKED => {
                        self.promote(parent, Status::PINNED);
                    }
                    _ => {}
                }
                self.work.arrived.push(node);
            }
        }
        self.work.structural = structural;
    }

    /// Takes the quads of `node` out of the order and frees them.
    #[inline]
    pub(super) fn release_quads(&mut self, node: NodeIndex) {
        let mut next = std::mem::replace(&mut self.nodes[node.row()].first_quad, QuadId::NONE);
        while let Some(id) = next.get() {
            next = self.quads.next(id);
            self.order.lift(id);
            self.quads.release(id);
        }
    }

    fn promote(&mut self, node: NodeIndex, status: Status) {
        if self.palette.entry_of(node).is_none() {
            self.palette.create(node, status);
            self.work.rebased.push(node);
        }
    }

    #[inline]
    fn detach(&mut self, node: NodeIndex) {
        if !std::mem::take(&mut self.nodes[node.row()].attached) {
            return;
        }
        self.visited += 1;
        self.release_quads(node);
        if std::mem::take(&mut self.nodes[node.row()].listed) {
            self.clips.release(node);
            self.styles.assign(node, None);
            self.late.forget(node);
            self.baker.animated.remove(&node);
        }
        if let Some(entry) = self.palette.entry_of(node) {
            self.nodes[node.row()].lively = !self.palette.status(entry).contains(Status::PINNED);
            self.palette.release(entry);
        }
    }
}
