// Lighting an image by its normal map, and adding its emissive map.

// The light buffer's other two planes. Each has the light times one part of its direction on the target, and the alphas
// of all three have the part that points at the viewer.
@group(0) @binding(9) var light_across: texture_2d<f32>;
@group(0) @binding(10) var light_down: texture_2d<f32>;

// What the maps say of the pixel that is being shaded. The normal is on the target's axes, and 0 if there is none.
var<private> surface_normal: vec3f;
var<private> emission: vec3f;

fn fetch_map(frame: u32, source: Source, uv: vec2f) -> vec4f {
    let part = frame_at(frame, clamp(uv, vec2f(), source.size - 0.5));
    return fetch_with(filter_for(part, source.frame >> FRAME_BITS, source.chosen.reading.rest.w, SQUEEZES), uv);
}

fn read_maps(source: Source, uv: vec2f, step: mat2x2f) {
    let maps = maps_of(source.frame);
    if maps.x != 0u {
        let texel = fetch_map(maps.x, source, uv);
        let own = (texel.rgb * 255.0 - 128.0 * texel.a) / 127.0 + vec3(0.0, 0.0, 1.001 - texel.a);
        // The image's axes follow from its uvs, however it is flipped or turned.
        let axes = transpose(step);
        let lengths = max(vec2(length(axes[0]), length(axes[1])), vec2(1e-20));
        surface_normal = normalize(vec3(axes * (own.xy * vec2(1.0, -1.0) / lengths), own.z));
    }
    if maps.y != 0u {
        emission = fetch_map(maps.y, source, uv).rgb;
    }
}

fn lit_by_maps(color: vec4f, pixel: vec2f, sampling: u32) -> vec3f {
    var light = vec3(1.0);
    if LIGHTS && (sampling & UNLIT) == 0u {
        let uv = light_uv(pixel);
        let all = textureSampleLevel(light_buffer, bilinear, uv, 0.0);
        light = all.rgb;
        if any(surface_normal != vec3f()) {
            let across = textureSampleLevel(light_across, bilinear, uv, 0.0);
            let down = textureSampleLevel(light_down, bilinear, uv, 0.0);
            light = max(mat3x3(across.rgb, down.rgb, vec3(all.a, across.a, down.a)) * surface_normal, vec3f());
        }
        light += unpack4x8unorm(view.ambient).rgb;
    }
    return min(color.rgb * light + emission * color.a, vec3(1.0));
}
