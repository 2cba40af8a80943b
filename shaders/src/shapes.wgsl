// How much of a pixel a box or an arc covers, and in what colour. Points are relative to the shape's middle.
// `step` has a column for how the point changes from one pixel to the next across, and one for down.

const PI: f32 = 3.14159265;

// The pixels in a unit along `normal`.
fn steepness(normal: vec2f, step: mat2x2f) -> f32 {
    return inverseSqrt(max(dot(normal * step, normal * step), 1e-36));
}

// The share of the pixel that lies behind a straight edge. The point is `inside` that edge along its `normal`.
fn edge_cover(inside: f32, normal: vec2f, step: mat2x2f) -> f32 {
    return saturate(inside * steepness(normal, step) + 0.5);
}

// The same for three strips that reach `half_widths` to each side of one line, which is `off` away.
fn strip_covers(off: f32, half_widths: vec3f, normal: vec2f, step: mat2x2f) -> vec3f {
    let reach = max(half_widths, vec3f());
    return saturate((reach - off) * steepness(normal, step) + 0.5) - saturate((-reach - off) * steepness(normal, step) + 0.5);
}

fn disc_covers(point: vec2f, radii: vec3f, step: mat2x2f) -> vec3f {
    let distance = length(point);
    return strip_covers(distance, radii, select(vec2(1.0, 0.0), point / distance, distance > 0.0), step);
}

// The shares that the fill and the stroke of a box cover. Each `vec3f` is for three boxes: the stroke's outer
// edge, the outline, and the stroke's inner edge.
fn box_covers(row: ShapeRow, radii: vec4f, point: vec2f, step: mat2x2f) -> vec2f {
    let side = select(radii.xw, radii.yz, point.x > 0.0);
    let radius = clamp(select(side.x, side.y, point.y > 0.0), 0.0, min(row.half_size.x, row.half_size.y));
    let grown = vec3(row.half_width, 0.0, -row.half_width);
    let across = strip_covers(point.x, row.half_size.x + grown, vec2(1.0, 0.0), step);
    let down = strip_covers(point.y, row.half_size.y + grown, vec2(0.0, 1.0), step);

    let beyond = abs(point) - row.half_size + radius;
    let signs = select(vec2(1.0), vec2(-1.0), point < vec2f());
    var corner = disc_covers(beyond * signs, radius + grown, step);
    var is_cut = vec3(radius > 0.0 || (row.flags & ROUND_JOIN) != 0u, radius > 0.0, radius > row.half_width);
    if !is_cut.x && (row.flags & BEVEL_JOIN) != 0u {
        corner.x = edge_cover(row.half_width - beyond.x - beyond.y, signs, step);
        is_cut.x = true;
    }
    let covers = select(across * down, min(across * down, corner), is_cut & vec3(all(beyond >= vec2f())));
    return vec2(covers.y, max(covers.x - covers.z, 0.0));
}

// The unit vector at `angle`, clockwise from up.
fn bearing(angle: f32) -> vec2f {
    return vec2(sin(angle), -cos(angle));
}

fn turned_clockwise(vector: vec2f) -> vec2f {
    return vec2(-vector.y, vector.x);
}

// The share between two radii. `angles` is the one in their middle, and the way from there to each.
fn wedge_cover(point: vec2f, angles: vec2f, step: mat2x2f) -> f32 {
    let normals = mat2x2(turned_clockwise(bearing(angles.x - angles.y)), -turned_clockwise(bearing(angles.x + angles.y)));
    let first = edge_cover(dot(point, normals[0]), normals[0], step);
    let second = edge_cover(dot(point, normals[1]), normals[1], step);
    // Where the radii nearly meet, both edges cross one pixel, so their shares are added.
    let narrow = select(min(first, second), max(first + second - 1.0, 0.0), angles.y < PI * 0.25);
    let wide = select(max(first, second), min(first + second, 1.0), angles.y > PI * 0.75);
    return select(wide, narrow, angles.y < PI * 0.5);
}

// A stroke's `cover` with the cap at one end of its arc. `side` is -1 for the start and 1 for the end.
fn with_cap(cover: f32, row: ShapeRow, side: f32, point: vec2f, step: mat2x2f) -> f32 {
    let outwards = bearing(row.place.x + side * row.place.y);
    let onwards = side * turned_clockwise(outwards);
    let from_end = point - outwards * row.half_size.x;
    let reach = vec3(row.half_width);
    if (row.flags & ROUND_CAP) != 0u {
        return max(cover, disc_covers(from_end, reach, step).x);
    }
    let along = strip_covers(dot(from_end, onwards) - reach.x * 0.5, reach * 0.5, onwards, step).x;
    return min(cover + along * strip_covers(dot(from_end, outwards), reach, outwards, step).x, 1.0);
}

fn arc_covers(row: ShapeRow, point: vec2f, step: mat2x2f) -> vec2f {
    let slices = wedge_cover(point, row.place, step) * disc_covers(point, row.half_size.x + vec3(1.0, 0.0, -1.0) * row.half_width, step);
    var stroke = slices.x - slices.z;
    if (row.flags & (ROUND_CAP | SQUARE_CAP)) != 0u {
        stroke = with_cap(with_cap(stroke, row, -1.0, point, step), row, 1.0, point, step);
    }
    return vec2(slices.y, stroke);
}

fn gradient_color(flags: u32, record: u32, point: vec2f) -> vec4f {
    let axis = track_numbers(record + GRADIENT);
    let offset = point - axis.xy;
    let squared = dot(axis.zw, axis.zw);
    let scaled = select(length(offset) * length(axis.zw), dot(offset, axis.zw), (flags & LINEAR_GRADIENT) != 0u);
    // As in SVG, a gradient of no length has its last colour.
    let place = select(2.0, scaled / squared, squared > 0.0);
    var at = record + GRADIENT + 1u;
    var after = track_texel(at);
    var before = after;
    while bitcast<f32>(after.x) <= place && after.z != 0u {
        at++;
        before = after;
        after = track_texel(at);
    }
    let share = saturate((place - bitcast<f32>(before.x)) / max(bitcast<f32>(after.x) - bitcast<f32>(before.x), 1e-9));
    let color = mix(unpack4x8unorm(before.y), unpack4x8unorm(after.y), share);
    return vec4(color.rgb * color.a, color.a);
}

fn shape_color(row: ShapeRow, details: vec4u, record: u32, point: vec2f, step: mat2x2f) -> vec4f {
    var covers: vec2f;
    if PATHS && (row.flags & PATH) != 0u {
        covers = vec2(path_cover(record + details.x, details.y, row.half_size, point, step), 0.0);
    } else if PATHS && (row.flags & ARC) != 0u {
        covers = arc_covers(row, point, step);
    } else {
        let radii = select(vec4(select(0.0, 3e38, (row.flags & DISC) != 0u)), bitcast<vec4f>(details), (row.flags & RADII) != 0u);
        covers = box_covers(row, radii, point, step);
    }
    var fill = unpack4x8unorm(row.fill);
    if PATHS && (row.flags & (LINEAR_GRADIENT | RADIAL_GRADIENT)) != 0u {
        fill = gradient_color(row.flags, record, point);
    }
    let stroke = unpack4x8unorm(row.stroke) * covers.y;
    return stroke + fill * (covers.x * (1.0 - stroke.a));
}
