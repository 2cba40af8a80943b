//! What a file may hold. Each limit lies far above real files, and bounds the time and the memory
//! that a damaged one can take.

use crate::Error;

/// The size of a file that is parsed, and of a map's tilesets, templates and levels together.
pub const FILE_BYTES: usize = 256 << 20;
/// How deep JSON and plist values, a map's groups and its class properties may nest.
pub const DEPTH: usize = 64;
/// The memory that the values of a JSON file or a binary plist may take.
pub const TREE_BYTES: usize = 512 << 20;
/// How many times its own size a binary plist may take, since it can use one value many times.
pub const PLIST_GROWTH: usize = 256;
/// The elements and runs of text in an XML file.
pub const XML_NODES: u32 = 16_000_000;
/// The attributes of one XML element, and the namespaces of a file.
pub const XML_ATTRIBUTES: usize = 256;
/// The size of a number of any kind, so that sums and products of a few stay finite.
pub const MAGNITUDE: f64 = u32::MAX as f64;

/// The frames of an atlas, or of one animation of a skeleton.
pub const FRAMES: usize = 1_000_000;
/// The frames of all of an atlas's tags together.
pub const TAG_FRAMES: usize = 4_000_000;
/// The pixels of one frame, cel or tileset of an Aseprite file.
pub const CEL_PIXELS: usize = 1 << 26;
/// The pixels of all the frames and cels of an Aseprite file together.
pub const PAINTED_PIXELS: usize = 1 << 28;
/// The glyphs of a bitmap font.
pub const GLYPHS: usize = 1_200_000;

/// The armatures of a skeleton file, and the bones, slots, constraints, skins and animations of each.
pub const SKELETON_PARTS: usize = 4096;
/// The attachments of one armature.
pub const ATTACHMENTS: usize = 65_536;
/// The bones that pull on one vertex.
pub const VERTEX_WEIGHTS: usize = 64;
/// The numbers that the keys and meshes of a skeleton file come to.
pub const SKELETON_NUMBERS: usize = 32 << 20;

/// An emitter's capacity.
pub const PARTICLES: usize = 100_000;
/// An emitter's embedded image file, unzipped.
pub const EMBEDDED_TEXTURE_BYTES: usize = 64 << 20;

/// The tiles of an LDtk project, and those of a Tiled map that are not in cells.
pub const PLACEMENTS: usize = 8_000_000;
/// The cells of all of a map's tile layers, empty ones too.
pub const CELLS: usize = 64 << 20;
/// How many columns or rows from the origin a cell may lie.
pub const CELL_DISTANCE: usize = 1 << 22;
/// The tiles that no layer of a map uses. Further ones are left out of its tileset.
pub const UNUSED_TILES: usize = 1 << 18;
/// The layers of a map or of an Aseprite file, groups too.
pub const LAYERS: usize = 65_536;
/// The tilesets of a map, and likewise its images.
pub const TILESETS: usize = 65_536;
/// The distinct tiles that a map uses.
pub const TILES: usize = 1_000_000;
/// The tileset, template and level files that a map uses, and the tilesets of an Aseprite file.
pub const LINKED_FILES: usize = 4096;
/// The memory that a map's objects may take, with all that they inherit, and likewise the animations of a plist.
pub const OBJECT_BYTES: usize = 256 << 20;
/// The length of a path or of a property's full name in a map.
pub const NAME_BYTES: usize = 4096;

pub(crate) fn check(count: usize, limit: usize, things: &str) -> Result<(), Error> {
    if count > limit {
        return Err(Error::Damaged(format!("over the limit of {limit} {things}")));
    }
    Ok(())
}
