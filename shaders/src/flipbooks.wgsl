// Looping sprites, whose frame follows from the clock. `frame_list.rs` has the same arithmetic, and
// `layout.rs` documents the table.

// In a flipbook frame's `frame`: it is sampled with `NEAREST`.
const NEAREST_FRAME: u32 = 1u << 31u;

@group(0) @binding(10) var flipbooks: texture_2d<u32>;

struct FlipbookFrame {
    // Two opposite corners, in the node's space.
    area: vec4f,
    uv: vec2u,
    frame: u32,
    start: u32,
}

fn flipbook_texel(at: u32) -> vec4u {
    return textureLoad(flipbooks, table_texel(at), 0);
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
fn flipbook_frame(track: u32, phase: u32) -> FlipbookFrame {
    let header = flipbook_texel(track);
    let position = high_word_of_product(view.clock, header.xy) + phase;
    var at = track + 1u;
    for (var count = header.z; count > 1u; count -= count / 2u) {
        let middle = at + count / 2u * 2u;
        at = select(at, middle, flipbook_texel(middle + 1u).w <= position);
    }
    let rest = flipbook_texel(at + 1u);
    return FlipbookFrame(bitcast<vec4f>(flipbook_texel(at)), rest.xy, rest.z, rest.w);
}
