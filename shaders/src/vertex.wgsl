// What the draws of quads share.

// For an sRGB target that cannot be avoided: opaque colours are exact, and blending is linear.
@id(0) override SRGB_TARGET: bool = false;

// As `expand.wgsl` writes it.
struct Vertex {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) reading: vec2u,
}

fn for_target(color: vec4f) -> vec4f {
    if SRGB_TARGET {
        let cover = max(max(color.a, color.r), max(max(color.g, color.b), 1e-6));
        return vec4f(srgb_to_linear(color.rgb / cover) * cover, color.a);
    }
    return color;
}
