//! Keeping large subtrees while they are hidden.
//!
//! Building a menu or a roof again each time that it is shown would cost all its nodes. So it is *parked*:
//! it stays attached, and only its quads leave the paint order. Nearly any edit inside it detaches it after
//! all, so that what is hidden still costs nothing from frame to frame.

use hitofude_scene::Drawable;
use hitofude_scene::sync::{Dirty, NodeFlags, NodeIndex, SceneView};

use super::attachments::Attachments;
use super::changes::{MOTION, WorkLists};
use super::geometry::{QuadChanges, Quads};
use super::order::PaintOrder;
use super::transforms::Palette;
use crate::layout::QuadId;

/// A subtree with fewer quads is as quickly built again. The random-edit test has small trees.
const FEWEST_QUADS: usize = if cfg!(test) { 8 } else { 256 };

const MOST_SUBTREES: usize = 64;

/// One node in this many may move or be hidden within a parked subtree.
const NODES_AN_EDIT: usize = 16;

#[derive(Debug)]
struct Parked {
    /// Its top comes first.
    nodes: Vec<NodeIndex>,
    /// Its quads in paint order, unless it `is_shuffled`. Then only their number is right.
    quads: Vec<QuadId>,
    is_shuffled: bool,
    /// Whether some of its quads have been written while it was hidden. The next update detaches it.
    is_rewritten: bool,
    /// The nodes below its top whose `SHOWN` flag has changed.
    flipped: Vec<NodeIndex>,
    edits_left: usize,
}

/// # Invariants
/// A node's [lot](Attachments::lot) is the place in `lots` of the subtree that lists it. After an update the
/// top of each is not `SHOWN`, and none of its quads is in a page.
#[derive(Debug, Default)]
pub(super) struct Parking {
    /// It is empty if nothing is parked.
    lots: Vec<Option<Parked>>,
    scratch: Vec<NodeIndex>,
}

/// What parking reads and edits.
pub(super) struct Context<'a> {
    pub scene: SceneView<'a>,
    pub quads: &'a Quads,
    pub changes: &'a QuadChanges,
    pub palette: &'a Palette,
    pub attachments: &'a mut Attachments,
    pub order: &'a mut PaintOrder,
    pub work: &'a mut WorkLists,
}

impl Parking {
    /// The number of quads in all the parked subtrees.
    #[inline]
    pub fn quad_count(&self) -> usize {
        self.lots.iter().flatten().map(|it| it.quads.len()).sum()
    }

    /// Parks what has just been hidden, and detaches the parked subtrees that have been edited. Call it
    /// before anything else is detached.
    #[inline]
    pub fn take_changes(&mut self, context: &mut Context<'_>) {
        for at in 0..context.work.remaining.len() {
            let (node, dirty) = context.work.remaining[at];
            if dirty & (Dirty::VISIBILITY | Dirty::SUBTREE | Dirty::REMOVED) == Dirty::VISIBILITY {
                self.try_parking(context, node);
            }
        }
        if !self.lots.is_empty() {
            self.evict_edited(context);
        }
    }

    /// Keeps the parked quads out of the paint order, and queues those that are shown again. Call it before
    /// the order is updated.
    #[inline]
    pub fn finish(&mut self, context: &mut Context<'_>) {
        if self.lots.is_empty() {
            return;
        }
        let Context { scene, quads, changes, attachments, order, work, .. } = context;
        let mut touched = [false; MOST_SUBTREES];
        let mut touch = |node| attachments.lot(node).inspect(|&lot| touched[lot] = true).is_some();
        work.displaced.retain(|&node| !touch(node));
        changes.reallocated.iter().for_each(|&node| _ = touch(node));
        // A zoom writes labels again, wherever they are.
        for lot in changes.rewritten.iter().filter_map(|&id| attachments.lot(quads.node(id))) {
            self.lots[lot].iter_mut().for_each(|it| it.is_rewritten = true);
        }
        for (lot, is_touched) in self.lots.iter_mut().zip(touched) {
            // An ancestor may have been detached, and the subtree with it.
            lot.take_if(|it| attachments.lot(it.nodes[0]).is_none());
            if let Some(parked) = lot.as_mut().filter(|_| is_touched) {
                parked.quads = parked.nodes.iter().flat_map(|&it| quads.of_node(it)).collect();
                parked.is_shuffled = true;
            }
            if let Some(parked) = lot.take_if(|it| is_shown(*scene, it.nodes[0])) {
                parked.nodes.iter().for_each(|&node| attachments.set_lot(node, None));
                match parked.is_shuffled {
                    true => work.displaced.push(parked.nodes[0]),
                    false => order.add_run(parked.nodes[0], &parked.quads),
                }
            }
        }
        while self.lots.pop_if(|lot| lot.is_none()).is_some() {}
    }

