//! Coverage of texels, and the pictures that are made from it.

use glam::{IVec2, UVec2, Vec2};

use super::request::{Form, Request};
use crate::Image;

/// The name of every image that holds a glyph.
pub const GLYPH_NAME: &str = "a glyph";

/// A glyph's picture.
#[derive(Clone, Debug)]
pub(in crate::text) struct Raster {
    pub image: Image,
    /// From the pen to its top left, and its size, in texels.
    pub offset: Vec2,
    pub size: Vec2,
    /// It has colours of its own, as an emoji does.
    pub has_color: bool,
}

impl Raster {
    /// `texels` are premultiplied.
    pub(super) fn new(corner: IVec2, size: UVec2, texels: Vec<u8>, has_color: bool) -> Self {
        let image = Image::from_texels(GLYPH_NAME, size, texels);
        Self { image, offset: corner.as_vec2(), size: size.as_vec2(), has_color }
    }
}

/// How much of each texel a shape covers. Its outermost texels are clear, so that its edges fade out
/// when it is turned or scaled.
pub(super) struct Mask {
    /// From the pen to its top left.
    pub corner: IVec2,
    pub size: UVec2,
    /// In rows from the top.
    pub alpha: Vec<u8>,
}

impl Mask {
    pub fn to_raster(&self) -> Raster {
        let texels: Vec<_> = self.alpha.iter().map(|&alpha| [alpha; 4]).collect();
        Raster::new(self.corner, self.size, texels.into_flattened(), false)
    }

    /// Clears what `inner` covers, so that an outline does not show through a fading glyph. One texel
    /// stays under the glyph's edge, or the background would show between the two.
    pub fn hollow_out(&mut self, inner: &Self) {
        let (width, own_width) = (inner.size.x as usize, self.size.x as usize);
        let start = inner.corner - self.corner;
        if start.min_element() < 0 || (start.as_uvec2() + inner.size).cmpgt(self.size).any() {
            return;
        }
        for y in 1..inner.size.y as usize - 1 {
            let row = |y: usize, x: usize| &inner.alpha[y * width + x..][..width - 2];
            let [above, left, middle, right, below] =
                [row(y - 1, 1), row(y, 0), row(y, 1), row(y, 2), row(y + 1, 1)];
            let first = (y + start.y as usize) * own_width + start.x as usize + 1;
            for (x, alpha) in self.alpha[first..][..width - 2].iter_mut().enumerate() {
                let least = above[x].min(left[x]).min(middle[x]).min(right[x]).min(below[x]);
                *alpha = if least > 252 { 0 } else { *alpha };
            }
        }
    }

    /// The silhouette or the outline that `request` asks for, of a glyph that has no path to grow.
    pub fn surround(self, request: Request) -> Self {
        if request.spread() == 0.0 {
            return self;
        }
        let mut around = self.dilated(request.spread());
        if request.has_hard_edges() {
            around.alpha.iter_mut().for_each(|alpha| *alpha = if *alpha > 127 { 255 } else { 0 });
        }
        if request.form() == Form::Hollow {
            around.hollow_out(&self);
        }
        around
    }

    /// The shape with everything within `spread` texels of it added.
    fn dilated(&self, spread: f32) -> Self {
        let margin = spread.ceil() as u32;
        let size = self.size + 2 * margin;
        let (width, height) = (size.x as usize, size.y as usize);
        let mut alpha = vec![0; width * height];
        for (y, row) in self.alpha.chunks(self.size.x as usize).enumerate() {
            alpha[(y + margin as usize) * width + margin as usize..][..row.len()]
                .copy_from_slice(row);
        }
        // A faint glyph has no texel above a fixed threshold.
        let threshold = self.alpha.iter().max().map_or(0, |most| most / 2);
        let far = (width + height).pow(2) as f32;
        let mut squares: Vec<_> =
            alpha.iter().map(|&it| if it > threshold { 0.0 } else { far }).collect();
        let mut envelope = Vec::new();
        (0..width).for_each(|x| nearest_along(&mut squares[x..], width, height, &mut envelope));
        squares.chunks_mut(width).for_each(|row| nearest_along(row, 1, width, &mut envelope));
        for (alpha, square) in alpha.iter_mut().zip(squares) {
            *alpha = (*alpha).max(((spread + 1.0 - square.sqrt()) * 255.0) as u8);
        }
        Self { corner: self.corner - margin as i32, size, alpha }
    }
}

/// One axis of the distance transform of Felzenszwalb and Huttenlocher. Each of `count` values that lie
/// `stride` apart becomes the least of any value plus its squared distance.
///
/// `envelope` holds the parabolas that are lowest somewhere: the place and the height of each one's
/// vertex, and where it starts to be lowest.
fn nearest_along(values: &mut [f32], stride: usize, count: usize, envelope: &mut Vec<[f32; 3]>) {
    envelope.clear();
    for (at, &height) in values.iter().step_by(stride).take(count).enumerate() {
        let at = at as f32;
        let crossing = |&[place, known, _]: &[f32; 3]| {
            (height - known) / (2.0 * (at - place)) + (at + place) / 2.0
        };
        while envelope.pop_if(|last| crossing(last) <= last[2]).is_some() {}
        envelope.push([at, height, envelope.last().map_or(f32::MIN, crossing)]);
    }
    let mut lowest = 0;
    for (at, value) in values.iter_mut().step_by(stride).take(count).enumerate() {
        while envelope.get(lowest + 1).is_some_and(|next| next[2] < at as f32) {
            lowest += 1;
        }
        *value = envelope[lowest][1] + (at as f32 - envelope[lowest][0]).powi(2);
    }
}
