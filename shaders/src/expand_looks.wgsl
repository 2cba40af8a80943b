// The parts of `expand.wgsl` that only the vertices of `looks.wgsl` need.

// In a list entry's `page`: the rest of it is a number of debug marks less one, above the texel of the first.
const MARKS: u32 = 1u << 31u;
const MARK_COUNT_SHIFT: u32 = 25;
// The same for rows of the picture table.
const PICTURES: u32 = 1u << 30u;
const PICTURE_COUNT_SHIFT: u32 = 24;

// A palette entry's. All zeros change nothing.
struct Look {
    flash: u32,
    saturation_less_one: f32,
    parameters: u32,
    padding: u32,
}

@group(0) @binding(11) var<storage, read> looks: array<Look>;
@group(0) @binding(12) var picture_table: texture_2d<u32>;

// The fields of `LookVertex` in `looks.wgsl`.
struct LookWords {
    tint: u32,
    flash: u32,
    bits: u32,
    record: u32,
    parameters: u32,
}

// Takes from a quad what its vertices carry apart. Saturation applies before any tint, so only the alpha
// stays in `tint`.
fn take_look(quad: ptr<function, Quad>, tint: ptr<function, vec4f>) -> LookWords {
    let sampling = (*quad).sampling;
    var entry = Look();
    if (*quad).matrix < arrayLength(&looks) {
        entry = looks[(*quad).matrix];
    }
    if (sampling & TINT_ONLY) != 0u {
        *tint *= unpack4x8unorm((*quad).color);
        (*quad).color = 0xffffffffu;
    }
    let bits = (sampling & QUAD_BITS) | pack2x16float(vec2(0.0, 1.0 + entry.saturation_less_one));
    var out = LookWords(pack4x8unorm(vec4((*tint).rgb / max((*tint).a, 1e-6), 1.0)), entry.flash, bits, 0u, entry.parameters);
    *tint = vec4((*tint).a);
    if (sampling & (SHAPED | TRIANGLE)) == SHAPED {
        out.record = (*quad).track;
        (*quad).track = 0u;
    } else if (sampling & SHAPED) != 0u {
        out.bits |= ((*quad).frame >> TRIMMED_SHIFT) << EDGES_SHIFT;
        (*quad).frame %= 1u << TRIMMED_SHIFT;
    }
    return out;
}

// The quad for the debug mark whose row starts at texel `at`. Its corners are relative to the mark's place.
fn mark_quad(at: u32) -> Quad {
    let first = track_texel(at);
    var quad = Quad(vec4u(), vec4u(), vec2u(), 0u, at, 0u, 0xffffffffu, 0u, UNLIT | SHAPED);
    if (first.w & GLYPH) != 0u {
        // Its row is its offset in pixels, its uvs, the flags, its colour, its frame and its place.
        let second = track_texel(at + 1u);
        quad = Quad(vec4u(), vec4u(), first.yz, second.y, 0u, 0u, second.x, 0u, UNLIT | SNAPS);
        let start = unpack_i16s(first.x);
        let size = (unpack_u16s(first.z) - unpack_u16s(first.y)) * uv_unit(second.y);
        let to_pixels = scaling(view.target_size * vec2(0.5, -0.5)) * mat2x2(view.x_axis, view.y_axis);
        place(&quad, vec2f(), transpose(to_pixels) * (1.0 / determinant(to_pixels)), vec4(start, start + size));
    } else {
        let reach = reach_of(unpack_shape_row(as_box(first), vec4u()));
        let along = bitcast<vec2f>(first.xy);
        let axis = select(vec2(1.0, 0.0), normalize(along), (first.w & LINE) != 0u && dot(along, along) > 0.0);
        place(&quad, vec2f(), mat2x2(axis, vec2(-axis.y, axis.x)), vec4(-reach, reach));
    }
    return quad;
}

// Makes a quad show the picture whose row starts at texel `at`. A backdrop takes the corners of its node's own quad.
fn show_picture(out: ptr<function, Corners>, look: ptr<function, LookWords>, at: u32, is_bare: bool) {
    let words = picture_texel(at + PICTURE_WORDS);
    if is_bare {
        let zoom = picture_zoom();
        let area = ((picture_numbers(at + PICTURE_AREA) * zoom.z + zoom.xyxy) / view.target_size.xyxy - 0.5) * vec4(2.0, -2.0, 2.0, -2.0);
        (*out).positions = corners_of_box(area.xy, area.zw);
    }
    (*out).colors = vec4(words.y);
    let bits = ((*look).bits & (SHARP | PADDED)) | (words.z & QUAD_BITS) | select(PICTURE | PANE, PICTURE, is_bare);
    *look = LookWords(0xffffffffu, 0u, bits | pack2x16float(vec2(0.0, 1.0)), (*look).record, at);
}

// Gives the quad of a pattern its uvs. That of a shape gets points of the shape, and a pixel more on each side.
fn fit_to_record(out: ptr<function, Corners>, record: u32, edges: mat2x2f, clip_edges: mat2x2f) {
    let row = unpack_shape_row(as_box(track_texel(record)), vec4u());
    if (row.flags & PATTERN) != 0u {
        let texels = track_numbers(record + DETAILS);
        (*out).uvs = corners_of_box(texels.xy, texels.zw);
        return;
    }
    let gradients = uv_gradients(scaling(vec2(1.0)), edges);
    let growth = min(vec2(length(gradients[0]), length(gradients[1])), vec2(1e4));
    let reach = reach_of(row) * (1.0 + 2.0 * growth);
    (*out).positions += clip_edges * corners_of_box(-growth, growth);
    (*out).uvs = corners_of_box(-reach, reach);
}

// Turns a triangle into a strip of half a pixel outside its first edge.
fn make_fringe(out: ptr<function, Corners>, edges: mat2x2f) {
    let outwards = vec2(edges[0].y, -edges[0].x) * sign(perp_dot(edges[0], edges[1])) / max(length(edges[0]), 1e-20);
    let shift = outwards / (view.target_size * vec2(1.0, -1.0));
    let old = *out;
    (*out).positions = mat4x2(old.positions[0], old.positions[1], old.positions[0] + shift, old.positions[1] + shift);
    (*out).uvs = mat4x2(old.uvs[0], old.uvs[1], old.uvs[0], old.uvs[1]);
    (*out).colors = old.colors.xyxy;
}

// Writes a vertex of twelve words: the seven of any other, and then `look`.
fn emit_with_look(at: u32, corner: vec4u, color: u32, reading: vec2u, look: LookWords) {
    vertices[at] = corner;
    vertices[at + 1u] = vec4(color, reading, look.tint);
    vertices[at + 2u] = vec4(look.flash, look.bits, look.record, look.parameters);
}
