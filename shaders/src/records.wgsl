// The records of shapes, patterns and debug marks in the track table. `shape_row.rs` documents their first two
// texels, and `records.rs` the rest.

// The bits of a record's flags.
const ARC: u32 = 0x1;
const PATH: u32 = 0x2;
const PATTERN: u32 = 0x4;
const GLYPH: u32 = 0x8;
const RADII: u32 = 0x10;
const DISC: u32 = 0x20;
const ROUND_JOIN: u32 = 0x40;
const BEVEL_JOIN: u32 = 0x80;
const ROUND_CAP: u32 = 0x100;
const SQUARE_CAP: u32 = 0x200;
const LINEAR_GRADIENT: u32 = 0x400;
const RADIAL_GRADIENT: u32 = 0x800;
const MARK: u32 = 0x1000;
const LINE: u32 = 0x2000;
const REPEAT_X: u32 = 0x4000;
const REPEAT_Y: u32 = 0x8000;
const LINEAR_FILL: u32 = 0x10000;
const RADIAL_FILL: u32 = 0x20000;

// Where its other parts start, in texels.
const DETAILS: u32 = 2;
const GRADIENT: u32 = 3;

// In a vertex's `bits`, above the low bits of its quad's `sampling`: which of a triangle's edges are smooth,
// and then `FRINGE`.
const EDGES_SHIFT: u32 = 8;
// The quad is the outer half of the triangle's first edge.
const FRINGE: u32 = 8;

struct ShapeRow {
    half_size: vec2f,
    half_width: f32,
    flags: u32,
    fill: u32,
    stroke: u32,
    place: vec2f,
}

fn track_texel(at: u32) -> vec4u {
    return textureLoad(tracks, table_texel(at), 0);
}

fn track_numbers(at: u32) -> vec4f {
    return bitcast<vec4f>(track_texel(at));
}

fn unpack_shape_row(first: vec4u, second: vec4u) -> ShapeRow {
    return ShapeRow(bitcast<vec2f>(first.xy), bitcast<f32>(first.z), first.w, second.x, second.y, bitcast<vec2f>(second.zw));
}

// The first texel of a debug mark as that of a box. A line is a box of no height.
fn as_box(first: vec4u) -> vec4u {
    let numbers = bitcast<vec3f>(first.xyz);
    let half_size = select(numbers.xy, vec2(length(numbers.xy), 0.0), (first.w & LINE) != 0u);
    return vec4(bitcast<vec3u>(vec3(half_size, numbers.z * select(1.0, view.screen_pixel, (first.w & MARK) != 0u))), first.w);
}

// Half the size of a box that holds the stroke too.
fn reach_of(row: ShapeRow) -> vec2f {
    return row.half_size + row.half_width * select(1.0, 1.5, (row.flags & SQUARE_CAP) != 0u);
}
