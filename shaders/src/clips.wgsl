// Clips and masks, from the table that `project_clips.wgsl` makes for the camera.

@group(0) @binding(4) var clips: texture_2d<u32>;

fn clip_texel(first: vec2u, texel: u32) -> vec4u {
    return textureLoad(clips, first + vec2(texel, 0u), 0);
}

fn mask_alpha(row: vec2u, shares: vec2f) -> f32 {
    let reading = Reading(bitcast<vec4f>(clip_texel(row, 2u)), bitcast<vec4f>(clip_texel(row, 3u)), clip_texel(row, 4u));
    return fetch_with(Filter(reading, bitcast<vec4f>(clip_texel(row, 5u)), bitcast<vec4f>(clip_texel(row, 6u))), shares).a;
}

// The product over the rows from `first` outwards. The rows of one large mask are summed first.
fn coverage(first: u32, pixel: vec2f) -> f32 {
    var product = 1.0;
    var sum = 0.0;
    var at = first;
    loop {
        let row = table_texel(at * CLIP_TEXELS);
        let across = clip_texel(row, 0u);
        let down = clip_texel(row, 1u);
        let shares = vec3(pixel, 1.0) * mat2x3(bitcast<vec3f>(across.xyz), bitcast<vec3f>(down.xyz));
        let inside = saturate((0.5 - abs(shares)) * bitcast<vec2f>(vec2(down.w << 16u, down.w)) + 0.5);
        var alpha = inside.x * inside.y;
        if (across.w & UNTEXTURED) == 0u && alpha > 0.0 {
            alpha *= mask_alpha(row, shares);
        }
        sum += alpha;
        if (across.w & CONTINUES) == 0u {
            product *= min(sum, 1.0);
            sum = 0.0;
        }
        at = across.w >> CLIP_SHIFT;
        continuing {
            break if at == 0u || product <= 0.0;
        }
    }
    return product;
}
