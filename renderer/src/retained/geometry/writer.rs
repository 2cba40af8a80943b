//! Writing one drawable's quads: tessellate it, bake the result into its space, and send that.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Mat2, Vec2};
use hitofude_scene::sync::{self, NodeFlags, NodeIndex, Overviews, PrimitiveSink, TilePlace};
use hitofude_scene::{Rect, Sprite, bytes_of};

use super::context::{Output, QuadSink, Source};
use super::local_quad::{LocalQuad, play_track};
use super::quads::Quads;
use super::records::{self, NodeBlocks};
use super::tessellator::{CutSettings, Tessellation, Tessellator};
use super::tracks::{TrackTable, Tracks};
use crate::atlas::{FrameHold, ImageStore};
use crate::layout::{FrameId, GpuQuad, POSED, QuadId, TableTexel, sampling};
use crate::retained::needs::Needs;
use crate::retained::transforms::{LocalBox, Space, SpaceCache};

/// What happened to the quads in one update. The paint order works through these lists.
#[derive(Debug, Default)]
pub(crate) struct QuadChanges {
    /// Rows that were freed. Another node may have taken a row since.
    pub released: Vec<QuadId>,
    /// Quads that keep their place in paint order, but have new bounds or a new batch key.
    pub rewritten: Vec<QuadId>,
    /// Nodes whose drawable has new quads, which need a place in paint order.
    pub reallocated: Vec<NodeIndex>,
    /// New quads of tile layers, which need a place among their layers' others.
    pub tile_runs: Vec<TileRun>,
}

/// A part of a tile layer's chain of quads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileRun {
    pub node: NodeIndex,
    pub first: QuadId,
    pub len: usize,
}

/// One quad of a skeleton.
pub(super) struct PosedQuad<'a> {
    /// Its corners mean nothing.
    pub local: &'a LocalQuad,
    /// The bits of [`sampling`] for its slot's blending.
    pub blend: u32,
    /// Its last corner, and its `cell`.
    pub words: [u32; 3],
    /// Whether the node's quad at the same place is this one already.
    pub is_kept: bool,
}

#[derive(Debug, Default)]
pub(super) struct QuadWriter {
    pub tracks: TrackTable,
    /// The records of the nodes that show shapes or patterns.
    pub records: NodeBlocks,
    pub needs: Needs,
    quads: Quads,
    tessellator: Tessellator,
    spaces: SpaceCache,
    changes: QuadChanges,
    /// By quad, but only as far as the last one that has ever shown a region of an image.
    holds: Vec<Option<FrameHold>>,
}

impl QuadWriter {
    pub fn bytes(&self) -> u64 {
        self.quads.bytes() + self.tracks.texels.bytes() + bytes_of!(self.holds)
    }

    #[inline]
    pub fn quads(&self) -> &Quads {
        &self.quads
    }

    pub fn changes(&self) -> &QuadChanges {
        &self.changes
    }

