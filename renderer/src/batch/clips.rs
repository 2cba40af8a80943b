//! The clip table. Each quad names its innermost row, and each row the next one outwards.

use bytemuck::Zeroable;
use hitofude_scene::limits;
use hitofude_scene::raw::{self, NodeIndex, Patch, ShapeSink, Tables};
use rustc_hash::FxHashMap;

use super::Batch;
use super::geometry::Images;
use super::layout::{ClipIndex, GpuClip, sampling};
use super::mirrored::Mirrored;

/// As many as a quad has bits to name.
const MAX_ROWS: usize = 1 << (32 - sampling::CLIP_SHIFT);

/// The rows of one node.
#[derive(Debug)]
struct Chain {
    /// The first stays for as long as the node is attached, since quads hold it.
    rows: Vec<ClipIndex>,
    outer: ClipIndex,
}

#[derive(Debug, Default)]
pub(super) struct Clips {
    pub rows: Mirrored<GpuClip>,
    /// By a chain's first row: how many nodes clip there.
    depths: Vec<u32>,
    chains: FxHashMap<NodeIndex, Chain>,
    free: Vec<ClipIndex>,
}

impl Clips {
    pub fn new() -> Self {
        let mut clips = Self::default();
        clips.take_row();
        clips.rows.mark_sent();
        clips
    }

    pub fn any(&self) -> bool {
        !self.chains.is_empty()
    }

    pub fn release(&mut self, node: NodeIndex) {
        self.free.extend(self.chains.remove(&node).into_iter().flat_map(|chain| chain.rows));
    }

    fn take_row(&mut self) -> ClipIndex {
        self.free.pop().unwrap_or_else(|| {
            self.rows.push(GpuClip::zeroed());
            self.depths.push(0);
            ClipIndex(self.rows.len() as u32 - 1)
        })
    }
}

impl Batch {
    /// Gives rows to a node that has just been attached, and has an entry.
    pub(super) fn open_clip(&mut self, tables: &Tables, images: &mut Images, node: NodeIndex) {
        let state = &mut self.nodes[node.row()];
        let depth = self.clips.depths[state.inherited.clip().0 as usize] + 1;
        if depth > limits::CLIP_DEPTH
            || self.clips.free.is_empty() && self.clips.rows.len() >= MAX_ROWS
        {
            let most = limits::CLIP_DEPTH;
            let problem = || {
                format!(
                    "its clip and mask are ignored: at most {most} nest, and {MAX_ROWS} are shown"
                )
            };
            return self.baker.report(node, problem);
        }
        let first = self.clips.take_row();
        self.clips.depths[first.0 as usize] = depth;
        self.clips.chains.insert(node, Chain { rows: vec![first], outer: state.inherited.clip() });
        state.inherited.set_clip(first);
        state.listed = true;
        self.write_clip(tables, images, node);
    }

    pub(super) fn write_clip(&mut self, tables: &Tables, images: &mut Images, node: NodeIndex) {
        let (Some(matrix), Some(mut chain)) =
            (self.palette.entry_of(node), self.clips.chains.remove(&node))
        else {
            return;
        };
        // The rectangle goes first, since it is cheaper and often ends the search.
        let extras = tables.extras(node);
        let mut cutter = self.baker.cuttings.begin(&mut images.packer, false);
        if let Some(clip) = extras.clip {
            cutter.patch(Patch::new(None, clip.min, clip.max.max(clip.min)));
        }
        let rectangles = cutter.cuttings.pieces.len();
        if let Some(mask) = &extras.mask {
            if mask.size().min_element() > 0.0 {
                cutter.patch(raw::sprite_patch(mask));
            }
            if cutter.cuttings.pieces.len() == rectangles {
                // A mask with nothing in it lets nothing through.
                cutter.patch(Patch::new(None, Default::default(), Default::default()));
            }
        }
        self.report_unpacked(images, node);

        let pieces = &self.baker.cuttings.pieces;
        self.clips.free.extend(chain.rows.drain(pieces.len().clamp(1, chain.rows.len())..));
        chain.rows.resize_with(pieces.len().max(1), || self.clips.take_row());
        for (index, piece) in pieces.iter().enumerate() {
            let next = chain.rows.get(index + 1).copied();
            let kind = match next {
                _ if index < rectangles => sampling::UNTEXTURED,
                Some(_) => sampling::CONTINUES,
                None => 0,
            };
            let row = GpuClip {
                start: piece.corners[0],
                end: piece.corners[3],
                uv: piece.uv,
                frame: piece.frame,
                matrix,
                next: next.unwrap_or(chain.outer),
                sampling: piece.sampling | kind,
                padding: 0,
            };
            self.clips.rows.update(chain.rows[index].0 as usize, row);
        }
        self.clips.chains.insert(node, chain);
    }
}
