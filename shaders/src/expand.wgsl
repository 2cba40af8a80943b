// Turns the pages of a draw list into vertices. One workgroup takes a page, and one invocation a quad,
// so all that a quad's four corners share is worked out once.

// Off for the vertices of `sprites.wgsl`, and on for those of `general.wgsl` and `looks.wgsl`.
@id(0) override GENERAL: bool = false;
// Off if the view shrinks no image.
@id(1) override MIPS: bool = false;
// Off if no quad is shifted by a parallax, or onto whole pixels as a glyph is, and none has its tint apart.
@id(2) override SHIFTS: bool = false;
// Off if no quad plays a flipbook or is fitted.
@id(3) override FLIPBOOKS: bool = false;
// Off if no quad is a particle's slot.
@id(4) override PARTICLES: bool = false;
// On for the vertices of `looks.wgsl`.
@id(5) override LOOKS: bool = false;
// Off if the camera does not snap.
@id(6) override SNAPPING: bool = false;
// Off if the view has no layer, backdrop or effect.
@id(7) override LAYERS: bool = false;
// Off if no quad belongs to a skeleton.
@id(8) override SKELETONS: bool = false;

const PAGE_SIZE: u32 = 64;
const NO_QUAD: u32 = 0xffffffff;
// In place of a page: one quad of the camera's background colour.
const BACKGROUND: u32 = 0xffffffff;
const CELL_SIZE: f32 = 1024;
// The bound part of the vertex buffer starts at a multiple of this many quads.
const BINDING_QUADS: u32 = 16;
// In a quad's `frame`: from here up, whether its left, top, right and bottom were trimmed.
const TRIMMED_SHIFT: u32 = 26;
// In a quad's `frame`: it is a tile that fits against its neighbours.
const FIRM_EDGES: u32 = 1u << 30u;
// In a quad's `track`: the rest of it is the size of the whole image, which its corners are around.
const FITTED: u32 = 1u << 31u;

// Four texels of the quad table.
struct Quad {
    // Floats, but a triangle keeps integers in the last two.
    top: vec4u,
    bottom: vec4u,
    uv: vec2u,
    frame: u32,
    track: u32,
    cell: u32,
    color: u32,
    matrix: u32,
    sampling: u32,
}

struct ListEntry {
    page: u32,
    first_quad: u32,
}

@group(0) @binding(6) var quads: texture_2d<u32>;
@group(0) @binding(7) var<storage, read> pages: array<u32>;
@group(0) @binding(8) var<storage, read> list: array<ListEntry>;
// Seven words a vertex: its position, uv and colour, and the two words of `reading`. With `LOOKS` it has five more.
@group(0) @binding(9) var<storage, read_write> vertices: array<vec4u>;

// A quad on its way out. Each matrix has a column for each corner.
struct Corners {
    // In clip space.
    positions: mat4x2f,
    // In texels of the frame.
    uvs: mat4x2f,
    colors: vec4u,
}

fn load_quad(id: u32) -> Quad {
    let at = table_texel(4u * id);
    let third = textureLoad(quads, at + vec2(2u, 0u), 0);
    let last = textureLoad(quads, at + vec2(3u, 0u), 0);
    return Quad(textureLoad(quads, at, 0), textureLoad(quads, at + vec2(1u, 0u), 0), third.xy, third.z, third.w, last.x, last.y, last.z, last.w);
}

fn corners_of_box(start: vec2f, end: vec2f) -> mat4x2f {
    return mat4x2(start, vec2(end.x, start.y), vec2(start.x, end.y), end);
}

// Gives a quad the corners of `area`, in the space that `origin` and `axes` make.
fn place(quad: ptr<function, Quad>, origin: vec2f, axes: mat2x2f, area: vec4f) {
    (*quad).top = bitcast<vec4u>(origin.xyxy + vec4(axes * area.xy, axes * area.zy));
    (*quad).bottom = bitcast<vec4u>(origin.xyxy + vec4(axes * area.xw, axes * area.zw));
}

fn trim_to_frame(quad: ptr<function, Quad>) {
    let top = bitcast<vec4f>((*quad).top);
    let edges = mat2x2(top.zw - top.xy, bitcast<vec2f>((*quad).bottom.xy) - top.xy);
    let unit = uv_unit((*quad).frame) / unpack_u16s((*quad).track & ~FITTED);
    place(quad, top.xy, edges, vec4(unpack_u16s((*quad).uv.x), unpack_u16s((*quad).uv.y)) * unit.xyxy);
}

