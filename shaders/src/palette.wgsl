// The matrix palette.

struct Tint {
    color: u32,
    parallax: u32,
}

struct Parallax {
    x_axis: vec2f,
    y_axis: vec2f,
    offset: vec2f,
}

@group(0) @binding(2) var<storage, read> offsets: array<vec2f>;
@group(0) @binding(3) var<storage, read> bases: array<vec4f>;
@group(0) @binding(4) var<storage, read> tints: array<Tint>;
@group(0) @binding(5) var<storage, read> parallaxes: array<Parallax>;

fn basis_of(matrix: u32) -> mat2x2f {
    let axes = bases[matrix];
    return mat2x2(axes.xy, axes.zw);
}

// The camera's centre as a palette entry sees it, which a parallax changes.
fn center_for(matrix: u32, may_snap: bool) -> vec2f {
    let parallax = tints[matrix].parallax;
    if parallax == 0u {
        return view.center;
    }
    let row = parallaxes[parallax];
    let center = row.x_axis * view.center.x + row.y_axis * view.center.y + row.offset;
    return select(center, round(center * view.snap_scale) / view.snap_scale, may_snap && view.snap_scale != 0.0);
}
