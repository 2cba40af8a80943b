//! Rasterising the glyphs of an OpenType font: outlines, colour paints and embedded pictures.

use ab_glyph_rasterizer::Rasterizer;
use glam::{Affine2, IVec2, UVec2, Vec2};
use harfrust::GlyphId;
use harfrust::font::glyph::bitmap::{BitmapGlyph, Pixels};
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use harfrust::font::metrics::GlyphExtents;
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::colr;
use super::mask::{Mask, Raster};
use super::polygon::Polygons;
use super::request::{Form, Request};
use crate::Rect;
use crate::color::premultiply;
use crate::text::font::OpenTypeFace;

/// A damaged font can claim a glyph of any size. None is drawn that reaches further from its pen than
/// this many ems, or this many texels.
const MOST_EMS: f32 = 16.0;
const MOST_TEXELS: f32 = 4096.0;

/// The same for the width and the height of a colour glyph, which takes more memory to paint.
const MOST_COLOR_TEXELS: f32 = 2048.0;

/// The picture that was asked for, and with a hollow one the fill that was made on the way.
pub(super) type Rasters = (Raster, Option<Raster>);

/// Its buffers are kept from one glyph to the next.
pub(super) struct GlyphRasterizer {
    outline: Polygons,
    grown: Polygons,
    rasterizer: Rasterizer,
}

impl Default for GlyphRasterizer {
    fn default() -> Self {
        let rasterizer = Rasterizer::new(0, 0);
        Self { outline: Polygons::default(), grown: Polygons::default(), rasterizer }
    }
}

impl GlyphRasterizer {
    /// `None` for a glyph that leaves no mark.
    pub fn rasterise(&mut self, face: &OpenTypeFace, id: u32, request: Request) -> Option<Rasters> {
        let (glyph, scale) = (GlyphId::new(id), request.size() * face.ems_per_unit());
        let to_texels = Affine2::from_cols(
            Vec2::new(scale, 0.0),
            Vec2::new(face.skew * scale, -scale),
            Vec2::new(request.shift(), 0.0),
        );
        let bitmap = || face.font.bitmap_strikes().select_bitmap(glyph, Some(request.size()));
        let is_mask = |it: &BitmapGlyph<'_>| matches!(it.pixels(), Pixels::Mask(_));
        let colored = face.has_color.then(|| {
            painted(face, glyph, to_texels, request)
                .or_else(|| embedded(&bitmap().filter(|it| !is_mask(it))?, scale))
        });
        if let Some(picture) = colored.flatten() {
            return Some((picture.into_raster(request, true), None));
        }
        self.traced(face, glyph, to_texels, request).or_else(|| {
            Some((embedded(&bitmap().filter(is_mask)?, scale)?.into_raster(request, false), None))
        })
    }

    fn traced(
        &mut self,
        face: &OpenTypeFace,
        glyph: GlyphId,
        to_texels: Affine2,
        request: Request,
    ) -> Option<Rasters> {
        self.outline.start(to_texels);
        let outline = face.font.outline_glyphs().get(glyph)?;
        outline.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut self.outline).ok()?;
        self.outline.close();
        let Rect { min, max } = self.outline.bounds()?;
        if !min
            .abs()
            .max(max.abs())
            .cmple(Vec2::splat(MOST_TEXELS.min(MOST_EMS * request.size())))
            .all()
        {
            return None;
        }
        let growth = face.growth * request.size();
        let mut mask = self.fill_grown(growth + request.spread())?;
        let fill = (request.form() == Form::Hollow).then(|| self.fill_grown(growth)).flatten();
        fill.iter().for_each(|fill| mask.hollow_out(fill));
        Some((mask.to_raster(), fill.filter(|_| !face.has_color).map(|fill| fill.to_raster())))
    }

    fn fill_grown(&mut self, spread: f32) -> Option<Mask> {
        if spread > 0.0 {
            self.outline.grow(spread, &mut self.grown);
        }
        (if spread > 0.0 { &self.grown } else { &self.outline }).fill(&mut self.rasterizer)
    }
}

