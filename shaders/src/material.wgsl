// What a material's WGSL may use. It follows that text and the declaration of its parameters.

struct Fragment {
    color: vec4f,
    tint: vec4f,
    uv: vec2f,
    size: vec2f,
    position: vec2f,
    world: vec2f,
    time: f32,
    hitofude: Varyings,
}

fn sample(in: Fragment, uv: vec2f) -> vec4f {
    let reach = Reach(in.hitofude.bounds, in.hitofude.level);
    let texel = fetch(halves(in.hitofude.frame.x) + uv * in.size, reach, in.hitofude.sampling);
    return select(vec4f(), texel, all(abs(uv - 0.5) <= vec2f(0.5001)));
}

@fragment
fn hitofude_material(in: Varyings) -> @location(0) vec4f {
    let corner = halves(in.frame.x);
    let size = halves(in.frame.y) - corner;
    let world = view.center + from_center_at(in.position.xy);
    let given = Fragment(shade(in), in.color, (in.uv - corner) / size, size, in.position.xy, world, view.seconds, in);
    return finish(in, material(given));
}
