//! Turning one glyph into one rectangle.

use glam::{Vec2, Vec4};

use crate::primitive::{PrimitiveSink, TexturedRect};
use crate::text::font::{BitmapFace, Face};
use crate::text::raster::{Form, Found, GlyphCache, Request};
use crate::{Color, Filter, Rect};

/// The font sizes that are rasterised, in pixels. Beyond them the nearest is scaled.
const SMALLEST_RASTER: f32 = 4.0;
pub(super) const LARGEST_RASTER: f32 = 512.0;

/// Roughly the most that one text's rasters may take, so that a zoomed page of kanji still fits.
pub(super) const RASTER_TEXELS: f32 = 16e6;

/// Whether `glyphs` of `size` texels stay within that, even with the thickest outline and a shadow.
#[inline]
pub(super) fn surely_fits(glyphs: usize, size: f32) -> bool {
    9.0 * glyphs as f32 * size * size <= RASTER_TEXELS
}

/// Glyphs over this size are costly to keep, and gain nothing from a fraction of a pixel.
const LARGEST_SHIFTED: f32 = 48.0;

/// The outline of a pixel font has at most this many texels for each of the font's own.
const MOST_OUTLINE_TEXELS: f32 = 8.0;

/// How finely text is rasterised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resolution {
    /// Texels for each unit of the node's space.
    pub scale: f32,
    /// Whether each texel will be a pixel. Glyphs are then placed on whole texels, and snap to pixels.
    /// Otherwise they lie exactly where they belong, and one picture of each serves for every place.
    pub is_exact: bool,
    /// Whether a glyph that is not made yet may be [postponed](PrimitiveSink::postponed_glyph).
    pub can_wait: bool,
}

impl Resolution {
    /// For text that is drawn at `scale` pixels for each unit of the node's space.
    pub fn exact(scale: f32) -> Self {
        Self { scale, is_exact: true, can_wait: false }
    }

    /// The scale for text of `font_size` whose size keeps changing. Its glyphs are then a power of √2
    /// in size, so that all such text shares a few pictures of each. They are seldom enlarged.
    pub fn step_for(scale: f32, font_size: f32) -> f32 {
        ((2.0 * (font_size * scale / 1.05).log2()).ceil() / 2.0).exp2() / font_size
    }
}

/// One pass over all the glyphs of a text. Every outline lies under every glyph, so none cuts into a neighbour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Shadow,
    Outline,
    Fill,
}

/// What one layer does with the glyphs of one style.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub layer: Layer,
    pub color: Color,
    /// How far beyond each glyph it reaches, and how far it is moved, in the node's space.
    pub spread: f32,
    pub offset: Vec2,
}

impl Layer {
    pub const BACK_TO_FRONT: [Self; 3] = [Self::Shadow, Self::Outline, Self::Fill];

    /// `None` if the layer shows nothing of such a style.
    #[inline]
    pub fn ink(
        self,
        fill: Color,
        outline: (f32, Color),
        shadow: Option<(Vec2, Color)>,
    ) -> Option<Ink> {
        let (color, spread, offset) = match self {
            Self::Shadow => (shadow?.1, outline.0, shadow?.0),
            Self::Outline => (outline.1, outline.0, Vec2::ZERO),
            Self::Fill => (fill, 0.0, Vec2::ZERO),
        };
        (color.alpha() > 0).then_some(Ink { layer: self, color, spread, offset })
    }
}

/// Paints the glyphs of one size in one ink.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub ink: Ink,
    /// Premultiplied.
    pub color: Vec4,
    font_size: f32,
    filter: Option<Filter>,
    request: Request,
    /// Texels for each unit of the node's space, and the reverse.
    scale: f32,
    texel: f32,
    is_exact: bool,
    /// 2 to this power is the number of places that a glyph can have within a texel.
    shift_bits: u32,
    can_wait: bool,
}

impl Brush {
    /// No glyph is rasterised with an em above `largest` texels.
    #[inline]
    pub fn new(
        ink: Ink,
        (font_size, filter): (f32, Option<Filter>),
        resolution: Resolution,
        largest: f32,
    ) -> Self {
        let wanted = font_size * resolution.scale;
        let size = wanted.min(largest).max(SMALLEST_RASTER);
        let scale = size / font_size;
        let form = match ink.layer {
            Layer::Shadow => Form::Silhouette,
            Layer::Outline => Form::Hollow,
            Layer::Fill => Form::Fill,
        };
        Self {
            ink,
            color: ink.color.premultiplied(),
            font_size,
            filter,
            request: Request::new(form, size, ink.spread * scale),
            scale,
            texel: font_size / size,
            is_exact: resolution.is_exact && size == wanted,
            shift_bits: if size > LARGEST_SHIFTED { 0 } else { 2 },
            can_wait: resolution.can_wait,
        }
    }

    /// `length` as a whole number of texels, if those will be pixels.
    #[inline]
    pub fn snapped(&self, length: f32) -> f32 {
        if self.is_exact { nearest(length * self.scale) as f32 * self.texel } else { length }
    }

    /// A line that is `thickness` thick is drawn at least a pixel thick.
    pub fn visible_thickness(&self, thickness: f32) -> f32 {
        self.snapped(thickness).max(self.texel.min(self.font_size / 4.0))
    }