    fn try_parking(&mut self, context: &mut Context<'_>, top: NodeIndex) {
        let Context { scene, quads, palette, .. } = *context;
        let is_small = scene.children(top).next().is_none() && scene.estimated_quads(top) <= 1;
        let lot = self.lots.iter().position(Option::is_none).unwrap_or(self.lots.len());
        if is_shown(scene, top)
            || is_small
            || lot == MOST_SUBTREES
            || !context.attachments.contains(top)
            || context.attachments.lot(top).is_some()
            || scene.parent(top).is_some_and(|parent| !is_shown(scene, parent))
        {
            return;
        }
        let (mut nodes, mut next) = (std::mem::take(&mut self.scratch), Some(top));
        let (mut count, mut movers, mut follows_view) = (0, 0, false);
        while let Some(node) = next {
            context.attachments.lot(node).into_iter().for_each(|inner| self.evict(context, inner));
            let is_attached = context.attachments.contains(node);
            if is_attached {
                nodes.push(node);
                count += quads.of_node(node).count();
                movers +=
                    usize::from(palette.entry_of(node).is_some_and(|it| palette.is_dynamic(it)));
                follows_view |= scene.flags(node).contains(NodeFlags::COMPOUND)
                    && matches!(
                        scene.drawable(node),
                        Some(Drawable::Particles(_) | Drawable::TileLayer(_))
                    );
            }
            next = scene.next_in_subtree(node, top, is_attached);
        }
        let edits_left = (nodes.len() / NODES_AN_EDIT + 4).checked_sub(movers);
        if let Some(edits_left) = edits_left.filter(|_| count >= FEWEST_QUADS && !follows_view) {
            let Context { attachments, order, .. } = context;
            nodes.iter().for_each(|&node| attachments.set_lot(node, Some(lot)));
            let any = nodes.iter().find_map(|&node| quads.first(node).get());
            let belongs = |id| attachments.lot(quads.node(id)) == Some(lot);
            if let Some(quads) = any.and_then(|id| order.lift_run(id, count, belongs)) {
                let parked = Parked {
                    nodes,
                    quads,
                    is_shuffled: false,
                    is_rewritten: false,
                    flipped: Vec::new(),
                    edits_left,
                };
                self.lots.resize_with(self.lots.len().max(lot + 1), || None);
                return self.lots[lot] = Some(parked);
            }
            nodes.iter().for_each(|&node| attachments.set_lot(node, None));
        }
        nodes.clear();
        self.scratch = nodes;
    }

    fn evict_edited(&mut self, context: &mut Context<'_>) {
        let Context { scene, palette, attachments, work, .. } = &*context;
        let swapped = work.swapped.iter().map(|&node| (node, Dirty::IMAGE));
        let advanced = work.advanced.iter().map(|&node| (node, Dirty::ADVANCED));
        let moved = palette.started_moving().iter().map(|&node| (node, MOTION));
        let mut doomed = [false; MOST_SUBTREES];
        for (node, dirty) in
            work.remaining.iter().copied().chain(swapped).chain(advanced).chain(moved)
        {
            let lot = attachments.lot(node);
            if lot.is_none() || dirty.intersects(Dirty::SUBTREE | Dirty::REMOVED) {
                let parent = is_shown(*scene, node).then(|| scene.parent(node)).flatten();
                parent.and_then(|it| attachments.lot(it)).inspect(|&lot| doomed[lot] = true);
            }
            let Some((lot, parked)) = lot.and_then(|lot| Some((lot, self.lots[lot].as_mut()?)))
            else {
                continue;
            };
            doomed[lot] |=
                !(MOTION | Dirty::VISIBILITY | Dirty::ORDER | Dirty::LIGHTING).contains(dirty);
            if node != parked.nodes[0] {
                parked.flipped.extend(dirty.contains(Dirty::VISIBILITY).then_some(node));
                doomed[lot] |= parked.edits_left == 0;
                parked.edits_left = parked.edits_left.saturating_sub(1);
            }
        }
        for (lot, parked) in self.lots.iter().enumerate() {
            doomed[lot] |= parked.as_ref().is_some_and(|it| match is_shown(*scene, it.nodes[0]) {
                true => it.flipped.iter().any(|&node| !is_shown(*scene, node)),
                false => it.is_rewritten,
            });
        }
        (0..MOST_SUBTREES).filter(|&lot| doomed[lot]).for_each(|lot| self.evict(context, lot));
    }

    fn evict(&mut self, context: &mut Context<'_>, lot: usize) {
        let nodes = self.lots[lot].take().into_iter().flat_map(|parked| parked.nodes);
        context.work.detached.extend(nodes.filter(|&node| context.attachments.detach(node)));
    }

    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>, attachments: &Attachments, quads: &Quads) {
        let mut lots = vec![None; scene.rows()];
        for (lot, parked) in self.lots.iter().enumerate() {
            let Some(parked) = parked else { continue };
            parked.nodes.iter().for_each(|node| lots[node.row()] = Some(lot));
            let count = parked.nodes.iter().flat_map(|&node| quads.of_node(node)).count();
            assert!(!is_shown(scene, parked.nodes[0]) && count == parked.quads.len());
        }
        assert!((0..scene.rows() as u32).map(|row| attachments.lot(NodeIndex(row))).eq(lots));
    }
}

#[inline]
fn is_shown(scene: SceneView<'_>, node: NodeIndex) -> bool {
    scene.flags(node).contains(NodeFlags::SHOWN)
}
