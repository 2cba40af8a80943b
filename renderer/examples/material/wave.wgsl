// Bends the sprite from side to side.
fn material(in: Fragment) -> vec4f {
    let shift = parameters.depth * sin(in.uv.y * 12.0 + in.time * 4.0);
    return sample(in, in.uv + vec2f(shift, 0.0)) * in.tint;
}
