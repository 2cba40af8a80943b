// The yardstick: the least that a sprite shader with a matrix palette can do.

struct Transform {
    x_axis: vec2f,
    y_axis: vec2f,
    offset: vec2f,
}

struct Vertex {
    @location(0) point: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) transform: u32,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) layer: u32,
}

@group(0) @binding(0) var<storage, read> transforms: array<Transform>;
@group(0) @binding(1) var layers: texture_2d_array<f32>;
@group(0) @binding(2) var bilinear: sampler;

@vertex
fn vertex(in: Vertex) -> Varyings {
    let to_screen = transforms[in.transform];
    let pixel = to_screen.x_axis * in.point.x + to_screen.y_axis * in.point.y + to_screen.offset;
    return Varyings(vec4f(pixel / vec2f(640.0, 360.0) - 1.0, 0.0, 1.0), in.uv, in.color, in.transform & 1u);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return textureSample(layers, bilinear, in.uv, in.layer) * in.color;
}
