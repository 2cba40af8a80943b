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
    hitofude_corner: vec2f,
}

// In place of its reach's bounds, a material gets the frame that they follow from.
@vertex
fn hitofude_material_vertex(@builtin(vertex_index) index: u32, @location(0) page: u32) -> Varyings {
    var out = pull(index, page);
    if quad_at(index, page) != NO_QUAD {
        out.reading = vec4u(quads[quad_at(index, page)].frame, out.reading.zw);
    }
    return out;
}

fn sample(in: Fragment, uv: vec2f) -> vec4f {
    let texel = texel_at(in.hitofude, in.hitofude_corner + uv * in.size);
    return select(vec4f(), texel, all(abs(uv - 0.5) <= vec2f(0.5001)));
}

@fragment
fn hitofude_material(framed: Varyings) -> @location(0) vec4f {
    let corner = halves(framed.reading.x);
    let size = halves(framed.reading.y) - corner;
    let level = bitcast<f32>(framed.reading.z);
    var in = framed;
    in.reading = vec4u(pack_reach(Reach(inner_texels(vec4f(corner, corner + size), level), level)), framed.reading.w);
    let world = view.center + from_center_at(in.position.xy);
    let given = Fragment(shade(in), in.color, (in.uv - corner) / size, size, in.position.xy, world, view.seconds, in, corner);
    return finish(in, material(given));
}
