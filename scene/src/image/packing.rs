//! Where each image lives in the layers of a texture array.
//!
//! An image is trimmed, then cut into tiles if it is larger than a layer. Each tile is stored with
//! a gutter of its true neighbours, or of the image's repeated edge, so filtering needs no special
//! case. Nothing moves while its image lives, since quads on the GPU hold these coordinates.

use std::sync::{Arc, Weak};

use etagere::{AllocId, AllocatorOptions, AtlasAllocator, size2};
use glam::{IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;

pub use super::mipmap::MIP_LEVELS;
use super::mipmap::{self, BLOCK, Texel};
use super::{Image, Pixels};
use crate::Rect;

/// The width and height of a layer, in texels.
pub const LAYER_SIZE: u32 = 2048;

/// Texels stored on each side of a tile: one texel of the smallest mip level.
pub const GUTTER: u32 = BLOCK;

const TILE_SIZE: u32 = LAYER_SIZE - 2 * GUTTER;

/// A part of an image that lies in one layer.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    /// The part of the image to draw from this tile, in the image's texels.
    pub area: Rect,
    /// Add this to a position in the image to get its position in the layer.
    pub shift: Vec2,
    /// The layer.
    pub layer: u32,
    allocation: AllocId,
}

impl Tile {
    /// The corner and size of the blocks that cover `area`, in the image's texels.
    fn blocks(area: Rect) -> (UVec2, UVec2) {
        let corner = area.min.as_uvec2() / BLOCK * BLOCK;
        (corner, mipmap::round_up(area.max.as_uvec2()) - corner)
    }

    /// Where it is stored at full size, with its gutter: the corner in the image, which may be
    /// negative, then the corner in the layer, then the size.
    pub fn stored(&self) -> (IVec2, UVec2, UVec2) {
        let (corner, size) = Self::blocks(self.area);
        let origin = (corner.as_vec2() + self.shift).as_uvec2() - GUTTER;
        (corner.as_ivec2() - GUTTER as i32, origin, size + 2 * GUTTER)
    }

    /// Calls `write(level, corner, size, texels)` with what to store at each mip level.
    pub fn levels(&self, image: &Image, mut write: impl FnMut(u32, UVec2, UVec2, &[u8])) {
        let ((corner, origin, stored), last) = (self.stored(), image.size().as_ivec2() - 1);
        let mut texels: Vec<Texel> = Vec::with_capacity(stored.element_product() as usize);
        for y in 0..stored.y as i32 {
            let source = |x: i32| (corner + IVec2::new(x, y)).clamp(IVec2::ZERO, last).as_uvec2();
            texels.extend((0..stored.x as i32).map(|x| image.texel(source(x))));
        }
        for level in 0..MIP_LEVELS {
            if level > 0 {
                texels = mipmap::halve(&texels, (stored.x >> (level - 1)) as usize);
            }
            write(level, origin >> level, stored >> level, texels.as_flattened());
        }
    }
}

struct Packed {
    /// Also keeps the address, which is the key, from being reused.
    image: Weak<Pixels>,
    tiles: Box<[Tile]>,
}

/// Hands out space in a growing list of layers.
pub struct Packer {
    layers: Vec<AtlasAllocator>,
    max_layers: usize,
    packed: FxHashMap<usize, Packed>,
    /// Tiles whose texels are yet to be sent.
    fresh: Vec<(Image, Tile)>,
    /// Whether dropped images were looked for since [`Self::take_fresh`]. Once a frame is enough.
    swept: bool,
}

impl Packer {
    /// A packer that may use up to `max_layers` layers.
    pub fn new(max_layers: u32) -> Self {
        Self {
            layers: Vec::new(),
            max_layers: max_layers as usize,
            packed: FxHashMap::default(),
            fresh: Vec::new(),
            swept: false,
        }
    }

    /// The layers in use.
    pub fn layers(&self) -> u32 {
        self.layers.len() as u32
    }

