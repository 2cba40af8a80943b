// The draw for a view with more than `sprites.wgsl` can do, and less than `looks.wgsl` is for. Colours are premultiplied and stay in sRGB space.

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

fn shade(in: Varyings) -> vec4f {
    let texel = fetch(in.uvs, Reading(in.fine, in.coarse, in.rest));
    return finish(firmed(texel, in.rest.w) * in.color, in.position.xy, in.rest.w);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return shade(in);
}
