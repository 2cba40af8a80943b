//! The CPU's side of the texture store: which images it holds, and what the GPU must do about them.

use std::collections::hash_map::Entry;
use std::sync::Weak;

use glam::{IVec2, Vec2};
use hitofude_scene::sync::{self, ImageData, WeakImage};
use hitofude_scene::{Error, Filter, Image, Rect};
use rustc_hash::FxHashMap;

use super::allocator::Place;
use super::area::{Area, texels_in};
use super::frames::{FrameHold, Frames, Part, StaleFrame};
use super::packer::{ArrayLimits, BlockId, Move, Packer};
use super::pieces::{self, Piece};
use crate::dirty_table::DirtyTable;
use crate::layout::{FrameId, GpuFrame, MAX_FRAMES};

/// A new array has this many texels for each texel of its images. Mip levels take 0.4 of them, and the
/// rest is room to grow. It shrinks before the ratio passes 2.
const CAPACITY_RATIO: f64 = 1.8;
const SPARSE: f64 = 1.1;

/// An array that is only a little too large is left alone for this many draws, in case it fills again.
const SHRINK_DELAY: u64 = 120;

/// Looking for dropped images is put off so that it checks at most this many for each draw.
const CHECKS_PER_DRAW: u64 = 256;

/// The frames that show one region of an image.
#[derive(Debug, Default)]
struct Region {
    parts: Vec<Part>,
    needs_mips: bool,
}

#[derive(Debug)]
struct StoredImage {
    /// It also keeps the image's address, which is the key, from being reused.
    image: WeakImage,
    pieces: Box<[(Piece, BlockId)]>,
    /// How many of the pieces have been sent, or are about to be.
    sent: usize,
    /// The version of an editable image that has been sent.
    version: u64,
    whole: Region,
    regions: FxHashMap<Area, Region>,
    /// The draw at which it was found to have been dropped.
    dropped_at: Option<u64>,
}

impl StoredImage {
    fn texels(&self) -> u64 {
        self.pieces.iter().map(|(piece, _)| texels_in(piece.stored.size())).sum()
    }

    fn all_regions(&self) -> impl Iterator<Item = &Region> {
        [&self.whole].into_iter().chain(self.regions.values())
    }

    fn outdate_mips(&self, frames: &mut Frames) {
        let parts = self.all_regions().filter(|it| it.needs_mips).flat_map(|it| &it.parts);
        parts.for_each(|part| frames.mark_stale(part.frame));
    }
}

/// Texels of an image that must be sent.
pub(super) struct Upload {
    pub image: Image,
    pub area: Area,
    pub to: Place,
}

/// The array cannot hold everything, however large it is made.
pub(super) struct NoRoom;

/// The images that a renderer has shown. Frame 0 is one white texel, so that rectangles and backgrounds
/// can be drawn as sprites.
///
/// Frames are handed out while quads are written. They get their places afterwards, all together, in
/// [`place`](Self::place).
pub(crate) struct ImageStore {
    stored: FxHashMap<usize, StoredImage>,
    frames: Frames,
    packer: Packer,
    /// Pieces to send: an image's key, and an index among its pieces.
    unsent: Vec<(usize, usize)>,
    /// The keys of the editable images.
    editable: Vec<usize>,
    /// The texels of all pieces.
    texels: u64,
    /// See [`Self::edits`].
    edits: u64,
    /// The number of calls to `place`.
    draws: u64,
    /// The application's views, each with the draw that last prepared it. Until it is prepared again
    /// it may yet be submitted, so nothing that it shows may be overwritten.
    readers: Vec<(Weak<()>, u64)>,
    /// The texels of dropped images that a view has long kept from being freed.
    pinned_texels: u64,
    /// The draw of the latest sweep, and [`sync::dropped_images`] then if it left nothing to free.
    swept: (u64, Option<u64>),
    /// The number of frames at which the regions that no quad shows are freed.
    frame_budget: usize,
    /// The texels in use when the array was made, and the draw since which it has been sparse.
    used_when_packed: u64,
    sparse_since: Option<u64>,
    _white: Image,
}

/// # For the tessellator
impl ImageStore {
    pub fn new(limits: ArrayLimits) -> Result<Self, Error> {
        let white = Image::from_rgba("white", [1, 1], vec![255; 4])?;
        let mut store = Self {
            stored: FxHashMap::default(),
            frames: Frames::default(),
            packer: Packer::new(limits),
            unsent: Vec::new(),
            editable: Vec::new(),
            texels: 0,
            edits: 0,
            draws: 0,
            readers: Vec::new(),
            pinned_texels: 0,
            swept: (0, None),
            frame_budget: 0,
            used_when_packed: 0,
            sparse_since: None,
            _white: white.clone(),
        };
        store.parts(&white, Rect::new(0.0, 0.0, 1.0, 1.0), Filter::Nearest);
        Ok(store)
    }

