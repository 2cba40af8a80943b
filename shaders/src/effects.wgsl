// The steps that effects are made of. One instance is one step, which fills one rectangle. `layers/steps.rs` says what
// the `values` of each kind are. Colours are premultiplied, and lengths are in pixels of the camera's target.

const MIPS = false;
const SQUEEZES = false;

const RING_SAMPLES: u32 = 24;
const DISSOLVE_CELLS: u32 = 1024;

struct Step {
    @location(0) corners: vec4f,
    @location(1) to_pixel: vec4f,
    @location(2) first_bounds: vec4f,
    @location(3) first_mapping: vec4f,
    @location(4) second_bounds: vec4f,
    @location(5) second_mapping: vec4f,
    @location(6) a: vec4f,
    @location(7) b: vec4f,
    @location(8) c: vec4f,
    @location(9) d: vec4f,
    @location(10) e: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(1) @interpolate(flat, either) to_pixel: vec4f,
    @location(2) @interpolate(flat, either) first_bounds: vec4f,
    @location(3) @interpolate(flat, either) first_mapping: vec4f,
    @location(4) @interpolate(flat, either) second_bounds: vec4f,
    @location(5) @interpolate(flat, either) second_mapping: vec4f,
    @location(6) @interpolate(flat, either) a: vec4f,
    @location(7) @interpolate(flat, either) b: vec4f,
    @location(8) @interpolate(flat, either) c: vec4f,
    @location(9) @interpolate(flat, either) d: vec4f,
    @location(10) @interpolate(flat, either) e: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, in: Step) -> Varyings {
    let corner = select(in.corners.xy, in.corners.zw, (vec2(index) & vec2(1u, 2u)) != vec2(0u));
    return Varyings(vec4(corner, 0.0, 1.0), in.to_pixel, in.first_bounds, in.first_mapping, in.second_bounds, in.second_mapping, in.a, in.b, in.c, in.d, in.e);
}

fn pixel_of(in: Varyings) -> vec2f {
    return in.position.xy * in.to_pixel.z + in.to_pixel.xy;
}

// What the step works on, `by` further on.
fn first(in: Varyings, by: vec2f) -> vec4f {
    return patch_at(Patch(in.first_bounds, in.first_mapping), pixel_of(in) + by);
}

// The picture as it was before the step's effect.
fn second(in: Varyings) -> vec4f {
    return patch_at(Patch(in.second_bounds, in.second_mapping), pixel_of(in));
}

// Puts `alpha` in the colour `b` behind the picture. A step before the last only passes the alpha on.
fn put_behind(in: Varyings, alpha: f32) -> vec4f {
    let picture = second(in);
    return select(vec4(alpha), picture + in.b * (alpha * (1.0 - picture.a)), in.a.w != 0.0);
}

fn straight(color: vec4f) -> vec4f {
    return vec4(color.rgb / max(color.a, 1e-6), color.a);
}

fn image_at(frame: u32, at: vec2f) -> vec4f {
    return straight(fetch_with(filter_for(frame_at(frame, at), 0u, 0u, false), at));
}

@fragment
fn clear() -> @location(0) vec4f {
    return vec4f();
}

@fragment
fn copy(in: Varyings) -> @location(0) vec4f {
    return first(in, vec2f());
}

@fragment
fn shrink(in: Varyings) -> @location(0) vec4f {
    let side = u32(in.a.x);
    let threshold = in.a.y;
    var sum = vec4f();
    var at = 0u;
    loop {
        let color = first(in, ((vec2f(vec2(at % side, at / side)) + 0.5) / in.a.x - 0.5) * in.to_pixel.z);
        let brightness = max(color.r, max(color.g, color.b));
        sum += color * select(1.0, saturate((brightness - threshold) / max(brightness * (1.0 - threshold), 1e-4)), threshold > 0.0);
        continuing {
            at++;
            break if at >= side * side;
        }
    }
    return sum / (in.a.x * in.a.x);
}

// Each sample lies between two texels, and so weighs both.
@fragment
fn blur(in: Varyings) -> @location(0) vec4f {
    let slope = -0.5 / (in.a.z * in.a.z);
    var sum = first(in, vec2f());
    var total = 1.0;
    var near = 1.0;
    loop {
        let weights = exp(vec2(near * near, (near + 1.0) * (near + 1.0)) * slope);
        let weight = weights.x + weights.y;
        let by = in.a.xy * (near + weights.y / weight);
        sum += (first(in, by) + first(in, -by)) * weight;
        total += 2.0 * weight;
        continuing {
            near += 2.0;
            break if near > 3.0 * in.a.z;
        }
    }
    return sum / total;
}

@fragment
fn shadow(in: Varyings) -> @location(0) vec4f {
    return put_behind(in, first(in, -in.a.xy).a);
}

