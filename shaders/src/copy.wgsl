@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2u(pixel.xy), 0);
    return vec4f(srgb_to_linear(color.rgb), color.a);
}
