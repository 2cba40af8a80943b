// Only a material that has further images gets this, so any other may use these names itself.

struct MaterialImage {
    size: vec2f,
    hitofude_frame: u32,
    hitofude_sampling: u32,
}

fn hitofude_image_at(at: u32) -> MaterialImage {
    let row = hitofude_track_texel(at);
    return MaterialImage(vec2f(row.xy), row.z, row.w);
}

fn sample_image(image: MaterialImage, uv: vec2f) -> vec4f {
    let at = clamp(uv * image.size + 1.0 / 1024.0, vec2(0.5), image.size - 0.5);
    return hitofude_fetch_with(hitofude_filter_for(hitofude_frame_at(image.hitofude_frame, at), 0u, image.hitofude_sampling, false), at);
}