    /// The images that live, and the texels that they take with their gutters.
    pub fn usage(&self) -> (u64, u64) {
        let live = || self.packed.values().filter(|packed| packed.image.strong_count() > 0);
        let sizes = live().flat_map(|packed| &packed.tiles).map(|tile| tile.stored().2);
        (live().count() as u64, sizes.map(|size| u64::from(size.element_product())).sum())
    }

    /// The most layers that it may use.
    pub fn max_layers(&self) -> u32 {
        self.max_layers as u32
    }

    /// The tiles of `image`, packing it if it is new. `None` if there is no room.
    ///
    /// With `whole` they cover its clear margins too, which may take a second copy.
    #[inline]
    pub fn tiles(&mut self, image: &Image, whole: bool) -> Option<&[Tile]> {
        let area = if whole { image.area() } else { image.trimmed() };
        // Addresses are even, so the low bit is free to tell the copies apart.
        let key = Arc::as_ptr(&image.0).addr() | usize::from(whole && area != image.trimmed());
        if !self.packed.contains_key(&key) {
            let tiles = self.pack(image, area)?;
            self.packed.insert(key, Packed { image: Arc::downgrade(&image.0), tiles });
        }
        self.packed.get(&key).map(|packed| &*packed.tiles)
    }

    /// Takes the tiles packed since the last call. Call it once a frame.
    pub fn take_fresh(&mut self) -> impl Iterator<Item = (Image, Tile)> + '_ {
        self.swept = false;
        self.fresh.drain(..)
    }

    #[cold]
    fn pack(&mut self, image: &Image, area: Rect) -> Option<Box<[Tile]>> {
        let (corner, size) = Tile::blocks(area);
        let mut tiles = Vec::new();
        for y in (corner.y..corner.y + size.y).step_by(TILE_SIZE as usize) {
            for x in (corner.x..corner.x + size.x).step_by(TILE_SIZE as usize) {
                let cell = Rect::new(x as f32, y as f32, TILE_SIZE as f32, TILE_SIZE as f32);
                let Some(tile) = self.place(cell.intersection(area)) else {
                    release(&mut self.layers, &tiles);
                    return None;
                };
                tiles.push(tile);
            }
        }
        self.fresh.extend(tiles.iter().map(|&tile| (image.clone(), tile)));
        Some(tiles.into())
    }

    /// Finds room in the layers; then in what dropped images left; then in a new layer.
    fn place(&mut self, area: Rect) -> Option<Tile> {
        loop {
            if let Some(tile) = self.allocate(area) {
                return Some(tile);
            } else if !std::mem::replace(&mut self.swept, true) {
                self.release_dropped();
            } else if self.layers.len() < self.max_layers {
                let alignment = size2(BLOCK as i32, BLOCK as i32);
                let options = AllocatorOptions { alignment, ..AllocatorOptions::default() };
                let size = size2(LAYER_SIZE as i32, LAYER_SIZE as i32);
                self.layers.push(AtlasAllocator::with_options(size, &options));
            } else {
                return None;
            }
        }
    }

    fn allocate(&mut self, area: Rect) -> Option<Tile> {
        let (corner, size) = Tile::blocks(area);
        let stored = size + 2 * GUTTER;
        (0..).zip(&mut self.layers).find_map(|(layer, allocator)| {
            let allocation = allocator.allocate(size2(stored.x as i32, stored.y as i32))?;
            let origin = Vec2::from_array(allocation.rectangle.min.to_f32().to_array());
            let shift = origin + GUTTER as f32 - corner.as_vec2();
            Some(Tile { area, shift, layer, allocation: allocation.id })
        })
    }

    fn release_dropped(&mut self) {
        for (_, packed) in self.packed.extract_if(|_, packed| packed.image.strong_count() == 0) {
            release(&mut self.layers, &packed.tiles);
        }
    }
}

fn release(layers: &mut [AtlasAllocator], tiles: &[Tile]) {
    for tile in tiles {
        layers[tile.layer as usize].deallocate(tile.allocation);
    }
}
