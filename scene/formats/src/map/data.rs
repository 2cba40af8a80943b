//! The plain data that a map's layers are read into.

use std::ops::Range;

use super::grid::Grid;
use super::object::{Label, Object, Property};
use super::tileset::{Sheet, Tileset};

/// One file with its tilesets, templates and levels resolved. Positions are in pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    /// What can be shown by itself. The first is the whole map, or an LDtk project's first world.
    pub parts: Vec<Part>,
    /// The images that tiles use.
    pub sheets: Vec<Sheet>,
    /// A Tiled map has one, which joins all that the file lists.
    pub tilesets: Vec<Tileset>,
    /// The layers from back to front, with each group before its members.
    pub layers: Vec<Layer>,
}

/// A map, a world or a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// It is empty for a Tiled map.
    pub name: String,
    /// Its indices in [`Map::layers`]. A layer whose parent lies before them is at its top.
    pub layers: Range<usize>,
    /// The indices in [`Map::parts`] of a world's levels.
    pub levels: Range<usize>,
    /// Where a level lies in its world.
    pub position: [f32; 2],
    /// x, y, width and height of the picture that its editor exports.
    pub bounds: [f32; 4],
    /// The colour, as RGBA with straight alpha.
    pub background: Option<[u8; 4]>,
    /// Its custom properties.
    pub properties: Vec<Property>,
}

/// How a layer combines with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// It covers that.
    Normal,
    /// It adds light.
    Add,
    /// It darkens that.
    Multiply,
    /// It lightens that.
    Screen,
}

/// A layer of any kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The name, which may be empty.
    pub name: String,
    /// The index of the group that holds this layer. The group's offset, opacity, tint and parallax
    /// apply on top of the layer's own.
    pub parent: Option<usize>,
    /// The offset from its group.
    pub offset: [f32; 2],
    /// Whether it is shown.
    pub visible: bool,
    /// The opacity, from 0 to 1.
    pub opacity: f32,
    /// The colour, as RGBA with straight alpha.
    pub tint: [u8; 4],
    /// How its own tiles blend.
    pub blend: Blend,
    /// The parallax factor: at 1 the layer moves with the map, and at 0 it stays with the camera.
    pub parallax: [f32; 2],
    /// The point of its group that the camera centres on when the parallax shifts nothing.
    pub parallax_origin: [f32; 2],
    /// What it and its offset are scaled by, along with the parallax.
    pub parallax_scale: f32,
    /// The width and height that its members are cut to.
    pub clip: Option<[f32; 2]>,
    /// A valid index into [`Map::tilesets`], if it has any tiles.
    pub tileset: usize,
    /// The tiles that lie on a grid.
    pub cells: Option<Cells>,
    /// The other tiles, from back to front. They are drawn in front of the cells.
    pub placements: Vec<Placement>,
    /// Every object of an object layer, those with tiles or texts too.
    pub objects: Vec<Object>,
    /// The texts that are shown.
    pub labels: Vec<Label>,
    /// Its custom properties.
    pub properties: Vec<Property>,
}

#[cfg(feature = "maps")]
impl Layer {
    /// A group that changes nothing.
    pub(super) fn new(name: String, parent: Option<usize>) -> Self {
        Self {
            name,
            parent,
            offset: [0.0; 2],
            visible: true,
            opacity: 1.0,
            tint: [255; 4],
            blend: Blend::Normal,
            parallax: [1.0; 2],
            parallax_origin: [0.0; 2],
            parallax_scale: 1.0,
            clip: None,
            tileset: 0,
            cells: None,
            placements: Vec::new(),
            objects: Vec::new(),
            labels: Vec::new(),
            properties: Vec::new(),
        }
    }
}

/// The cells of a layer. A cell's *word* is 0 if it is empty. Otherwise it is one more than an id of the layer's
/// tileset, with [flips](super::flips) in its top bits.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    /// Where they lie.
    pub grid: Grid,
    /// Rectangles of them.
    pub blocks: Vec<CellBlock>,
    /// Single tiles, each of which goes on top of what its cell has.
    pub listed: Vec<ListedTile>,
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct CellBlock {
    /// The column and the row of its first cell.
    pub origin: [i32; 2],
    /// It is above 0.
    pub width: usize,
    /// Row by row.
    pub words: Vec<u32>,
}

/// One tile in a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ListedTile {
    /// The column and the row.
    pub cell: [i32; 2],
    /// It is not 0.
    pub word: u32,
    /// From 0 to 1.
    pub opacity: f32,
}

/// A tile at any place.
///
/// The tile's picture is stretched over the unit square, whose point (u, v) lies at `corner + u ×
/// across + v × down`. Those vectors include any flip or rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// A valid index into the [tiles](Tileset::tiles) of its layer's tileset.
    pub tile: u32,
    /// Where the picture's top left lies.
    pub corner: [f32; 2],
    /// Its top edge.
    pub across: [f32; 2],
    /// Its left edge.
    pub down: [f32; 2],
    /// From 0 to 1.
    pub opacity: f32,
}

#[cfg(feature = "maps")]
impl Placement {
    /// An opaque tile that is neither flipped nor turned.
    pub(super) fn upright(tile: u32, corner: [f64; 2], [width, height]: [f64; 2]) -> Self {
        let (across, down) = ([width as f32, 0.0], [0.0, height as f32]);
        Self { tile, corner: corner.map(|n| n as f32), across, down, opacity: 1.0 }
    }
}