    /// Sends the rectangle of a glyph whose pen is at `origin + pen`. `finish` may change it first.
    ///
    /// The glyph is placed a whole number of texels from `origin`, and the fraction that remains of its x
    /// is drawn into its picture. All glyphs then shift alike when they snap to the target's pixels.
    #[inline(always)]
    pub fn paint(
        &self,
        (face, glyph): (&Face, u32),
        (origin, pen): (Vec2, Vec2),
        cache: &mut GlyphCache,
        finish: impl FnOnce(&mut TexturedRect<'_>),
        sink: &mut impl PrimitiveSink,
    ) {
        let pen = pen + self.ink.offset;
        if let Some(bitmap) = face.bitmap() {
            return self.paint_bitmap((face, bitmap, glyph), origin + pen, cache, finish, sink);
        }
        let (mut request, mut texels) = (self.request, pen * self.scale);
        if self.is_exact {
            let steps = nearest(texels.x * (1 << self.shift_bits) as f32);
            request = request.with_shift((steps & ((1 << self.shift_bits) - 1)) as u32);
            texels = Vec2::new((steps >> self.shift_bits) as f32, nearest(texels.y) as f32);
        }
        if face.takes_foreground && self.ink.layer == Layer::Fill {
            let [red, green, blue, _] = self.ink.color.to_array();
            request = request.with_foreground([red, green, blue]);
        }
        let place = Placement { origin, texels, texel: self.texel, snaps: self.is_exact };
        cache.with((face, glyph), request, self.can_wait, |found| {
            self.send(found, place, finish, sink)
        });
    }

    #[inline(always)]
    fn paint_bitmap(
        &self,
        (face, bitmap, id): (&Face, &BitmapFace, u32),
        pen: Vec2,
        cache: &mut GlyphCache,
        finish: impl FnOnce(&mut TexturedRect<'_>),
        sink: &mut impl PrimitiveSink,
    ) {
        let ((glyph, page), texel) = (&bitmap.glyphs[id as usize], self.font_size / bitmap.size);
        let origin = pen + (Vec2::from(glyph.offset) - Vec2::Y * bitmap.base) * texel;
        if self.ink.spread > 0.0 {
            // An enlarged pixel font may have an outline that is thinner than its texels.
            let is_hard = matches!(self.filter, Some(Filter::Nearest | Filter::Sharp));
            let factor = if is_hard { texel.ceil().clamp(1.0, MOST_OUTLINE_TEXELS) } else { 1.0 };
            let spread = (self.ink.spread * factor / texel).min(LARGEST_RASTER);
            let request =
                Request::new(self.request.form(), factor, spread).with_hard_edges(is_hard);
            let place =
                Placement { origin, texels: Vec2::ZERO, texel: texel / factor, snaps: true };
            return cache
                .with((face, id), request, false, |found| self.send(found, place, finish, sink));
        }
        let [x, y, width, height] = glyph.region.map(|texels| texels as f32);
        let region = Rect::new(x, y, width, height);
        let whole = TexturedRect::new(Some(page), origin, origin + region.size() * texel);
        let mut rect =
            TexturedRect { region, color: self.color, filter: self.filter, snaps: true, ..whole };
        finish(&mut rect);
        sink.rect(rect);
    }

    #[inline(always)]
    fn send(
        &self,
        found: Found<'_>,
        Placement { origin, texels, texel, snaps }: Placement,
        finish: impl FnOnce(&mut TexturedRect<'_>),
        sink: &mut impl PrimitiveSink,
    ) {
        match found {
            Found::Raster(raster) => {
                let from = texels + raster.offset;
                let mut rect = TexturedRect {
                    image: Some(&raster.image),
                    region: Rect { min: Vec2::ZERO, max: raster.size },
                    color: if raster.has_color { Vec4::splat(self.color.w) } else { self.color },
                    // A glyph that was made for its size is not pixel art, whatever the scene is.
                    filter: self.filter.or(Some(Filter::Linear)),
                    snaps,
                    ..TexturedRect::new(
                        None,
                        origin + from * texel,
                        origin + (from + raster.size) * texel,
                    )
                };
                finish(&mut rect);
                sink.rect(rect);
            }
            Found::Blank => sink.rect(nothing_at(origin + texels * texel)),
            Found::Postponed => sink.postponed_glyph(),
        }
    }
}

/// A picture's pen lies `texels` from `origin`, and each is `texel` wide in the node's space.
#[derive(Clone, Copy)]
struct Placement {
    origin: Vec2,
    texels: Vec2,
    texel: f32,
    snaps: bool,
}

/// A rectangle of no size. It holds a hidden glyph's place, so that showing that rewrites one quad.
pub(super) fn nothing_at(point: Vec2) -> TexturedRect<'static> {
    TexturedRect { color: Vec4::ZERO, ..TexturedRect::new(None, point, point) }
}

/// `value.round()` with halves rounded up, without the library call that it is on x86-64.
#[inline]
fn nearest(value: f32) -> i32 {
    let (raised, cut) = (value + 0.5, (value + 0.5) as i32);
    cut.saturating_sub(i32::from(cut as f32 > raised))
}