// Gives a quad that plays a track the corners and the texels of `frame`, which lies at `center` with `axes`
// in its node's space.
fn show_frame(quad: ptr<function, Quad>, frame: TrackFrame, center: vec2f, axes: mat2x2f) {
    let top = bitcast<vec4f>((*quad).top);
    let node = mat2x2(top.zw, bitcast<vec2f>((*quad).bottom.xy));
    place(quad, top.xy + node * center, node * axes, frame.area);
    (*quad).uv = frame.uv;
    (*quad).frame = frame.frame & ~NEAREST_FRAME;
    (*quad).sampling |= select(0u, NEAREST, (frame.frame & NEAREST_FRAME) != 0u);
}

fn shifted(corners: mat4x2f, by: vec2f) -> mat4x2f {
    return mat4x2(corners[0] + by, corners[1] + by, corners[2] + by, corners[3] + by);
}

fn edges_of(corners: mat4x2f) -> mat2x2f {
    return mat2x2(corners[1] - corners[0], corners[2] - corners[0]);
}

fn scaling(by: vec2f) -> mat2x2f {
    return mat2x2(by.x, 0.0, 0.0, by.y);
}

fn tinted(color: u32, tint: vec4f) -> u32 {
    return pack4x8unorm(unpack4x8unorm(color) * tint);
}

// The corner of a pixel that is nearest to a position. Both are in clip space.
fn on_whole_pixel(position: vec2f) -> vec2f {
    let half_size = view.target_size * vec2(0.5, -0.5);
    // The bias makes all that lies halfway between two pixels pick the same one.
    return (floor(position * half_size + abs(half_size) + 0.53125) - abs(half_size)) / half_size;
}

// Shifts a glyph onto whole pixels, if its texels are their size. Returns whether it did.
fn snap(out: ptr<function, Corners>, edges: mat2x2f) -> bool {
    let uv_edges = edges_of((*out).uvs);
    let difference = edges - uv_edges;
    if length(vec4(difference[0], difference[1])) >= 0.125 {
        return false;
    }
    let start = on_whole_pixel((*out).positions[0]);
    (*out).positions = corners_of_box(start, start + (uv_edges[0] + uv_edges[1]) / (view.target_size * vec2(0.5, -0.5)));
    return true;
}

// A small mip level spreads colour beyond where an image was trimmed, so the quad must grow to hold it.
fn regrow(out: ptr<function, Corners>, frame: u32, size: vec2f, footprint: Footprint, clip_edges: mat2x2f) {
    let level = level_of(frame, u32(ceil(f32(footprint.level) / LEVEL_STEPS)));
    let texel = size / unpack_u16s(level.size);
    let reach = sample_span(footprint) * 0.5;
    let origin = unpack_i16s(level.origin);
    let start = max((vec2f(unpack_texel(level.first)) - origin - reach) * texel, vec2(0.0));
    let end = min((vec2f(unpack_texel(level.last)) + 1.0 - origin + reach) * texel, size);
    let trimmed = ((vec4(frame >> TRIMMED_SHIFT) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u)) != vec4(0u);
    let uvs = (*out).uvs;
    let growth = corners_of_box(
        select(vec2f(), min(start - uvs[0], vec2f()), trimmed.xy),
        select(vec2f(), max(end - uvs[3], vec2f()), trimmed.zw),
    );
    (*out).positions += clip_edges * (scaling(1.0 / max(uvs[3] - uvs[0], vec2(1e-3))) * growth);
    (*out).uvs += growth;
}

