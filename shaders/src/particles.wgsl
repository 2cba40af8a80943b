// Works out a particle from its emitter's record in the track table. `recipe.rs` and `state.rs` of the scene
// have the same arithmetic, and name the parts of each texel.

// Where the parts of a record start.
const PLACES: u32 = 3;
const RECIPE: u32 = 4;
const CURVES: u32 = 15;

const ORBITS: u32 = 1;
const KEEPS_RADIUS: u32 = 2;
const KEEPS_SIZE: u32 = 4;
const ALIGNED: u32 = 8;
const RANDOM_FRAME: u32 = 16;

const MAX_REACH: f32 = 1e9;
const STEP_SECONDS: f32 = 1.0 / 60.0;
const MAX_STEPS: f32 = 512;
const PLANNED_SECONDS: f32 = 120;

// In its node's space. A slot that shows no particle has axes of no length.
struct Particle {
    center: vec2f,
    axes: mat2x2f,
    // Premultiplied.
    color: vec4f,
    // From 0 to 1: which of the frames it shows.
    frame: f32,
}

fn scramble(bits: vec4u) -> vec4u {
    let first = (bits ^ (bits >> vec4(16u))) * 0x7feb352du;
    let second = (first ^ (first >> vec4(15u))) * 0x846ca68bu;
    return second ^ (second >> vec4(16u));
}

// A particle's four values from one row of the recipe.
fn draw_values(record: u32, particle: u32, row: u32) -> vec4f {
    let bits = scramble(particle + (vec4(0u, 1u, 2u, 3u) + 4u * row) * 0x9e3779b9u);
    let noise = vec4f(bitcast<vec4i>(bits >> vec4(8u))) / 8388608.0 - 1.0;
    let at = record + RECIPE + 2u * row;
    return track_numbers(at) + track_numbers(at + 1u) * noise;
}

fn direction(angle: f32) -> vec2f {
    // A GPU's sine is precise only near 0.
    let turns = angle / 6.283185307;
    let reduced = (turns - round(turns)) * 6.283185307;
    return vec2(cos(reduced), sin(reduced));
}

fn unit_or_zero(way: vec2f) -> vec2f {
    return way / max(length(way), 1e-9);
}

fn sample_curve(first: u32, keys: u32, share: f32) -> vec4f {
    if keys == 0u {
        return vec4(1.0);
    }
    var next = 0u;
    while next < keys && track_numbers(first + 2u * next).x <= share {
        next++;
    }
    let before = first + 2u * (max(next, 1u) - 1u);
    let after = first + 2u * min(next, keys - 1u);
    let start = track_numbers(before).x;
    let length = track_numbers(after).x - start;
    return mix(track_numbers(before + 1u), track_numbers(after + 1u), select(0.0, (share - start) / length, length > 0.0));
}

fn fly(path: vec4f, launch: vec2f, gravity: vec2f, age: f32, life: f32) -> vec2f {
    if all(path.zw == vec2f()) {
        return path.xy + (launch + gravity * (age / 2.0)) * age;
    }
    let step = max(max(min(life, PLANNED_SECONDS), age) / MAX_STEPS, STEP_SECONDS);
    var position = path.xy;
    var velocity = launch;
    for (var left = age; left > 0.0; left -= step) {
        let seconds = min(step, left);
        let outwards = unit_or_zero(position + velocity * (max(seconds - STEP_SECONDS, 0.0) / 2.0));
        let acceleration = gravity + outwards * path.z + vec2(-outwards.y, outwards.x) * path.w;
        position += (velocity + acceleration * (seconds / 2.0)) * seconds;
        velocity += acceleration * seconds;
    }
    return position;
}

// The place of the cohort that `serial` is in. `cohorts` is the first one's number, and how many there are.
fn find_cohort(ring: vec2u, cohorts: vec2u, serial: u32) -> u32 {
    var number = cohorts.x;
    for (var count = cohorts.y; count > 1u; count -= count / 2u) {
        let middle = number + count / 2u;
        let is_before = bitcast<i32>(serial - track_texel(ring.x + 3u * (middle & ring.y)).x) >= 0;
        number = select(number, middle, is_before);
    }
    return ring.x + 3u * (number & ring.y);
}

fn particle_in(record: u32, slot: u32) -> Particle {
    let window = track_texel(record);
    let cohorts = track_texel(record + 1u);
    let places = track_texel(record + PLACES);
    let serial = window.x + slot;
    let cohort = find_cohort(places.xy, cohorts.xy, serial);
    let birth = track_texel(cohort);
    let rank = f32(serial - birth.x);
    let first_age = f32(window.z - birth.y) + (bitcast<f32>(window.w) - bitcast<f32>(birth.z));
    let age = max(first_age - rank * bitcast<f32>(birth.w), 0.0);

    let rest = track_texel(record + RECIPE + 10u);
    let particle = scramble(vec4(serial + rest.z)).x;
    let launch = draw_values(record, particle, 0u);
    if slot >= window.y || age >= launch.x {
        return Particle();
    }
    let share = age / launch.x;
    let path = draw_values(record, particle, 1u);
    let shape = draw_values(record, particle, 2u);
    let orbits = (rest.w & ORBITS) != 0u;
    let way = direction(launch.y + select(0.0, path.z * age, orbits));
    var position = way * mix(path.x, path.y, select(share, 0.0, (rest.w & KEEPS_RADIUS) != 0u));
    if !orbits {
        position = fly(path, way * launch.z, bitcast<vec2f>(rest.xy), age, launch.x);
    }
    let sizes = clamp(shape.xy, vec2(0.0), vec2(MAX_REACH));
    let size = mix(sizes.x, sizes.y, select(share, 0.0, (rest.w & KEEPS_SIZE) != 0u));
    let side = min(size * sample_curve(record + CURVES, places.z, share).x, MAX_REACH);
    let spin = direction(mix(shape.z, shape.w, share) + select(0.0, launch.y, (rest.w & ALIGNED) != 0u)) * side;
    let color = mix(saturate(draw_values(record, particle, 3u)), saturate(draw_values(record, particle, 4u)), share)
        * sample_curve(record + CURVES + 2u * places.z, places.w, share);

    let inverse = track_numbers(record + 2u);
    let to_node = mat2x2(inverse.xy, inverse.zw);
    let line = track_numbers(cohort + 1u);
    let axes = track_numbers(cohort + 2u);
    let center = to_node * (line.xy - bitcast<vec2f>(cohorts.zw) + line.zw * rank + mat2x2(axes.xy, axes.zw) * position);
    if !all(abs(center) < vec2(MAX_REACH)) {
        return Particle();
    }
    let facing = mat2x2(unit_or_zero(to_node * axes.xy), unit_or_zero(to_node * axes.zw));
    let frame = select(share, launch.w, (rest.w & RANDOM_FRAME) != 0u);
    return Particle(center, facing * mat2x2(spin, vec2(-spin.y, spin.x)), vec4(color.rgb, 1.0) * color.a, frame);
}
