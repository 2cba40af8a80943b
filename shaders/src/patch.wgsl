// Every table is addressed in units here, whatever its rows hold. A unit is 16 bytes of a table that is a
// texture, and 8 bytes of any other.

// The edits to one table: `rows` row numbers at `indices`, then their contents at `contents`.
// Both are offsets into `Patch.words`.
struct Section {
    rows: u32,
    units_per_row: u32,
    indices: u32,
    contents: u32,
}

struct Patch {
    sections: array<Section, 10>,
    words: array<u32>,
}

@group(0) @binding(0) var<storage, read> edits: Patch;
@group(0) @binding(1) var quads: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(2) var<storage, read_write> offsets: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> bases: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> tints: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> pages: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> clips: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> parallaxes: array<vec2u>;
@group(0) @binding(8) var tracks: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(9) var<storage, read_write> looks: array<vec2u>;

const WORKGROUP_SIZE: u32 = 64;

const QUADS: u32 = 0;
const TRACKS: u32 = 7;
// Each index of this section is two words: a quad, and which of the contents becomes its third texel.
const SWAPS: u32 = 9;

// x is a unit within a section; y picks the section.
@compute @workgroup_size(WORKGROUP_SIZE)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    let section = edits.sections[id.y];
    let row = id.x / section.units_per_row;
    if row >= section.rows {
        return;
    }
    let index = section.indices + select(row, 2u * row, id.y == SWAPS);
    var to = edits.words[index] * section.units_per_row + id.x % section.units_per_row;
    var at = section.contents + select(2u, 4u, id.y == QUADS || id.y == TRACKS) * id.x;
    if id.y == SWAPS {
        to = 4u * to + 2u;
        at = section.contents + 4u * edits.words[index + 1u];
    }
    let unit = vec2u(edits.words[at], edits.words[at + 1u]);
    switch id.y {
        case QUADS, SWAPS: { textureStore(quads, table_texel(to), vec4(unit, edits.words[at + 2u], edits.words[at + 3u])); }
        case TRACKS: { textureStore(tracks, table_texel(to), vec4(unit, edits.words[at + 2u], edits.words[at + 3u])); }
        case 1u: { offsets[to] = unit; }
        case 2u: { bases[to] = unit; }
        case 3u: { tints[to] = unit; }
        case 4u: { pages[to] = unit; }
        case 5u: { clips[to] = unit; }
        case 6u: { parallaxes[to] = unit; }
        default: { looks[to] = unit; }
    }
}
