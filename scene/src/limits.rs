//! The largest inputs that are accepted. A file that exceeds one is refused with an error; where
//! code can exceed one without an error, the constant says what happens.
//!
//! A later version may raise these.

/// Bytes in any file.
pub const FILE_BYTES: u64 = 512 << 20;

/// Levels of nodes in a scene file, counting the root. Scenes built in code have no such limit.
pub const FILE_DEPTH: usize = 256;

/// Nodes in a scene file. Each action, timeline, track and key counts as one too.
pub const FILE_NODES: usize = 2_000_000;

/// Points, uvs and triangles in all the lists of a scene file.
pub const FILE_POINTS: usize = 4_000_000;

/// Bytes in all the texts of a scene file.
pub const FILE_TEXT_BYTES: usize = 8 << 20;

/// The capacities of all the emitters of a scene file.
pub const FILE_PARTICLES: usize = 10_000_000;

/// Tiles that all the layers of a scene file place. The cells of one layer count for no more than [`LAYER_TILES_COUNTED`], and
/// each tile of a tileset that the file itself describes counts too.
pub const FILE_TILES: usize = 8 << 20;

/// See [`FILE_TILES`]. Only the part of a large layer that is in view costs anything to draw.
pub const LAYER_TILES_COUNTED: usize = 1 << 16;

/// Cells of one [`TileLayer`](crate::TileLayer). They are stored in squares of 32 × 32, and each square that has a tile counts whole.
pub const LAYER_CELLS: usize = 1 << 28;

/// The same for all the layers of a map, or for all the cells that a scene file itself lists.
pub const FILE_CELLS: usize = 1 << 27;

/// How many columns or rows from the origin a tile may lie.
pub const CELL_DISTANCE: i32 = hitofude_formats::limits::CELL_DISTANCE as i32;

/// Tiles on top of each other in one cell.
pub const CELL_TILES: usize = 64;

/// Quads and triangles of all the skeletons of a scene file.
pub const FILE_SKELETON_QUADS: usize = 8 << 20;

/// Bones of an [`Armature`](crate::Armature) and of all that are nested in it, and likewise their slots.
pub const ARMATURE_PARTS: usize = 4096;

/// Levels of armatures, one inside another.
pub const ARMATURE_DEPTH: usize = 8;

/// [Events of clips](crate::Scene::take_clip_events) that wait to be taken. A further one pushes out the oldest.
pub const CLIP_EVENTS: usize = 65_536;

/// Pixels in all the images that one scene file, atlas, font or map names: 2 GiB once decoded.
pub const FILE_IMAGE_PIXELS: u64 = 1 << 29;

/// Width or height of a scene file's picture or a render texture, in pixels. Every adapter can draw this size.
///
/// The pictures of all the layers and backdrops that one camera shows must fit in a square of this side. Those
/// that do not are left out, with a [`Warning`](crate::Warning).
pub const PICTURE_SIDE: u32 = 8192;

/// Width or height of an image, in pixels.
pub const IMAGE_SIDE: u32 = 32_768;

/// Pixels in an image: 8192 × 8192.
pub const IMAGE_PIXELS: u64 = 1 << 26;

/// Bytes in the string of one text in a scene file.
pub const TEXT_BYTES: usize = 1 << 20;

/// Particles that one emitter has alive at once. A larger capacity counts as this.
pub const PARTICLES: u32 = 100_000;

/// An emitter's bursts, and the keys of each of its curves. A scene file with more is refused, and
/// elsewhere the later ones are dropped.
pub const EMITTER_KEYS: usize = 64;

/// Levels of nodes with a clip or a mask, one inside another. Deeper ones give a [`Warning`](crate::Warning).
pub const CLIP_DEPTH: u32 = 256;

/// Parameters of one material. With more it is left out, with a [`Warning`](crate::Warning).
pub const MATERIAL_PARAMETERS: usize = 16;

/// Further images of one material. With more it is left out, with a [`Warning`](crate::Warning).
pub const MATERIAL_IMAGES: usize = 8;

/// Levels of layers, one inside another. A scene file with more is refused. Elsewhere the deeper ones are drawn
/// as plain nodes, with a [`Warning`](crate::Warning).
pub const LAYER_DEPTH: usize = 16;

/// Backdrops that a scene shows at once. Any further one is left out, with a [`Warning`](crate::Warning).
pub const BACKDROPS: usize = 256;

/// Effects of one layer, backdrop or camera. A scene file with more is refused. Elsewhere the later ones are
/// left out, with a [`Warning`](crate::Warning).
pub const EFFECTS: usize = 16;

/// Any length of an effect in a scene file.
pub const EFFECT_LENGTH: f32 = 4096.0;

/// A blur's standard deviation, an outline's width, a square, a padding or a displacement, in pixels of the
/// target. A larger one counts as this, with a [`Warning`](crate::Warning).
pub const EFFECT_PIXELS: f32 = 512.0;

/// Pixels that the layers and effects of one camera may shade in one frame. The layers that would take more are
/// left out, with a [`Warning`](crate::Warning).
pub const LAYER_PIXELS: u64 = 1 << 30;

/// Width or height of a light's cookie, in pixels.
pub const COOKIE_SIDE: u32 = 2048;

/// Lines, curves and moves in the path of one [`Shape`](crate::Shape). An arc counts as several curves.
pub const PATH_SEGMENTS: usize = 10_000;

/// The same in all the paths of a scene file.
pub const FILE_PATH_SEGMENTS: usize = 250_000;

/// The size of any number in a path, and the width of its stroke. A wider stroke is not drawn.
pub const PATH_COORDINATE: f32 = 1e9;

/// Stops of one gradient. A scene file with more is refused, and elsewhere the later ones are dropped.
pub const GRADIENT_STOPS: usize = 64;

/// [Debug](crate::DebugDraw) lines, boxes and circles in one frame; a sixteenth as many texts fit too. Later
/// ones are dropped.
pub const DEBUG_MARKS: usize = 1 << 18;

/// Samples of one light, and points of its shape. With more it is left out, with a [`Warning`](crate::Warning).
pub const LIGHT_SAMPLES: u32 = 4096;

/// Points of one occluder, and edges of all the occluders within one light's range. With more
/// of those the light is left out, with a [`Warning`](crate::Warning).
pub const LIGHT_EDGES: usize = 30_000;
