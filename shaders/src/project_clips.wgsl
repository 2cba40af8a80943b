// Turns each row of a scene's clip table into what a pixel of one camera needs to test it.

// Off if the view shrinks no image.
@id(0) override MIPS: bool = false;

const WORKGROUP_SIZE: u32 = 64;

struct Clip {
    start: vec2f,
    end: vec2f,
    uv: vec2u,
    frame: u32,
    matrix: u32,
    next: u32,
    sampling: u32,
}

@group(0) @binding(6) var<storage, read> clips: array<Clip>;
@group(0) @binding(7) var projected: texture_storage_2d<rgba32uint, write>;

fn store(clip: u32, texel: u32, value: vec4u) {
    textureStore(projected, table_texel(clip * CLIP_TEXELS + texel), value);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn project(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&clips) {
        return;
    }
    let row = clips[id.x];
    let size = row.end - row.start;
    let linear = basis_of(row.matrix);
    let half_size = view.target_size * vec2(0.5, -0.5);
    let to_pixels = mat2x2(view.x_axis * half_size, view.y_axis * half_size);
    let edges = to_pixels * mat2x2(linear[0] * size.x, linear[1] * size.y);
    // The `max` stops a compiler from regrouping the sum, whose large terms must cancel first.
    let origin = max(offsets[row.matrix] - center_for(row.matrix, true), vec2(-3e38)) + linear * row.start;
    let corner = to_pixels * origin + view.center_in_clip * half_size + abs(half_size);

    // A pixel's shares of the two edges are -0.5 to 0.5 inside. An upright clip has hard edges: as for a quad, a pixel
    // centre exactly on the first is inside, and on the last outside. Those of a turned one are a pixel wide.
    let gradients = uv_gradients(mat2x2(1.0, 0.0, 0.0, 1.0), edges);
    let is_flat = perp_dot(edges[0], edges[1]) == 0.0;
    let is_hard = is_flat || is_upright(edges);
    let slack = select(vec2f(), 1.0 / (256.0 * vec2(length(edges[0]), length(edges[1]))), is_hard);
    let at_zero = select(slack - 0.5 - corner * gradients, vec2(-1.0), is_flat);
    // The pixels in a whole share. The top half of each float is enough.
    let steepness = bitcast<vec2u>(select(1.0 / vec2(length(gradients[0]), length(gradients[1])), vec2(1e30), is_hard));
    store(id.x, 0u, vec4(bitcast<vec3u>(vec3(gradients[0], at_zero.x)), row.sampling | (row.next << CLIP_SHIFT)));
    store(id.x, 1u, vec4(bitcast<vec3u>(vec3(gradients[1], at_zero.y)), (steepness.x >> 16u) | (steepness.y & 0xffff0000u)));

    let first_uv = unpack_u16s(row.uv.x) * uv_unit(row.frame);
    let texels = unpack_u16s(row.uv.y) * uv_unit(row.frame) - first_uv;
    let texel_gradients = mat2x2(gradients[0] * texels.x, gradients[1] * texels.y);
    var uv_at_zero = first_uv + (0.5 - slack) * texels;
    var footprint = Footprint();
    if (row.sampling & NEAREST) != 0u {
        uv_at_zero += nearest_nudge(texel_gradients);
    } else if MIPS {
        footprint = footprint_for(texel_gradients, level_of(row.frame, 0u));
    }
    let chosen = filter_for(row.frame, footprint.level, row.sampling | footprint.squeeze, MIPS);
    store(id.x, 2u, bitcast<vec4u>(chosen.reading.fine));
    store(id.x, 3u, bitcast<vec4u>(chosen.reading.coarse));
    store(id.x, 4u, chosen.reading.rest);
    store(id.x, 5u, bitcast<vec4u>(chosen.scale * texels.xyxy));
    store(id.x, 6u, bitcast<vec4u>(chosen.scale * uv_at_zero.xyxy + chosen.shift));
}
