//! BMFont faces, whose glyphs are regions of ready-made pages.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

use hitofude_formats::Document;
use hitofude_formats::bmfont::{self, Channel, Glyph};
use rustc_hash::FxHashMap;

use super::metrics::{Metrics, Stroke};
use crate::image::{Decoded, Origin};
use crate::reader::{Reader, needed_by};
use crate::{Error, Image};

/// Lengths are in texels.
pub(in crate::text) struct BitmapFace {
    pub size: f32,
    pub base: f32,
    line_height: f32,
    /// Each with the image that holds it. A glyph's id is its place here.
    pub glyphs: Vec<(Glyph, Image)>,
    by_character: FxHashMap<Option<char>, u32>,
    /// The same for ASCII, which is quicker to look in.
    ascii: [Option<u32>; 128],
    kerning: FxHashMap<(char, char), f32>,
}

impl BitmapFace {
    pub fn read(path: &Path, document: &Document, reader: &mut Reader) -> Result<Self, Error> {
        let font = bmfont::read(document).map_err(|error| Error::format(path, error))?;
        font.warning.inspect(|warning| reader.warn(path, warning));
        let (mut pages, mut glyphs) = (HashMap::new(), Vec::new());
        for glyph in font.glyphs {
            let key = (glyph.page, glyph.channel);
            if let Entry::Vacant(page) = pages.entry(key) {
                let file = reader.find(path, &font.pages[glyph.page], font.pages.len() == 1)?;
                let decoded = reader.decode(&file).map_err(needed_by(path))?;
                page.insert(page_image(&file, decoded, glyph.channel, font.channels));
            }
            glyphs.push((glyph, pages[&key].clone()));
        }
        let kerning = font.kerning.into_iter().map(|(first, second, by)| ((first, second), by));
        let by_character: FxHashMap<_, _> =
            (0..).zip(&glyphs).map(|(index, (glyph, _))| (glyph.character, index)).collect();
        Ok(Self {
            size: font.size,
            base: font.base,
            line_height: font.line_height,
            ascii: std::array::from_fn(|code| {
                by_character.get(&Some(char::from(code as u8))).copied()
            }),
            by_character,
            glyphs,
            kerning: kerning.collect(),
        })
    }

    pub fn metrics(&self) -> Metrics {
        let reach = |(glyph, _): &(Glyph, Image)| {
            let longest = glyph.region[2].max(glyph.region[3]) as f32;
            glyph.advance.abs().max(longest + glyph.offset[0].abs().max(glyph.offset[1].abs()))
        };
        let kerning = self.kerning.values().fold(0.0, |most, by| by.abs().max(most));
        Metrics {
            middle: (self.base - self.line_height / 2.0) / self.size,
            line_height: self.line_height / self.size,
            top: Some(self.base / self.size),
            underline: Stroke::UNDERLINE,
            strikethrough: Stroke::STRIKETHROUGH,
            widest: (self.glyphs.iter().map(reach).fold(self.size, f32::max) + kerning) / self.size,
        }
    }

    pub fn characters(&self) -> Vec<char> {
        self.by_character.keys().flatten().copied().collect()
    }

    #[inline]
    pub fn glyph(&self, character: char) -> Option<u32> {
        let ascii = self.ascii.get(character as usize).copied();
        ascii.unwrap_or_else(|| self.by_character.get(&Some(character)).copied())
    }

    /// The glyph that stands in for missing ones.
    pub fn replacement(&self) -> Option<u32> {
        self.by_character.get(&None).copied().or_else(|| self.glyph('?'))
    }

    #[inline]
    pub fn kerning(&self, first: char, second: char) -> f32 {
        self.kerning.get(&(first, second)).copied().unwrap_or(0.0)
    }
}

/// Which of a page's channels make its picture.
enum Reading {
    /// It is a picture as it stands.
    AsSaved,
    /// White glyphs over a black outline. Without an outline, the two channels are the same.
    Apart { glyph: usize, outline: usize },
    /// The same, from one channel that holds both.
    Together(usize),
}

/// `packed` is the one channel that holds the glyphs, if the font packs four pictures into a page.
fn page_image(file: &Path, decoded: Decoded, packed: Option<usize>, said: [Channel; 4]) -> Image {
    let (name, size, pixels) = (file.display().to_string(), decoded.size(), decoded.pixels());
    let reading = choose_reading(pixels, packed, said);
    if let Reading::AsSaved = reading {
        return Image::from_decoded(name, Origin::Memory, decoded);
    }
    Image::generated(&name, size, |at| {
        let pixel = pixels[(at.y * size.x + at.x) as usize];
        let (glyph, outline) = match reading {
            Reading::Apart { glyph, outline } => (pixel[glyph], pixel[outline]),
            Reading::Together(channel) => match pixel[channel] {
                value @ 128.. => (2 * (value - 128) + 1, 255),
                value => (0, 2 * value + value / 64),
            },
            Reading::AsSaved => return pixel,
        };
        [glyph, glyph, glyph, outline.max(glyph)]
    })
}

/// What a font says of its channels is believed only where its page bears that out.
fn choose_reading(pixels: &[[u8; 4]], packed: Option<usize>, said: [Channel; 4]) -> Reading {
    let single = |channel: usize, holds: Channel| match holds {
        Channel::GlyphAndOutline => Reading::Together(channel),
        _ => Reading::Apart { glyph: channel, outline: channel },
    };
    if let Some(channel) = packed {
        return single(channel, said[channel]);
    }
    let alpha = pixels.first().map_or(0, |pixel| pixel[3]);
    if pixels.iter().any(|pixel| pixel[3] != alpha) {
        let is_encoded = said[3] == Channel::GlyphAndOutline;
        return if is_encoded { Reading::Together(3) } else { Reading::AsSaved };
    }
    let is_grey = pixels.iter().all(|&[red, green, blue, _]| [green, blue] == [red, red]);
    let find = |holds| said[..3].iter().position(|&it| it == holds);
    match (said[3], find(Channel::Glyph), find(Channel::Outline)) {
        (Channel::Constant, ..) if is_grey => single(0, said[0]),
        // An 8-bit page holds what the alpha channel would.
        _ if is_grey && alpha == 255 => single(0, said[3]),
        (Channel::Constant, glyph, outline) if said[..3] != [said[0]; 3] => {
            match (glyph, find(Channel::GlyphAndOutline)) {
                (_, Some(channel)) => Reading::Together(channel),
                (Some(glyph), _) => Reading::Apart { glyph, outline: outline.unwrap_or(glyph) },
                _ => outline.map_or(Reading::AsSaved, |it| single(it, Channel::Outline)),
            }
        }
        _ => Reading::AsSaved,
    }
}
