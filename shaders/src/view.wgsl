// One camera on one target. `layout.rs` documents each field of the structs that Rust fills.

struct View {
    x_axis: vec2f,
    y_axis: vec2f,
    center: vec2f,
    center_in_clip: vec2f,
    target_size: vec2f,
    snap_scale: f32,
    background: u32,
    seconds: f32,
    ambient: u32,
    light_corner: vec2f,
    light_scale: vec2f,
    texel_size: vec2f,
    clock: vec2u,
    looped_seconds: f32,
    screen_pixel: f32,
}

@group(0) @binding(0) var<uniform> view: View;
