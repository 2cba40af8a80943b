// What a material's WGSL may use. This comes after the material's own text and its parameters, and
// before a copy of the engine's shader in which every name has the prefix `hitofude_`.

struct Fragment {
    color: vec4f,
    tint: vec4f,
    uv: vec2f,
    size: vec2f,
    position: vec2f,
    world: vec2f,
    time: f32,
    hitofude: hitofude_Varyings,
    hitofude_corner: vec2f,
}

// A material needs the quad's frame, so that takes the place of the uv bounds, which follow from it.
@vertex
fn hitofude_material_vertex(@builtin(vertex_index) index: u32, @location(0) page: u32) -> hitofude_Varyings {
    var out = hitofude_pull_vertex(index, page);
    if hitofude_quad_at(index, page) != hitofude_NO_QUAD {
        out.reading = vec4u(hitofude_quads[hitofude_quad_at(index, page)].frame, out.reading.zw);
    }
    return out;
}

fn sample(in: Fragment, uv: vec2f) -> vec4f {
    let texel = hitofude_texel_at(in.hitofude, in.hitofude_corner + uv * in.size);
    return select(vec4f(), texel, all(abs(uv - 0.5) <= vec2f(0.5001)));
}

@fragment
fn hitofude_material(framed: hitofude_Varyings) -> @location(0) vec4f {
    let corner = hitofude_unpack_u16s(framed.reading.x);
    let size = hitofude_unpack_u16s(framed.reading.y) - corner;
    let level = bitcast<f32>(framed.reading.z);
    var in = framed;
    in.reading = vec4u(hitofude_pack_clamp(hitofude_UvClamp(hitofude_inner_texels(vec4f(corner, corner + size), level), level)), framed.reading.w);
    let world = hitofude_view.center + hitofude_from_center_at(in.position.xy);
    let given = Fragment(hitofude_shade(in), in.color, (in.uv - corner) / size, size, in.position.xy, world, hitofude_view.seconds, in, corner);
    return hitofude_finish(in, material(given));
}