@fragment
fn disc(in: Varyings) -> @location(0) vec4f {
    let reach = ceil(in.a.x);
    let side = 2u * u32(reach) + 1u;
    var alpha = 0.0;
    var at = 0u;
    loop {
        let by = vec2f(vec2(at % side, at / side)) - reach;
        alpha = max(alpha, first(in, by).a * saturate(in.a.x + 1.0 - length(by)));
        continuing {
            at++;
            break if at >= side * side;
        }
    }
    return put_behind(in, alpha);
}

@fragment
fn ring(in: Varyings) -> @location(0) vec4f {
    const TURN = radians(360.0) / f32(RING_SAMPLES);
    var alpha = first(in, vec2f()).a;
    var by = vec2(in.a.x, 0.0);
    for (var at = 0u; at < RING_SAMPLES; at++) {
        alpha = max(alpha, first(in, by).a);
        by = by * cos(TURN) + vec2(-by.y, by.x) * sin(TURN);
    }
    return put_behind(in, alpha);
}

@fragment
fn bloom(in: Varyings) -> @location(0) vec4f {
    return second(in) + vec4(first(in, vec2f()).rgb * in.a.x, 0.0);
}

// What additive drawables have added to a colour beyond its alpha.
fn light_in(color: vec4f) -> vec3f {
    return max(color.rgb - color.a, vec3f());
}

@fragment
fn color_matrix(in: Varyings) -> @location(0) vec4f {
    let color = first(in, vec2f());
    let matrix = mat4x4(in.a, in.b, in.c, in.d);
    let changed = saturate(matrix * saturate(straight(color)) + in.e);
    let light = saturate(matrix * vec4(light_in(color), 0.0)).rgb * saturate(matrix * vec4(light_in(color), 1.0) + in.e).a;
    return select(vec4f(), vec4(changed.rgb, 1.0) * changed.a, color.a > 0.0) + vec4(light, 0.0);
}

fn lookup_in_square(in: Varyings, place: vec2f, square: f32) -> vec3f {
    let row = floor((square + 0.5) / in.a.z);
    return image_at(u32(in.a.x), vec2(square - row * in.a.z, row) * in.a.y + place + 0.5).rgb;
}

fn graded(in: Varyings, color: vec3f) -> vec3f {
    let place = saturate(color) * (in.a.y - 1.0);
    return mix(lookup_in_square(in, place.xy, floor(place.z)), lookup_in_square(in, place.xy, ceil(place.z)), fract(place.z));
}

@fragment
fn lookup(in: Varyings) -> @location(0) vec4f {
    let color = first(in, vec2f());
    var found = graded(in, straight(color).rgb) * color.a;
    if any(light_in(color) > vec3f()) {
        found += max(graded(in, light_in(color)) - graded(in, vec3f()), vec3f());
    }
    return vec4(mix(color.rgb, found, in.a.w), color.a);
}

fn cell_of(in: Varyings) -> vec2f {
    return floor((pixel_of(in) - in.a.xy) / in.a.z);
}

@fragment
fn pixelate(in: Varyings) -> @location(0) vec4f {
    return first(in, floor((cell_of(in) + 0.5) * in.a.z + in.a.xy) + 0.5 - pixel_of(in));
}

@fragment
fn dissolve(in: Varyings) -> @location(0) vec4f {
    let cell = bitcast<vec2u>(vec2i(cell_of(in))) % DISSOLVE_CELLS;
    var hash = (cell.y * DISSOLVE_CELLS + cell.x + 1u) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15u)) * 0x85ebca77u;
    hash = (hash ^ (hash >> 13u)) * 0xc2b2ae3du;
    return first(in, vec2f()) * f32(f32(hash >> 8u) / 16777216.0 >= in.a.w);
}

@fragment
fn vignette(in: Varyings) -> @location(0) vec4f {
    let color = first(in, vec2f());
    let way = saturate((length((pixel_of(in) - in.a.xy) * in.a.zw) - in.c.x) * in.c.y);
    let over = in.b * (way * way * (3.0 - 2.0 * way));
    return vec4(color.rgb * (1.0 - over.a) + over.rgb * color.a, color.a);
}

@fragment
fn wipe(in: Varyings) -> @location(0) vec4f {
    return first(in, vec2f()) * saturate(dot(pixel_of(in), in.a.xy) + in.a.z);
}

// A clear texel displaces nothing.
fn displacement_at(in: Varyings, texel: vec2f) -> vec2f {
    let found = image_at(u32(in.a.x), texel - floor((texel + 0.5) / in.a.yz) * in.a.yz + 0.5);
    return max((found.rg * 255.0 - 128.0) / 127.0, vec2(-1.0)) * found.a;
}

@fragment
fn displace(in: Varyings) -> @location(0) vec4f {
    let at = pixel_of(in) * in.a.w + in.b.zw - 0.5;
    let texel = floor(at);
    let share = at - texel;
    let above = mix(displacement_at(in, texel), displacement_at(in, texel + vec2(1.0, 0.0)), share.x);
    let below = mix(displacement_at(in, texel + vec2(0.0, 1.0)), displacement_at(in, texel + 1.0), share.x);
    return first(in, mix(above, below, share.y) * in.b.xy);
}
