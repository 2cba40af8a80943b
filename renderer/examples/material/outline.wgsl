// Draws a line of `width` texels around what is solid. The material needs that much padding.
fn material(in: Fragment) -> vec4f {
    var near = 0.0;
    for (var step = 0; step < 16; step++) {
        let angle = radians(22.5 * f32(step));
        near = max(near, sample(in, in.uv + vec2f(cos(angle), sin(angle)) * parameters.width / in.size).a);
    }
    return in.color + parameters.color * near * in.tint.a * (1.0 - in.color.a);
}
