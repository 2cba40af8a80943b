// The draw for any view that `sprites.wgsl` cannot do. Colours are premultiplied and stay in sRGB space.

// Off if the view shrinks no image.
@id(1) override MIPS: bool = false;
// Off in a scene with no clips or masks.
@id(2) override CLIPS: bool = false;
// Off with no light in view and a white ambient light.
@id(3) override LIGHTS: bool = false;
// Off if the view shrinks no image more along one axis than along the other.
@id(4) override SQUEEZES: bool = false;

@group(0) @binding(5) var light_buffer: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
    // The rest are as `fetch` takes them.
    @location(1) uvs: vec4f,
    @location(2) @interpolate(flat, either) fine: vec4f,
    @location(3) @interpolate(flat, either) coarse: vec4f,
    @location(4) @interpolate(flat, either) rest: vec4u,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let chosen = filter_for(in.reading.x, in.reading.x >> FRAME_BITS, in.reading.y, SQUEEZES);
    let reading = chosen.reading;
    let uvs = in.uv.xyxy * chosen.scale + chosen.shift;
    return Varyings(vec4(in.position, 0.0, 1.0), in.color, uvs, reading.fine, reading.coarse, reading.rest);
}

// Applies the lights and the clips to a colour.
fn finish(shaded: vec4f, pixel: vec2f, sampling: u32) -> vec4f {
    var color = shaded;
    if LIGHTS && (sampling & UNLIT) == 0u {
        let lights = textureSampleLevel(light_buffer, bilinear, (pixel - view.light_corner) * view.light_scale, 0.0);
        color = vec4f(min(color.rgb * (unpack4x8unorm(view.ambient).rgb + lights.rgb), vec3f(1.0)), color.a);
    }
    let clip = sampling >> CLIP_SHIFT;
    if CLIPS && clip != 0u {
        color *= coverage(clip, pixel);
    }
    return for_target(color);
}

fn shade(in: Varyings) -> vec4f {
    let texel = fetch(in.uvs, Reading(in.fine, in.coarse, in.rest));
    return finish(texel * in.color, in.position.xy, in.rest.w);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return shade(in);
}
