// The draw for a view that `general.wgsl` cannot do: it has flashes, saturation, sharp filtering, blends that share
// the draw, shapes, materials, layers or maps. Colours are premultiplied and stay in sRGB space.

// Off in a scene with no shapes, patterns, smooth triangles or debug marks.
@id(5) override SHAPES: bool = false;
// Off if none of those is a path, an arc, a gradient or a pattern.
@id(6) override PATHS: bool = false;
// Off if the view has no layer, backdrop or effect.
@id(7) override LAYERS: bool = false;
// Off if no image has a normal map or an emissive map.
@id(8) override MAPS: bool = false;

const LUMA = vec3(0.2126, 0.7152, 0.0722);

@group(0) @binding(6) var tracks: texture_2d<u32>;
@group(0) @binding(7) var picture_table: texture_2d<u32>;

// For a backdrop: the share of the pixel in which it replaces what is there.
var<private> pane_cover: f32;

// What `expand_looks.wgsl` adds to each vertex.
struct LookVertex {
    // The tint without its alpha, the flash, the saturation above the `bits`, and the record.
    @location(4) look: vec4u,
    @location(5) parameters: u32,
    @builtin(vertex_index) index: u32,
    // If the draw goes to a picture: the texel of the picture table that says where that lies in its texture.
    @builtin(instance_index) placement: u32,
}

struct Varyings {
    @builtin(position) position: vec4f,
    // In texels of the frame, or for a shape from its middle.
    @location(0) uv: vec2f,
    // The drawable's own colour, times its opacity.
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) look: vec4u,
    // The frame with its level, its size, where a material's parameters are, and the shift from the camera's target to the draw's.
    @location(3) @interpolate(flat, either) frame: vec4u,
    // These five make up a `Filter`.
    @location(4) @interpolate(flat, either) fine: vec4f,
    @location(5) @interpolate(flat, either) coarse: vec4f,
    @location(6) @interpolate(flat, either) rest: vec4u,
    @location(7) @interpolate(flat, either) scale: vec4f,
    @location(8) @interpolate(flat, either) shift: vec4f,
    // The first three texels of its record, or zeros. A layer's picture has its size and its frame in the last two.
    @location(9) @interpolate(flat, either) outline: vec4u,
    @location(10) @interpolate(flat, either) paints: vec4u,
    @location(11) @interpolate(flat, either) details: vec4u,
    // For each edge of a triangle: 0 on it, and 1 at the opposite corner.
    @location(12) edges: vec3f,
    // For a picture, these two make up a `Patch`.
    @location(13) @interpolate(flat, either) bounds: vec4f,
    @location(14) @interpolate(flat, either) mapping: vec4f,
}

// What a quad shows at one pixel, before its colours are applied.
struct Surface {
    texel: vec4f,
    // The share of the pixel that a fill or a smooth edge lets through.
    cover: f32,
    source: Source,
    // Within the image, even where that repeats.
    uv: vec2f,
}

fn look_vertex(in: Vertex, more: LookVertex) -> Varyings {
    let chosen = filter_for(in.reading.x, in.reading.x >> FRAME_BITS, in.reading.y, SQUEEZES);
    let frame = vec4(in.reading.x, level_of(in.reading.x, 0u).size, more.parameters, 0u);
    let reading = chosen.reading;
    var out = Varyings(vec4(in.position, 0.0, 1.0), in.uv, in.color, more.look, frame, reading.fine, reading.coarse, reading.rest, chosen.scale, chosen.shift, vec4u(), vec4u(), vec4u(), vec3f(), vec4f(), vec4f());
    if SHAPES {
        let record = more.look.w;
        if record != 0u {
            out.outline = as_box(track_texel(record));
            out.paints = track_texel(record + 1u);
            out.details = track_texel(select(record + DETAILS, record, (out.outline.w & MARK) != 0u));
        }
        let is_fringe = ((more.look.z >> EDGES_SHIFT) & FRINGE) != 0u;
        out.edges = vec3f(vec3(min(more.index % 4u, 2u)) == vec3(2u, 0u, 1u)) * select(1.0, -1.0, is_fringe);
    }
    if is_picture(out) {
        read_picture(&out, more.parameters);
    }
    if LAYERS && more.placement != 0u {
        // It has the shift in pixels, and the size of a texel of the texture in clip space.
        let placement = picture_numbers(more.placement);
        let scale = view.target_size * 0.5 * placement.zw;
        let shift = (view.target_size * 0.5 + placement.xy) * placement.zw - 1.0;
        out.position = vec4(in.position * scale + shift * vec2(1.0, -1.0), 0.0, 1.0);
        out.frame.w = dot(bitcast<vec2u>(vec2i(placement.xy)) & vec2(0xffffu), vec2(1u, 0x10000u));
    }
    return out;
}

fn read_picture(out: ptr<function, Varyings>, row: u32) {
    let zoom = picture_zoom();
    let mapping = picture_numbers(row + PICTURE_PATCH + 1u);
    (*out).bounds = picture_numbers(row + PICTURE_PATCH);
    (*out).mapping = vec4(mapping.xy - zoom.xy * mapping.z / zoom.z, mapping.z / zoom.z, mapping.w);
    (*out).frame.z = row + PICTURE_TEXELS;
    if (*out).look.w == 0u {
        (*out).paints = picture_texel(row + PICTURE_SIZE);
        (*out).details = picture_texel(row + PICTURE_FRAME);
    } else {
        // A backdrop shows wherever a shape's fill would.
        (*out).outline.w &= ~(LINEAR_GRADIENT | RADIAL_GRADIENT);
        (*out).paints = vec4(0xffffffffu, 0u, (*out).paints.zw);
    }
}

