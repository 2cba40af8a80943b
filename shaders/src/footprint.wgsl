// Choosing how to filter a shape. A shape is affine, so one choice serves all of it, and every
// backend makes the same one.

// The bits of `sampling`. The lowest eight give way to the squeeze in a vertex.
const ADDS: u32 = 0x1;
const MULTIPLIES: u32 = 0x2;
const SCREENS: u32 = 0x4;
const TINT_ONLY: u32 = 0x8;
const TINT_APART: u32 = 0x10;
const SHAPED: u32 = 0x20;
const PADDED: u32 = 0x40;
const SHARP: u32 = 0x80;
const QUAD_BITS: u32 = 0xff;
const NEAREST: u32 = 0x100;
const SNAPS: u32 = 0x200;
// In a vertex it takes the place of `SNAPS`: the quad has firm edges.
const FIRM: u32 = 0x200;
const TRIANGLE: u32 = 0x400;
const UNLIT: u32 = 0x800;
const CLIP_SHIFT: u32 = 12;
const UNTEXTURED: u32 = 0x200;
const CONTINUES: u32 = 0x400;

// Up to this many texels to a pixel, an image counts as not shrunk, so that rounding cannot blur it.
const UNSHRUNK: f32 = 1.004;

// Steps in a mip level, and in each doubling of a squeeze.
const LEVEL_STEPS: f32 = 256;
const SQUEEZE_STEPS: f32 = 16;
const SQUEEZE_BITS: u32 = 0x7f;
const SQUEEZED_IN_V: u32 = 0x80;

struct Footprint {
    // The mip level in `LEVEL_STEPS`. It suits the axis of the image that is shrunk least.
    level: u32,
    // How many times more the other axis is shrunk, and which axis that is.
    squeeze: u32,
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// Whether two edges, in pixels, lie along the target's axes.
fn is_upright(edges: mat2x2f) -> bool {
    return min(abs(edges[0].y) + abs(edges[1].x), abs(edges[0].x) + abs(edges[1].y)) < 0.01;
}

// The texels in each step of a packed uv. The exponents lie above the frame's id.
fn uv_unit(frame: u32) -> vec2f {
    return vec2f(vec2(1u) << ((vec2(frame) >> vec2(FRAME_BITS, FRAME_BITS + 3u)) & vec2(7u))) / 32.0;
}

// How u and v change from one pixel to the next, for a shape whose two edges span `uv_edges` texels and
// `edges` pixels. The first column is the gradient of u.
fn uv_gradients(uv_edges: mat2x2f, edges: mat2x2f) -> mat2x2f {
    let area = perp_dot(edges[0], edges[1]);
    let scale = sign(area) / max(abs(area), 1e-20);
    let first = vec2(edges[1].y, -edges[1].x) * scale;
    let second = vec2(-edges[0].y, edges[0].x) * scale;
    return mat2x2(uv_edges[0].x * first + uv_edges[1].x * second, uv_edges[0].y * first + uv_edges[1].y * second);
}

fn footprint_for(gradients: mat2x2f, full: Level) -> Footprint {
    let texels = min(vec2(length(gradients[0]), length(gradients[1])), vec2(1e6));
    let levels = select(vec2f(), log2(texels), texels > vec2(UNSHRUNK));
    let level = min(min(levels.x, levels.y), f32(top_bits(full.last)));
    let squeeze = min(u32(abs(levels.x - levels.y) * SQUEEZE_STEPS + 0.5), SQUEEZE_BITS);
    return Footprint(u32(level * LEVEL_STEPS + 0.5), squeeze | select(0u, SQUEEZED_IN_V, levels.y > levels.x));
}

fn squeeze_ratio(squeeze: u32) -> f32 {
    return exp2(f32(squeeze & SQUEEZE_BITS) / SQUEEZE_STEPS);
}

// The distance between the outermost samples of a squeezed footprint, in texels of the level at or below it.
fn sample_span(footprint: Footprint) -> vec2f {
    let span = (squeeze_ratio(footprint.squeeze) - 1.0) * exp2(fract(f32(footprint.level) / LEVEL_STEPS));
    return select(vec2(span, 0.0), vec2(0.0, span), (footprint.squeeze & SQUEEZED_IN_V) != 0u);
}

// What to add to a uv, so that a pixel's centre which lies exactly between two texels takes the one to
// its right or below it on the screen. The rasteriser settles a quad's edges in the same way.
fn nearest_nudge(gradients: mat2x2f) -> vec2f {
    return sign(vec2(1.0, 1e-3) * gradients) / 256.0;
}
