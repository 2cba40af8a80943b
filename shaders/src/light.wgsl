// One instance is one tile of the light buffer, with a list of the lights that reach it.
// `lights/layout.rs` documents the heap. It is a texture because a software adapter reads storage
// buffers one lane at a time.

// Off unless a concave occluder is lit inside.
@id(0) override NO_SELF_SHADOW: bool = false;
// Off unless a light in view has a cookie.
@id(1) override COOKIES: bool = false;

const HEAP_WIDTH: u32 = 2048;
const TILE_SIZE: u32 = 32;

// The most light from one job, so that 255 jobs on a tile sum to a finite half float.
const BRIGHTEST: f32 = 256;

struct Frame {
    origin: vec2f,
    across: vec2f,
    down: vec2f,
    size: vec2f,
    smoothing: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(2) var heap: texture_2d<u32>;
@group(0) @binding(3) var layers: texture_2d_array<f32>;
@group(0) @binding(4) var bilinear: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    // Where the tile's list starts and ends.
    @location(0) @interpolate(flat, either) list: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) job: vec4u) -> Varyings {
    let corner = vec2f((job.xy + vec2(index & 1u, index >> 1u)) * TILE_SIZE);
    return Varyings(vec4f((corner / frame.size - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), job.zw);
}

fn words(at: u32) -> vec4u {
    return textureLoad(heap, vec2(at % HEAP_WIDTH, at / HEAP_WIDTH), 0);
}

fn numbers(at: u32) -> vec4f {
    return bitcast<vec4f>(words(at));
}

// From 0 to 4, around a square about the sample.
fn angle_of(ray: vec2f, depth: f32) -> f32 {
    let steep = abs(ray.y) > abs(ray.x);
    let facing = select(ray, vec2(ray.y, -ray.x), steep);
    let side = select(0.5, 1.5, steep) + select(0.0, 2.0, facing.x < 0.0);
    return side + select(0.5, -0.5, facing.x < 0.0) * facing.y / depth;
}

// The edge's ends are relative to the sample, in order of angle. An end that two edges share gives
// both the same number, so no ray slips between them.
fn crosses(ray: vec2f, edge: vec4f) -> bool {
    let sides = ray.x * edge.yw - ray.y * edge.xz;
    let along = edge.zw - edge.xy;
    let beyond = along.x * (ray.y - edge.y) - along.y * (ray.x - edge.x);
    return (sides.x <= 0.0) & (sides.y >= 0.0) & (beyond < 0.0);
}

fn is_inside(point: vec2f, first: u32, end: u32) -> bool {
    var inside = false;
    for (var at = first; at < end; at++) {
        let edge = numbers(at) - point.xyxy;
        let to_the_right = (edge.x * edge.w - edge.y * edge.z > 0.0) == (edge.w > edge.y);
        inside = inside != (((edge.y > 0.0) != (edge.w > 0.0)) & to_the_right);
    }
    return inside;
}

// `point` is relative to the light, and `ray` to its sample, whose bins start at `first_bin`.
fn is_shadowed(point: vec2f, ray: vec2f, map: u32, first_bin: u32, bins: u32) -> bool {
    let depth = max(max(abs(ray.x), abs(ray.y)), 1e-20);
    let bin = words(map + first_bin + min(u32(angle_of(ray, depth) * f32(bins / 4u)), bins - 1u));
    let nearest_and_farthest = bitcast<vec2f>(bin.xy);
    var shadowed = depth > nearest_and_farthest.y;
    let counts = select(0u, bin.w, depth >= nearest_and_farthest.x);
    var at = map + bin.z;
    let end = at + (counts & 0xffffu);
    // The test for the end comes last, since a software adapter runs a loop's body even to leave it.
    if !shadowed & (at < end) {
        loop {
            shadowed = crosses(ray, numbers(at));
            continuing {
                at++;
                break if shadowed | (at >= end);
            }
        }
    }
    if NO_SELF_SHADOW {
        // Each polygon is tested after the search for a crossing and not within it, so that pixels
        // which run in step test theirs together.
        let last = end + 2u * (counts >> 16u);
        var tested = 0u;
        at = end;
        while !shadowed && at < last {
            while at < last && (words(at + 1u).x == tested || !crosses(ray, numbers(at))) {
                at += 2u;
            }
            if at < last {
                let polygon = words(at + 1u).xy;
                shadowed = !is_inside(point, map + polygon.x, map + polygon.y);
                tested = polygon.x;
            }
        }
    }
    return shadowed;
}

// The edges that may shade one pixel from a light whose samples share their bins.
struct Penumbra {
    // The first three.
    first: vec4f,
    second: vec4f,
    third: vec4f,
    count: u32,
    // The part of the list that holds any others.
    rest: vec2u,
    // Whether one edge hides every sample.
    is_umbra: bool,
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// As `crosses`, for an edge that is relative to the light and has the pixel beyond it. Its side is found
// without the pixel, so that all pixels agree about a sample that lies on the edge.
fn hides(sample: vec2f, ray: vec2f, edge: vec4f) -> bool {
    let ends = edge - sample.xyxy;
    let sides = ray.x * ends.yw - ray.y * ends.xz;
    return (sides.x <= 0.0) & (sides.y >= 0.0) & (perp_dot(ends.xy, edge.zw - edge.xy) > 0.0);
}

// The edge is relative to the pixel.
fn has_pixel_beyond(edge: vec4f) -> bool {
    return perp_dot(edge.xy, edge.zw - edge.xy) < 0.0;
}

// Tests each edge of the pixel's bin against the whole disc of samples, which is at `disc_at`.
fn find_penumbra(point: vec2f, reach: f32, map: u32, disc_at: u32, bins: u32) -> Penumbra {
    let disc = numbers(disc_at);
    let ray = point - disc.xy;
    let depth = max(max(abs(ray.x), abs(ray.y)), 1e-20);
    let bin = words(disc_at + 1u + min(u32(angle_of(ray, depth) * f32(bins / 4u)), bins - 1u));
    var found: Penumbra;
    found.is_umbra = (length(ray) - disc.z) * reach >= 1.0;
    var at = map + bin.y;
    if !found.is_umbra & (length(ray) >= bitcast<f32>(bin.x)) {
        loop {
            let whole = numbers(at);
            let edge = whole - point.xyxy;
            let along = edge.zw - edge.xy;
            // All three are positive where the edge hides the centre, and the margins cover the disc.
            let ends = ray.x * edge.yw - ray.y * edge.xz;
            let sides = vec3(-ends.x, ends.y, perp_dot(edge.xy + ray, along));
            let margins = disc.z * vec3(length(edge.xy), length(edge.zw), length(along));
            let shades = has_pixel_beyond(edge) & all(sides >= -margins);
            found.is_umbra = shades & all(sides > margins);
            found.first = select(found.first, whole, shades & (found.count == 0u));
            found.second = select(found.second, whole, shades & (found.count == 1u));
            found.third = select(found.third, whole, shades & (found.count == 2u));
            found.rest = select(found.rest, vec2(at, at + 1u), vec2(shades & (found.count == 3u), shades & (found.count >= 3u)));
            found.count += u32(shades);
            continuing {
                at++;
                break if found.is_umbra | (at >= map + bin.z);
            }
        }
    }
    return found;
}

fn is_in_penumbra(point: vec2f, sample: vec2f, edges: Penumbra) -> bool {
    let ray = point - sample;
    var shadowed = hides(sample, ray, edges.first) | hides(sample, ray, edges.second) | hides(sample, ray, edges.third);
    var at = edges.rest.x;
    if !shadowed & (at < edges.rest.y) {
        loop {
            let edge = numbers(at);
            shadowed = has_pixel_beyond(edge - point.xyxy) & hides(sample, ray, edge);
            continuing {
                at++;
                break if shadowed | (at >= edges.rest.y);
            }
        }
    }
    return shadowed;
}

// What a sample gives along `ray`, if nothing is in the way.
fn brightness(ray: vec2f, place: vec4f, cone: vec4f) -> f32 {
    let distance = max(length(ray), 1e-20);
    let left = 1.0 - distance * place.z;
    let aim = clamp((dot(ray, cone.xy) / distance - cone.z) * cone.w, 0.0, 1.0);
    return select(0.0, pow(left, place.w) * aim * aim * (3.0 - 2.0 * aim), left > 0.0);
}

// A cookie's colour at `point`, which is relative to its light.
fn cookie_at(cookie: u32, point: vec2f, reach: f32, axis: vec2f) -> vec3f {
    let level = level_of(cookie, 0u);
    let uv = vec2(dot(point, axis), perp_dot(axis, point)) * reach * 0.5 + 0.5;
    let texel = clamp(uv * unpack_u16s(level.size) + unpack_i16s(level.origin), vec2f(unpack_texel(level.first)) + 0.5, vec2f(unpack_texel(level.last)) + 0.5);
    return textureSampleLevel(layers, bilinear, texel / vec2f(textureDimensions(layers)), top_bits(level.first), 0.0).rgb;
}

// The unit vector from a pixel up to a sample, and then 1.
fn way_to(ray: vec2f, height: f32) -> vec4f {
    return vec4(normalize(vec3(-ray, height)), 1.0);
}

// The last column is the light on a pixel. The others are that light times the parts of its direction in the world.
fn light_on(in: Varyings) -> mat4x3f {
    let pixel = frame.origin + frame.across * in.position.x + frame.down * in.position.y;
    let in_square = vec2u(in.position.xy) % frame.smoothing;
    let phase = in_square.y * frame.smoothing + in_square.x;
    var total = mat4x3f();
    for (var item = in.list.x; item < in.list.y; item++) {
        let part = words(item);
        let place = numbers(part.x);
        let paint = numbers(part.x + 1u);
        let cone = numbers(part.x + 2u);
        let map = words(part.x + 3u);
        let point = pixel - place.xy;
        var at = map.x + phase * map.z + part.y;
        let end = at + part.z;
        var sum = vec4f();
        if map.w == 0u {
            loop {
                let sample = words(at);
                let ray = point - bitcast<vec2f>(sample.xy);
                let light = brightness(ray, place, cone);
                if light > 0.0 && !is_shadowed(point, ray, map.x, sample.z, map.y) {
                    sum += light * way_to(ray, paint.w);
                }
                continuing {
                    at++;
                    break if at >= end;
                }
            }
        } else {
            let edges = find_penumbra(point, place.z, map.x, map.x + map.w, map.y);
            if !edges.is_umbra {
                loop {
                    let sample = numbers(at).xy;
                    sum += select(brightness(point - sample, place, cone), 0.0, is_in_penumbra(point, sample, edges)) * way_to(point - sample, paint.w);
                    continuing {
                        at++;
                        break if at >= end;
                    }
                }
            }
        }
        var color = paint.rgb;
        if COOKIES && words(part.x + 4u).x != 0u {
            color *= cookie_at(words(part.x + 4u).x, point, place.z, cone.xy);
        }
        total += mat4x3(color * sum.x, color * sum.y, color * sum.z, color * sum.w);
    }
    return total;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(min(light_on(in)[3], vec3f(BRIGHTEST)), 0.0);
}

// `maps.wgsl` reads these.
struct Planes {
    @location(0) all: vec4f,
    @location(1) across: vec4f,
    @location(2) down: vec4f,
}

@fragment
fn fragment_with_directions(in: Varyings) -> Planes {
    let total = light_on(in);
    let share = BRIGHTEST / max(total[3], vec3(BRIGHTEST));
    let level = mat2x3(total[0] * share, total[1] * share);
    let out = total[2] * share;
    return Planes(vec4(total[3] * share, out.r), vec4(level * normalize(frame.across), out.g), vec4(level * normalize(frame.down), out.b));
}
