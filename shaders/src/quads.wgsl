// One instance is one page of quad ids, and a vertex pulls the rest: page -> quad -> matrix.
// Colours are premultiplied and stay in sRGB space.

// Off in a scene with no clips or masks, which then does not pay for them.
@id(0) override CLIPPED: bool = false;
// For an sRGB target that cannot be avoided: opaque colours are exact, and blending is linear.
@id(1) override SRGB_TARGET: bool = false;

struct Varyings {
    @builtin(position) position: vec4f,
    // In texels of the layer.
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) bounds: vec4f,
    @location(3) @interpolate(flat, either) level: f32,
    @location(4) @interpolate(flat, either) sampling: u32,
    @location(5) @interpolate(flat, either) frame: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) page: u32) -> Varyings {
    let side = vec2f(vec2((index & 1u) != 0u, (index & 2u) != 0u));
    // Unused slots keep this position, so their triangles have no area.
    var out = Varyings(vec4f(-1.0, -1.0, 0.0, 1.0), vec2f(), vec4f(), vec4f(), 0.0, 0u, vec2u());
    if page == BACKDROP {
        if index < 4u {
            // The scissor cuts it to the viewport. The first image of layer 0 is white.
            out.position = vec4f(side * 2.0 - 1.0, 0.0, 1.0);
            out.color = unpack4x8unorm(view.background);
            out.bounds = vec4f(4.5);
        }
        return out;
    }
    let id = pages[page * PAGE_SIZE + index / 4u];
    if id == NO_QUAD {
        return out;
    }
    let matrix = quads[id].matrix;
    let basis = bases[matrix];
    let linear = mat2x2(basis.x_axis, basis.y_axis);
    out.sampling = quads[id].sampling;
    out.frame = quads[id].frame;

    let first_uv = halves(quads[id].uv.x) / UV_STEPS;
    let second_uv = halves(quads[id].uv.y) / UV_STEPS;
    let texels = second_uv - first_uv;
    var uv_edges = mat2x2(texels.x, 0.0, 0.0, texels.y);
    var cell = (halves(quads[id].cell) - 32768.0) * CELL_SIZE;
    var corner = index & 3u;
    var color = quads[id].color;
    out.uv = first_uv + side * texels;
    if (out.sampling & TRIANGLE) != 0u {
        // The fourth vertex repeats the third, which leaves the second triangle no area.
        corner = min(corner, 2u);
        let rest = quads[id].corners[3];
        uv_edges = mat2x2(texels, halves(rest.x) / UV_STEPS - first_uv);
        out.uv = first_uv + uv_edges * vec2f(vec2(corner == 1u, corner == 2u));
        color = select(select(color, rest.y, corner == 1u), quads[id].cell, corner == 2u);
        cell = vec2f();
    }
    out.color = unpack4x8unorm(color) * unpack4x8unorm(basis.tint);

    // The large terms cancel first, so a quad far from the origin keeps its shape.
    let origin = (offsets[matrix] - view.center) + linear * cell;
    let to_clip = mat2x2(view.x_axis, view.y_axis);
    var position = to_clip * (origin + linear * bitcast<vec2f>(quads[id].corners[corner])) + view.center_in_clip;

    let first = bitcast<vec2f>(quads[id].corners[0]);
    let ends = mat2x2(bitcast<vec2f>(quads[id].corners[1]) - first, bitcast<vec2f>(quads[id].corners[2]) - first);
    let half_size = view.target_size * vec2f(0.5, -0.5);
    var edges = mat2x2(half_size.x, 0.0, 0.0, half_size.y) * (to_clip * (linear * ends));
    let misfit = edges - uv_edges;
    if (out.sampling & SNAPS) != 0u && length(vec4f(misfit[0], misfit[1])) < 0.125 {
        // The bias makes every glyph of a label that lies between two pixels pick the same one.
        let pixel = (to_clip * (origin + linear * first) + view.center_in_clip) * half_size + abs(half_size);
        position = (floor(pixel + 0.53125) + side * texels - abs(half_size)) / half_size;
        edges = uv_edges;
    }
    out.position = vec4f(position, 0.0, 1.0);
    let reach = reach_of(out.frame, out.sampling, mip_level(uv_edges, edges));
    out.bounds = reach.bounds;
    out.level = reach.level;
    return out;
}

fn shade(in: Varyings) -> vec4f {
    return fetch(in.uv, Reach(in.bounds, in.level), in.sampling) * in.color;
}

fn finish(in: Varyings, shaded: vec4f) -> vec4f {
    var color = shaded;
    if CLIPPED && (in.sampling >> CLIP_SHIFT) != 0u {
        color *= coverage(in.sampling >> CLIP_SHIFT, in.position.xy);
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
