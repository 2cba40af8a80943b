// The track table, which `layout.rs` documents. A looping sprite's frame follows from the clock, by the
// same arithmetic as in `frame_list.rs`.

// In a track frame's `frame`: it is sampled with `NEAREST`.
const NEAREST_FRAME: u32 = 1u << 31u;

@group(0) @binding(10) var tracks: texture_2d<u32>;

struct TrackFrame {
    // Two opposite corners, in the node's space.
    area: vec4f,
    uv: vec2u,
    frame: u32,
    start: u32,
}

fn track_frame(at: u32) -> TrackFrame {
    let rest = track_texel(at + 1u);
    return TrackFrame(track_numbers(at), rest.xy, rest.z, rest.w);
}

// The high word of the low 64 bits of a product. Each number has its low word first.
fn high_word_of_product(a: vec2u, b: vec2u) -> u32 {
    let low = vec2(a.x, b.x) & vec2(0xffffu);
    let high = vec2(a.x, b.x) >> vec2(16u);
    let first = high.x * low.y + ((low.x * low.y) >> 16u);
    let second = low.x * high.y + (first & 0xffffu);
    return high.x * high.y + (first >> 16u) + (second >> 16u) + a.x * b.y + a.y * b.x;
}

// What the track that starts at texel `track` shows now, for a node with `phase`.
fn flipbook_frame(track: u32, phase: u32) -> TrackFrame {
    let header = track_texel(track);
    let position = high_word_of_product(view.clock, header.xy) + phase;
    var at = track + 1u;
    for (var count = header.z; count > 1u; count -= count / 2u) {
        let middle = at + count / 2u * 2u;
        at = select(at, middle, track_texel(middle + 1u).w <= position);
    }
    return track_frame(at);
}
