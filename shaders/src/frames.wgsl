// The frame table, which says where each mip level of an image lies in the texture array.

// A frame's row has a texel for each level, and its extent in the last.
const LEVELS: u32 = 15;

// A frame's id has this many bits. What lies above them depends on the word.
const FRAME_BITS: u32 = 20;

struct Level {
    // The first and the last texel that may be read. The layer is above the first, and the number of
    // the frame's smallest level is above the last.
    first: u32,
    last: u32,
    // Where the frame's top left corner lies in the layer, though the texels there may not be stored.
    origin: u32,
    // The size of the whole frame at this level.
    size: u32,
}

@group(0) @binding(1) var frames: texture_2d<u32>;

fn level_of(frame: u32, level: u32) -> Level {
    let at = (frame & ((1u << FRAME_BITS) - 1u)) * (LEVELS + 1u) + level;
    let row = textureLoad(frames, table_texel(at), 0);
    return Level(row.x, row.y, row.z, row.w);
}

// The part of a region that one frame draws, and the next in the ring of that region's frames.
struct Extent {
    start: vec2f,
    end: vec2f,
    next: u32,
}

fn extent_of(frame: u32) -> Extent {
    let row = level_of(frame, LEVELS);
    return Extent(unpack_u16s(row.first), unpack_u16s(row.last), row.origin % (1u << FRAME_BITS));
}

// The frames of its image's normal map and emissive map, or 0 for none. The second lies in the top bits of two words.
fn maps_of(frame: u32) -> vec2u {
    let row = level_of(frame, LEVELS);
    return vec2(row.size % (1u << FRAME_BITS), (row.origin >> FRAME_BITS) | ((row.size >> FRAME_BITS) << (32u - FRAME_BITS)));
}

// The frame that draws the texel at `uv`, of the same region as `frame`. The uv must lie in the region.
fn frame_at(frame: u32, uv: vec2f) -> u32 {
    let first = frame & ((1u << FRAME_BITS) - 1u);
    var found = first;
    var extent = extent_of(found);
    while extent.next != first && !all((uv >= extent.start) & (uv < extent.end)) {
        found = extent.next;
        extent = extent_of(found);
    }
    return found;
}
