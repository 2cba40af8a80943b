// The profiler's ways to draw the same quads.

// Each fragment adds one step of an 8-bit channel, whether or not it would show.
@fragment
fn count_layers() -> @location(0) vec4f {
    return vec4f(1.0 / 255.0);
}

// A light grey picture, for the blend constant to colour.
@fragment
fn light_grey(in: Varyings) -> @location(0) vec4f {
    let color = shade(in);
    let brightness = max(color.r, max(color.g, color.b));
    let cover = max(color.a, brightness);
    return vec4f(vec3f(mix(brightness, cover, 0.5)), cover);
}
