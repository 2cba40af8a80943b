//! The quads of one layer in paint order, as a run for each block, loose tile or piece of an overview.

use hitofude_scene::sync::TilePlace;

use super::cuts::{Baked, Target};
use crate::layout::QuadId;
use crate::retained::geometry::context::QuadSink;

/// Each quad after its cell's slot.
type Slots = Vec<(u8, QuadId)>;

/// # Invariants
/// The runs are sorted and none is empty. One after another, they are the node's chain of quads.
#[derive(Debug, Default)]
pub(super) struct Runs {
    places: Vec<TilePlace>,
    quads: Vec<Slots>,
    /// Empty lists, so that a pan allocates nothing.
    spare: Vec<Slots>,
}

/// More lists than this are freed.
const MOST_SPARE: usize = 256;

impl Runs {
    /// Forgets them, without freeing their quads.
    pub fn clear(&mut self) {
        self.places.clear();
        self.quads.clear();
    }

    pub fn places(&self) -> &[TilePlace] {
        &self.places
    }

    /// Frees the runs that `keeps` refuses.
    pub fn retain(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        keeps: impl Fn(&TilePlace) -> bool,
    ) {
        let mut kept = 0;
        for at in 0..self.places.len() {
            if keeps(&self.places[at]) {
                self.places.swap(kept, at);
                self.quads.swap(kept, at);
                kept += 1;
            } else {
                to.writer.remove_tiles(to.node, self.last_before(kept), self.quads[at].len());
                self.quads[at].clear();
            }
        }
        self.places.truncate(kept);
        self.spare
            .extend(self.quads.drain(kept..).take(MOST_SPARE.saturating_sub(self.spare.len())));
    }

    /// Adds a run that it lacks. `slots` has one for each of `baked`.
    pub fn add(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        place: TilePlace,
        slots: impl Iterator<Item = u8> + Clone,
        baked: &[Baked],
    ) {
        if !baked.is_empty() {
            let at = self.places.partition_point(|it| *it < place);
            let (after, run) = (self.last_before(at), self.insert(at, place));
            let places = slots.clone().map(|slot| TilePlace { slot, ..place });
            run.extend(slots.zip(to.writer.insert_tiles(
                to.node,
                after,
                places.zip(baked),
                to.out.quads,
            )));
        }
    }

    /// Makes `baked` the quads of one cell. They keep their rows if there are as many as before.
    #[inline]
    pub fn set_cell(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        (block, slot): (TilePlace, u8),
        baked: &[Baked],
    ) {
        let Ok(at) = self.places.binary_search(&block) else {
            return self.add(to, block, baked.iter().map(|_| slot), baked);
        };
        let first = self.quads[at].partition_point(|it| it.0 < slot);
        let old =
            first..first + self.quads[at][first..].iter().take_while(|it| it.0 == slot).count();
        if old.len() == baked.len() {
            return self.quads[at][old]
                .iter()
                .zip(baked)
                .for_each(|(it, baked)| to.writer.overwrite_tile(it.1, baked, to.out.quads));
        }
        let after = first.checked_sub(1).map_or(self.last_before(at), |it| self.quads[at][it].1);
        to.writer.remove_tiles(to.node, after, old.len());
        let placed = baked.iter().map(|it| (TilePlace { slot, ..block }, it));
        let run = &mut self.quads[at];
        run.drain(old);
        for (at, id) in (first..).zip(to.writer.insert_tiles(to.node, after, placed, to.out.quads))
        {
            run.insert(at, (slot, id));
        }
        if run.is_empty() {
            self.places.remove(at);
            self.spare.push(self.quads.remove(at));
        }
    }

    fn insert(&mut self, at: usize, place: TilePlace) -> &mut Slots {
        self.places.insert(at, place);
        self.quads.insert(at, self.spare.pop().unwrap_or_default());
        &mut self.quads[at]
    }

    /// The last quad of the run before `at`, or `NONE`.
    fn last_before(&self, at: usize) -> QuadId {
        self.quads[..at].last().and_then(|run| run.last()).map_or(QuadId::NONE, |it| it.1)
    }

    #[cfg(test)]
    pub fn debug_validate(
        &self,
        node: hitofude_scene::sync::NodeIndex,
        quads: &crate::retained::Quads,
    ) {
        assert!(
            self.places.is_sorted_by(|a, b| a < b) && self.quads.iter().all(|run| !run.is_empty())
        );
        assert!(self.quads.iter().flatten().map(|it| it.1).eq(quads.of_node(node)));
        for (&place, run) in self.places.iter().zip(&self.quads) {
            assert!(run.is_sorted_by_key(|it| it.0));
            run.iter().for_each(|&(slot, id)| {
                assert_eq!(quads.tile_place(id), TilePlace { slot, ..place })
            });
        }
    }
}