// `reading` tells the draw what to sample: for `sprites.wgsl` the first and the last texel, and for
// `general.wgsl` the frame with its level, and then `sampling` with the squeeze.
fn emit(slot: u32, corners: Corners, frame: u32, footprint: Footprint, sampling: u32, look: LookWords) {
    var reading = vec2((frame & ((1u << FRAME_BITS) - 1u)) | (footprint.level << FRAME_BITS), (sampling & ~QUAD_BITS) | footprint.squeeze);
    var uvs = corners.uvs;
    if !GENERAL {
        let full = level_of(frame, 0u);
        reading = vec2(full.first, full.last);
        uvs = shifted(uvs, unpack_i16s(full.origin));
    }
    let a = bitcast<vec4u>(vec4(corners.positions[0], uvs[0]));
    let b = bitcast<vec4u>(vec4(corners.positions[1], uvs[1]));
    let c = bitcast<vec4u>(vec4(corners.positions[2], uvs[2]));
    let d = bitcast<vec4u>(vec4(corners.positions[3], uvs[3]));
    if LOOKS {
        emit_with_look(slot * 12u, a, corners.colors.x, reading, look);
        emit_with_look(slot * 12u + 3u, b, corners.colors.y, reading, look);
        emit_with_look(slot * 12u + 6u, c, corners.colors.z, reading, look);
        emit_with_look(slot * 12u + 9u, d, corners.colors.w, reading, look);
        return;
    }
    let at = slot * 7u;
    vertices[at] = a;
    vertices[at + 1u] = vec4(corners.colors.x, reading, b.x);
    vertices[at + 2u] = vec4(b.yzw, corners.colors.y);
    vertices[at + 3u] = vec4(reading, c.xy);
    vertices[at + 4u] = vec4(c.zw, corners.colors.z, reading.x);
    vertices[at + 5u] = vec4(reading.y, d.xyz);
    vertices[at + 6u] = vec4(d.w, corners.colors.w, reading);
}

