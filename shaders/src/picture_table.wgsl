// A camera's table of the pictures that it shows. `layout.rs` documents `GpuPicture`, whose texels these are.

const PICTURE_AREA: u32 = 0;
const PICTURE_PATCH: u32 = 1;
const PICTURE_WORDS: u32 = 3;
const PICTURE_FRAME: u32 = 4;
const PICTURE_SIZE: u32 = 5;
const PICTURE_TEXELS: u32 = 6;

// In a vertex's `bits`: its quad shows a picture, and that is a backdrop.
const PICTURE: u32 = 0x1000;
const PANE: u32 = 0x2000;
// Beside `PANE`: it takes the place of what lies behind it.
const REPLACES: u32 = 0x8;

fn picture_texel(at: u32) -> vec4u {
    return textureLoad(picture_table, table_texel(at), 0);
}

fn picture_numbers(at: u32) -> vec4f {
    return bitcast<vec4f>(picture_texel(at));
}

// The table starts with a shift and a scale that apply to all its pictures, for the profiler's view from afar.
fn picture_zoom() -> vec3f {
    return picture_numbers(0u).xyz;
}
