//! What the profiler reads of a scene.

use std::time::Duration;

use super::view::SceneView;
use crate::graph::{Activity, Ledger, NodeIndex};
use crate::{Scene, Text};

/// Sets whether the edits of `scene` are timed.
#[inline]
pub fn set_timing(scene: &mut Scene, is_on: bool) {
    scene.nodes.set_timing(is_on);
}

/// Moves what the edits since the last call have cost into `into`, which is empty. Call it before the changes are taken.
pub fn take_edit_costs(scene: &mut Scene, into: &mut Ledger) {
    scene.nodes.take_edit_costs(into);
}

/// Charges an amount of work for a node to the scene's next frame, if its edits are timed.
pub fn charge(scene: &Scene, activity: Activity, work: (NodeIndex, u64), time: Duration) {
    scene.nodes.charge(activity, work, time);
}

/// Whether `text` has a layout already, so that painting it needs none.
pub fn is_laid_out(text: &Text) -> bool {
    text.is_laid_out()
}

/// The memory of a scene's nodes, of its actions and of its tile layers.
pub fn memory(scene: &Scene) -> [u64; 3] {
    let view = SceneView::new(scene);
    let layers = (0..view.rows() as u32).filter_map(|row| view.tiles(NodeIndex(row)));
    [scene.nodes.bytes(), scene.motion.bytes(), layers.map(|it| it.0.bytes()).sum()]
}
