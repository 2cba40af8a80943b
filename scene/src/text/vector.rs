//! TrueType and OpenType text: shaping, fallback and line breaking, through cosmic-text.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use cosmic_text::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, Wrap, fontdb};
use glam::Vec2;

use super::GlyphCache;
use super::face::Face;
use super::layout::{Layout, Paragraphs, PlacedGlyph, is_blank, paragraphs};
use super::run::GlyphRun;
use crate::primitive::{PrimitiveSink, TexturedRect};

/// Text is laid out at this size and then scaled, so that it wraps alike at any size.
const LAYOUT_SIZE: f32 = 64.0;

const LINE_HEIGHT: f32 = 1.25;

/// The font sizes that are rasterised, in pixels. Beyond them the nearest is scaled.
const RASTER_SIZES: (f32, f32) = (4.0, 512.0);

/// Roughly the most that one text's rasters may take, so that a zoomed page of kanji still fits.
const RASTER_TEXELS: f32 = 16e6;

/// The family name that the first face is given.
const FIRST: &str = "first";

/// The faces that end every font's list.
static BUNDLED_FILES: [&[u8]; 2] = [hitofude_assets::FONT, hitofude_assets::SYMBOLS];

pub(super) struct VectorFont {
    /// In order of preference, with the bundled ones last.
    faces: Vec<(fontdb::ID, Face)>,
    system: Mutex<FontSystem>,
}

impl VectorFont {
    pub fn new(faces: Vec<Face>) -> Self {
        static BUNDLED: std::sync::LazyLock<Vec<Face>> = std::sync::LazyLock::new(|| {
            BUNDLED_FILES.into_iter().filter_map(|bytes| Face::new(Arc::new(bytes))).collect()
        });
        let mut database = fontdb::Database::new();
        // All claim one weight and style, so that nothing but their order ranks them.
        let mut add = |(index, face): (usize, Face)| {
            let family = if index == 0 { FIRST } else { "fallback" };
            let id = database.push_face_info(fontdb::FaceInfo {
                id: fontdb::ID::dummy(),
                source: fontdb::Source::Binary(Arc::clone(&face.bytes)),
                index: 0,
                families: vec![(family.to_owned(), fontdb::Language::English_UnitedStates)],
                post_script_name: family.to_owned(),
                style: fontdb::Style::Normal,
                weight: fontdb::Weight::NORMAL,
                stretch: fontdb::Stretch::Normal,
                monospaced: false,
            });
            (id, face)
        };
        let faces = faces.into_iter().chain(BUNDLED.clone()).enumerate().map(&mut add).collect();
        let system = FontSystem::new_with_locale_and_db("ja".to_owned(), database);
        Self { faces, system: Mutex::new(system) }
    }

