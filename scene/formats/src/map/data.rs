//! The plain data that a map is read into.

/// One map with its tilesets and templates resolved. Positions are pixels from its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// x, y, width and height of the picture that Tiled exports.
    pub bounds: [f32; 4],
    /// The colour, as RGBA with straight alpha.
    pub background: Option<[u8; 4]>,
    /// The point that the camera centres on when parallax shifts nothing.
    pub parallax_origin: [f32; 2],
    /// The images that `tiles` use.
    pub sheets: Vec<Sheet>,
    /// The tiles that layers and their animations use.
    pub tiles: Vec<Tile>,
    /// The layers from back to front, with each group before its members.
    pub layers: Vec<Layer>,
}

/// An image file.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// The path, absolute or relative to the map, with `/` between names.
    pub path: String,
    /// The RGB that stands for transparency.
    pub color_key: Option<[u8; 3]>,
}

/// A picture that layers place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tile {
    /// A valid index into [`Map::sheets`].
    pub sheet: usize,
    /// x, y, width and height on the sheet; `None` is all of it.
    pub region: Option<[u32; 4]>,
    /// The frames to show in the tile's place: a valid index into [`Map::tiles`], and seconds above
    /// 0. It is empty if the tile is not animated.
    pub animation: Vec<(usize, f32)>,
    /// Its class in its tileset.
    pub class: String,
    /// The custom properties that its tileset gives it, in the form of [`Object::properties`].
    pub properties: Vec<(String, String)>,
}

/// A layer of any kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The name, which may be empty.
    pub name: String,
    /// The index of the group that holds this layer. The group's offset, opacity, tint and parallax
    /// apply on top of the layer's own.
    pub parent: Option<usize>,
    /// The offset from its group, in pixels.
    pub offset: [f32; 2],
    /// Whether it is shown.
    pub visible: bool,
    /// The opacity, from 0 to 1.
    pub opacity: f32,
    /// The colour, as RGBA with straight alpha.
    pub tint: [u8; 4],
    /// The parallax factor: at 1 the layer moves with the map, and at 0 it stays with the camera.
    pub parallax: [f32; 2],
    /// The tiles from back to front. If no two can overlap, they are ordered in blocks of 8 × 8
    /// cells, column by column, so that consecutive tiles lie close together.
    pub placements: Vec<Placement>,
    /// Every object of an object layer, those with tiles too.
    pub objects: Vec<Object>,
}

/// A tile in a layer.
///
/// The tile's picture is stretched over the unit square, whose point (u, v) lies at `corner + u ×
/// across + v × down`. Those vectors include any flip or rotation. Neighbours on a grid of whole
/// pixels share their corners exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// A valid index into [`Map::tiles`].
    pub tile: u32,
    /// Where the picture's top left lies.
    pub corner: [f32; 2],
    /// Its top edge.
    pub across: [f32; 2],
    /// Its left edge.
    pub down: [f32; 2],
}

/// Something that a level's author marked, such as a spawn point.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// An id that is unique in its map, or 0 in old files.
    pub id: u32,
    /// The name, which may be empty.
    pub name: String,
    /// Its class, or in older files its type.
    pub class: String,
    /// Its origin in its layer, in the same pixels as placements.
    pub position: [f32; 2],
    /// Its width and height as the file states them.
    pub size: [f32; 2],
    /// Clockwise radians about its position.
    pub rotation: f32,
    /// What its points stand for.
    pub shape: Shape,
    /// The outline's points in the layer's space, with the rotation applied.
    pub points: Vec<[f32; 2]>,
    /// Custom properties, each value as its text. A colour is `#rrggbbaa`.
    pub properties: Vec<(String, String)>,
}

/// What kind of thing a map's object is, and so what its points are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// One point.
    Point,
    /// Four corners, in order.
    Rectangle,
    /// The corners of the box that it fills.
    Ellipse,
    /// The corners of the box that it fills.
    Capsule,
    /// The corners of a closed outline.
    Polygon,
    /// The points of an open line.
    Polyline,
    /// The corners of the tile's picture.
    Tile,
    /// The corners of the text's box.
    Text,
}
