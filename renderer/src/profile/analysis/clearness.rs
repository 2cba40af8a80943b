//! How much of an image is clear.

use glam::{UVec2, Vec2};
use hitofude_scene::{Image, Rect, raw};
use rustc_hash::FxHashMap;

/// A larger region is sampled, at about this many texels.
const MAX_TEXELS: u32 = 1 << 16;

/// Remembers its answers, since one image is usually shown many times.
#[derive(Default)]
pub(super) struct Clearness(FxHashMap<(usize, UVec2, UVec2), f64>);

impl Clearness {
    /// The part of `region` that would change no pixel, from 0 to 1.
    pub fn share(&mut self, image: &Image, region: Rect) -> f64 {
        let (corner, size) = (region.min.as_uvec2(), region.size().ceil().as_uvec2());
        let texels = size.element_product();
        if texels == 0 || raw::is_render_texture(image) {
            return 0.0;
        }
        *self.0.entry((raw::identity(image).as_ptr().addr(), corner, size)).or_insert_with(|| {
            let stride = texels.div_ceil(MAX_TEXELS);
            // The wobble keeps a stride that divides the width from seeing only a few columns.
            let wobble = |run: u32| (run.wrapping_mul(0x9e37_79b9) >> 16) % stride;
            let places = (0..texels / stride).map(|run| run * stride + wobble(run));
            let is_clear = |at: &u32| {
                raw::texel(image, corner + UVec2::new(at % size.x, at / size.x)) == [0; 4]
            };
            places.filter(is_clear).count() as f64 / f64::from(texels / stride)
        })
    }
}

/// The same for a triangle of texels, from a few of them.
pub(super) fn of_triangle(image: &Image, [a, b, c]: [Vec2; 3]) -> f64 {
    const SAMPLES: u8 = 64;
    let is_clear = |at: &u8| {
        let (down, across) = (
            ((f32::from(*at) + 0.5) / f32::from(SAMPLES)).sqrt(),
            (0.3 + f32::from(*at) * 0.618_034).fract(),
        );
        raw::texel(image, a.lerp(b.lerp(c, across), down).as_uvec2()) == [0; 4]
    };
    let clear =
        if raw::is_render_texture(image) { 0 } else { (0..SAMPLES).filter(is_clear).count() };
    clear as f64 / f64::from(SAMPLES)
}
