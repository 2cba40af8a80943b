//! Particle emitters. An emitter's quads are *slots*, which stay as they are: the GPU works out which
//! particle each one shows from the emitter's record in the track table. An emitter that no camera sees
//! has neither.

use hitofude_scene::sync::{Cohort, NodeIndex, ParticleData, Present, PrimitiveSink};
use hitofude_scene::{Drawable, Emitter, Rect};
use rustc_hash::FxHashMap;

use super::context::{Output, QuadSink, Source};
use super::tracks::{Block, TrackTable, Tracks};
use super::viewers::Viewers;
use super::waiting::Waiting;
use super::writer::QuadWriter;
use crate::layout::TEXEL_BYTES;
use crate::layout::emitter_record::{CURVES, PLACES, RECIPE};

const COHORT_TEXELS: u32 = (size_of::<Cohort>() / TEXEL_BYTES) as u32;

/// What the GPU has of an emitter.
#[derive(Debug)]
struct Written {
    slots: u32,
    /// The number of the first cohort that the ring lacks.
    next_cohort: u32,
    /// The box that the slots are culled by, in the node's space.
    bounds: Rect,
    record: Block,
    ring: Block,
    /// The numbers of keys in its two curves.
    keys: [u32; 2],
    tracks: Tracks,
}

/// # Invariants
/// Between updates an emitter has quads only if it is in `written`, and then it is not `waiting`.
#[derive(Debug, Default)]
pub(super) struct Emitters {
    /// Emitters whose particles have changed since they were written. Between updates these are the
    /// ones that no camera sees.
    waiting: Waiting,
    written: FxHashMap<NodeIndex, Written>,
    /// Where the quads of each frame end, for the emitter that is being written.
    ends: Vec<usize>,
}

impl Emitters {
    #[inline]
    pub fn any_waiting(&self) -> bool {
        self.waiting.any()
    }

    #[inline]
    pub fn any_written(&self) -> bool {
        !self.written.is_empty()
    }

    #[inline]
    pub fn mark_changed(&mut self, node: NodeIndex) {
        self.waiting.add(node);
    }

    pub fn remove(&mut self, node: NodeIndex, writer: &mut QuadWriter) {
        self.waiting.remove(node);
        if let Some(written) = self.written.remove(&node) {
            written.free(&mut writer.tracks);
        }
    }

    /// Brings up to date the waiting emitters that a camera sees, and frees what the others had.
    #[inline]
    pub fn write(
        &mut self,
        source: Source<'_>,
        viewers: &Viewers<'_>,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        if !self.any_waiting() {
            return;
        }
        self.waiting.retain(|node| {
            let Some(Drawable::Particles(particles)) = source.scene.drawable(node) else {
                return false;
            };
            let data = ParticleData(particles);
            let (bounds, space) = (data.reach(), writer.space_of(source, node));
            let Some(bounds) =
                bounds.filter(|&it| !viewers.all_cull(source.palette, &space.enclose(it)))
            else {
                if writer.quads().first(node).get().is_some() {
                    writer.release(node);
                }
                if let Some(written) = self.written.remove(&node) {
                    written.free(&mut writer.tracks);
                }
                return bounds.is_some();
            };
            let present = data.present();
            let written = self
                .written
                .entry(node)
                .or_insert_with(|| Written::new(source, (node, data), &mut self.ends, writer, out));
            written.send(data, &present, &mut writer.tracks);
            if !(written.slots / 8..=written.slots).contains(&present.count) {
                written.write_slots(source, node, slots_for(data, present.count), writer, out);
            }
            writer.fit_bounds(source, node, &mut written.bounds, bounds);
            false
        });
    }

    #[cfg(test)]
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.written.values().flat_map(|it| [&it.record, &it.ring, &it.tracks.block])
    }

    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.waiting.nodes().iter().chain(self.written.keys()).copied()
    }

    #[cfg(test)]
    pub fn debug_validate(&self, quads: &super::Quads) {
        for node in self.nodes() {
            let slots = self.written.get(&node).map_or(0, |it| it.slots * it.tracks.count);
            assert_eq!(quads.of_node(node).count(), slots as usize);
            assert!(self.written.contains_key(&node) != self.waiting.nodes().contains(&node));
        }
    }
}

/// Slots for `count` particles, with room to grow. A slot with no particle draws nothing.
fn slots_for(data: ParticleData<'_>, count: u32) -> u32 {
    match data.steady_count() {
        steady if count <= steady => steady.min(4 * count + 3),
        _ => count + count / 4,
    }
}

impl Written {
    /// Writes what never changes. The result has no slots and no cohorts yet.
    #[cold]
    fn new(
        source: Source<'_>,
        (node, data): (NodeIndex, ParticleData<'_>),
        ends: &mut Vec<usize>,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> Self {
        let mut sink = writer.begin(source, node, out.images);
        ends.clear();
        ends.push(0);
        for frame in data.frames() {
            sink.rect(frame);
            ends.push(sink.quad_count());
        }
        sink.finish(node, out.diagnostics);
        let mut tracks = writer.add_tracks(ends, (0, &[]), out.images);
        // A texel of no size would ask for the shader that squeezed images need.
        tracks.texel_sizes.iter_mut().for_each(|size| *size *= data.shortest_side().max(1e-3));

        let (table, Emitter { size_curve, color_curve, .. }) =
            (&mut writer.tracks, data.0.emitter());
        let keys = [size_curve.len() as u32, color_curve.len() as u32];
        let record = table.take(CURVES + 2 * (keys[0] + keys[1]));
        table.write(record.first, &[data.present()]);
        table.write(record.first + RECIPE, &[*data.recipe()]);
        for (at, (share, factor)) in (0..).zip(data.curve_keys()) {
            table.write(record.first + CURVES + 2 * at, &[[share; 4], factor.to_array()]);
        }
        let (ring, bounds) = (table.take(0), crate::bounds::NOWHERE);
        Self { slots: 0, next_cohort: 0, bounds, record, ring, keys, tracks }
    }

    fn free(self, table: &mut TrackTable) {
        table.give_back(self.record);
        table.give_back(self.ring);
        table.remove_tracks(self.tracks);
    }

    /// Sends the new cohorts and the time.
    #[inline]
    fn send(&mut self, data: ParticleData<'_>, present: &Present, table: &mut TrackTable) {
        // A block's length is a power of two, so a quarter of a ring's is left over.
        let mut known = self.next_cohort.wrapping_sub(present.first_cohort);
        if present.cohorts > self.ring.len / 4 {
            let larger = table.take(4 * present.cohorts.max(4));
            table.give_back(std::mem::replace(&mut self.ring, larger));
            let places = [self.ring.first, self.ring.len / 4 - 1, self.keys[0], self.keys[1]];
            table.write(self.record.first + PLACES, &[places]);
            known = 0;
        }
        for offset in if known > present.cohorts { 0 } else { known }..present.cohorts {
            let number = present.first_cohort.wrapping_add(offset);
            let place = (number & (self.ring.len / 4 - 1)) * COHORT_TEXELS;
            table.write(self.ring.first + place, &[*data.cohort(number)]);
        }
        self.next_cohort = present.first_cohort.wrapping_add(present.cohorts);
        table.update(self.record.first, present);
    }

    #[cold]
    fn write_slots(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        slots: u32,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        let words = (0..slots).map(|slot| [slot, self.record.first]);
        if writer.write_tracks(source, node, &self.tracks, words, out) {
            writer.list_as_reallocated(node);
        }
        (self.slots, self.bounds) = (slots, crate::bounds::NOWHERE);
    }
}
