//! The plain data that a map's objects and custom properties are read into.

/// Something that a level's author marked, such as a spawn point.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// An id that is unique in its file, or 0 in old files.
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
    pub shape: MapShape,
    /// The outline's points in the layer's space, with the rotation applied.
    pub points: Vec<[f32; 2]>,
    /// The index of a tileset, and that of the tile there that stands for it.
    pub tile: Option<(usize, u32)>,
    /// What a text object says.
    pub text: Option<String>,
    /// Its custom properties.
    pub properties: Vec<Property>,
}

/// A custom property. A member of a class or of a list is named `outer.inner`.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// Its full name.
    pub name: String,
    /// Its value. A colour is `#rrggbbaa`, and a cell is `x,y`.
    pub text: String,
    /// The type that its file states. The text may fail to be of that type.
    pub kind: PropertyKind,
}

/// The type of a [`Property`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    /// Any text, or the name of an enum's value.
    Text,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Int,
    /// Any number.
    Float,
    /// A colour.
    Color,
    /// A path, as the file has it.
    File,
    /// An [object's id](Object::id).
    Object,
    /// A column and a row.
    Cell,
}

/// A text object as it is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// What it says.
    pub string: String,
    /// The name of its object.
    pub name: String,
    /// The top left of its box.
    pub position: [f32; 2],
    /// The size of its box.
    pub size: [f32; 2],
    /// Clockwise radians about its position.
    pub rotation: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// In pixels.
    pub font_size: f32,
    /// RGBA with straight alpha.
    pub color: [u8; 4],
    /// Where it lies in its box on each axis: 0 at the start, 1 in the middle and 2 at the end.
    pub align: [u8; 2],
    /// Whether its lines break at the box's edge.
    pub wraps: bool,
    /// Whether it is bold, italic, underlined and struck through.
    pub styles: [bool; 4],
}

/// What kind of thing a map's object is, and so what its points are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapShape {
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
