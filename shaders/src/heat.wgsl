@group(0) @binding(0) var counts: texture_2d<f32>;
// By the number of layers.
@group(0) @binding(1) var<uniform> colors: array<vec4f, 256>;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return colors[u32(textureLoad(counts, vec2u(pixel.xy), 0).r * 255.0 + 0.5)];
}
