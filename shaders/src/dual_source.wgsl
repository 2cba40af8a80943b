// The fragment shader of `looks.wgsl` for a device with dual-source blending, where every blend shares one draw.

struct Blended {
    @location(0) @blend_src(0) added: vec4f,
    @location(0) @blend_src(1) taken: vec4f,
}

@fragment
fn fragment_dual_source(in: Varyings) -> Blended {
    let terms = blend_terms(in, shade(in));
    return Blended(terms[0], terms[1]);
}
