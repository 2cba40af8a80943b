// Turns a drawn picture into one tile of the texture array: its gutter, and every mip level.

struct Job {
    // Where the stored tile starts in the picture. The gutter repeats the picture's edge.
    corner: vec2i,
    // At full size.
    size: vec2u,
    // By level: where its rows start in `texels`, and how far apart they are.
    starts: vec4u,
    strides: vec4u,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> texels: array<u32>;

// z is the level.
@compute @workgroup_size(8, 8)
fn store(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= (job.size >> vec2(id.z))) {
        return;
    }
    let side = 1u << id.z;
    let last = vec2i(textureDimensions(picture)) - 1;
    var sum = vec4f();
    for (var at = 0u; at < side * side; at++) {
        let source = job.corner + vec2i(id.xy * side + vec2(at % side, at / side));
        sum += textureLoad(picture, clamp(source, vec2i(), last), 0);
    }
    texels[job.starts[id.z] + id.y * job.strides[id.z] + id.x] = pack4x8unorm(sum / f32(side * side));
}