    pub fn decode(bytes: Vec<u8>) -> Result<Self, &'static str> {
        let face = Face::new(Arc::new(bytes)).ok_or("not a TrueType or OpenType font")?;
        if !face.is_whole() {
            return Err("the font is cut short");
        }
        let mut font = Self::new(vec![face]);
        let (id, face) = &font.faces[0];
        let system = font.system.get_mut().unwrap_or_else(PoisonError::into_inner);
        let has = |tag: &[u8; 4]| face.font().table(swash::tag_from_bytes(tag)).is_some();
        let usable = [b"cmap", b"head", b"hhea", b"hmtx", b"maxp"].into_iter().all(has)
            && system
                .get_font(*id, fontdb::Weight::NORMAL)
                .is_some_and(|font| font.metrics().units_per_em > 0);
        if usable {
            Ok(font)
        } else {
            Err("the font is damaged: a table that every font needs is unreadable")
        }
    }

    pub fn followed_by(&self, other: &Self) -> Self {
        // The bundled font has no other face, and then keeps its place at the front.
        let own = &self.faces[..(self.faces.len() - BUNDLED_FILES.len()).max(1)];
        let faces = own.iter().chain(&other.faces[..other.faces.len() - BUNDLED_FILES.len()]);
        Self::new(faces.map(|(_, face)| face.clone()).collect())
    }

    /// Whether its first face is the bundled font.
    pub fn is_bundled_first(&self) -> bool {
        std::ptr::eq(self.faces[0].1.font().data, BUNDLED_FILES[0])
    }

    pub fn characters(&self) -> Vec<char> {
        let charmap = self.faces[0].1.font().charmap();
        // Asking for each is bounded; a damaged table's own ranges are not.
        ('\0'..=char::MAX).filter(|&character| charmap.map(character) != 0).collect()
    }

    pub fn lay_out(&self, settings: &Paragraphs<'_>) -> Layout {
        let mut system = self.system.lock().unwrap_or_else(PoisonError::into_inner);
        // The shaper trusts a font's tables further than loading can check them.
        catch_unwind(AssertUnwindSafe(|| self.shape(&mut system, settings))).unwrap_or_default()
    }

    fn shape(&self, system: &mut FontSystem, settings: &Paragraphs<'_>) -> Layout {
        let scale = settings.font_size / LAYOUT_SIZE;
        let height = settings.line_height.unwrap_or(LINE_HEIGHT) * settings.font_size;
        let mut buffer = Buffer::new_empty(Metrics::new(LAYOUT_SIZE, LAYOUT_SIZE));
        buffer.set_wrap(Wrap::Word);
        // The slack lets a text be wrapped at exactly its own width.
        buffer.set_size(settings.width.map(|width| (width / scale).clamp(0.0, 1e9) + 0.01), None);
        let (attributes, mut layout) =
            (Attrs::new().family(Family::Name(FIRST)), Layout::default());
        for paragraph in paragraphs(settings.string) {
            buffer.set_text(
                paragraph,
                &attributes,
                Shaping::Advanced,
                Some(cosmic_text::Align::Left),
            );
            buffer.shape_until_scroll(system, false);
            for run in buffer.layout_runs() {
                let top = layout.size.y + (height - settings.font_size) / 2.0;
                let baseline = top + (run.line_y - run.line_top) * scale;
                let left = run.glyphs.iter().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0);
                for glyph in
                    run.glyphs.iter().filter(|it| !run.text[it.start..it.end].chars().all(is_blank))
                {
                    let face =
                        self.faces.iter().position(|(id, _)| *id == glyph.font_id).unwrap_or(0);
                    let offset = Vec2::new(glyph.x_offset, -glyph.y_offset) * settings.font_size;
                    layout.glyphs.push(PlacedGlyph {
                        glyph: (face as u32) << 16 | u32::from(glyph.glyph_id),
                        position: Vec2::new((glyph.x - left) * scale, baseline + glyph.y * scale)
                            + offset,
                    });
                }
                let start = run.glyphs.iter().map(|glyph| glyph.start).min().unwrap_or(0);
                let end = run.glyphs.iter().map(|glyph| glyph.end).max().unwrap_or(0);
                layout.end_line(&run.text[start..end], run.line_w * scale, height);
            }
        }
        let glyphs = layout.glyphs.iter().map(|placed| placed.glyph);
        layout.distinct = glyphs.collect::<rustc_hash::FxHashSet<_>>().len();
        layout.aligned(settings, 0.0)
    }

    /// Each glyph is placed a whole number of raster pixels from the text's corner, and the fraction
    /// that remains of its x is drawn into its raster. All glyphs then shift alike when they snap to
    /// the target's pixels.
    pub fn paint(
        &self,
        run: &GlyphRun<'_>,
        cache: &mut GlyphCache,
        scale: f32,
        sink: &mut impl PrimitiveSink,
    ) {
        let GlyphRun { layout, font_size, corner, layer, layer_count } = *run;
        let affordable = (RASTER_TEXELS / (layout.distinct * layer_count) as f32).sqrt();
        let size = (font_size * scale).min(affordable).max(RASTER_SIZES.0).min(RASTER_SIZES.1);
        let (scale, color) = (size / font_size, layer.color.premultiplied());
        // Large glyphs are costly to keep, and gain nothing from a fraction of a pixel.
        let steps = if size > 48.0 { 1.0 } else { 4.0 };
        for placed in &layout.glyphs {
            let pen = (placed.position + layer.offset) * scale;
            let x = (pen.x * steps).round() / steps;
            let (face, glyph) = (&self.faces[placed.glyph as usize >> 16].1, placed.glyph as u16);
            if let Some(raster) =
                cache.get(face, glyph, size, x - x.floor(), (layer.spread * scale, layer.hollow))
            {
                let from = Vec2::new(x.floor(), pen.y.round()) + raster.offset;
                let [from, to] =
                    [from, from + raster.image.size().as_vec2()].map(|at| corner + at / scale);
                let color = if raster.colored { glam::Vec4::splat(color.w) } else { color };
                sink.rect(TexturedRect {
                    color,
                    is_glyph: true,
                    ..TexturedRect::new(Some(&raster.image), from, to)
                });
            }
        }
    }
}
