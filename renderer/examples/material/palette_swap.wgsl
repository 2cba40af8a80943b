// Gives each texel the colour that a `row` of `palettes` has for its brightness, from dark at the left.
fn material(in: Fragment) -> vec4f {
    let texel = sample(in, in.uv);
    let brightness = dot(texel.rgb, vec3f(0.2126, 0.7152, 0.0722)) / max(texel.a, 0.001);
    let row = (parameters.row + 0.5) / parameters.palettes.size.y;
    return sample_image(parameters.palettes, vec2f(brightness, row)) * texel.a * in.tint;
}
