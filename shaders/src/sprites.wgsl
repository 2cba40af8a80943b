// The draw for a view of plain sprites: smoothly filtered rectangles that are not shrunk, clipped or lit.
// Colours are premultiplied and stay in sRGB space.

const LAYER_MASK: u32 = (1u << (32u - 2u * TEXEL_BITS)) - 1u;

@group(0) @binding(1) var layers: texture_2d_array<f32>;
@group(0) @binding(2) var bilinear: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // The bits of four floats. The lowest of the last one hold the layer, which changes it by far less than
    // a level, and is cheaper than another varying.
    @location(1) @interpolate(flat, either) color: vec4u,
    // The least and the greatest uv whose filter reads no neighbour in the layer.
    @location(2) @interpolate(flat, either) bounds: vec4f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let bounds = vec4f(vec4(unpack_texel(in.reading.x), unpack_texel(in.reading.y))) + 0.5;
    var color = bitcast<vec4u>(in.color);
    color.w = (color.w & ~LAYER_MASK) | top_bits(in.reading.x);
    return Varyings(vec4(in.position, 0.0, 1.0), in.uv * view.texel_size, color, bounds * view.texel_size.xyxy);
}

fn shade(in: Varyings) -> vec4f {
    let uv = clamp(in.uv, in.bounds.xy, in.bounds.zw);
    return for_target(textureSampleLevel(layers, bilinear, uv, in.color.w & LAYER_MASK, 0.0) * bitcast<vec4f>(in.color));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return shade(in);
}
