//! The clip table. Each quad names its innermost row, and each row names the next one outwards.

use bytemuck::Zeroable;
use glam::{Mat2, Vec2};
use hitofude_scene::Rect;
use hitofude_scene::limits::CLIP_DEPTH;
use hitofude_scene::sync::{self, NodeIndex, PrimitiveSink, SceneView, TexturedRect};
use rustc_hash::FxHashMap;

use super::geometry::{CutSettings, Output, Tessellator};
use super::needs::Needs;
use super::transforms::{LocalBox, Palette};
use crate::atlas::FrameHold;
use crate::bounds::{EVERYWHERE, NOWHERE};
use crate::diagnostics::Diagnostics;
use crate::dirty_table::DirtyTable;
use crate::layout::{ClipIndex, FrameId, GpuClip, sampling};

/// As many rows as a quad has bits to name.
const MAX_ROWS: usize = 1 << (32 - sampling::CLIP_SHIFT);

/// The rows of one node: one for its clip, and one for each piece of its mask.
#[derive(Debug)]
struct Chain {
    /// The first row stays for as long as the node is attached, since quads name it.
    rows: Vec<ClipIndex>,
    /// The clip around the node.
    outer: ClipIndex,
    /// The frames of a mask that shows a region of its image.
    holds: Vec<FrameHold>,
}

/// What culling needs of one node's clip and mask.
#[derive(Clone, Copy, Debug)]
struct Window {
    /// A box around all that they let through.
    bounds: LocalBox,
    outer: ClipIndex,
    /// How many nodes clip there, counting its own.
    depth: u32,
}

impl Window {
    const NONE: Self = Self { bounds: LocalBox::EMPTY, outer: ClipIndex(0), depth: 0 };
}

/// # Invariants
/// Row 0 stands for no clip. Every other row is either free or in the chain of one attached node,
/// and that node has a palette entry.
#[derive(Debug)]
pub(crate) struct Clips {
    rows: DirtyTable<GpuClip>,
    /// By a chain's first row.
    windows: Vec<Window>,
    chains: FxHashMap<NodeIndex, Chain>,
    free: Vec<ClipIndex>,
    tessellator: Tessellator,
    needs: Needs,
}

impl Default for Clips {
    fn default() -> Self {
        Self {
            rows: DirtyTable::with_unused_row(GpuClip::zeroed()),
            windows: vec![Window::NONE],
            chains: FxHashMap::default(),
            free: Vec::new(),
            tessellator: Tessellator::default(),
            needs: Needs::default(),
        }
    }
}

