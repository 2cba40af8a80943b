// A minimal shader for textured quads. Colours are premultiplied.

struct Matrix {
    axes: vec4f,
    translation: vec4f,
}

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var<uniform> palette: array<Matrix, 30>;

struct Vertex {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) matrix: u32,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

fn at_pixel(pixel: vec2f, in: Vertex) -> Varyings {
    return Varyings(vec4f(pixel / vec2f(640.0, -360.0) + vec2f(-1.0, 1.0), 0.0, 1.0), in.uv, in.color);
}

@vertex
fn on_screen(in: Vertex) -> Varyings {
    return at_pixel(in.position, in);
}

@vertex
fn by_matrix(in: Vertex) -> Varyings {
    let matrix = palette[in.matrix];
    return at_pixel(mat2x2(matrix.axes.xy, matrix.axes.zw) * in.position + matrix.translation.xy, in);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return textureSample(atlas, bilinear, in.uv) * in.color;
}
