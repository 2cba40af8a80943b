// The scene is in a uniform buffer, which is fastest when every pixel reads the same element at
// once.
struct ShadowScene {
    // x is the number of edges, y the number of samples, and z the light's range in pixels.
    counts: vec4f,
    samples: array<vec4f, 16>,
    edges: array<vec4f, 1000>,
}

@group(0) @binding(0) var<uniform> scene: ShadowScene;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var light = 0.0;
    for (var sample = 0u; sample < u32(scene.counts.y); sample++) {
        let origin = scene.samples[sample].xy;
        let ray = pixel.xy - origin;
        // The search ends at the first edge that blocks the ray, and a ray out of range needs none.
        var is_blocked = length(ray) >= scene.counts.z;
        for (var at = 0u; !is_blocked & (at < u32(scene.counts.x)); at++) {
            let edge = scene.edges[at] - origin.xyxy;
            let sides = ray.x * edge.yw - ray.y * edge.xz;
            let turn = edge.x * edge.w - edge.y * edge.z;
            is_blocked = (sides.x * sides.y <= 0.0) & (abs(sides.y - sides.x) > abs(turn)) & ((sides.y - sides.x) * turn > 0.0);
        }
        light += select(max(1.0 - length(ray) / scene.counts.z, 0.0), 0.0, is_blocked);
    }
    return vec4f(vec3f(light / scene.counts.y), 1.0);
}
