//! From a tile to its quads. Each picture of a tileset is cut up once, over the unit square.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::Mat2;
use hitofude_scene::sync::{
    LoopTiming, NodeIndex, PlacedTile, PrimitiveSink, TexturedRect, TileData,
};
use rustc_hash::FxHashMap;

use crate::atlas::FrameHold;
use crate::layout::{FIRM_EDGES, FrameId, GpuQuad};
use crate::retained::geometry::context::{Output, QuadSink, Source};
use crate::retained::geometry::local_quad::{LocalQuad, play_track};
use crate::retained::geometry::tracks::{TrackTable, Tracks};
use crate::retained::geometry::writer::QuadWriter;
use crate::retained::transforms::{LocalBox, Space};

/// A finished quad, and the box that it is culled by.
pub(super) type Baked = (GpuQuad, LocalBox);

/// The layer that is being written, and where its quads go.
pub(super) struct Target<'a, 'o, S> {
    pub source: Source<'a>,
    pub node: NodeIndex,
    pub data: TileData<'a>,
    pub space: Space,
    pub node_bits: u32,
    pub writer: &'a mut QuadWriter,
    pub out: &'a mut Output<'o, S>,
}

impl<S: QuadSink> Target<'_, '_, S> {
    /// Leaves the quads of `picture` in the tessellator, and returns them.
    pub fn cut(&mut self, picture: Option<TexturedRect<'_>>) -> &[LocalQuad] {
        let mut sink = self.writer.begin(self.source, self.node, self.out.images);
        picture.into_iter().for_each(|it| sink.rect(it));
        sink.finish(self.node, self.out.diagnostics);
        self.writer.tessellator().quads()
    }

    /// Bakes a quad that is in the layer's space.
    #[inline]
    pub fn bake(&mut self, local: &LocalQuad) -> Baked {
        let baked = local.bake(&self.space, self.node_bits).unwrap_or_else(|| self.overflow());
        self.writer.needs.add_quad(baked.0.sampling, local.texel_in(&baked.0));
        baked
    }

    #[cold]
    fn overflow(&mut self) -> Baked {
        self.out.diagnostics.warn_of_overflow(self.node);
        (GpuQuad::zeroed(), LocalBox::EMPTY)
    }
}

#[derive(Debug)]
enum Cut {
    /// A part of [`Cuts::quads`].
    Still(Range<usize>),
    Animated(Box<Tracks>),
}

#[derive(Debug, Default)]
pub(super) struct Cuts {
    /// By a tile's place in its tileset.
    by_index: FxHashMap<u32, Cut>,
    quads: Vec<LocalQuad>,
    holds: Vec<FrameHold>,
}

impl Cuts {
    pub fn clear(&mut self, table: &mut TrackTable) {
        for (_, cut) in self.by_index.drain() {
            if let Cut::Animated(tracks) = cut {
                table.remove_tracks(*tracks);
            }
        }
        self.quads.clear();
        self.holds.clear();
    }

    /// Appends the quads of `tile` to `baked`.
    #[inline]
    pub fn bake(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        tile: PlacedTile,
        baked: &mut Vec<Baked>,
    ) {
        let Self { by_index, quads, holds } = self;
        let cut = by_index.entry(tile.index).or_insert_with(|| cut(to, tile.index, quads, holds));
        let placed = |local: &LocalQuad| LocalQuad {
            corners: local.corners.map(|corner| tile.transform.transform_point2(corner)),
            frame: local.frame | if tile.has_firm_edges { FIRM_EDGES } else { 0 },
            ..*local
        };
        to.writer.needs.firm_edges |= tile.has_firm_edges;
        let tint = tile.tint.premultiplied();
        match cut {
            Cut::Still(range) => {
                let tinted =
                    |local: &LocalQuad| LocalQuad { color: local.color * tint, ..placed(local) };
                baked.extend(quads[range.clone()].iter().map(|local| to.bake(&tinted(local))));
            }
            Cut::Animated(tracks) => {
                // A quad that plays a track has room for only one colour.
                let tinted = Space { tint: to.space.tint * tint, ..to.space };
                let Some((mut quad, bounds)) = placed(&tracks.outline).bake(&tinted, to.node_bits)
                else {
                    return baked.push(to.overflow());
                };
                let space = Space { transform: to.space.transform * tile.transform, ..tinted };
                to.writer.needs.add_quad(tracks.sampling | quad.sampling, None);
                for &size in &tracks.texel_sizes {
                    to.writer
                        .needs
                        .add_quad(0, Some(space.transform.matrix2 * Mat2::from_diagonal(size)));
                }
                for track in (0..tracks.count).map(|at| tracks.block.first + at * tracks.stride) {
                    play_track(&mut quad, &space, track, [LoopTiming::FIRST_PHASE, 0]);
                    baked.push((quad, bounds));
                }
            }
        }
    }

    #[cfg(test)]
    pub fn blocks(&self) -> impl Iterator<Item = &crate::retained::geometry::Block> {
        self.by_index.values().filter_map(|cut| match cut {
            Cut::Animated(tracks) => Some(&tracks.block),
            Cut::Still(_) => None,
        })
    }
}

#[cold]
fn cut(
    to: &mut Target<'_, '_, impl QuadSink>,
    index: u32,
    quads: &mut Vec<LocalQuad>,
    holds: &mut Vec<FrameHold>,
) -> Cut {
    let (data, first) = (to.data, quads.len());
    let Some((timing, frames)) = data.animation(index) else {
        quads.extend_from_slice(to.cut(data.picture(index)));
        let regions = quads[first..].iter().filter(|quad| quad.is_region);
        holds.extend(regions.map(|quad| to.out.images.hold(FrameId::in_word(quad.frame))));
        return Cut::Still(first..quads.len());
    };
    let (mut sink, mut ends) = (to.writer.begin(to.source, to.node, to.out.images), vec![0]);
    for frame in frames {
        data.picture(frame).into_iter().for_each(|it| sink.rect(it));
        ends.push(sink.quad_count());
    }
    sink.finish(to.node, to.out.diagnostics);
    Cut::Animated(Box::new(to.writer.add_tracks(
        &ends,
        (timing.rate(), timing.starts()),
        to.out.images,
    )))
}
