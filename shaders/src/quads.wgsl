// One instance is one page of quad ids, and a vertex pulls the rest: page -> quad -> matrix.
// Colours are premultiplied and stay in sRGB space.

// Off in a scene with no clips or masks, which then does not pay for them.
@id(0) override CLIPPED: bool = false;
// For an sRGB target that cannot be avoided: opaque colours are exact, and blending is linear.
@id(1) override SRGB_TARGET: bool = false;
// Off with no light in view and a white ambient light.
@id(2) override LIT: bool = false;
// Off in a scene where no node has a parallax.
@id(3) override PARALLAX: bool = false;

// On a software adapter a fourth location slows small sprites by a third, even if nothing reads it.
struct Varyings {
    @builtin(position) position: vec4f,
    // In texels of the layer.
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    // A packed `UvClamp`, and then the quad's `sampling`.
    @location(2) @interpolate(flat, either) reading: vec4u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) page: u32) -> Varyings {
    return pull_vertex(index, page);
}

fn quad_at(index: u32, page: u32) -> u32 {
    return pages[page * PAGE_SIZE + index / 4u];
}

fn pull_vertex(index: u32, page: u32) -> Varyings {
    let corner = index & 3u;
    let side = vec2f(vec2((corner & 1u) != 0u, corner > 1u));
    // Unused slots keep this position, so their triangles have no area.
    var out = Varyings(vec4f(-1.0, -1.0, 0.0, 1.0), vec2f(), vec4f(), vec4u());
    if page == BACKGROUND {
        if index < 4u {
            // The scissor cuts it to the viewport. The first image of layer 0 is white.
            out.position = vec4f(side * 2.0 - 1.0, 0.0, 1.0);
            out.color = unpack4x8unorm(view.background);
            out.reading = vec4u(pack_clamp(UvClamp(vec4f(4.5), 0.0)), 0u);
        }
        return out;
    }
    let id = quad_at(index, page);
    if id == NO_QUAD {
        return out;
    }
    // Loads are most of the cost on a software adapter, so each field is read once.
    let matrix = quads[id].matrix;
    let sampling = quads[id].sampling;
    let uvs = quads[id].uv;
    let packed_cell = quads[id].cell;
    let first = bitcast<vec2f>(quads[id].corners[0]);
    let second = bitcast<vec2f>(quads[id].corners[1]);
    let third = bitcast<vec2f>(quads[id].corners[2]);
    var color = quads[id].color;

    let first_uv = unpack_u16s(uvs.x) / UV_STEPS;
    let texels = unpack_u16s(uvs.y) / UV_STEPS - first_uv;
    var uv_edges = mat2x2(texels.x, 0.0, 0.0, texels.y);
    var cell = (unpack_u16s(packed_cell) - 32768.0) * CELL_SIZE;
    var point = select(select(first, second, corner == 1u), third, corner > 1u);
    out.uv = first_uv + side * texels;
    if (sampling & TRIANGLE) != 0u {
        // The fourth vertex repeats the third, which leaves the second triangle no area.
        let rest = quads[id].corners[3];
        uv_edges = mat2x2(texels, unpack_u16s(rest.x) / UV_STEPS - first_uv);
        out.uv = first_uv + uv_edges * vec2f(vec2(corner == 1u, corner > 1u));
        color = select(select(color, rest.y, corner == 1u), packed_cell, corner > 1u);
        cell = vec2f();
    } else if corner == 3u {
        point = bitcast<vec2f>(quads[id].corners[3]);
    }
    out.color = unpack4x8unorm(color) * unpack4x8unorm(tints[matrix].color);

    // The large terms cancel first, so a quad far from the origin keeps its shape.
    let linear = basis_of(matrix);
    let origin = origin_of(matrix) + linear * cell;
    let to_clip = mat2x2(view.x_axis, view.y_axis);
    var position = to_clip * (origin + linear * point) + view.center_in_clip;

    let half_size = view.target_size * vec2f(0.5, -0.5);
    let ends = mat2x2(second - first, third - first);
    var edges = mat2x2(half_size.x, 0.0, 0.0, half_size.y) * (to_clip * (linear * ends));
    let difference = edges - uv_edges;
    if (sampling & SNAPS) != 0u && length(vec4f(difference[0], difference[1])) < 0.125 {
        // The bias makes every glyph of a label that lies between two pixels pick the same one.
        let pixel = (to_clip * (origin + linear * first) + view.center_in_clip) * half_size + abs(half_size);
        position = (floor(pixel + 0.53125) + side * texels - abs(half_size)) / half_size;
        edges = uv_edges;
    }
    out.position = vec4f(position, 0.0, 1.0);
    let uv_clamp = clamp_for(quads[id].frame, sampling, mip_level(uv_edges, edges));
    out.reading = vec4u(pack_clamp(uv_clamp), sampling);
    return out;
}

// `uv` is in texels of the layer.
fn texel_at(in: Varyings, uv: vec2f) -> vec4f {
    return fetch(uv, unpack_clamp(in.reading.xyz), in.reading.w);
}

fn shade(in: Varyings) -> vec4f {
    return texel_at(in, in.uv) * in.color;
}

fn finish(in: Varyings, shaded: vec4f) -> vec4f {
    var color = shaded;
    if LIT && (in.reading.w & UNLIT) == 0u {
        let lights = textureSampleLevel(light_buffer, trilinear, (in.position.xy - view.light_corner) * view.light_scale, 0.0);
        color = vec4f(min(color.rgb * (unpack4x8unorm(view.ambient).rgb + lights.rgb), vec3f(1.0)), color.a);
    }
    let clip = in.reading.w >> CLIP_SHIFT;
    if CLIPPED && clip != 0u {
        color *= coverage(clip, in.position.xy);
    }
    if SRGB_TARGET {
        let cover = max(max(color.a, color.r), max(max(color.g, color.b), 1e-6));
        color = vec4f(srgb_to_linear(color.rgb / cover) * cover, color.a);
    }
    return color;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return finish(in, shade(in));
}
