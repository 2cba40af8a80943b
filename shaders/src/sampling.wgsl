// Reading a frame of the texture array without reading its neighbours.

struct UvClamp {
    // The least and greatest uv whose filter stays inside the frame.
    bounds: vec4f,
    level: f32,
}

// Bounds are whole numbers of half texels.
fn pack_clamp(uv_clamp: UvClamp) -> vec3u {
    let steps = vec4u(uv_clamp.bounds * 2.0);
    return vec3u(steps.xz | (steps.yw << vec2(16u)), bitcast<u32>(uv_clamp.level));
}

fn unpack_clamp(packed: vec3u) -> UvClamp {
    return UvClamp(vec4f(unpack_u16s(packed.x), unpack_u16s(packed.y)) * 0.5, bitcast<f32>(packed.z));
}

// The mip level for a shape whose two edges span `uv_edges` texels and `edges` pixels.
// A shape is affine, so one level serves all of it, and every backend picks the same.
fn mip_level(uv_edges: mat2x2f, edges: mat2x2f) -> f32 {
    let along_u = length(uv_edges[0].x * edges[1] - uv_edges[1].x * edges[0]);
    let along_v = length(uv_edges[0].y * edges[1] - uv_edges[1].y * edges[0]);
    let texels_per_pixel = max(along_u, along_v) / max(abs(cross2(edges[0], edges[1])), 1e-20);
    // Rounding must not blur a sprite that is drawn at its own size.
    return select(0.0, min(log2(texels_per_pixel), f32(MIP_LEVELS - 1)), texels_per_pixel > 1.001);
}

// The centres of the first and last texels that lie wholly inside `frame` at a mip level.
fn inner_texels(frame: vec4f, level: f32) -> vec4f {
    let size = f32(1u << u32(ceil(level)));
    return vec4f(ceil(frame.xy / size) + 0.5, floor(frame.zw / size) - 0.5) * size;
}

fn clamp_for(packed_frame: vec2u, sampling: u32, wanted_level: f32) -> UvClamp {
    let frame = vec4f(unpack_u16s(packed_frame.x), unpack_u16s(packed_frame.y));
    var level = select(wanted_level, 0.0, (sampling & NEAREST) != 0u);
    var bounds = inner_texels(frame, level);
    // A small frame may hold no whole texel of a small level; then a larger level must do.
    for (var tries = 1u; tries < MIP_LEVELS; tries++) {
        if any(bounds.xy > bounds.zw) {
            level = max(ceil(level) - 1.0, 0.0);
            bounds = inner_texels(frame, level);
        }
    }
    return UvClamp(bounds, level);
}

// `uv` is in texels of the layer.
fn fetch(uv: vec2f, uv_clamp: UvClamp, sampling: u32) -> vec4f {
    // The nudge settles a pixel centre that falls exactly between two texels.
    let snapped = floor(uv + 1.0 / 256.0) + 0.5;
    let inside = clamp(select(uv, snapped, (sampling & NEAREST) != 0u), uv_clamp.bounds.xy, uv_clamp.bounds.zw);
    return textureSampleLevel(layers, trilinear, inside / LAYER_SIZE, sampling & LAYER_BITS, uv_clamp.level);
}