@compute @workgroup_size(PAGE_SIZE)
fn expand(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let entry = list[group.x];
    let is_background = entry.page == BACKGROUND;
    let is_mark = LOOKS && entry.page >= MARKS && !is_background;
    let mark = entry.page % (1u << MARK_COUNT_SHIFT) + 2u * index;
    let is_picture = LAYERS && entry.page >= PICTURES && entry.page < MARKS;
    let picture = entry.page % (1u << PICTURE_COUNT_SHIFT) + PICTURE_TEXELS * index;
    var id = pages[select(entry.page, 0u, is_background || is_mark || is_picture) * PAGE_SIZE + index];
    if is_picture {
        if index > (entry.page - PICTURES) >> PICTURE_COUNT_SHIFT {
            return;
        }
        id = picture_texel(picture + PICTURE_WORDS).x;
    } else if select(select(id == NO_QUAD, index > 0u, is_background), index > (entry.page - MARKS) >> MARK_COUNT_SHIFT, is_mark) {
        return;
    }
    let is_bare = is_background || (is_picture && id == NO_QUAD);
    var quad = load_quad(select(id, 0u, is_bare || is_mark));
    if is_bare {
        // Frame 0 is one white texel.
        quad = Quad();
    } else if is_mark {
        quad = mark_quad(mark);
    }
    let has_firm_edges = GENERAL && (quad.frame & FIRM_EDGES) != 0u;
    if GENERAL {
        quad.frame &= ~FIRM_EDGES;
    }
    var tint = unpack4x8unorm(tints[quad.matrix].color);
    if SHIFTS && (quad.sampling & TINT_APART) != 0u {
        tint *= unpack4x8unorm(quad.track);
        quad.track = 0u;
    }
    var look = LookWords();
    if LOOKS {
        look = take_look(&quad, &tint);
    } else {
        tint.a = select(tint.a, 0.0, (quad.sampling & ADDS) != 0u);
    }
    if FLIPBOOKS && quad.track >= FITTED {
        trim_to_frame(&quad);
    } else if SKELETONS && quad.track >= POSED {
        tint *= strike_pose(&quad);
    } else if PARTICLES && quad.track != 0u && quad.uv.y != 0u {
        let particle = particle_in(quad.uv.y, quad.uv.x);
        let frames = track_texel(quad.track).z;
        let frame = min(u32(particle.frame * f32(frames)), frames - 1u);
        show_frame(&quad, track_frame(quad.track + 1u + 2u * frame), particle.center, particle.axes);
        tint *= particle.color;
    } else if FLIPBOOKS && quad.track != 0u {
        show_frame(&quad, flipbook_frame(quad.track, quad.uv.x), vec2f(), scaling(vec2(1.0)));
    }

    let unit = uv_unit(quad.frame);
    let top = bitcast<vec4f>(quad.top);
    let bottom = bitcast<vec4f>(quad.bottom);
    var points = mat4x2(top.xy, top.zw, bottom.xy, bottom.zw);
    var cell = (unpack_u16s(quad.cell) - 32768.0) * CELL_SIZE;
    var out: Corners;
    out.uvs = corners_of_box(unpack_u16s(quad.uv.x) * unit, unpack_u16s(quad.uv.y) * unit);
    out.colors = vec4(tinted(quad.color, tint));
    if GENERAL && (quad.sampling & TRIANGLE) != 0u {
        // The fourth vertex repeats the third, which leaves the second triangle no area.
        let third_uv = unpack_u16s(quad.bottom.z) * unit;
        out.uvs = mat4x2(out.uvs[0], out.uvs[3], third_uv, third_uv);
        out.colors = vec4(out.colors.x, tinted(quad.bottom.w, tint), vec2(tinted(quad.cell, tint)));
        points[3] = points[2];
        cell = vec2f();
    } else if is_mark {
        cell = track_numbers(mark + 1u).zw;
    } else if LOOKS && (quad.sampling & PADDED) != 0u {
        out.uvs = corners_of_box(unpack_i16s(quad.uv.x) * unit, unpack_i16s(quad.uv.y) * unit);
    }

    // The large terms cancel first, so a quad far from the origin keeps its shape. The `max` stops a compiler from regrouping them.
    var center = view.center;
    if SHIFTS {
        center = center_for(quad.matrix, SNAPPING);
    }
    let linear = basis_of(quad.matrix);
    let origin = max(offsets[quad.matrix] - center, vec2(-3e38)) + linear * cell;
    let to_clip = mat2x2(view.x_axis, view.y_axis);
    out.positions = shifted(to_clip * shifted(linear * points, origin), view.center_in_clip);

    let clip_edges = to_clip * (linear * edges_of(points));
    var edges = scaling(view.target_size * vec2(0.5, -0.5)) * clip_edges;
    if SHIFTS && (quad.sampling & SNAPS) != 0u && snap(&out, edges) {
        edges = edges_of(out.uvs);
    } else if SNAPPING && view.snap_scale != 0.0 && (quad.sampling & TRIANGLE) == 0u && is_upright(edges) {
        let at = out.positions;
        out.positions = mat4x2(on_whole_pixel(at[0]), on_whole_pixel(at[1]), on_whole_pixel(at[2]), on_whole_pixel(at[3]));
        if LOOKS && look.record != 0u && (track_texel(look.record).w & PATTERN) == 0u {
            // A shape keeps its size.
            out.positions = shifted(at, out.positions[0] - at[0]);
        }
    }
    if LOOKS && look.record != 0u {
        fit_to_record(&out, look.record, edges, clip_edges);
    }
    var footprint = Footprint();
    if GENERAL && (quad.sampling & NEAREST) != 0u {
        out.uvs = shifted(out.uvs, nearest_nudge(uv_gradients(edges_of(out.uvs), edges)));
    } else if MIPS {
        let full = level_of(quad.frame, 0u);
        footprint = footprint_for(uv_gradients(edges_of(out.uvs), edges), full);
        if quad.frame >> TRIMMED_SHIFT != 0u && (footprint.level | footprint.squeeze) != 0u {
            regrow(&out, quad.frame, unpack_u16s(full.size), footprint, clip_edges);
        }
    }
    if LOOKS && ((look.bits >> EDGES_SHIFT) & FRINGE) != 0u {
        make_fringe(&out, edges);
    }
    if is_bare {
        // The scissor cuts it to the viewport.
        out = Corners(corners_of_box(vec2(-1.0), vec2(1.0)), mat4x2f(), vec4(view.background));
        footprint = Footprint();
    }
    if GENERAL {
        // A tile that is translucent or adds would show twice where it overlaps its neighbours.
        let is_firm = has_firm_edges && out.colors.x >= 0xff000000u && (quad.sampling & (ADDS | MULTIPLIES | SCREENS)) == 0u;
        quad.sampling = (quad.sampling & ~SNAPS) | select(0u, FIRM, is_firm);
    }
    if is_picture {
        show_picture(&out, &look, picture, is_bare);
        quad.sampling = (quad.sampling & NEAREST) | picture_texel(picture + PICTURE_WORDS).z;
    }
    let first_bound = list[0].first_quad / BINDING_QUADS * BINDING_QUADS;
    emit(entry.first_quad - first_bound + index, out, quad.frame, footprint, quad.sampling, look);
}
