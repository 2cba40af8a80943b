// What a material's WGSL may use. This comes after the material's own text and its parameters, and
// before a copy of the engine's shader in which every name has the prefix `hitofude_`.

struct Fragment {
    color: vec4f,
    tint: vec4f,
    uv: vec2f,
    size: vec2f,
    position: vec2f,
    world: vec2f,
    time: f32,
    looped_time: f32,
    hitofude_filter: hitofude_Filter,
    hitofude_frame: u32,
}

struct hitofude_MaterialVaryings {
    @builtin(position) position: vec4f,
    // In texels of the frame.
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    // The frame with its level, and its size.
    @location(2) @interpolate(flat, either) frame: vec2u,
    // The rest make up a `Filter`.
    @location(3) @interpolate(flat, either) fine: vec4f,
    @location(4) @interpolate(flat, either) coarse: vec4f,
    @location(5) @interpolate(flat, either) rest: vec4u,
    @location(6) @interpolate(flat, either) scale: vec4f,
    @location(7) @interpolate(flat, either) shift: vec4f,
}

@vertex
fn hitofude_material_vertex(in: hitofude_Vertex) -> hitofude_MaterialVaryings {
    let frame = vec2(in.reading.x, hitofude_level_of(in.reading.x, 0u).size);
    let chosen = hitofude_filter_for(frame.x, frame.x >> hitofude_FRAME_BITS, in.reading.y, hitofude_SQUEEZES);
    let reading = chosen.reading;
    return hitofude_MaterialVaryings(vec4(in.position, 0.0, 1.0), in.uv, in.color, frame, reading.fine, reading.coarse, reading.rest, chosen.scale, chosen.shift);
}

fn sample(in: Fragment, uv: vec2f) -> vec4f {
    // The small step makes a uv that is exactly on a texel's edge read the texel that starts there.
    let at = clamp(uv, vec2f(), vec2(1.0)) * in.size + 1.0 / 1024.0;
    // A large image has several frames, and the uv may lie in another. A view that shows one with a
    // material always has `SQUEEZES`, so the cheaper variants can leave this out.
    var chosen = in.hitofude_filter;
    if hitofude_SQUEEZES && hitofude_extent_of(in.hitofude_frame).next != in.hitofude_frame % (1u << hitofude_FRAME_BITS) {
        let frame = hitofude_frame_at(in.hitofude_frame, min(at, in.size - 0.5));
        chosen = hitofude_filter_for(frame, in.hitofude_frame >> hitofude_FRAME_BITS, chosen.reading.rest.w, true);
    }
    let texel = hitofude_fetch_with(chosen, at);
    return select(vec4f(), texel, all(abs(uv - 0.5) <= 0.5001 + 1.0 / (128.0 * in.size)));
}

// The world point at a pixel, relative to the camera's centre.
fn hitofude_from_center(pixel: vec2f) -> vec2f {
    let point = (pixel / hitofude_view.target_size - 0.5) * vec2f(2.0, -2.0) - hitofude_view.center_in_clip;
    let axes = mat2x2(hitofude_view.x_axis, hitofude_view.y_axis);
    return vec2f(hitofude_perp_dot(point, axes[1]), hitofude_perp_dot(axes[0], point)) / hitofude_perp_dot(axes[0], axes[1]);
}

@fragment
fn hitofude_material(in: hitofude_MaterialVaryings) -> @location(0) vec4f {
    let chosen = hitofude_Filter(hitofude_Reading(in.fine, in.coarse, in.rest), in.scale, in.shift);
    let size = hitofude_unpack_u16s(in.frame.y);
    let color = hitofude_fetch_with(chosen, in.uv) * in.color;
    let world = hitofude_view.center + hitofude_from_center(in.position.xy);
    let given = Fragment(color, in.color, in.uv / size, size, in.position.xy, world, hitofude_view.seconds, hitofude_view.looped_seconds, chosen, in.frame.x);
    return hitofude_finish(material(given), in.position.xy, in.rest.w);
}