    /// The frames that show `region` of an image. `None` if there is no room for it.
    #[inline]
    pub fn parts(&mut self, image: &Image, region: Rect, filter: Filter) -> Option<&[Part]> {
        let key = ImageData(image).address();
        let is_whole = region == Rect { min: Vec2::ZERO, max: image.size().as_vec2() };
        let is_ready = |it: &StoredImage| {
            !it.whole.parts.is_empty() && (it.whole.needs_mips || filter == Filter::Nearest)
        };
        if is_whole && self.stored.get(&key).is_some_and(is_ready) {
            return self.stored.get(&key).map(|it| &*it.whole.parts);
        }
        self.find_or_add_parts(image, region, filter)
    }

    pub fn hold(&self, frame: FrameId) -> FrameHold {
        self.frames.hold(frame)
    }

    fn find_or_add_parts(
        &mut self,
        image: &Image,
        region: Rect,
        filter: Filter,
    ) -> Option<&[Part]> {
        let whole = Area { min: IVec2::ZERO, max: image.size().as_ivec2() };
        let area = Area::around(region).intersection(whole);
        if area.is_empty() {
            return Some(&[]);
        }
        self.send_pieces(image, usize::MAX)?;
        let stored = self.stored.get_mut(&ImageData(image).address())?;
        let has_room = self.frames.count() + stored.pieces.len() <= max_frames(&self.packer);
        let region = match area == whole {
            true => &mut stored.whole,
            false => stored.regions.entry(area).or_default(),
        };
        if region.parts.is_empty() {
            let (trimmed, is_region) = (Area::around(ImageData(image).trimmed()), area != whole);
            let pieces = has_room.then_some(&stored.pieces)?.iter();
            let pieces = pieces.filter(|(piece, _)| !piece.drawn.intersection(area).is_empty());
            let add = |&piece| Part { is_region, ..self.frames.add(area, piece, trimmed) };
            region.parts.extend(pieces.map(add));
            self.frames.link(&region.parts);
        }
        if filter != Filter::Nearest && !std::mem::replace(&mut region.needs_mips, true) {
            region.parts.iter().for_each(|part| self.frames.mark_stale(part.frame));
        }
        Some(&region.parts)
    }
}

