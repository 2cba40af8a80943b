// Moving texels into the texture array, and making mip levels. One workgroup does one job.

const WORKGROUP_SIZE: u32 = 64;
// In place of an offset: the texels are clear.
const CLEAR: u32 = 0xffffffff;
// In place of an offset: the picture is read in linear light, and must be encoded again.
const LINEAR: u32 = 1;

// A run of the texels of a rectangle in the texture array, counted row by row.
struct Job {
    // The rectangle's first texel, with its layer.
    corner: u32,
    width: u32,
    start: u32,
    end: u32,
    // Where the rectangle starts in `texels`.
    offset: u32,
    // For `reduce`: the frame, and the level to make.
    frame: u32,
    level: u32,
    // For `copy`: where the rectangle starts in the picture. For `reduce`: where it starts in the stored
    // part of its level.
    source: u32,
}

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(5) var<storage, read_write> texels: array<u32>;
@group(0) @binding(2) var written: texture_storage_2d_array<rgba8unorm, write>;
@group(0) @binding(3) var layers: texture_2d_array<f32>;
@group(0) @binding(4) var picture: texture_2d<f32>;

fn place_in(job: Job, at: u32) -> vec2u {
    return vec2(at % job.width, at / job.width);
}

// From `texels` to the array.
@compute @workgroup_size(WORKGROUP_SIZE)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let job = jobs[group.x];
    for (var at = job.start + index; at < job.end; at += WORKGROUP_SIZE) {
        var color = vec4f();
        if job.offset != CLEAR {
            color = unpack4x8unorm(texels[job.offset + at]);
        }
        textureStore(written, unpack_texel(job.corner) + place_in(job, at), top_bits(job.corner), color);
    }
}

// From a picture to the array.
@compute @workgroup_size(WORKGROUP_SIZE)
fn copy(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let job = jobs[group.x];
    for (var at = job.start + index; at < job.end; at += WORKGROUP_SIZE) {
        var color = textureLoad(picture, vec2u(unpack_u16s(job.source)) + place_in(job, at), 0);
        if job.offset == LINEAR {
            color = vec4(linear_to_srgb(color.rgb), color.a);
        }
        textureStore(written, unpack_texel(job.corner) + place_in(job, at), top_bits(job.corner), saturate(color));
    }
}

// From one level in the array to the next in `texels`. A shader cannot read a texture that it writes.
// Each texel is the mean of the box that it covers, which is up to three texels wide if a size is odd.
@compute @workgroup_size(WORKGROUP_SIZE)
fn reduce(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let job = jobs[group.x];
    let own = level_of(job.frame, job.level - 1u);
    let extent = extent_of(job.frame);
    let full_size = unpack_u16s(level_of(job.frame, 0u).size);
    let coarse = level_of(job.frame, job.level);
    let fine_size = vec2i(unpack_u16s(own.size));
    let size = vec2i(unpack_u16s(coarse.size));
    let taps = fine_size - 2 * size + 2;
    let corner = vec2i(unpack_texel(coarse.first)) - vec2i(unpack_i16s(coarse.origin)) + vec2i(unpack_u16s(job.source));
    for (var at = job.start + index; at < job.end; at += WORKGROUP_SIZE) {
        let texel = corner + vec2i(place_in(job, at));
        var sum = vec4f();
        for (var tap = 0; tap < taps.x * taps.y; tap++) {
            let source = 2 * texel + vec2(tap % taps.x, tap / taps.x);
            // Lengths are in parts of which a fine texel has `size`, and a coarse one `fine_size`.
            let overlap = min((source + 1) * size, (texel + 1) * fine_size) - max(source * size, texel * fine_size);
            // A large image has several frames, and the texel may belong to another.
            let center = (vec2f(source) + 0.5) / vec2f(fine_size) * full_size;
            var fine = own;
            if any((center < extent.start) | (center >= extent.end)) {
                fine = level_of(frame_at(job.frame, center), job.level - 1u);
            }
            let stored = clamp(source + vec2i(unpack_i16s(fine.origin)), vec2i(unpack_texel(fine.first)), vec2i(unpack_texel(fine.last)));
            sum += textureLoad(layers, stored, top_bits(fine.first), 0) * f32(overlap.x * overlap.y);
        }
        texels[job.offset + at] = pack4x8unorm(sum / f32(fine_size.x * fine_size.y));
    }
}
