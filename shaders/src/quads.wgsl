// One instance is one page of quad ids, and a vertex pulls the rest: page -> quad -> matrix.
// Colours are premultiplied and stay in sRGB space. `batch/layout.rs` documents each field.

const PAGE_SIZE: u32 = 64;
const NO_QUAD: u32 = 0xffffffff;
// In place of a page: one quad of the camera's background colour.
const BACKDROP: u32 = 0xffffffff;
const CELL_SIZE: f32 = 1024;
const UV_STEPS: f32 = 32;
const NEAREST: u32 = 0x10000;
const LAYER_SIZE: f32 = 2048;
const MIP_LEVELS: u32 = 3;

struct Quad {
    corners: array<vec2f, 4>,
    uv: vec2u,
    frame: vec2u,
    cell: u32,
    color: u32,
    matrix: u32,
    sampling: u32,
}

struct Basis {
    x_axis: vec2f,
    y_axis: vec2f,
    tint: u32,
    padding: u32,
}

struct View {
    x_axis: vec2f,
    y_axis: vec2f,
    center: vec2f,
    center_in_clip: vec2f,
    pixels_per_unit: f32,
    background: u32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> quads: array<Quad>;
@group(0) @binding(2) var<storage, read> offsets: array<vec2f>;
@group(0) @binding(3) var<storage, read> bases: array<Basis>;
@group(0) @binding(4) var<storage, read> pages: array<u32>;
@group(0) @binding(5) var layers: texture_2d_array<f32>;
@group(0) @binding(6) var trilinear: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    // In texels of the layer.
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // The least and greatest uv whose filter stays inside the sprite's frame.
    @location(2) @interpolate(flat, either) bounds: vec4f,
    @location(3) @interpolate(flat, either) level: f32,
    @location(4) @interpolate(flat, either) sampling: u32,
}

fn halves(pair: u32) -> vec2f {
    return vec2f(vec2u(pair & 0xffffu, pair >> 16u));
}

// The mip level for a quad whose sides span `texels` and, on the target, `across` and `down`.
// A quad is affine, so one level serves all of it, and every backend picks the same.
fn mip_level(texels: vec2f, across: vec2f, down: vec2f) -> f32 {
    let area = max(abs(across.x * down.y - across.y * down.x), 1e-20);
    let texels_per_pixel = max(texels.x * length(down), texels.y * length(across)) / area;
    // Rounding must not blur a sprite that is drawn at its own size.
    return select(0.0, min(log2(texels_per_pixel), f32(MIP_LEVELS - 1)), texels_per_pixel > 1.001);
}

// The centres of the first and last texels that lie wholly inside `frame` at a mip level.
fn inner_texels(frame: vec4f, level: f32) -> vec4f {
    let size = f32(1u << u32(ceil(level)));
    return vec4f(ceil(frame.xy / size) + 0.5, floor(frame.zw / size) - 0.5) * size;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) page: u32) -> Varyings {
    let side = vec2((index & 1u) != 0u, (index & 2u) != 0u);
    // Unused slots keep this position, so their triangles have no area.
    var out = Varyings(vec4f(-1.0, -1.0, 0.0, 1.0), vec2f(), vec4f(), vec4f(), 0.0, 0u);
    if page == BACKDROP {
        if index < 4u {
            // The scissor cuts it to the viewport. The first image of layer 0 is white.
            out.position = vec4f(select(vec2f(-1.0), vec2f(1.0), side), 0.0, 1.0);
            out.color = unpack4x8unorm(view.background);
            out.bounds = vec4f(4.5);
        }
        return out;
    }
    let id = pages[page * PAGE_SIZE + index / 4u];
    if id == NO_QUAD {
        return out;
    }
    let matrix = quads[id].matrix;
    let basis = bases[matrix];
    let linear = mat2x2(basis.x_axis, basis.y_axis);

    // The large terms cancel first, so a quad far from the origin keeps its shape.
    let cell = (halves(quads[id].cell) - 32768.0) * CELL_SIZE;
    let origin = (offsets[matrix] - view.center) + linear * cell;
    let from_center = origin + linear * quads[id].corners[index & 3u];
    out.position = vec4f(mat2x2(view.x_axis, view.y_axis) * from_center + view.center_in_clip, 0.0, 1.0);
    out.color = unpack4x8unorm(quads[id].color) * unpack4x8unorm(basis.tint);

    let first_uv = halves(quads[id].uv.x) / UV_STEPS;
    let last_uv = halves(quads[id].uv.y) / UV_STEPS;
    out.uv = select(first_uv, last_uv, side);
    out.sampling = quads[id].sampling;
    if (out.sampling & NEAREST) == 0u {
        let to_pixels = linear * view.pixels_per_unit;
        let first = quads[id].corners[0];
        let across = to_pixels * (quads[id].corners[1] - first);
        let down = to_pixels * (quads[id].corners[2] - first);
        out.level = mip_level(last_uv - first_uv, across, down);
    }
    // A small frame may hold no whole texel of a small level; then a larger level must do.
    let frame = vec4f(halves(quads[id].frame.x), halves(quads[id].frame.y));
    out.bounds = inner_texels(frame, out.level);
    for (var tries = 1u; tries < MIP_LEVELS; tries++) {
        if any(out.bounds.xy > out.bounds.zw) {
            out.level = max(ceil(out.level) - 1.0, 0.0);
            out.bounds = inner_texels(frame, out.level);
        }
    }
    return out;
}

fn shade(in: Varyings) -> vec4f {
    // The nudge settles a pixel centre that falls exactly between two texels.
    let snapped = floor(in.uv + 1.0 / 256.0) + 0.5;
    let uv = clamp(select(in.uv, snapped, (in.sampling & NEAREST) != 0u), in.bounds.xy, in.bounds.zw);
    return textureSampleLevel(layers, trilinear, uv / LAYER_SIZE, in.sampling & 0xffffu, in.level) * in.color;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return shade(in);
}

// For an sRGB target that cannot be avoided: opaque colours are exact, and blending is linear.
@fragment
fn fragment_for_srgb(in: Varyings) -> @location(0) vec4f {
    let color = shade(in);
    let cover = max(max(color.a, color.r), max(max(color.g, color.b), 1e-6));
    return vec4f(srgb_to_linear(color.rgb / cover) * cover, color.a);
}
