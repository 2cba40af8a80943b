// Filtering a frame of the texture array without reading its neighbours. Mip levels are separate
// rectangles of the array, so the shader mixes two of them itself.

@group(0) @binding(2) var layers: texture_2d_array<f32>;
@group(0) @binding(3) var bilinear: sampler;

fn sample_within(uv: vec2f, bounds: vec4f, layer: u32) -> vec4f {
    return textureSampleLevel(layers, bilinear, clamp(uv, bounds.xy, bounds.zw), layer, 0.0);
}

fn fetch(uvs: vec4f, reading: Reading) -> vec4f {
    let bytes = reading.rest.x;
    var uv = select(uvs.xy, floor(uvs.zw) * view.texel_size + reading.coarse.xy, (reading.rest.w & NEAREST) != 0u);
    var bounds = reading.fine;
    var layer = bytes & BYTE;
    let share = f32(bytes >> 24u) / LEVEL_STEPS;
    if !SQUEEZES {
        let fine = sample_within(uv, bounds, layer);
        if MIPS && share > 0.0 {
            return mix(fine, sample_within(uvs.zw, reading.coarse, (bytes >> 8u) & BYTE), share);
        }
        return fine;
    }
    // One loop takes the fine level's samples and then the coarse one's. It tests at its end, because a
    // software adapter would otherwise run its body once more.
    let count = (bytes >> 16u) & BYTE;
    let total = select(count, 2u * count, share > 0.0);
    var step = bitcast<vec2f>(reading.rest.yz);
    var weight = 1.0 - share;
    var sum = vec4f();
    var taken = 0u;
    loop {
        if taken == count {
            uv = uvs.zw;
            bounds = reading.coarse;
            layer = (bytes >> 8u) & BYTE;
            step *= 0.5;
            weight = share;
        }
        sum += sample_within(uv, bounds, layer) * weight;
        continuing {
            uv += step;
            taken++;
            break if taken >= total;
        }
    }
    return sum / f32(count);
}

// `uv` is in texels of the frame.
fn fetch_with(chosen: Filter, uv: vec2f) -> vec4f {
    return fetch(uv.xyxy * chosen.scale + chosen.shift, chosen.reading);
}
