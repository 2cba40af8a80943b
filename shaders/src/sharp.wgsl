// Moves a uv towards the middle of its texel, so that two texels mix across one pixel only. The uv is in
// texels, and a pixel spans `pixel` of them.
fn sharpened(uv: vec2f, pixel: vec2f) -> vec2f {
    let seam = round(uv);
    return seam + clamp((uv - seam) / clamp(pixel, vec2(1e-5), vec2(1.0)), vec2(-0.5), vec2(0.5));
}
