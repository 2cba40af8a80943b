//! Where each image lives in the layers of a texture array.
//!
//! An image is trimmed, then cut into tiles if it is larger than a layer. Each tile is stored with
//! a gutter of its true neighbours, or of the image's repeated edge, so filtering needs no special
//! case. Nothing moves while its image lives, since quads on the GPU hold these coordinates.

use std::sync::Weak;

use etagere::{AllocId, AllocatorOptions, AtlasAllocator, size2};
use glam::{IVec2, UVec2, Vec2};
use hitofude_scene::sync::{ImageData, MIP_BLOCK};
use hitofude_scene::{Image, Rect};
use rustc_hash::FxHashMap;

/// The width and height of a layer, in texels.
pub(crate) const LAYER_SIZE: u32 = 2048;

/// Texels stored on each side of a tile: one texel of the smallest mip level.
pub(crate) const GUTTER: u32 = MIP_BLOCK;

const TILE_SIZE: u32 = LAYER_SIZE - 2 * GUTTER;

/// A part of an image that lies in one layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    /// The part of the image to draw from this tile, in the image's texels.
    pub area: Rect,
    /// Add this to a position in the image to get its position in the layer.
    pub shift: Vec2,
    pub layer: u32,
    allocation: AllocId,
}

impl Tile {
    /// The corner and size of the blocks that cover `area`, in the image's texels.
    fn blocks(area: Rect) -> (UVec2, UVec2) {
        let corner = area.min.as_uvec2() / MIP_BLOCK * MIP_BLOCK;
        (corner, area.max.as_uvec2().map(|side| side.next_multiple_of(MIP_BLOCK)) - corner)
    }

    /// Where it is stored at full size, with its gutter: the corner in the image, which may be
    /// negative, then the corner in the layer, then the size.
    pub fn stored(&self) -> (IVec2, UVec2, UVec2) {
        let (corner, size) = Self::blocks(self.area);
        let origin = (corner.as_vec2() + self.shift).as_uvec2() - GUTTER;
        (corner.as_ivec2() - GUTTER as i32, origin, size + 2 * GUTTER)
    }
}

struct Packed {
    /// It also keeps the image's address, which is the key, from being reused.
    image: Weak<dyn Send + Sync>,
    tiles: Box<[Tile]>,
}

/// Hands out space in a growing list of layers.
pub(crate) struct Packer {
    layers: Vec<AtlasAllocator>,
    max_layers: usize,
    packed: FxHashMap<usize, Packed>,
    /// Tiles whose texels are yet to be sent.
    unsent: Vec<(Image, Tile)>,
    /// Whether dropped images were looked for since [`Self::take_unsent`]. Once a frame is enough.
    swept: bool,
}

impl Packer {
    /// A packer that may use up to `max_layers` layers.
    pub fn new(max_layers: u32) -> Self {
        Self {
            layers: Vec::new(),
            max_layers: max_layers as usize,
            packed: FxHashMap::default(),
            unsent: Vec::new(),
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
    /// With `untrimmed` they cover its clear margins too, which may take a second copy.
    #[inline]
    pub fn tiles(&mut self, image: &Image, untrimmed: bool) -> Option<&[Tile]> {
        let data = ImageData(image);
        let whole = || Rect { min: Vec2::ZERO, max: image.size().as_vec2() };
        let area = if untrimmed { whole() } else { data.trimmed() };
        // Addresses are even, so the low bit is free to tell the copies apart.
        let key = data.address() | usize::from(untrimmed && area != data.trimmed());
        if !self.packed.contains_key(&key) {
            let tiles = self.pack(image, area)?;
            self.packed.insert(key, Packed { image: data.downgrade(), tiles });
        }
        self.packed.get(&key).map(|packed| &*packed.tiles)
    }

    /// Takes the tiles packed since the last call. Call it once a frame.
    pub fn take_unsent(&mut self) -> impl Iterator<Item = (Image, Tile)> + '_ {
        self.swept = false;
        self.unsent.drain(..)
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
        self.unsent.extend(tiles.iter().map(|&tile| (image.clone(), tile)));
        Some(tiles.into())
    }

    /// Looks for room in the layers. Failing that it frees the space of dropped images, and then it
    /// adds a layer.
    fn place(&mut self, area: Rect) -> Option<Tile> {
        loop {
            if let Some(tile) = self.allocate(area) {
                return Some(tile);
            } else if !std::mem::replace(&mut self.swept, true) {
                self.release_dropped();
            } else if self.layers.len() < self.max_layers {
                let alignment = size2(MIP_BLOCK as i32, MIP_BLOCK as i32);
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
