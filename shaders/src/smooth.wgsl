@group(0) @binding(0) var dithered: texture_2d<f32>;
// Its first number is the side of a square.
@group(0) @binding(1) var<uniform> smoothing: vec4u;

// Wherever a square lies, it holds each set of samples once.
@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var y = 0u; y < smoothing.x; y++) {
        for (var x = 0u; x < smoothing.x; x++) {
            sum += textureLoad(dithered, vec2u(pixel.xy) + vec2(x, y), 0);
        }
    }
    return sum / f32(smoothing.x * smoothing.x);
}
