// The switches and the last step that `general.wgsl` and `looks.wgsl` share.

// Off if the view shrinks no image.
@id(1) override MIPS: bool = false;
// Off in a scene with no clips or masks.
@id(2) override CLIPS: bool = false;
// Off with no light in view and a white ambient light.
@id(3) override LIGHTS: bool = false;
// Off if the view shrinks no image more along one axis than along the other.
@id(4) override SQUEEZES: bool = false;

@group(0) @binding(5) var light_buffer: texture_2d<f32>;

// The share of the pixel that its clips let through, once it is finished.
var<private> unclipped: f32 = 1.0;

fn light_uv(pixel: vec2f) -> vec2f {
    return (pixel - view.light_corner) * view.light_scale;
}

// Applies the lights and the clips to a colour.
fn finish(shaded: vec4f, pixel: vec2f, sampling: u32) -> vec4f {
    var color = shaded;
    if LIGHTS && (sampling & UNLIT) == 0u {
        let lights = textureSampleLevel(light_buffer, bilinear, light_uv(pixel), 0.0);
        color = vec4f(min(color.rgb * (unpack4x8unorm(view.ambient).rgb + lights.rgb), vec3f(1.0)), color.a);
    }
    let clip = sampling >> CLIP_SHIFT;
    if CLIPS && clip != 0u {
        unclipped = coverage(clip, pixel);
        color *= unclipped;
    }
    return for_target(color);
}

// Filtering leaves two tiles that fit together each partly clear along the joint, and the background would show.
// With firm edges, a pixel that is a quarter covered is opaque.
fn firmed(texel: vec4f, sampling: u32) -> vec4f {
    return texel / select(1.0, max(texel.a, 0.25), (sampling & FIRM) != 0u);
}
