// Reading the pictures of layers, of backdrops and of the steps of their effects. `layout.rs` documents `GpuPatch`.

// The pictures that a camera keeps, or for a step of an effect those that the step before it made.
@group(0) @binding(8) var pictures: texture_2d<f32>;

struct Patch {
    bounds: vec4f,
    mapping: vec4f,
}

// The colour at a point of the target.
fn patch_at(source: Patch, pixel: vec2f) -> vec4f {
    let texel = pixel * source.mapping.z + source.mapping.xy;
    let inside = clamp(texel, source.bounds.xy, source.bounds.zw);
    // A clear edge fades as it would if the patch had clear texels around it.
    let fade = saturate(1.0 - abs(texel - inside) * source.mapping.w);
    return textureSampleLevel(pictures, bilinear, inside / vec2f(textureDimensions(pictures)), 0.0) * (fade.x * fade.y);
}
