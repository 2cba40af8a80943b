// Enlarges the picture of a low-resolution camera. Its texels stay square, and mix across one pixel.

struct Enlargement {
    // The picture's texel at a pixel of the target is pixel × `scale` + `shift`.
    scale: vec2f,
    shift: vec2f,
}

@group(0) @binding(0) var<uniform> enlargement: Enlargement;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

// One quad that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = sharpened(pixel.xy * enlargement.scale + enlargement.shift, enlargement.scale);
    return for_target(textureSampleLevel(picture, bilinear, texel / vec2f(textureDimensions(picture)), 0.0));
}
