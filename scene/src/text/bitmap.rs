//! BMFont text: glyphs that are regions of ready-made pages.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

use glam::Vec2;
use hitofude_formats::Document;
use hitofude_formats::bmfont::{self, Glyph};
use rustc_hash::FxHashMap;

use super::layout::{Layout, Paragraphs, PlacedGlyph, is_blank, paragraphs};
use super::run::GlyphRun;
use crate::image::{Decoded, Origin};
use crate::primitive::{PrimitiveSink, TexturedRect};
use crate::reader::{Reader, needed_by};
use crate::{Error, Filter, Image, Rect};

pub(super) struct BitmapFont {
    pub size: f32,
    line_height: f32,
    /// Each with the image that holds it.
    glyphs: Vec<(Glyph, Image)>,
    by_character: FxHashMap<Option<char>, u32>,
    kerning: FxHashMap<(char, char), f32>,
}

impl BitmapFont {
    pub fn read(path: &Path, document: &Document, reader: &mut Reader) -> Result<Self, Error> {
        let font = bmfont::read(document).map_err(|error| Error::format(path, error))?;
        font.warning.inspect(|warning| reader.warn(path, warning));
        let (mut pages, mut glyphs) = (HashMap::new(), Vec::new());
        for glyph in font.glyphs {
            let key = (glyph.page, glyph.channel);
            if let Entry::Vacant(page) = pages.entry(key) {
                let file = reader.find(path, &font.pages[glyph.page], font.pages.len() == 1)?;
                let decoded = reader.decode(&file).map_err(needed_by(path))?;
                page.insert(page_image(&file, decoded, glyph.channel));
            }
            glyphs.push((glyph, pages[&key].clone()));
        }
        let kerning = font.kerning.into_iter().map(|(first, second, by)| ((first, second), by));
        Ok(Self {
            size: font.size,
            line_height: font.line_height,
            by_character: (0..)
                .zip(&glyphs)
                .map(|(index, (glyph, _))| (glyph.character, index))
                .collect(),
            glyphs,
            kerning: kerning.collect(),
        })
    }

    pub fn characters(&self) -> Vec<char> {
        self.by_character.keys().flatten().copied().collect()
    }

    pub fn lay_out(&self, settings: &Paragraphs<'_>) -> Layout {
        let scale = settings.font_size / self.size;
        let height =
            settings.line_height.map_or(self.line_height * scale, |by| by * settings.font_size);
        let limit = settings.width.map_or(f32::INFINITY, |width| width / scale);
        let mut layout = Layout::default();
        let mut add_line = |line: &str| {
            let top = layout.size.y;
            let width = self.place_line(line.trim_end(), |glyph, x| {
                layout.glyphs.push(PlacedGlyph { glyph, position: Vec2::new(x * scale, top) });
            });
            layout.end_line(line, width * scale, height);
        };
        for paragraph in paragraphs(settings.string) {
            let (mut line_start, mut word_start, mut pen) = (0, 0, 0.0);
            for (word_end, _) in unicode_linebreak::linebreaks(paragraph) {
                let word = &paragraph[word_start..word_end];
                if word_start > line_start
                    && pen + self.place_line(word.trim_end(), |_, _| {}) > limit
                {
                    add_line(&paragraph[line_start..word_start]);
                    (line_start, pen) = (word_start, 0.0);
                }
                pen += self.place_line(word, |_, _| {});
                word_start = word_end;
            }
            add_line(&paragraph[line_start..]);
        }
        layout.aligned(settings, scale)
    }

    pub fn paint(&self, run: &GlyphRun<'_>, filter: Filter, sink: &mut impl PrimitiveSink) {
        let GlyphRun { layout, font_size, corner, layer, .. } = *run;
        let (scale, color) = (font_size / self.size, layer.color.premultiplied());
        // A bitmap cannot be stroked, so its outline is a ring of copies.
        let copies: u8 = if layer.spread > 0.0 { 8 } else { 1 };
        for step in 0..copies {
            let ring =
                Vec2::from_angle(f32::from(step) * std::f32::consts::FRAC_PI_4) * layer.spread;
            for placed in &layout.glyphs {
                let (glyph, page) = &self.glyphs[placed.glyph as usize];
                let [x, y, width, height] = glyph.region.map(|texels| texels as f32);
                let region = Rect::new(x, y, width, height);
                let from = corner
                    + layer.offset
                    + ring
                    + placed.position
                    + Vec2::from(glyph.offset) * scale;
                let rect = TexturedRect::new(Some(page), from, from + region.size() * scale);
                sink.rect(TexturedRect { region, color, filter, is_glyph: true, ..rect });
            }
        }
    }

    /// Calls `place` with each visible glyph of one line and its pen, and returns the line's width.
    fn place_line(&self, line: &str, mut place: impl FnMut(u32, f32)) -> f32 {
        let (mut pen, mut previous) = (0.0, '\n');
        for character in line.chars() {
            pen += self.kerning.get(&(previous, character)).unwrap_or(&0.0);
            previous = character;
            let blank = is_blank(character);
            let choices = if blank {
                [Some(character), Some(' '), Some(' ')]
            } else {
                [Some(character), None, Some('?')]
            };
            match choices.iter().find_map(|choice| self.by_character.get(choice)) {
                Some(&index) => {
                    let (glyph, _) = &self.glyphs[index as usize];
                    if !blank && glyph.region[2] > 0 && glyph.region[3] > 0 {
                        place(index, pen);
                    }
                    pen += glyph.advance;
                }
                None => pen += (self.size / 3.0).round(),
            }
        }
        pen
    }
}

/// A page with no transparency at all is white glyphs on black, and a packed page holds such
/// a picture in each of its four channels.
fn page_image(file: &Path, decoded: Decoded, channel: Option<usize>) -> Image {
    let (name, size, pixels) = (file.display().to_string(), decoded.size(), decoded.pixels());
    let is_grey =
        || pixels.iter().all(|&[red, green, blue, alpha]| [green, blue, alpha] == [red, red, 255]);
    match channel.or_else(|| is_grey().then_some(0)) {
        Some(channel) => Image::generated(&name, size, |at| {
            [pixels[(at.y * size.x + at.x) as usize][channel]; 4]
        }),
        None => Image::from_decoded(name, Origin::Memory, decoded),
    }
}
