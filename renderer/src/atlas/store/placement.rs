//! Giving new texels their places, freeing those of dropped images, and deciding when to pack again.

use std::sync::Weak;

use hitofude_scene::sync;

use super::{ImageStore, NoRoom, Region, max_frames};
use crate::atlas::packer::Move;
use crate::layout::GpuFrame;

/// A new array has this many texels for each texel of its images. Mip levels take 0.4 of them, and the
/// rest is room to grow. It shrinks before the ratio passes 2.
const CAPACITY_RATIO: f64 = 1.8;
const SPARSE: f64 = 1.1;

/// An array that is only a little too large is left alone for this many draws, in case it fills again.
const SHRINK_DELAY: u64 = 120;

/// Looking for dropped images is put off so that it checks at most this many for each draw.
const CHECKS_PER_DRAW: u64 = 256;

/// Regions that no quad shows are freed once they may have taken this many more frames than the others.
const SPARE_FRAMES: usize = 1024;

impl ImageStore {
    /// Notes that the application's `view` is being prepared.
    pub fn add_reader(&mut self, view: Weak<()>) {
        self.readers.retain(|(known, _)| known.strong_count() > 0 && !known.ptr_eq(&view));
        self.readers.push((view, self.draws + 1));
    }

    /// Gives every new piece a place, and `with_mips` every stale frame's mip levels too. Call it once
    /// for each draw. If that takes a new array, it returns what to copy from the old one.
    #[inline]
    pub(in crate::atlas) fn place(&mut self, with_mips: bool) -> Result<Option<Vec<Move>>, NoRoom> {
        self.draws += 1;
        let (swept_at, dropped) = self.swept;
        let is_due = self.draws - swept_at > self.stored.len() as u64 / CHECKS_PER_DRAW;
        if is_due && dropped != Some(sync::dropped_images()) {
            self.free_dropped_images(false);
        }
        if self.frames.count() > self.frame_budget {
            self.free_idle_regions(false);
        }
        if with_mips && self.frames.any_stale() {
            self.frames.reserve_mips(&mut self.packer);
        }
        let must_repack = match self.packer.has_waiting() {
            true => !self.place_waiting() || self.should_shrink(false),
            false => self.should_shrink(true),
        };
        let moves = if must_repack { Some(self.repack()?) } else { None };
        if must_repack || self.frames.any_unwritten() {
            self.frames.write_rows(&self.packer, must_repack);
        }
        Ok(moves)
    }

    /// `None` if the largest array would not hold `texels` more.
    pub(super) fn make_room_for(&mut self, texels: u64) -> Option<()> {
        let limit = (self.packer.limits().texels() as f64 / CAPACITY_RATIO) as u64;
        if self.texels + texels > limit && self.swept.1 != Some(sync::dropped_images()) {
            self.free_dropped_images(false);
        }
        (self.texels + texels <= limit).then_some(())
    }

    fn place_waiting(&mut self) -> bool {
        self.packer.place_waiting() || {
            self.free_dropped_images(false);
            self.free_idle_regions(false);
            self.packer.place_waiting()
        }
    }

    fn wanted_capacity(&self) -> u64 {
        // The frame table counts towards the same budget, with its room to grow.
        let table = self.frames.count() * size_of::<GpuFrame>() / 3;
        ((self.texels as f64 * CAPACITY_RATIO) as u64).saturating_sub(table as u64)
    }

    /// With `is_calm`, nothing was added for this draw.
    #[inline]
    fn should_shrink(&mut self, is_calm: bool) -> bool {
        if self.pinned_texels > self.texels / 10 || self.pinned_regions > SPARE_FRAMES {
            return true;
        }
        if self.packer.used() as f64 * SPARSE >= self.used_when_packed as f64 {
            self.sparse_since = None;
            return false;
        }
        let needed = self.packer.capacity_for(self.wanted_capacity());
        let excess = self.packer.capacity() as f64 / needed as f64;
        self.sparse_since = (excess > SPARSE).then(|| self.sparse_since.unwrap_or(self.draws));
        excess >= 2.0 && is_calm
            || self.sparse_since.is_some_and(|it| self.draws - it >= SHRINK_DELAY)
    }

    #[cold]
    fn repack(&mut self) -> Result<Vec<Move>, NoRoom> {
        // Views that were prepared earlier keep the old array, so they need nothing of the new one.
        self.free_dropped_images(true);
        self.free_idle_regions(true);
        self.frames.compact();
        let moves = self.packer.repack(self.wanted_capacity()).ok_or(NoRoom)?;
        (self.used_when_packed, self.sparse_since) = (self.packer.used(), None);
        Ok(moves)
    }

    /// The earliest draw that prepared a view which may yet be submitted.
    fn oldest_reader(&self) -> Option<u64> {
        self.readers.iter().filter(|(view, _)| view.strong_count() > 0).map(|(_, draw)| *draw).min()
    }

    fn free_dropped_images(&mut self, despite_readers: bool) {
        let oldest = self.oldest_reader().filter(|_| !despite_readers);
        let (draws, mut dropped) = (self.draws, Some(sync::dropped_images()));
        self.pinned_texels = 0;
        let freed = self.stored.extract_if(|_, stored| {
            stored.image.is_dropped() && {
                let dropped_at = *stored.dropped_at.get_or_insert(draws + 1);
                let is_read = oldest.is_some_and(|prepared_at| prepared_at < dropped_at);
                dropped = dropped.filter(|_| !is_read);
                if is_read && draws > dropped_at + SHRINK_DELAY {
                    self.pinned_texels += stored.texels();
                }
                !is_read
            }
        });
        for (_, stored) in freed {
            self.texels -= stored.texels();
            for part in stored.all_regions().flat_map(|it| &it.parts) {
                self.frames.remove(part.frame, &mut self.packer);
            }
            stored.pieces.iter().for_each(|(_, block)| self.packer.remove(*block));
        }
        // A freed image's address may come back as another's.
        self.editable.retain(|key| self.stored.contains_key(key));
        self.unsent.retain(|(key, _)| self.stored.contains_key(key));
        self.frames.prune_stale();
        self.swept = (draws, dropped);
    }

    fn free_idle_regions(&mut self, despite_readers: bool) {
        let (oldest, mut waiting) = (self.oldest_reader().filter(|_| !despite_readers), 0);
        self.pinned_regions = 0;
        for stored in self.stored.values_mut().filter(|it| !it.regions.is_empty()) {
            stored.regions.retain(|_, Region { parts, idle_at, .. }| {
                if parts.iter().any(|part| self.frames.is_held(part.frame)) {
                    return true;
                }
                let idle_at = *idle_at.get_or_insert(self.draws);
                let is_read = oldest.is_some_and(|prepared_at| prepared_at < idle_at);
                match is_read {
                    true => waiting += parts.len(),
                    false => parts
                        .iter()
                        .for_each(|part| self.frames.remove(part.frame, &mut self.packer)),
                }
                self.pinned_regions += usize::from(is_read && self.draws > idle_at + SHRINK_DELAY);
                is_read
            });
        }
        self.frames.prune_stale();
        let budget = 2 * self.frames.count() - waiting + SPARE_FRAMES;
        self.frame_budget = budget.min(max_frames(&self.packer) - 1);
    }
}
