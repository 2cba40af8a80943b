// Reading an image anywhere, for sprites that repeat or are partly filled and for materials.

// All that is needed to read one quad's image.
struct Source {
    chosen: Filter,
    // With its level.
    frame: u32,
    size: vec2f,
}

// A large image has several frames, and `uv` may lie in another than the quad's. A view that reads one in
// this way always has `SQUEEZES`, so the cheaper variants can leave that out.
fn fetch_anywhere(source: Source, uv: vec2f) -> vec4f {
    var chosen = source.chosen;
    if SQUEEZES && extent_of(source.frame).next != source.frame % (1u << FRAME_BITS) {
        let frame = frame_at(source.frame, clamp(uv, vec2f(), source.size - 0.5));
        chosen = filter_for(frame, source.frame >> FRAME_BITS, chosen.reading.rest.w, true);
    }
    return fetch_with(chosen, uv);
}

fn repeated_axes(flags: u32) -> vec2<bool> {
    return (vec2(flags) & vec2(REPEAT_X, REPEAT_Y)) != vec2(0u);
}

fn wrapped(uv: vec2f, size: vec2f, flags: u32) -> vec2f {
    return select(uv, uv - floor(uv / size) * size, repeated_axes(flags));
}

// The filter stops at a frame's edges, so within half a texel of a seam the opposite edge is mixed in here.
fn fetch_repeating(source: Source, uv: vec2f, flags: u32) -> vec4f {
    let texel = exp2(f32(source.frame >> FRAME_BITS) / LEVEL_STEPS);
    let is_smooth = (source.chosen.reading.rest.w & NEAREST) == 0u;
    let opposite = select(source.size, vec2f(), 2.0 * uv > source.size);
    let share = select(vec2f(), saturate(0.5 - min(uv, source.size - uv) / texel), repeated_axes(flags) & vec2(is_smooth));
    // A bit for each axis that needs it. The loop takes every subset of those.
    let needed = u32(share.x > 0.0) + 2u * u32(share.y > 0.0);
    var sides = 0u;
    var sum = vec4f();
    loop {
        let is_opposite = (vec2(sides) & vec2(1u, 2u)) != vec2(0u);
        let weights = select(1.0 - share, share, is_opposite);
        sum += fetch_anywhere(source, select(uv, opposite, is_opposite)) * (weights.x * weights.y);
        continuing {
            sides = (sides - needed) & needed;
            break if sides == 0u;
        }
    }
    return sum;
}

// The share of a pixel that a pattern's fill lets through. `texels` are the uvs of its first and last corners.
fn fill_cover(row: ShapeRow, texels: vec4f, uv: vec2f, uv_step: mat2x2f) -> f32 {
    let scale = 2.0 * row.half_size / (texels.zw - texels.xy);
    let point = (uv - texels.xy) * scale - row.half_size;
    let step = mat2x2(uv_step[0] * scale, uv_step[1] * scale);
    if (row.flags & RADIAL_FILL) != 0u {
        return wedge_cover(point, row.place, step);
    }
    return edge_cover(row.place.y - dot(point, bearing(row.place.x)), bearing(row.place.x), step);
}
