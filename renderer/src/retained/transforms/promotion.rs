//! Deciding which nodes get a palette entry.

use hitofude_scene::sync::{NodeFlags, NodeIndex, SceneView};

use super::palette::{EntryFlags, Palette};
use super::space::SpaceCache;
use crate::retained::attachments::Attachments;
use crate::retained::lookahead::upcoming;

/// A node that would bake more quads than this has an entry from the start. That bounds the cost of
/// its first move, which rewrites them all.
pub(crate) const MAX_BAKED_QUADS: u32 = 256;

/// A parent that lies further than this from the origin of its space has an entry from the start.
/// That keeps its children's positions exact.
const MAX_BAKED_OFFSET: f32 = 4096.0;

/// Every node at a multiple of this depth has an entry, which bounds the climb from a node to one.
const MAX_BAKED_DEPTH: u8 = 64;

/// Clip rows, parallax rows, layers and backdrops refer to their node's entry. Flashes, saturations and the parameters of materials
/// are never baked, and are found through it.
#[inline]
pub(super) fn needs_entry(scene: SceneView<'_>, node: NodeIndex) -> bool {
    scene.flags(node).intersects(NodeFlags::CLIPS | NodeFlags::PARALLAX)
        || scene.look(node).is_some()
        || scene.material(node).is_some()
        || scene.has_pictures(node)
}

/// Why a node gets an entry.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Promotion {
    /// It moved or faded. It is demoted once it is idle.
    Moved,
    /// It is never demoted.
    TooLargeToBake,
}

impl Promotion {
    pub(super) fn entry_flags(self) -> EntryFlags {
        match self {
            Self::Moved => EntryFlags::DYNAMIC | EntryFlags::EDITED,
            Self::TooLargeToBake => EntryFlags::PINNED,
        }
    }
}

/// Whether `node` must have an entry even at rest, if it would otherwise bake `quads` quads.
#[inline]
pub(super) fn is_too_large_to_bake(
    scene: SceneView<'_>,
    attachments: &Attachments,
    (palette, spaces): (&Palette, &mut SpaceCache),
    node: NodeIndex,
    quads: u32,
) -> bool {
    let mut offset =
        || spaces.around(scene, palette, node).transform.transform_point2(scene.position(node));
    quads > MAX_BAKED_QUADS
        || attachments.depth(node) % MAX_BAKED_DEPTH == MAX_BAKED_DEPTH - 1
        || scene.shown_children(node) > 0 && offset().abs().max_element() > MAX_BAKED_OFFSET
}

/// Creates and frees the entries of nodes that are attached and detached.
#[derive(Debug, Default)]
pub(super) struct Promoter {
    /// By node: whether it was moving when it was last detached. Such a node gets an entry as soon
    /// as it is attached again.
    was_dynamic: Vec<bool>,
    /// By node: the quads that its children would bake into it. All are 0 between calls.
    baked_below: Vec<u32>,
}

impl Promoter {
    pub fn fit_rows(&mut self, rows: usize) {
        self.was_dynamic.resize(rows, false);
        self.baked_below.resize(rows, 0);
    }

    pub fn release(
        &mut self,
        palette: &mut Palette,
        detached: &[NodeIndex],
        removed: &[NodeIndex],
    ) {
        for (at, &node) in detached.iter().enumerate() {
            palette.prefetch_entry(upcoming(detached, at, 2));
            if let Some(entry) = palette.entry_of(node) {
                self.was_dynamic[node.row()] = !palette.flags(entry).contains(EntryFlags::PINNED);
                palette.release(entry);
            }
        }
        removed.iter().for_each(|node| self.was_dynamic[node.row()] = false);
    }

    /// `nodes` is a subtree, with parents before their children.
    #[inline]
    pub fn attach(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        palette: &mut Palette,
        spaces: &mut SpaceCache,
        nodes: &[NodeIndex],
    ) {
        // Children come first here. One that is too large to bake passes nothing up to its parent.
        for &node in nodes[1..].iter().rev() {
            let quads = self.baked_below[node.row()] + scene.estimated_quads(node);
            if let Some(parent) = scene.parent(node).filter(|_| quads <= MAX_BAKED_QUADS) {
                self.baked_below[parent.row()] += quads;
            }
        }
        for &node in nodes {
            let mut quads = scene.estimated_quads(node);
            if scene.shown_children(node) > 0 {
                quads += std::mem::take(&mut self.baked_below[node.row()]);
            }
            let was_dynamic = std::mem::take(&mut self.was_dynamic[node.row()]);
            let flags = if needs_entry(scene, node) {
                let layer = if attachments.has_layer(node) {
                    EntryFlags::LAYER
                } else {
                    EntryFlags::empty()
                };
                EntryFlags::PINNED | layer
            } else if was_dynamic {
                Promotion::Moved.entry_flags()
            } else if is_too_large_to_bake(scene, attachments, (palette, spaces), node, quads) {
                Promotion::TooLargeToBake.entry_flags()
            } else {
                continue;
            };
            let around = spaces.around(scene, palette, node);
            let entry = palette.create(node, flags);
            around.link(scene, palette, entry);
        }
    }
}
