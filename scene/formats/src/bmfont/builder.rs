//! Builds a font from its records, in any notation. The counts that a file states are ignored,
//! since they are often wrong.

use std::collections::BTreeMap;

use super::charset;
use super::data::{Channel, Font, Glyph};
use crate::syntax::fields::Fields;
use crate::{Error, limits};

#[derive(Default)]
pub struct FontBuilder {
    /// The stated size. It is negative if the font was matched by character height, not cell
    /// height.
    pub size: f32,
    pub line_height: f32,
    pub base: Option<f32>,
    pub packed: bool,
    pub channels: [Channel; 4],
    /// Whether the font says that its outline is 0 thick.
    pub lacks_outline: bool,
    /// The character set's name or number. It is empty for a Unicode font.
    pub charset: String,
    /// The pages' file names by id. The ids may have gaps.
    pub pages: BTreeMap<u32, String>,
    pub warning: Option<&'static str>,
    /// Until `finish`, each glyph's `page` is an id and its `channel` is set as if the font were
    /// packed.
    glyphs: Vec<Glyph>,
    kerning: Vec<(char, char, f32)>,
}

/// A `char` record.
pub struct CharRecord {
    /// The code point, or `u32::MAX` for the glyph that stands in for missing characters.
    pub id: u32,
    pub region: [u32; 4],
    pub offset: [f32; 2],
    pub advance: f32,
    pub page: u32,
    /// One bit each for blue, green, red and alpha, from the lowest.
    pub channels: u32,
}

impl FontBuilder {
    /// Adds one record: a line of a text font, or an element of an XML one.
    pub fn record(&mut self, kind: &str, fields: &impl Fields) -> Result<(), Error> {
        // The cast turns −1 into `u32::MAX`, which is how a binary font writes it.
        let id = |key| fields.required::<i64>(key).map(|id| id as u32);
        match kind {
            "info" => {
                self.size = fields.or("size", 0.0)?;
                // Tools fill these three with all sorts of things, so none of them can be an error.
                self.lacks_outline = fields.required::<f32>("outline").is_ok_and(|it| it == 0.0);
                if fields.required::<bool>("unicode").is_ok_and(|is_unicode| !is_unicode) {
                    self.charset = fields.required("charset").unwrap_or_default();
                }
            }
            "common" => {
                self.line_height = fields.or("lineHeight", 0.0)?;
                self.packed = fields.or("packed", false)?;
                self.base = fields.required("base").ok();
                self.channels = ["redChnl", "greenChnl", "blueChnl", "alphaChnl"]
                    .map(|key| Channel::from_code(fields.required(key).unwrap_or(0)));
            }
            "page" => {
                let id = fields.or("id", self.pages.len() as u32)?;
                if self.pages.insert(id, fields.required("file")?).is_some() {
                    return Err(Error::Damaged(format!("a second page has the id {id}")));
                }
            }
            "char" => self.add_char(&CharRecord {
                id: id("id")?,
                region: fields.required_each(["x", "y", "width", "height"])?,
                offset: fields.each_or(["xoffset", "yoffset"], 0.0)?,
                advance: fields.required("xadvance")?,
                page: fields.or("page", 0)?,
                channels: fields.or("chnl", 15)?,
            })?,
            "kerning" => self.add_kerning(id("first")?, id("second")?, fields.required("amount")?),
            "distanceField" if fields.or("fieldType", String::new())? != "none" => {
                let cause = "distance-field fonts are not supported; \
                    use the font's TTF or OTF file, or a plain bitmap font";
                return Err(Error::Unsupported(cause.to_owned()));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn add_char(&mut self, record: &CharRecord) -> Result<(), Error> {
        limits::check(self.glyphs.len() + 1, limits::GLYPHS, "glyphs")?;
        let character = char::from_u32(record.id);
        // Tools that export whole ranges include surrogates, which no text can ask for.
        if character.is_some() || record.id == u32::MAX {
            self.glyphs.push(Glyph {
                character,
                page: record.page as usize,
                region: record.region,
                offset: record.offset,
                advance: record.advance,
                channel: [4, 2, 1, 8].iter().position(|&bit| bit == record.channels),
            });
        }
        Ok(())
    }

    pub fn add_kerning(&mut self, first: u32, second: u32, amount: f32) {
        if let (Some(first), Some(second)) = (char::from_u32(first), char::from_u32(second)) {
            self.kerning.push((first, second, amount));
        }
    }

    pub fn finish(mut self) -> Result<Font, Error> {
        let damaged = |cause: &str| Err(Error::Damaged(cause.to_owned()));
        let size = self.size.abs();
        let line_height = if self.line_height > 0.0 { self.line_height } else { size };
        if line_height == 0.0 {
            return damaged("neither `lineHeight` nor `size` is above 0");
        }
        if self.pages.is_empty() {
            return damaged("there is no `page` record, so the font has no image");
        }
        if self.glyphs.is_empty() {
            return damaged("there is no `char` record, so the font has no glyphs");
        }
        let ids: Vec<usize> = self.pages.keys().map(|&id| id as usize).collect();
        for glyph in &mut self.glyphs {
            glyph.channel = glyph.channel.filter(|_| self.packed);
            glyph.page = match ids.binary_search(&glyph.page) {
                Ok(index) => index,
                // An empty glyph, such as a space, never reads its page, so any page will do.
                Err(_) if glyph.region[2..].contains(&0) => 0,
                Err(_) => {
                    let id = glyph.character.map_or(-1, |character| character as i64);
                    return damaged(&format!("char {id}: there is no page {}", glyph.page));
                }
            };
        }
        self.convert_to_unicode();
        // With no outline to make room for, the glyph has the channel's whole range.
        let channels = self.channels.map(|channel| match channel {
            Channel::GlyphAndOutline if self.lacks_outline => Channel::Glyph,
            other => other,
        });
        Ok(Font {
            base: self.base.unwrap_or(0.8 * line_height),
            channels,
            size: if size > 0.0 { size } else { line_height },
            line_height,
            pages: self.pages.into_values().collect(),
            glyphs: self.glyphs,
            kerning: self.kerning,
            warning: self.warning,
        })
    }

    /// A character set has ids up to 255. Some tools name one and write Unicode all the same, which
    /// a higher id gives away.
    fn convert_to_unicode(&mut self) {
        let highest = self.glyphs.iter().filter_map(|glyph| glyph.character).max();
        if self.charset.is_empty() || !matches!(highest, Some('\u{80}'..='\u{ff}')) {
            return;
        }
        let Some(encoding) = charset::encoding(&self.charset) else {
            self.warning = Some(charset::UNKNOWN);
            return;
        };
        let characters = self.glyphs.iter_mut().filter_map(|glyph| glyph.character.as_mut());
        let pairs = self.kerning.iter_mut().flat_map(|(first, second, _)| [first, second]);
        for id in characters.chain(pairs) {
            *id = u8::try_from(*id).map_or(*id, |byte| charset::decode(encoding, byte));
        }
    }
}