    /// It holds what the latest drawable was cut into.
    pub fn tessellator(&self) -> &Tessellator {
        &self.tessellator
    }

    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.tessellator.changing_images()
    }

    pub fn needs(&self) -> Needs {
        self.needs.with_maps(self.tessellator.has_met_maps())
    }

    pub fn fit_rows(&mut self, rows: usize) {
        self.quads.fit_rows(rows);
    }

    /// The space that the drawable of `node` is in.
    #[inline]
    pub fn space_of(&mut self, source: Source<'_>, node: NodeIndex) -> Space {
        self.spaces.inside(source.scene, source.palette, node)
    }

    /// Frees the quads of `node`.
    #[inline]
    pub fn release(&mut self, node: NodeIndex) {
        if !self.holds.is_empty() {
            for id in self.quads.of_node(node) {
                self.holds.get_mut(id.row()).map(Option::take);
            }
        }
        self.drop_records(node);
        self.quads.release(node, &mut self.changes.released);
    }

    pub fn touch(&mut self, node: NodeIndex) {
        self.changes.rewritten.extend(self.quads.of_node(node));
    }

    pub fn list_as_reallocated(&mut self, node: NodeIndex) {
        self.changes.reallocated.push(node);
    }

    /// Starts to tessellate primitives of `node`.
    #[inline]
    pub fn begin<'a>(
        &'a mut self,
        source: Source<'_>,
        node: NodeIndex,
        images: &'a mut ImageStore,
    ) -> Tessellation<'a> {
        images.user = Some(source.scene.id(node));
        self.tessellator.begin(images, source.cut_settings(node))
    }

    /// Writes the whole drawable of `node`. Returns true if that took new quads, which the caller
    /// must have put in paint order.
    #[inline]
    pub fn write(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let mut sink = self.begin(source, node, out.images);
        if out.quads.has_failed() {
            return false;
        }
        if source.scene.flags(node).contains(NodeFlags::DRAWS)
            && let Some(drawable) = source.scene.drawable(node)
        {
            sync::primitives(drawable, out.glyphs, 1.0, &mut sink);
        }
        sink.finish(node, out.diagnostics);
        self.write_tessellated(source, node, out)
    }

    /// Makes the latest tessellated quads those of `node`. It returns what [`Self::write`] does.
    #[inline]
    pub fn write_tessellated(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let count = self.tessellator.quads().len();
        let is_reallocated = self.fit_quads(node, count);
        if count > 0 {
            self.bake(source, node, (self.quads.first(node), 0..count), None, |_| {}, out);
        }
        self.tessellator.shrink();
        is_reallocated
    }

    /// Writes a sprite as one fitted quad, whose third texel is given. It returns what [`Self::write`] does.
    pub fn write_fitted(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        (sprite, [start, end, frame, track]): (&Sprite, TableTexel),
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let mut sink = self
            .tessellator
            .begin(out.images, CutSettings::untrimmed(source.scene.default_filter()));
        sink.rect(sync::mask_primitive(sprite));
        let count = sink.finish(node, out.diagnostics);
        let is_reallocated = self.fit_quads(node, count);
        let fit = |quad: &mut GpuQuad| {
            (quad.uv, quad.frame, quad.track) = (bytemuck::cast([start, end]), frame, track);
        };
        self.bake(source, node, (self.quads.first(node), 0..count), None, fit, out);
        is_reallocated
    }

    /// Adds tracks for the latest tessellated quads, as [`TrackTable::add_tracks`] does.
    pub fn add_tracks(
        &mut self,
        ends: &[usize],
        timing: (u64, &[u32]),
        images: &ImageStore,
    ) -> Tracks {
        self.tracks.add_tracks((self.tessellator.quads(), ends), timing, images)
    }

    /// Writes a quad for each of `tracks`, once for each pair of `words`, which take the place of its uvs.
    /// It returns what [`Self::write`] does.
    pub fn write_tracks(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        tracks: &Tracks,
        words: impl ExactSizeIterator<Item = [u32; 2]>,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let count = words.len() * tracks.count as usize;
        self.drop_records(node);
        let is_reallocated = self.fit_quads(node, count);
        let (space, node_bits) = (self.space_of(source, node), source.node_bits(node));
        let baked = tracks.outline.bake(&space, node_bits);
        self.needs.add_quad(tracks.sampling | node_bits, None);
        for &size in &tracks.texel_sizes {
            self.needs.add_quad(0, Some(space.transform.matrix2 * Mat2::from_diagonal(size)));
        }
        let mut id = self.quads.first(node);
        for words in words {
            for track in (0..tracks.count).map(|at| tracks.block.first + at * tracks.stride) {
                let (mut quad, bounds) = baked.unwrap_or((GpuQuad::zeroed(), LocalBox::EMPTY));
                match baked {
                    Some(_) => play_track(&mut quad, &space, track, words),
                    None => out.diagnostics.warn_of_overflow(node),
                }
                out.quads.write(id, &quad);
                self.holds.get_mut(id.row()).map(Option::take);
                self.quads.set_bounds(id, bounds);
                id = self.quads.next(id);
            }
        }
        is_reallocated
    }

    /// Writes the quads of a skeleton whose header lies at the texel `header`, and lists them if they are new.
    pub fn write_posed(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        header: u32,
        quads: &[PosedQuad<'_>],
        out: &mut Output<'_, impl QuadSink>,
    ) {
        self.drop_records(node);
        let is_reallocated = self.fit_quads(node, quads.len());
        let (space, node_bits) = (self.space_of(source, node), source.node_bits(node));
        let (baked, mut id) =
            (LocalQuad::white([Vec2::ZERO; 4]).bake(&space, node_bits), self.quads.first(node));
        for &PosedQuad { local, blend, words: [record, color, deform], is_kept } in quads {
            let (mut quad, bounds) = baked.unwrap_or((GpuQuad::zeroed(), LocalBox::EMPTY));
            if baked.is_none() {
                out.diagnostics.warn_of_overflow(node);
            } else {
                let glam::Affine2 { matrix2, translation } = space.transform;
                quad.corners =
                    [translation, matrix2.x_axis, matrix2.y_axis, bytemuck::cast([record, color])];
                (quad.uv, quad.frame, quad.track, quad.cell) =
                    (local.uv, local.frame, POSED | header, bytemuck::cast(deform));
                quad.sampling |= local.sampling | blend;
            }
            if is_reallocated || !is_kept {
                out.quads.write(id, &quad);
            }
            self.needs.add_quad(quad.sampling, None);
            self.holds.get_mut(id.row()).map(Option::take);
            self.quads.set_bounds(id, bounds);
            id = self.quads.next(id);
        }
        if is_reallocated {
            self.list_as_reallocated(node);
        }
    }

    /// Has all the quads of `node` culled by one box that holds `needed`. That is `kept`, unless it is too small or far too large.
    /// Both are in the node's space.
    #[inline]
    pub fn fit_bounds(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        kept: &mut Rect,
        needed: Rect,
    ) {
        if kept.union(needed) != *kept
            || kept.size().element_sum() > 3.0 * needed.size().element_sum()
        {
            let slack = if kept.is_empty() { Vec2::ZERO } else { needed.size() / 4.0 };
            *kept = Rect { min: needed.min - slack, max: needed.max + slack };
            let bounds = self.space_of(source, node).enclose(*kept);
            self.set_bounds(node, bounds);
        }
    }

    fn set_bounds(&mut self, node: NodeIndex, bounds: LocalBox) {
        let mut next = self.quads.first(node);
        while let Some(id) = next.get() {
            self.quads.set_bounds(id, bounds);
            self.changes.rewritten.push(id);
            next = self.quads.next(id);
        }
    }

    /// Adds quads to a tile layer's chain behind `after`, and returns their rows. They must be one run in paint order.
    #[inline]
    pub fn insert_tiles<'q>(
        &mut self,
        node: NodeIndex,
        after: QuadId,
        baked: impl Iterator<Item = (TilePlace, &'q (GpuQuad, LocalBox))>,
        sink: &mut impl QuadSink,
    ) -> impl Iterator<Item = QuadId> {
        let (mut run, mut last) = (TileRun { node, first: QuadId::NONE, len: 0 }, after);
        for (place, (quad, bounds)) in baked {
            last = self.quads.insert_tile(node, last, place, *bounds);
            sink.write(last, quad);
            (run.first, run.len) = (run.first.get().unwrap_or(last), run.len + 1);
        }
        self.changes.tile_runs.extend(Some(run).filter(|it| it.len > 0));
        self.quads.chain(run.first).take(run.len)
    }

    /// Frees `count` quads of a tile layer's chain, from behind `after`.
    pub fn remove_tiles(&mut self, node: NodeIndex, after: QuadId, count: usize) {
        self.quads.release_some(node, after, count, &mut self.changes.released);
    }

    #[inline]
    pub fn overwrite_tile(
        &mut self,
        id: QuadId,
        (quad, bounds): &(GpuQuad, LocalBox),
        sink: &mut impl QuadSink,
    ) {
        sink.write(id, quad);
        if self.quads.bounds(id) != bounds {
            self.quads.set_bounds(id, *bounds);
            self.changes.rewritten.push(id);
        }
    }

    /// See [`Quads::overviews`].
    #[inline]
    pub fn set_overviews(&mut self, node: NodeIndex, overviews: Option<Overviews>) {
        if self.quads.overviews(node) != overviews {
            self.quads.set_overviews(node, overviews);
            self.touch(node);
        }
    }

    /// Writes the latest tessellated quads over those of `node` at `places`, which are in order.
    #[inline]
    pub fn overwrite_some(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        places: &[u32],
        out: &mut Output<'_, impl QuadSink>,
    ) {
        if !places.is_empty() {
            let all = (self.quads.first(node), 0..places.len());
            self.bake(source, node, all, Some(places), |_| {}, out);
        }
    }

    pub fn end_update(&mut self) {
        self.spaces.clear();
        self.changes.released.clear();
        self.changes.rewritten.clear();
        self.changes.reallocated.clear();
        self.changes.tile_runs.clear();
    }

    #[inline]
    fn drop_records(&mut self, node: NodeIndex) {
        if self.records.any() {
            self.records.store(node, &[], &mut self.tracks);
        }
    }

    /// Gives `node` this many quads to write, and returns whether they are new ones.
    #[inline]
    fn fit_quads(&mut self, node: NodeIndex, count: usize) -> bool {
        let is_reallocated = self.quads.of_node(node).count() != count;
        if is_reallocated {
            self.release(node);
            self.quads.allocate(node, count);
        } else {
            self.touch(node);
        }
        is_reallocated
    }

    /// Sends some tessellated quads to the rows from `id` on, or with `places` to those at these places
    /// after `id`, which are then listed as rewritten.
    #[inline]
    fn bake(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        (mut id, local_quads): (QuadId, Range<usize>),
        places: Option<&[u32]>,
        finish: impl Fn(&mut GpuQuad),
        out: &mut Output<'_, impl QuadSink>,
    ) {
        let space = self.space_of(source, node);
        let node_bits = source.node_bits(node);
        let records = match self.tessellator.records() {
            [] if !self.records.any() => 0,
            texels => self.records.store(node, texels, &mut self.tracks),
        };
        let mut place = 0;
        for (at, local) in self.tessellator.quads()[local_quads].iter().enumerate() {
            if let Some(places) = places {
                id = (place..places[at]).fold(id, |id, _| self.quads.next(id));
                place = places[at] + 1;
                self.changes.rewritten.push(id);
            }
            let (mut quad, bounds) = local.bake(&space, node_bits).unwrap_or_else(|| {
                out.diagnostics.warn_of_overflow(node);
                (GpuQuad::zeroed(), LocalBox::EMPTY)
            });
            if records != 0 && quad.sampling & sampling::SHAPED != 0 {
                quad.track = records + local.record;
                self.needs.add_shapes(records::flags_of(self.tessellator.records(), local.record));
            }
            finish(&mut quad);
            out.quads.write(id, &quad);
            self.needs.add_quad(quad.sampling, local.texel_in(&quad));
            if local.is_region {
                self.holds.resize(self.holds.len().max(id.row() + 1), None);
            }
            if let Some(hold) = self.holds.get_mut(id.row()) {
                *hold = local.is_region.then(|| out.images.hold(FrameId::in_word(local.frame)));
            }
            self.quads.set_bounds(id, bounds);
            id = self.quads.next(id);
        }
    }
}
