// Working out once for a shape how its pixels read the texture array.

const MAX_SAMPLES: f32 = 16;
const BYTE: u32 = 0xff;

// How to read one shape. It is the same for all its pixels.
struct Reading {
    // For each of two levels: the least and the greatest uv whose filter reads no neighbour. With
    // nearest filtering the second is instead the uv of the frame's first texel.
    fine: vec4f,
    coarse: vec4f,
    // A byte each for the two layers, the number of samples in a row, and the coarse level's share.
    // Then the bits of the step from one sample to the next, and `sampling`.
    rest: vec4u,
}

// The same, with what turns a uv in texels of the frame into the two that `fetch` takes.
struct Filter {
    reading: Reading,
    scale: vec4f,
    shift: vec4f,
}

fn bounds_of(level: Level) -> vec4f {
    return (vec4f(vec4(unpack_texel(level.first), unpack_texel(level.last))) + 0.5) * view.texel_size.xyxy;
}

// The low bits of `sampling` are the footprint's squeeze, which counts only with `squeezes`.
fn filter_for(frame: u32, level: u32, sampling: u32, squeezes: bool) -> Filter {
    let full = level_of(frame, 0u);
    var fine = full;
    var coarse = full;
    var scale = vec4(1.0);
    var count = 1.0;
    var span = vec2f();
    if MIPS {
        fine = level_of(frame, level / u32(LEVEL_STEPS));
        coarse = level_of(frame, (level + u32(LEVEL_STEPS) - 1u) / u32(LEVEL_STEPS));
        scale = select(scale, vec4(unpack_u16s(fine.size), unpack_u16s(coarse.size)) / unpack_u16s(full.size).xyxy, level > 0u);
    }
    if squeezes {
        // A squeezed shape takes several samples in a row.
        count = min(ceil(squeeze_ratio(sampling) - 0.25), MAX_SAMPLES);
        span = select(span, sample_span(Footprint(level, sampling)), count > 1.0);
    }
    let bytes = top_bits(fine.first) | (top_bits(coarse.first) << 8u) | (u32(count) << 16u) | ((level & BYTE) << 24u);
    let step = bitcast<vec2u>(span / max(count - 1.0, 1.0) * view.texel_size);
    let shift = vec4(unpack_i16s(fine.origin), unpack_i16s(coarse.origin)) - vec4(span * 0.5, span * 0.25);
    let texel = view.texel_size.xyxy;
    var out = Filter(Reading(bounds_of(fine), bounds_of(coarse), vec4(bytes, step, sampling)), scale * texel, shift * texel);
    if (sampling & NEAREST) != 0u {
        // A uv of the whole layer is too coarse to round, so the second one stays in texels of the frame.
        out.reading.coarse = (shift + 0.5) * texel;
        out.scale = vec4(1.0);
        out.shift = vec4f();
    }
    return out;
}