/// Premultiplied texels with a clear border.
struct Picture {
    corner: IVec2,
    size: UVec2,
    texels: Vec<u8>,
}

impl Picture {
    fn into_raster(self, request: Request, has_color: bool) -> Raster {
        let Self { corner, size, texels } = self;
        if request.form() == Form::Fill {
            return Raster::new(corner, size, texels, has_color);
        }
        let alpha = texels.as_chunks::<4>().0.iter().map(|texel| texel[3]).collect();
        Mask { corner, size, alpha }.surround(request).to_raster()
    }
}

/// The corners of `extents`, which are in font units.
fn corners(it: GlyphExtents<f32>) -> [Vec2; 4] {
    let corner =
        |x: f32, y: f32| Vec2::new(it.x_bearing + x * it.width, it.y_bearing - y * it.height.abs());
    [corner(0.0, 0.0), corner(1.0, 0.0), corner(0.0, 1.0), corner(1.0, 1.0)]
}

fn painted(
    face: &OpenTypeFace,
    glyph: GlyphId,
    to_texels: Affine2,
    request: Request,
) -> Option<Picture> {
    let paints = face.font.color_glyphs().get(glyph)?;
    let bounds =
        Rect::around(corners(paints.extents().ok()?).map(|it| to_texels.transform_point2(it)));
    let corner = bounds.min.floor() - 1.0;
    let size = bounds.max.ceil() + 1.0 - corner;
    let size = size.cmple(Vec2::splat(MOST_COLOR_TEXELS)).all().then(|| size.as_uvec2())?;
    let [xx, yx, xy, yy, x, y] = (Affine2::from_translation(-corner) * to_texels).to_cols_array();
    let canvas = (
        tiny_skia::Pixmap::new(size.x, size.y)?,
        tiny_skia::Transform::from_row(xx, yx, xy, yy, x, y),
    );
    let texels = colr::paint(&face.font, &paints, canvas, request.foreground())?.take();
    Some(Picture { corner: corner.as_ivec2(), size, texels })
}

/// A picture from the font, resized to `scale` texels for each font unit.
fn embedded(bitmap: &BitmapGlyph<'_>, scale: f32) -> Option<Picture> {
    let own_size = UVec2::new(bitmap.width(), bitmap.height());
    let is_small = |size: UVec2| (1..=MOST_COLOR_TEXELS as u32).contains(&size.max_element());
    let (own_size, texels): (_, Vec<[u8; 4]>) = match bitmap.pixels() {
        Pixels::Png(bytes) => {
            crate::image::stated_size(bytes).filter(|&size| is_small(size))?;
            let decoded = crate::image::decode("a glyph", bytes).ok()?;
            (decoded.size(), decoded.pixels().iter().copied().map(premultiply).collect())
        }
        Pixels::Bgra(pixels) => {
            let texels = pixels.data().as_chunks().0.iter();
            (own_size, texels.map(|&[blue, green, red, alpha]| [red, green, blue, alpha]).collect())
        }
        Pixels::Mask(mask) => (own_size, mask.pixels().map(|alpha| [alpha; 4]).collect()),
    };
    let [top_left, .., bottom_right] =
        corners(bitmap.extents()).map(|it| it * Vec2::new(scale, -scale));
    let size = (bottom_right - top_left).round().as_uvec2().max(UVec2::ONE);
    let own = RgbaImage::from_raw(own_size.x, own_size.y, texels.into_flattened())?;
    let resized =
        is_small(size).then(|| imageops::resize(&own, size.x, size.y, FilterType::Triangle))?;
    let mut bordered = RgbaImage::new(size.x + 2, size.y + 2);
    imageops::replace(&mut bordered, &resized, 1, 1);
    Some(Picture {
        corner: (top_left.round() - 1.0).as_ivec2(),
        size: size + 2,
        texels: bordered.into_raw(),
    })
}
