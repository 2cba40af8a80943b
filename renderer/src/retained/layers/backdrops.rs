//! The attached backdrops, and whether anything behind each has changed.

use hitofude_scene::sync::{Dirty, NodeFlags, NodeIndex, SceneView, SortKey};
use rustc_hash::FxHashMap;

use crate::layout::ClipIndex;

/// With more changed nodes than this in one update, every backdrop counts as changed. The same goes for one that
/// lies deeper than this, or below a node with more children.
const MOST_COMPARED: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Backdrop {
    pub clip: ClipIndex,
    /// The latest update that may have changed its effects, or what is drawn before it.
    pub version: u64,
}

#[derive(Debug, Default)]
pub(super) struct Backdrops {
    pub rows: FxHashMap<NodeIndex, Backdrop>,
    /// The tops of the subtrees that this update has changed.
    changed: Vec<NodeIndex>,
    /// Those among them whose children have another order.
    reordered: Vec<NodeIndex>,
    /// Whether something has changed whose place in paint order is not known.
    all_changed: bool,
    /// Each ancestor of one backdrop, with the key of what leads from there to it.
    path: Vec<(NodeIndex, SortKey)>,
}

impl Backdrops {
    /// Notes the changes of a node that was attached before them.
    #[inline]
    pub fn note_edit(&mut self, scene: SceneView<'_>, node: NodeIndex, dirty: Dirty) {
        if !self.rows.is_empty() && !self.all_changed {
            self.all_changed = dirty.intersects(Dirty::REMOVED | Dirty::SUBTREE)
                || dirty.contains(Dirty::EFFECTS) && self.rows.contains_key(&node);
            let is_reordered = dirty.contains(Dirty::ORDER);
            let top = scene.parent(node).filter(|_| is_reordered).unwrap_or(node);
            self.reordered
                .extend((is_reordered && self.reordered.last() != Some(&top)).then_some(top));
            self.note(top);
        }
    }

    /// Notes a change in the subtree of `top`, which has kept its place.
    #[inline]
    pub fn note(&mut self, top: NodeIndex) {
        if !self.rows.is_empty() && !self.all_changed && self.changed.last() != Some(&top) {
            self.changed.push(top);
            self.all_changed = self.changed.len() > MOST_COMPARED;
        }
    }

    /// Gives `version` to each backdrop that has a noted change behind it.
    pub fn finish(&mut self, scene: SceneView<'_>, version: u64) {
        for (&node, backdrop) in &mut self.rows {
            let steps = scene.ancestors(node).skip(1).zip(scene.ancestors(node));
            self.path.clear();
            self.path.push((node, SortKey::OWN));
            self.path.extend(
                steps.take(MOST_COMPARED).map(|(parent, child)| (parent, scene.sort_key(child))),
            );
            // What was behind it in the old order may be in front of it now.
            if self.all_changed
                || self.path.iter().any(|step| self.reordered.contains(&step.0))
                || self.changed.iter().any(|&top| may_lie_behind(scene, top, &self.path))
            {
                backdrop.version = version;
            }
        }
        self.changed.clear();
        self.reordered.clear();
        self.all_changed = false;
    }
}

/// Whether any of the subtree of `top` may be drawn before the backdrop at the start of `path`.
fn may_lie_behind(scene: SceneView<'_>, top: NodeIndex, path: &[(NodeIndex, SortKey)]) -> bool {
    let mut below = None;
    for node in scene.ancestors(top).take(MOST_COMPARED) {
        match (path.iter().position(|step| step.0 == node), below) {
            (Some(level), Some(child)) => return scene.sort_key(child) < path[level].1,
            (Some(level), None) => {
                return path[..=level].iter().any(|&it| may_draw_before(scene, it));
            }
            (None, _) => below = Some(node),
        }
    }
    true
}

fn may_draw_before(scene: SceneView<'_>, (node, key): (NodeIndex, SortKey)) -> bool {
    let is_before = |(count, child)| count == MOST_COMPARED || scene.sort_key(child) < key;
    scene.flags(node).contains(NodeFlags::DRAWS) && SortKey::OWN < key
        || scene.children(node).enumerate().any(is_before)
}