/// # For the texture array
impl ImageStore {
    /// Stores `image` if it is new, and has up to `count` more of its pieces sent. Returns its texels
    /// that are then sent and all that it has, or `None` if there is no room for it.
    pub(super) fn send_pieces(&mut self, image: &Image, count: usize) -> Option<(u64, u64)> {
        let (data, key) = (ImageData(image), ImageData(image).address());
        if !self.stored.contains_key(&key) {
            self.make_room_for(pieces::cut(image).map(|it| texels_in(it.stored.size())).sum())?;
        }
        let stored = match self.stored.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let pieces = pieces::cut(image).map(|it| (it, self.packer.add(it.stored.size())));
                let stored = entry.insert(StoredImage {
                    image: data.downgrade(),
                    pieces: pieces.collect(),
                    sent: 0,
                    version: data.changes_since(0, |_, _| {}),
                    whole: Region::default(),
                    regions: FxHashMap::default(),
                    dropped_at: None,
                });
                self.texels += stored.texels();
                self.editable.extend((!data.is_fixed() && !data.is_on_gpu()).then_some(key));
                stored
            }
        };
        let end = stored.pieces.len().min(stored.sent.saturating_add(count));
        self.unsent.extend((std::mem::replace(&mut stored.sent, end)..end).map(|at| (key, at)));
        let sent = stored.pieces[..end].iter().map(|(piece, _)| texels_in(piece.stored.size()));
        Some((sent.sum(), stored.texels()))
    }

    /// Notes that the application's `view` is being prepared.
    pub fn add_reader(&mut self, view: Weak<()>) {
        self.readers.retain(|(known, _)| known.strong_count() > 0 && !known.ptr_eq(&view));
        self.readers.push((view, self.draws + 1));
    }

    /// Rises whenever an editable image, or one that copies the application's texture, changes.
    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// Gives every new piece a place, and `with_mips` every stale frame's mip levels too. Call it once
    /// for each draw. If that takes a new array, it returns what to copy from the old one.
    #[inline]
    pub(super) fn place(&mut self, with_mips: bool) -> Result<Option<Vec<Move>>, NoRoom> {
        self.draws += 1;
        let (swept_at, dropped) = self.swept;
        let is_due = self.draws - swept_at > self.stored.len() as u64 / CHECKS_PER_DRAW;
        if is_due && dropped != Some(sync::dropped_images()) {
            self.free_dropped_images(false);
        }
        if self.frames.count() > self.frame_budget {
            self.free_idle_regions();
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

    /// Appends the new pieces, and the parts of editable images that have changed.
    #[inline]
    pub(super) fn take_uploads(&mut self, uploads: &mut Vec<Upload>) {
        let mut add = |image: &Image, &(piece, block): &(Piece, BlockId), area: Area| {
            let area = area.intersection(piece.stored);
            let to = self.packer.place(block).shifted(area.min - piece.stored.min);
            uploads.extend((!area.is_empty()).then(|| Upload { image: image.clone(), area, to }));
        };
        for key in &self.editable {
            let Some(stored) = self.stored.get_mut(key) else { continue };
            let Some(image) = stored.image.upgrade() else { continue };
            let version = ImageData(&image).changes_since(stored.version, |min, max| {
                let area = Area { min: min.as_ivec2(), max: max.as_ivec2() };
                let is_new = |at: &usize| self.unsent.contains(&(*key, *at));
                let sent = (0..stored.sent).filter(|at| !is_new(at));
                sent.for_each(|at| add(&image, &stored.pieces[at], area));
            });
            if std::mem::replace(&mut stored.version, version) != version {
                stored.outdate_mips(&mut self.frames);
                self.edits += 1;
            }
        }
        for (key, at) in self.unsent.drain(..) {
            if let Some(stored) = self.stored.get(&key)
                && let Some(image) = stored.image.upgrade()
            {
                add(&image, &stored.pieces[at], stored.pieces[at].0.stored);
            }
        }
    }

    /// The parts of a stored image and their places, for the caller to overwrite them all.
    pub(super) fn overwrite(&mut self, image: &Image) -> impl Iterator<Item = (Area, Place)> {
        let stored = self.stored.get(&ImageData(image).address());
        stored.inspect(|it| it.outdate_mips(&mut self.frames));
        self.edits += u64::from(ImageData(image).is_external());
        let pieces = stored.into_iter().flat_map(|it| &it.pieces);
        pieces.map(|(piece, block)| (piece.stored, self.packer.place(*block)))
    }

    pub(super) fn any_stale_mips(&self) -> bool {
        self.frames.any_stale()
    }

    /// Call it after [`place`](Self::place) with mips, and after the uploads.
    pub(super) fn take_stale_mips(&mut self) -> impl Iterator<Item = StaleFrame> {
        self.frames.take_stale(&self.packer)
    }

    pub(super) fn table(&mut self) -> &mut DirtyTable<GpuFrame> {
        &mut self.frames.table
    }

    pub(super) fn packer(&self) -> &Packer {
        &self.packer
    }

    /// The number of images that live.
    pub(super) fn image_count(&self) -> usize {
        self.stored.values().filter(|it| !it.image.is_dropped()).count()
    }

    /// Does the store's share of a draw with no GPU, and checks its invariants.
    #[cfg(test)]
    pub fn place_and_validate(&mut self) {
        assert!(self.place(true).is_ok());
        self.take_uploads(&mut Vec::new());
        self.take_stale_mips().for_each(drop);
        self.packer.debug_validate();
        assert_eq!(self.stored.values().map(StoredImage::texels).sum::<u64>(), self.texels);
        let regions = self.stored.values().flat_map(StoredImage::all_regions);
        assert_eq!(regions.map(|it| it.parts.len()).sum::<usize>(), self.frames.count());
    }

    /// Whether `frame` shows a part of `image`.
    #[cfg(test)]
    pub fn shows(&self, frame: FrameId, image: &Image) -> bool {
        let regions = self.stored.get(&ImageData(image).address()).into_iter();
        regions
            .flat_map(StoredImage::all_regions)
            .flat_map(|it| &it.parts)
            .any(|it| it.frame == frame)
    }
}

/// # Freeing and packing
impl ImageStore {
    fn make_room_for(&mut self, texels: u64) -> Option<()> {
        let limit = (self.packer.limits().texels() as f64 / CAPACITY_RATIO) as u64;
        if self.texels + texels > limit && self.swept.1 != Some(sync::dropped_images()) {
            self.free_dropped_images(false);
        }
        (self.texels + texels <= limit).then_some(())
    }

    fn place_waiting(&mut self) -> bool {
        self.packer.place_waiting() || {
            self.free_dropped_images(false);
            self.free_idle_regions();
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
        if self.pinned_texels > self.texels / 10 {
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
        self.frames.compact();
        let moves = self.packer.repack(self.wanted_capacity()).ok_or(NoRoom)?;
        (self.used_when_packed, self.sparse_since) = (self.packer.used(), None);
        Ok(moves)
    }

    fn free_dropped_images(&mut self, despite_readers: bool) {
        let readers = self.readers.iter().filter(|(view, _)| view.strong_count() > 0);
        let oldest = readers.map(|(_, draw)| *draw).min().filter(|_| !despite_readers);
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

    fn free_idle_regions(&mut self) {
        for stored in self.stored.values_mut().filter(|it| !it.regions.is_empty()) {
            stored.regions.retain(|_, Region { parts, .. }| {
                let is_held = parts.iter().any(|part| self.frames.is_held(part.frame));
                for part in parts.iter().filter(|_| !is_held) {
                    self.frames.remove(part.frame, &mut self.packer);
                }
                is_held
            });
        }
        self.frames.prune_stale();
        self.frame_budget = (2 * self.frames.count() + 1024).min(max_frames(&self.packer) - 1);
    }
}

/// As many frames as the table has room for, on a device with the packer's limits.
fn max_frames(packer: &Packer) -> usize {
    MAX_FRAMES / (crate::layout::MAX_LAYER_SIDE / packer.limits().side) as usize
}
