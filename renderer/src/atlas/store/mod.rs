//! The CPU's side of the texture store: which images it holds, and the frames that show them.

mod placement;
mod uploads;

use std::collections::hash_map::Entry;
use std::sync::Weak;

use glam::{IVec2, Vec2};
use hitofude_scene::sync::{ImageData, WeakImage};
use hitofude_scene::{Error, Filter, Image, NodeId, Rect};
use rustc_hash::FxHashMap;

use super::allocator::Place;
use super::area::{Area, texels_in};
use super::frames::{FrameHold, Frames, Part};
use super::packer::{ArrayLimits, BlockId, Packer};
use super::pieces::{self, Piece};
use crate::layout::{FrameId, MAX_FRAMES, MAX_LAYER_SIDE};

/// Texels of an image that must be sent.
pub(super) struct Upload {
    pub image: Image,
    pub area: Area,
    pub to: Place,
    pub user: Option<NodeId>,
}

/// The array cannot hold everything, however large it is made.
pub(super) struct NoRoom;

/// The frames that show one region of an image.
#[derive(Debug, Default)]
struct Region {
    parts: Vec<Part>,
    needs_mips: bool,
    /// The frames of the same region of its maps.
    maps: [Option<FrameHold>; 2],
    /// The draw at which no quad was found to show it.
    idle_at: Option<u64>,
}

#[derive(Debug)]
struct StoredImage {
    /// It also keeps the image's address, which is the key, from being reused.
    image: WeakImage,
    /// The node that first showed it.
    user: Option<NodeId>,
    pieces: Box<[(Piece, BlockId)]>,
    /// How many of the pieces have been sent, or are about to be.
    sent: usize,
    /// The version of an editable image that has been sent.
    version: u64,
    /// See [`ImageStore::last_edit_of`].
    last_edit: u64,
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

    /// `changed` is in texels of the image, and `None` stands for all of it.
    fn outdate_mips(&self, frames: &mut Frames, changed: Option<Area>) {
        let regions = self.regions.iter().map(|(area, region)| (Some(*area), region));
        for (area, region) in regions.chain([(None, &self.whole)]).filter(|(_, it)| it.needs_mips) {
            let inside = |changed: Area| {
                area.map_or(changed, |area| changed.intersection(area).shifted(-area.min))
            };
            let changed = changed.map(inside);
            if !changed.is_some_and(Area::is_empty) {
                region.parts.iter().for_each(|part| frames.mark_stale(part.frame, changed));
            }
        }
    }
}

/// The images that a renderer has shown. Frame 0 is one white texel, so that rectangles and backgrounds
/// can be drawn as sprites.
///
/// Frames are handed out while quads are written. They get their places afterwards, all together, in
/// [`place`](Self::place).
pub(crate) struct ImageStore {
    /// The node whose quads are being written. The profiler charges new images to it.
    pub user: Option<NodeId>,
    stored: FxHashMap<usize, StoredImage>,
    frames: Frames,
    packer: Packer,
    /// Pieces to send: an image's key, and an index among its pieces.
    unsent: Vec<(usize, usize)>,
    /// The keys of the editable images.
    editable: Vec<usize>,
    /// The texels of all pieces.
    texels: u64,
    /// The number of times that any image has changed.
    edits: u64,
    /// The number of calls to `place`.
    draws: u64,
    /// The application's views, each with the draw that last prepared it. Until it is prepared again
    /// it may yet be submitted, so nothing that it shows may be overwritten.
    readers: Vec<(Weak<()>, u64)>,
    /// The texels of dropped images that a view has long kept from being freed.
    pinned_texels: u64,
    /// The same for the regions that no quad shows.
    pinned_regions: usize,
    /// The draw of the latest sweep, and [`sync::dropped_images`] then if it left nothing to free.
    swept: (u64, Option<u64>),
    /// The number of frames at which the regions that no quad shows are freed.
    frame_budget: usize,
    /// The texels in use when the array was made, and the draw since which it has been sparse.
    used_when_packed: u64,
    sparse_since: Option<u64>,
    _white: Image,
}

impl ImageStore {
    pub fn new(limits: ArrayLimits) -> Result<Self, Error> {
        let white = Image::from_rgba("white", [1, 1], vec![255; 4])?;
        let mut store = Self {
            user: None,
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
            pinned_regions: 0,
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
        let maps = ImageData(image).maps().map(|map| {
            Some(self.find_or_add_parts(map?, region, filter, [None; 2])?.first()?.frame)
        });
        self.find_or_add_parts(image, region, filter, maps)
    }

    /// A frame of the whole of `image`, from which a shader finds any others. It has no mip levels.
    pub fn whole_frame(&mut self, image: &Image) -> Option<FrameId> {
        let whole = Rect { min: Vec2::ZERO, max: image.size().as_vec2() };
        Some(self.parts(image, whole, Filter::Nearest)?.first()?.frame)
    }

    pub fn hold(&self, frame: FrameId) -> FrameHold {
        self.frames.hold(frame)
    }

    /// Stores `image` if it is new, and has up to `count` more of its pieces sent. Returns its texels
    /// that are then sent and all that it has, or `None` if there is no room for it.
    pub(in crate::atlas) fn send_pieces(
        &mut self,
        image: &Image,
        count: usize,
    ) -> Option<(u64, u64)> {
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
                    user: self.user,
                    pieces: pieces.collect(),
                    sent: 0,
                    version: data.changes_since(0, |_, _| {}),
                    last_edit: 0,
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

    fn find_or_add_parts(
        &mut self,
        image: &Image,
        region: Rect,
        filter: Filter,
        maps: [Option<FrameId>; 2],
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
        region.idle_at = None;
        if region.parts.is_empty() {
            let (trimmed, is_region) = (Area::around(ImageData(image).trimmed()), area != whole);
            let pieces = has_room.then_some(&stored.pieces)?.iter();
            let pieces = pieces.filter(|(piece, _)| !piece.drawn.intersection(area).is_empty());
            let add = |&piece| Part { is_region, ..self.frames.add(area, piece, trimmed) };
            region.parts.extend(pieces.map(add));
            self.frames.link(&region.parts, maps.map(|it| it.unwrap_or(FrameId::WHITE)));
            region.maps = maps.map(|it| it.map(|frame| self.frames.hold(frame)));
        }
        if filter != Filter::Nearest && !std::mem::replace(&mut region.needs_mips, true) {
            region.parts.iter().for_each(|part| self.frames.mark_stale(part.frame, None));
        }
        Some(&region.parts)
    }
}

/// As many frames as the table has room for, on a device with the packer's limits.
fn max_frames(packer: &Packer) -> usize {
    MAX_FRAMES / (MAX_LAYER_SIDE / packer.limits().side) as usize
}
