// How much of a pixel a path fills, by the nonzero rule. `curves.rs` documents the table of bands and curves.

// Follows a ray from `point` towards greater x, through the `list` of curves in its band. Returns the
// share of the pixel that is filled, and the weight to give that: most where an edge is near and crosses squarely.
fn follow_ray(list: vec2u, point: vec2f, step: mat2x2f) -> vec2f {
    let pixels_per_unit = length(vec2(step[0].y, step[1].y)) / max(abs(determinant(step)), 1e-36);
    var winding = 0.0;
    var weight = 1e-6;
    for (var at = list.x; at < list.x + 2u * list.y; at += 2u) {
        let ends = track_numbers(at) - point.xyxy;
        if max(ends.x, ends.z) * pixels_per_unit < -1.0 {
            break;
        }
        let direction = f32(ends.w > 0.0) - f32(ends.y > 0.0);
        if direction != 0.0 {
            let control = track_numbers(at + 1u).xy - point;
            let b = control - ends.xy;
            let a = ends.zw - control - b;
            let t = min(abs(ends.y) / max(abs(b.y) + sqrt(max(b.y * b.y - a.y * ends.y, 0.0)), 1e-30), 1.0);
            let ahead = (ends.x + (2.0 * b.x + a.x * t) * t) * pixels_per_unit;
            // The chord stands in where a control point lies on an end.
            let tangent = b + a * t + (ends.zw - ends.xy) * 1e-4;
            let squareness = abs(tangent.y) / max(length(vec2(tangent.y, -tangent.x) * step) * pixels_per_unit, 1e-30);
            winding += direction * select(f32(ahead > 0.0), saturate(ahead * squareness + 0.5), abs(ahead) < 1.0);
            weight = max(weight, (1.0 - abs(ahead)) * squareness * squareness);
        }
    }
    return vec2(min(abs(winding), 1.0), weight);
}

fn path_cover(table: u32, bands: u32, half_size: vec2f, point: vec2f, step: mat2x2f) -> f32 {
    let band = vec2u(clamp((point / half_size * 0.5 + 0.5) * f32(bands), vec2f(), vec2(f32(bands - 1u))));
    let start = vec2(table, 0u);
    let across = follow_ray(start + track_texel(table + band.y).xy, point, step);
    let down = follow_ray(start + track_texel(table + band.x).zw, point.yx, mat2x2(step[0].yx, step[1].yx));
    return (across.x * across.y + down.x * down.y) / (across.y + down.y);
}