fn is_picture(in: Varyings) -> bool {
    return LAYERS && (in.look.z & PICTURE) != 0u;
}

// Its place on the camera's target, even while it is drawn to a picture.
fn pixel_of(in: Varyings) -> vec2f {
    return in.position.xy - select(vec2f(), unpack_i16s(in.frame.w), LAYERS);
}

fn is_shape(in: Varyings) -> bool {
    return SHAPES && in.look.w != 0u && (in.outline.w & PATTERN) == 0u;
}

fn surface_of(in: Varyings) -> Surface {
    let step = mat2x2(dpdx(in.uv), dpdy(in.uv));
    let edge_steps = mat2x3(dpdx(in.edges), dpdy(in.edges));
    let source = Source(Filter(Reading(in.fine, in.coarse, in.rest), in.scale, in.shift), in.frame.x, unpack_u16s(in.frame.y));
    let uv = select(in.uv, sharpened(in.uv, abs(step[0]) + abs(step[1])), (in.look.z & SHARP) != 0u);
    var out = Surface(vec4f(), 1.0, source, in.uv);
    let row = unpack_shape_row(in.outline, in.paints);
    if is_shape(in) {
        out.texel = shape_color(row, in.details, in.look.w, in.uv, step);
        out.uv = in.uv / reach_of(row) * 0.5 + 0.5;
    } else if PATHS && in.look.w != 0u {
        out.texel = fetch_repeating(source, wrapped(uv, source.size, row.flags), row.flags);
        out.uv = wrapped(in.uv, source.size, row.flags);
        if (row.flags & (LINEAR_FILL | RADIAL_FILL)) != 0u {
            out.cover = fill_cover(row, bitcast<vec4f>(in.details), in.uv, step);
        }
    } else {
        let is_padding = (in.look.z & PADDED) != 0u && any(abs(2.0 * in.uv - source.size) > source.size);
        out.texel = select(fetch_with(source.chosen, uv), vec4f(), is_padding);
        if SHAPES {
            let pixels = in.edges * inverseSqrt(max(edge_steps[0] * edge_steps[0] + edge_steps[1] * edge_steps[1], vec3(1e-30)));
            let covers = select(vec3(1.0), saturate(pixels + 0.5), (vec3(in.look.z >> EDGES_SHIFT) & vec3(1u, 2u, 4u)) != vec3(0u));
            out.cover = min(covers.x, min(covers.y, covers.z));
        }
    }
    if is_picture(in) {
        // A backdrop shows fully in an image that is only a quarter opaque, as a pane of glass is.
        out.cover *= select(min(4.0 * out.texel.a, 1.0), out.texel.a, is_shape(in));
        out.texel = patch_at(Patch(in.bounds, in.mapping), pixel_of(in));
        pane_cover = out.cover * in.color.a;
    } else if MAPS {
        read_maps(source, select(uv, out.uv, SHAPES && in.look.w != 0u), step);
    }
    return out;
}

fn saturation_of(in: Varyings) -> f32 {
    return unpack2x16float(in.look.z & 0xffff0000u).y;
}

fn saturated(color: vec4f, saturation: f32) -> vec4f {
    let moved = mix(vec3(dot(color.rgb, LUMA)), color.rgb, saturation);
    // A texel of a render texture may add light, and so be brighter than its alpha.
    return vec4(clamp(moved, vec3f(), max(color.rgb, vec3(color.a))), color.a);
}

fn colored(in: Varyings, texel: vec4f) -> vec4f {
    return saturated(texel * in.color, saturation_of(in)) * unpack4x8unorm(in.look.x);
}

// Applies the flash, and then all that `finish` does.
fn finish_look(in: Varyings, color: vec4f) -> vec4f {
    let flash = unpack4x8unorm(in.look.y);
    let alpha = select(color.a, 0.0, (in.look.z & ADDS) != 0u);
    let flashed = color.rgb * (1.0 - flash.a) + flash.rgb * color.a;
    if MAPS {
        return finish(vec4(lit_by_maps(vec4(flashed, color.a), pixel_of(in), in.rest.w), alpha), pixel_of(in), in.rest.w | UNLIT);
    }
    return finish(vec4(flashed, alpha), pixel_of(in), in.rest.w);
}

// For dual-source blending: what is added to the target, and the share of each channel that is first taken away.
fn blend_terms(in: Varyings, color: vec4f) -> mat2x4f {
    let multiplies = (in.look.z & MULTIPLIES) != 0u;
    let alpha = select(color.a, pane_cover * unclipped, LAYERS && (in.look.z & (PANE | REPLACES)) == (PANE | REPLACES));
    let taken = select(vec4(alpha), color, (in.look.z & SCREENS) != 0u);
    return mat2x4(select(color, vec4f(), multiplies), select(taken, color.a - color, multiplies));
}

fn shade(in: Varyings) -> vec4f {
    let surface = surface_of(in);
    return finish_look(in, colored(in, firmed(surface.texel, in.rest.w)) * surface.cover);
}

@vertex
fn vertex(in: Vertex, more: LookVertex) -> Varyings {
    return look_vertex(in, more);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return shade(in);
}
