// What a material's WGSL may use. This comes after the material's own text and its parameters, and
// before a copy of the engine's shader in which every name has the prefix `hitofude_`.

struct Fragment {
    color: vec4f,
    tint: vec4f,
    uv: vec2f,
    size: vec2f,
    position: vec2f,
    world: vec2f,
    time: f32,
    looped_time: f32,
    hitofude_source: hitofude_Source,
    hitofude_saturation: f32,
}

// What `sample` needs to draw a shape at another place.
var<private> hitofude_varyings: hitofude_Varyings;
var<private> hitofude_step: mat2x2f;

@vertex
fn hitofude_material_vertex(in: hitofude_Vertex, more: hitofude_LookVertex) -> hitofude_Varyings {
    return hitofude_look_vertex(in, more);
}

fn sample(in: Fragment, uv: vec2f) -> vec4f {
    if hitofude_is_picture(hitofude_varyings) {
        let frame = bitcast<vec4f>(hitofude_varyings.details);
        return hitofude_patch_at(hitofude_Patch(hitofude_varyings.bounds, hitofude_varyings.mapping), frame.xy + (frame.zw - frame.xy) * uv);
    }
    if hitofude_is_shape(hitofude_varyings) {
        let row = hitofude_unpack_shape_row(hitofude_varyings.outline, hitofude_varyings.paints);
        let point = (2.0 * uv - 1.0) * hitofude_reach_of(row);
        return hitofude_saturated(hitofude_shape_color(row, hitofude_varyings.details, hitofude_varyings.look.w, point, hitofude_step), in.hitofude_saturation);
    }
    // The small step makes a uv that is exactly on a texel's edge read the texel that starts there.
    let texel = hitofude_fetch_anywhere(in.hitofude_source, saturate(uv) * in.size + 1.0 / 1024.0);
    return select(vec4f(), hitofude_saturated(texel, in.hitofude_saturation), all(abs(uv - 0.5) <= 0.5001 + 1.0 / (128.0 * in.size)));
}

// The world point at a pixel, relative to the camera's centre.
fn hitofude_from_center(pixel: vec2f) -> vec2f {
    let point = (pixel / hitofude_view.target_size - 0.5) * vec2f(2.0, -2.0) - hitofude_view.center_in_clip;
    let axes = mat2x2(hitofude_view.x_axis, hitofude_view.y_axis);
    return vec2f(hitofude_perp_dot(point, axes[1]), hitofude_perp_dot(axes[0], point)) / hitofude_perp_dot(axes[0], axes[1]);
}

fn hitofude_shade_material(in: hitofude_Varyings) -> vec4f {
    let surface = hitofude_surface_of(in);
    hitofude_varyings = in;
    hitofude_step = mat2x2(dpdx(in.uv), dpdy(in.uv));
    let pixel = hitofude_pixel_of(in);
    var size = surface.source.size;
    var uv = surface.uv / size;
    if hitofude_is_picture(in) {
        let frame = bitcast<vec4f>(in.details);
        size = bitcast<vec2f>(in.paints.xy);
        uv = (pixel - frame.xy) / (frame.zw - frame.xy);
    }
    let tint = in.color * unpack4x8unorm(in.look.x);
    let world = hitofude_view.center + hitofude_from_center(pixel);
    let given = Fragment(hitofude_colored(in, surface.texel), tint, uv, size, pixel, world, hitofude_view.seconds, hitofude_view.looped_seconds, surface.source, hitofude_saturation_of(in));
    hitofude_load_parameters(in.frame.z);
    return hitofude_finish_look(in, material(given) * surface.cover);
}

@fragment
fn hitofude_material(in: hitofude_Varyings) -> @location(0) vec4f {
    return hitofude_shade_material(in);
}
