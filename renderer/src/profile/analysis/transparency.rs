//! How much of an image is clear.

use glam::{UVec2, Vec2};
use hitofude_scene::sync::ImageData;
use hitofude_scene::{Image, Rect};
use rustc_hash::FxHashMap;

/// A larger region is sampled, at about this many texels.
const MAX_TEXELS: u32 = 1 << 16;

/// Remembers its answers, since one image is usually shown many times.
#[derive(Default)]
pub(super) struct TransparencyCache(FxHashMap<(usize, UVec2, UVec2), f64>);

impl TransparencyCache {
    /// The part of `region` that would change no pixel, from 0 to 1.
    pub fn share(&mut self, image: &Image, region: Rect) -> f64 {
        let (corner, size) = (region.min.as_uvec2(), region.size().ceil().as_uvec2());
        let texels = size.element_product();
        if texels == 0 || !ImageData(image).is_fixed() {
            return 0.0;
        }
        *self.0.entry((ImageData(image).address(), corner, size)).or_insert_with(|| {
            let stride = texels.div_ceil(MAX_TEXELS);
            // The jitter keeps a stride that divides the width from seeing only a few columns.
            let jitter = |run: u32| (run.wrapping_mul(0x9e37_79b9) >> 16) % stride;
            let places = (0..texels / stride).map(|run| run * stride + jitter(run));
            let is_clear = |at: &u32| {
                ImageData(image).texel(corner + UVec2::new(at % size.x, at / size.x)) == [0; 4]
            };
            places.filter(is_clear).count() as f64 / f64::from(texels / stride)
        })
    }
}

/// The part of a triangle of texels that is clear, estimated from a few samples.
pub(super) fn of_triangle(image: &Image, [a, b, c]: [Vec2; 3]) -> f64 {
    const SAMPLES: u8 = 64;
    let is_clear = |at: &u8| {
        let (down, across) = (
            ((f32::from(*at) + 0.5) / f32::from(SAMPLES)).sqrt(),
            (0.3 + f32::from(*at) * 0.618_034).fract(),
        );
        ImageData(image).texel(a.lerp(b.lerp(c, across), down).as_uvec2()) == [0; 4]
    };
    let clear = if ImageData(image).is_fixed() { (0..SAMPLES).filter(is_clear).count() } else { 0 };
    clear as f64 / f64::from(SAMPLES)
}
