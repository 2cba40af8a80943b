// What `dual_source.wgsl` is to the engine's shader, for a material.

struct hitofude_Blended {
    @location(0) @blend_src(0) added: vec4f,
    @location(0) @blend_src(1) taken: vec4f,
}

@fragment
fn hitofude_material_dual_source(in: hitofude_Varyings) -> hitofude_Blended {
    let terms = hitofude_blend_terms(in, hitofude_shade_material(in));
    return hitofude_Blended(terms[0], terms[1]);
}
