//! Tiles in paint order. If a layer's node sorts by y, its children come between its rows of tiles.

use hitofude_scene::sync::{NodeFlags, NodeIndex, SceneView, SortKey};

use crate::layout::QuadId;
use crate::retained::geometry::Quads;

#[inline]
pub(super) fn has_tiles(scene: SceneView<'_>, quads: &Quads, node: NodeIndex) -> bool {
    quads.any_tiles() && scene.tiles(node).is_some()
}

#[inline]
fn sorts_tiles(scene: SceneView<'_>, quads: &Quads, node: NodeIndex) -> bool {
    quads.any_tiles()
        && scene.flags(node).contains(NodeFlags::Y_SORTS)
        && has_tiles(scene, quads, node)
}

/// The place of a quad among the children of its own node.
#[inline]
pub(super) fn own_key(scene: SceneView<'_>, quads: &Quads, id: QuadId) -> SortKey {
    match quads.any_tiles() && sorts_tiles(scene, quads, quads.node(id)) {
        true => SortKey::of_tile(quads.tile_place(id).y),
        false => SortKey::OWN,
    }
}

/// Lists the quads of some nodes from back to front.
#[derive(Debug, Default)]
pub(super) struct Interleaver {
    /// The layers whose subtrees are being listed, from the outermost in, each with its first tile that is not listed yet.
    open: Vec<(NodeIndex, QuadId)>,
}

impl Interleaver {
    /// `drawn` has the nodes of one subtree from back to front.
    #[inline]
    pub fn append(
        &mut self,
        scene: SceneView<'_>,
        drawn: &[NodeIndex],
        quads: &Quads,
        ids: &mut Vec<QuadId>,
    ) {
        for &node in drawn {
            if !self.open.is_empty() {
                self.append_tiles_behind(scene, Some(node), quads, ids);
            }
            match sorts_tiles(scene, quads, node) {
                true => self.open.push((node, quads.first(node))),
                false => quads.of_node(node).for_each(|id| ids.push(id)),
            }
        }
        if !self.open.is_empty() {
            self.append_tiles_behind(scene, None, quads, ids);
        }
    }

    /// With no node, it appends all that remain.
    fn append_tiles_behind(
        &mut self,
        scene: SceneView<'_>,
        node: Option<NodeIndex>,
        quads: &Quads,
        ids: &mut Vec<QuadId>,
    ) {
        while let Some((layer, next)) = self.open.pop() {
            let child = node
                .and_then(|node| scene.ancestors(node).find(|&it| scene.parent(it) == Some(layer)));
            let Some(key) = child.map(|it| scene.sort_key(it)) else {
                ids.extend(quads.chain(next));
                continue;
            };
            let mut tiles = quads.chain(next).peekable();
            ids.extend(std::iter::from_fn(|| {
                tiles.next_if(|&id| SortKey::of_tile(quads.tile_place(id).y) < key)
            }));
            return self.open.push((layer, tiles.next().unwrap_or(QuadId::NONE)));
        }
    }
}
