// Clips and masks. Each row follows a palette entry, so moving one sends no more than any move.

// The world point at a pixel, relative to the camera's centre.
fn from_center_at(pixel: vec2f) -> vec2f {
    let point = (pixel / view.target_size - 0.5) * vec2f(2.0, -2.0) - view.center_in_clip;
    return vec2f(cross2(point, view.y_axis), cross2(view.x_axis, point)) / cross2(view.x_axis, view.y_axis);
}

// How much of a pixel one row lets through.
fn row_coverage(at: u32, from_center: vec2f) -> f32 {
    let row = clips[at];
    let size = row.end - row.start;
    let linear = basis_of(row.matrix);
    let edges = mat2x2(linear[0] * size.x, linear[1] * size.y);
    let area = cross2(edges[0], edges[1]);
    let point = from_center - origin_of(row.matrix) - linear * row.start;
    let share = vec2f(cross2(point, edges[1]), cross2(edges[0], point)) / area;
    // As for a quad, a pixel centre exactly on the first edge is inside, and on the last outside.
    let slack = 1.0 / (256.0 * view.pixels_per_unit * vec2f(length(edges[0]), length(edges[1])));
    if area == 0.0 || !all((share + slack >= vec2f(0.0)) & (share + slack < vec2f(1.0))) {
        return 0.0;
    }
    if (row.sampling & UNTEXTURED) != 0u {
        return 1.0;
    }
    let first_uv = unpack_u16s(row.uv.x) / UV_STEPS;
    let texels = unpack_u16s(row.uv.y) / UV_STEPS - first_uv;
    let level = mip_level(mat2x2(texels.x, 0.0, 0.0, texels.y), edges * view.pixels_per_unit);
    return fetch(first_uv + share * texels, clamp_for(row.frame, row.sampling, level), row.sampling).a;
}

// The product over the rows from `first` outwards. The rows of one large mask are summed first.
fn coverage(first: u32, pixel: vec2f) -> f32 {
    let from_center = from_center_at(pixel);
    var product = 1.0;
    var sum = 0.0;
    for (var at = first; at != 0u && product > 0.0; at = clips[at].next) {
        sum += row_coverage(at, from_center);
        if (clips[at].sampling & CONTINUES) == 0u {
            product *= min(sum, 1.0);
            sum = 0.0;
        }
    }
    return product;
}
