// The tables that a draw reads. `layout.rs` documents each field.

const PAGE_SIZE: u32 = 64;
const NO_QUAD: u32 = 0xffffffff;
// In place of a page: one quad of the camera's background colour.
const BACKGROUND: u32 = 0xffffffff;
const CELL_SIZE: f32 = 1024;
const UV_STEPS: f32 = 32;
const LAYER_SIZE: f32 = 2048;
const MIP_LEVELS: u32 = 3;

// The bits of `sampling`.
const LAYER_BITS: u32 = 0xff;
const NEAREST: u32 = 0x100;
const SNAPS: u32 = 0x200;
const TRIANGLE: u32 = 0x400;
const UNLIT: u32 = 0x800;
const CLIP_SHIFT: u32 = 12;
const UNTEXTURED: u32 = 0x200;
const CONTINUES: u32 = 0x400;

struct Quad {
    // Floats, but a triangle keeps integers in the last.
    corners: array<vec2u, 4>,
    uv: vec2u,
    frame: vec2u,
    cell: u32,
    color: u32,
    matrix: u32,
    sampling: u32,
}

struct Tint {
    color: u32,
    parallax: u32,
}

struct Parallax {
    x_axis: vec2f,
    y_axis: vec2f,
    offset: vec2f,
}

struct Clip {
    start: vec2f,
    end: vec2f,
    uv: vec2u,
    frame: vec2u,
    matrix: u32,
    next: u32,
    sampling: u32,
    padding: u32,
}

struct View {
    x_axis: vec2f,
    y_axis: vec2f,
    center: vec2f,
    center_in_clip: vec2f,
    target_size: vec2f,
    pixels_per_unit: f32,
    background: u32,
    seconds: f32,
    ambient: u32,
    light_corner: vec2f,
    light_scale: vec2f,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> quads: array<Quad>;
@group(0) @binding(2) var<storage, read> offsets: array<vec2f>;
@group(0) @binding(3) var<storage, read> bases: array<vec4f>;
@group(0) @binding(4) var<storage, read> tints: array<Tint>;
@group(0) @binding(5) var<storage, read> pages: array<u32>;
@group(0) @binding(6) var<storage, read> clips: array<Clip>;
@group(0) @binding(7) var<storage, read> parallaxes: array<Parallax>;
@group(0) @binding(8) var layers: texture_2d_array<f32>;
@group(0) @binding(9) var trilinear: sampler;
@group(0) @binding(10) var light_buffer: texture_2d<f32>;

fn basis_of(matrix: u32) -> mat2x2f {
    let axes = bases[matrix];
    return mat2x2(axes.xy, axes.zw);
}

// The world translation of a palette entry, relative to the camera's centre. Under a parallax, that
// is the centre as the subtree sees it.
fn origin_of(matrix: u32) -> vec2f {
    var center = view.center;
    if PARALLAX && tints[matrix].parallax != 0u {
        let row = parallaxes[tints[matrix].parallax];
        center = row.x_axis * center.x + row.y_axis * center.y + row.offset;
    }
    return offsets[matrix] - center;
}

fn unpack_u16s(pair: u32) -> vec2f {
    return vec2f(vec2u(pair & 0xffffu, pair >> 16u));
}

fn cross2(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
