// How much of a pixel a box or an arc covers, and in what colour. Points are relative to the shape's middle.
// `step` has a column for how the point changes from one pixel to the next across, and one for down.

const PI: f32 = 3.14159265;

// The share of the pixel that lies behind a straight edge. The point is `inside` that edge along its unit `normal`.
fn edge_cover(inside: f32, normal: vec2f, step: mat2x2f) -> f32 {
    return saturate(inside * inverseSqrt(max(dot(normal * step, normal * step), 1e-36)) + 0.5);
}

// The same for a strip that reaches `half_width` to each side of a line, which is `off` away.
fn strip_cover(off: f32, half_width: f32, normal: vec2f, step: mat2x2f) -> f32 {
    return edge_cover(half_width - off, normal, step) - edge_cover(-half_width - off, normal, step);
}

fn disc_cover(point: vec2f, radius: f32, step: mat2x2f) -> f32 {
    let distance = length(point);
    return strip_cover(distance, max(radius, 0.0), select(vec2(1.0, 0.0), point / distance, distance > 0.0), step);
}

// `radius` is that of the nearest corner.
fn box_cover(point: vec2f, half_size: vec2f, radius: f32, step: mat2x2f) -> f32 {
    let half = max(half_size, vec2f());
    let sides = strip_cover(point.x, half.x, vec2(1.0, 0.0), step) * strip_cover(point.y, half.y, vec2(0.0, 1.0), step);
    let beyond = abs(point) - half + radius;
    let corner = disc_cover(select(beyond, -beyond, point < vec2f()), radius, step);
    return select(sides, min(sides, corner), radius > 0.0 && all(beyond >= vec2f()));
}

// The shares that the fill and the stroke cover.
fn box_covers(row: ShapeRow, radii: vec4f, point: vec2f, step: mat2x2f) -> vec2f {
    let side = select(radii.xw, radii.yz, point.x > 0.0);
    let radius = clamp(select(side.x, side.y, point.y > 0.0), 0.0, min(row.half_size.x, row.half_size.y));
    let reach = row.half_width;
    let is_round = radius > 0.0 || (row.flags & ROUND_JOIN) != 0u;
    var outer = box_cover(point, row.half_size + reach, select(0.0, radius + reach, is_round), step);
    if !is_round && (row.flags & BEVEL_JOIN) != 0u {
        let inside = reach - dot(abs(point) - row.half_size, vec2(1.0));
        outer = min(outer, edge_cover(inside, select(vec2(1.0), vec2(-1.0), point < vec2f()), step));
    }
    let inner = box_cover(point, row.half_size - reach, radius - reach, step);
    return vec2(box_cover(point, row.half_size, radius, step), max(outer - inner, 0.0));
}

// The way that a clock's hand points at `angle`.
fn hand(angle: f32) -> vec2f {
    return vec2(sin(angle), -cos(angle));
}

fn turned_clockwise(vector: vec2f) -> vec2f {
    return vec2(-vector.y, vector.x);
}

// The share between two hands. `angles` is the one in their middle, and the way from there to each.
fn wedge_cover(point: vec2f, angles: vec2f, step: mat2x2f) -> f32 {
    let normals = mat2x2(turned_clockwise(hand(angles.x - angles.y)), -turned_clockwise(hand(angles.x + angles.y)));
    let first = edge_cover(dot(point, normals[0]), normals[0], step);
    let second = edge_cover(dot(point, normals[1]), normals[1], step);
    // Where the hands nearly meet, both edges cross one pixel, so their shares are added.
    let narrow = select(min(first, second), max(first + second - 1.0, 0.0), angles.y < PI * 0.25);
    let wide = select(max(first, second), min(first + second, 1.0), angles.y > PI * 0.75);
    return select(wide, narrow, angles.y < PI * 0.5);
}

// A stroke's `cover` with the cap at one end of its arc. `side` is -1 for the start and 1 for the end.
fn with_cap(cover: f32, row: ShapeRow, side: f32, point: vec2f, step: mat2x2f) -> f32 {
    let outwards = hand(row.place.x + side * row.place.y);
    let onwards = side * turned_clockwise(outwards);
    let from_end = point - outwards * row.half_size.x;
    let reach = row.half_width;
    if (row.flags & ROUND_CAP) != 0u {
        return max(cover, disc_cover(from_end, reach, step));
    }
    let along = strip_cover(dot(from_end, onwards) - reach * 0.5, reach * 0.5, onwards, step);
    return min(cover + along * strip_cover(dot(from_end, outwards), reach, outwards, step), 1.0);
}

fn arc_covers(row: ShapeRow, point: vec2f, step: mat2x2f) -> vec2f {
    let radius = row.half_size.x;
    let wedge = wedge_cover(point, row.place, step);
    var stroke = wedge * (disc_cover(point, radius + row.half_width, step) - disc_cover(point, radius - row.half_width, step));
    if (row.flags & (ROUND_CAP | SQUARE_CAP)) != 0u {
        stroke = with_cap(with_cap(stroke, row, -1.0, point, step), row, 1.0, point, step);
    }
    return vec2(wedge * disc_cover(point, radius, step), stroke);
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
    if (row.flags & PATH) != 0u {
        covers = vec2(path_cover(record + details.x, details.y, row.half_size, point, step), 0.0);
    } else if (row.flags & ARC) != 0u {
        covers = arc_covers(row, point, step);
    } else {
        let radii = select(vec4(select(0.0, 3e38, (row.flags & DISC) != 0u)), bitcast<vec4f>(details), (row.flags & RADII) != 0u);
        covers = box_covers(row, radii, point, step);
    }
    var fill = unpack4x8unorm(row.fill);
    if (row.flags & (LINEAR_GRADIENT | RADIAL_GRADIENT)) != 0u {
        fill = gradient_color(row.flags, record, point);
    }
    let stroke = unpack4x8unorm(row.stroke) * covers.y;
    return stroke + fill * (covers.x * (1.0 - stroke.a));
}
