// Numbers that share a word, and tables that are stored as textures.

const TABLE_WIDTH: u32 = 2048;
// The texels of a clip in a camera's table of them.
const CLIP_TEXELS: u32 = 8;

// A texel of the texture array has this many bits for x and for y, and its layer above them.
const TEXEL_BITS: u32 = 13;

fn unpack_u16s(pair: u32) -> vec2f {
    return vec2f(vec2u(pair & 0xffffu, pair >> 16u));
}

fn unpack_i16s(pair: u32) -> vec2f {
    return vec2f(bitcast<vec2i>(vec2u(pair << 16u, pair)) >> vec2(16u));
}

fn unpack_texel(word: u32) -> vec2u {
    return vec2u(word, word >> TEXEL_BITS) & vec2((1u << TEXEL_BITS) - 1u);
}

// The bits above a packed texel.
fn top_bits(word: u32) -> u32 {
    return word >> (2u * TEXEL_BITS);
}

fn table_texel(index: u32) -> vec2u {
    return vec2(index % TABLE_WIDTH, index / TABLE_WIDTH);
}