impl Clips {
    pub fn any(&self) -> bool {
        !self.chains.is_empty()
    }

    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.tessellator.changing_images()
    }

    pub(super) fn needs(&self) -> Needs {
        self.needs
    }

    pub(super) fn gpu_table(&mut self) -> &mut DirtyTable<GpuClip> {
        &mut self.rows
    }

    /// The innermost clip that is, or lies around, both `a` and `b`.
    #[inline]
    pub fn around_both(&self, mut a: ClipIndex, mut b: ClipIndex) -> ClipIndex {
        while a != b {
            let deeper = if self.window(a).depth >= self.window(b).depth { &mut a } else { &mut b };
            *deeper = self.window(*deeper).outer;
        }
        a
    }

    /// A box in the world around all that a camera centred on `camera` can see through `clip`.
    pub fn apparent_bounds(&self, mut clip: ClipIndex, palette: &Palette, camera: Vec2) -> Rect {
        let mut bounds = EVERYWHERE;
        while clip != ClipIndex::default() {
            let own = palette.apparent_bounds(&self.window(clip).bounds, camera);
            if own.size().is_finite() {
                bounds = bounds.intersection(own);
            }
            clip = self.window(clip).outer;
        }
        bounds
    }

    #[inline]
    fn window(&self, clip: ClipIndex) -> &Window {
        &self.windows[clip.0 as usize]
    }

    /// Gives a first row to a node that is being attached inside the clip `outer`, and returns the
    /// clip for its subtree. The node must be [written](Self::write) in the same update.
    pub(super) fn open(
        &mut self,
        node: NodeIndex,
        outer: ClipIndex,
        diagnostics: &mut Diagnostics,
    ) -> ClipIndex {
        let depth = self.window(outer).depth + 1;
        if depth > CLIP_DEPTH || self.free.is_empty() && self.rows.len() >= MAX_ROWS {
            diagnostics.warn(node, || {
                format!("its clip and mask are ignored: at most {CLIP_DEPTH} nest, and {MAX_ROWS} are shown")
            });
            return outer;
        }
        let first = self.take_row();
        self.windows[first.0 as usize] = Window { outer, depth, ..Window::NONE };
        self.chains.insert(node, Chain { rows: vec![first], outer, holds: Vec::new() });
        first
    }

    pub(super) fn release(&mut self, detached: &[NodeIndex]) {
        for node in if self.any() { detached } else { &[] } {
            self.free.extend(self.chains.remove(node).into_iter().flat_map(|chain| chain.rows));
        }
    }

    /// Writes the rows of `nodes` from their clips and masks.
    pub(super) fn write<S>(
        &mut self,
        scene: SceneView<'_>,
        palette: &Palette,
        nodes: &[NodeIndex],
        out: &mut Output<'_, S>,
    ) {
        for &node in nodes {
            let (Some(matrix), Some(mut chain)) =
                (palette.entry_of(node), self.chains.remove(&node))
            else {
                continue;
            };
            let rectangles = self.tessellate(scene, node, out);
            let count = self.tessellator.quads().len().max(1);
            self.free.extend(chain.rows.drain(count.min(chain.rows.len())..));
            chain.rows.resize_with(count, || self.take_row());
            chain.holds.clear();
            // `Rect::around` over the flattened corners gives the same box, but is much slower here.
            let mut window = EVERYWHERE;
            let (clip, mask) = self.tessellator.quads().split_at(rectangles);
            for quads in [clip, mask].into_iter().filter(|quads| !quads.is_empty()) {
                window = window.intersection(quads.iter().fold(NOWHERE, |all, quad| {
                    let [start, _, _, end] = quad.corners;
                    all.union(Rect { min: start.min(end), max: start.max(end) })
                }));
            }
            let Rect { min, max } = window;
            self.windows[chain.rows[0].0 as usize].bounds =
                LocalBox::new(matrix, Rect { min, max: max.max(min) });
            for (index, quad) in self.tessellator.quads().iter().enumerate() {
                chain
                    .holds
                    .extend(quad.is_region.then(|| out.images.hold(FrameId::in_word(quad.frame))));
                let size = quad.corners[3] - quad.corners[0];
                self.needs.add_quad(0, quad.texel_share.map(|it| Mat2::from_diagonal(size * it)));
                let next = chain.rows.get(index + 1).copied();
                let kind = match next {
                    _ if index < rectangles => sampling::UNTEXTURED,
                    Some(_) => sampling::CONTINUES,
                    None => 0,
                };
                // A mask has no sharp filter, and takes the nearest one in its place.
                let row = GpuClip {
                    start: quad.corners[0],
                    end: quad.corners[3],
                    uv: quad.uv,
                    frame: quad.frame,
                    matrix,
                    next: next.unwrap_or(chain.outer),
                    sampling: if quad.sampling == 0 { kind } else { sampling::NEAREST | kind },
                };
                self.rows.update(chain.rows[index].0 as usize, row);
            }
            self.chains.insert(node, chain);
        }
    }

    /// Makes a quad for the node's clip and then quads for its mask, and returns the number of the
    /// first kind. The clip goes first because it is cheaper to test and often ends the search.
    fn tessellate<S>(
        &mut self,
        scene: SceneView<'_>,
        node: NodeIndex,
        out: &mut Output<'_, S>,
    ) -> usize {
        let extras = scene.extras(node);
        let mut sink =
            self.tessellator.begin(out.images, CutSettings::untrimmed(scene.default_filter()));
        if let Some(clip) = extras.clip {
            sink.rect(TexturedRect::new(None, clip.min, clip.max.max(clip.min)));
        }
        let rectangles = sink.quad_count();
        if let Some(mask) = &extras.mask {
            if mask.size().min_element() > 0.0 {
                sink.rect(sync::mask_primitive(mask));
            }
            if sink.quad_count() == rectangles {
                // An empty mask lets nothing through, and neither does a rectangle with no area.
                sink.rect(TexturedRect::new(None, Default::default(), Default::default()));
            }
        }
        sink.finish(node, out.diagnostics);
        rectangles
    }

    fn take_row(&mut self) -> ClipIndex {
        self.free.pop().unwrap_or_else(|| {
            self.rows.push(GpuClip::zeroed());
            self.windows.push(Window::NONE);
            ClipIndex(self.rows.len() as u32 - 1)
        })
    }

    #[cfg(test)]
    pub(super) fn debug_validate(
        &self,
        scene: SceneView<'_>,
        attachments: &super::attachments::Attachments,
        palette: &Palette,
    ) {
        for (&node, chain) in &self.chains {
            assert!(
                attachments.contains(node) && scene.flags(node).contains(sync::NodeFlags::CLIPS)
            );
            assert!(
                attachments.has_layer(node) || attachments.inherited(node).clip() == chain.rows[0]
            );
            let around = scene.parent(node).map(|parent| attachments.inherited(parent).clip());
            assert_eq!(chain.outer, around.unwrap_or_default());
            for (row, next) in chain.rows.iter().zip(chain.rows[1..].iter().chain([&chain.outer])) {
                let row = &self.rows[row.0 as usize];
                assert_eq!((Some(row.matrix), row.next), (palette.entry_of(node), *next));
            }
        }
        let rows = self.chains.values().flat_map(|chain| &chain.rows).chain(&self.free);
        let mut rows = Vec::from_iter(rows.map(|row| row.0));
        rows.sort_unstable();
        assert!(rows.into_iter().eq(1..self.rows.len() as u32), "each row has one owner");
    }
}
