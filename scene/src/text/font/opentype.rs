//! TrueType and OpenType faces: one face of a file, at one place on its axes.

use std::ops::RangeInclusive;
use std::sync::Arc;

use harfrust::Tag;
use harfrust::font::metrics::Decoration;
use harfrust::font::{Blob, Font};

use super::metrics::{Metrics, Stroke};

const LINE_HEIGHT: f32 = 1.25;

/// A face with no weight axis is made bolder only if it is too light by this much.
const LEAST_MISSING_WEIGHT: f32 = 150.0;

/// How far its outlines then grow for each unit of missing weight, in ems.
const GROWTH_PER_WEIGHT: f32 = 0.000_08;

/// The slant of made-up italics: 12 degrees.
const SKEW: f32 = 0.21;

#[derive(Clone)]
pub(in crate::text) struct OpenTypeFace {
    pub font: Font,
    bytes: Blob,
    /// Its place in a collection.
    pub index: u32,
    /// The axes that are not at their defaults, in the order that they were set.
    pub axes: Vec<(Tag, f32)>,
    /// How far each outline is grown to make it bold, in ems.
    pub growth: f32,
    /// How far each point is moved right for each unit of its height.
    pub skew: f32,
    pub has_color: bool,
}

/// Whether `bytes` start as a font or a collection of fonts does.
pub(super) fn is_font(bytes: &[u8]) -> bool {
    [b"\0\x01\0\0", b"OTTO", b"true", b"ttcf"].iter().any(|tag| bytes.starts_with(*tag))
}

impl OpenTypeFace {
    pub fn from_static(bytes: &'static [u8]) -> Result<Self, &'static str> {
        Self::new(bytes.into(), 0)
    }

    pub fn decode(bytes: Vec<u8>, index: u32) -> Result<Self, &'static str> {
        Self::new(Blob::Shared(Arc::new(bytes)), index)
    }

    /// Another face of the same collection.
    pub fn sibling(&self, index: u32) -> Result<Self, &'static str> {
        Self::new(self.bytes.clone(), index)
    }

    pub fn face_count(&self) -> u32 {
        if self.bytes.starts_with(b"ttcf") { word(&self.bytes, 8).unwrap_or(1) } else { 1 }
    }

    pub fn axis_ranges(&self) -> Vec<(String, RangeInclusive<f32>)> {
        let axes = self.font.axes().iter();
        axes.map(|it| (it.tag().to_string(), it.min_value()..=it.max_value())).collect()
    }

    /// The face with one axis at `value`, or `None` if it has no such axis.
    pub fn with_axis(&self, tag: &str, value: f32) -> Option<Self> {
        let tag = self
            .font
            .axes()
            .iter()
            .map(|it| it.tag())
            .find(|it| it.to_be_bytes() == tag.as_bytes())?;
        let others = self.axes.iter().copied().filter(|axis| axis.0 != tag);
        let axes: Vec<_> = others.chain([(tag, value)]).collect();
        let font = self.font.instance_builder().variations(&axes).build();
        Some(Self { font, axes, ..self.clone() })
    }

    /// The face at another weight or in italics, from its axes if it has them and otherwise made up.
    pub fn styled(&self, weight: Option<f32>, is_italic: bool) -> Self {
        let mut face = weight.map_or_else(|| self.clone(), |weight| self.with_weight(weight));
        if is_italic {
            let slanted = face.with_axis("ital", 1.0).or_else(|| face.with_axis("slnt", -12.0));
            face = slanted.unwrap_or(Self { skew: SKEW, ..face });
        }
        face
    }

    pub fn has(&self, character: char) -> bool {
        self.font.charmap().map_unicode(character).is_some_and(|glyph| glyph.to_u32() != 0)
    }

    pub fn characters(&self) -> Vec<char> {
        // Asking for each is bounded; a damaged table's own ranges are not.
        ('\0'..=char::MAX).filter(|&character| self.has(character)).collect()
    }

    pub fn ems_per_unit(&self) -> f32 {
        f32::from(self.font.units_per_em()).recip()
    }

    pub fn metrics(&self) -> Metrics {
        let (whole, style) = (self.font.metrics(), self.font.style_metrics());
        let em = self.ems_per_unit();
        let middle = whole.h_line().map(|it| it.ascender.to_f32() + it.descender.to_f32());
        let stroke = |stated: Option<Decoration>, default| {
            let stated = stated.map(|it| Stroke {
                top: (it.position.to_f32() * em).clamp(-1.0, 1.0),
                thickness: (it.thickness.to_f32() * em).min(0.5),
            });
            stated.filter(|it| it.thickness > 0.0).unwrap_or(default)
        };
        let widest = whole.max_h_advance.map_or(0.0, |it| it.to_f32() * em);
        Metrics {
            middle: middle.map_or(0.3, |sum| sum * em / 2.0),
            line_height: LINE_HEIGHT,
            top: None,
            underline: stroke(style.underline, Stroke::UNDERLINE),
            strikethrough: stroke(style.strike_through, Stroke::STRIKETHROUGH),
            // The stated width holds only at the axes' defaults, and before kerning.
            widest: widest.max(1.0) * if self.axes.is_empty() { 1.25 } else { 2.5 },
        }
    }

    fn with_weight(&self, weight: f32) -> Self {
        self.with_axis("wght", weight).unwrap_or_else(|| {
            let missing = weight - self.font.default_attributes().weight.value();
            let is_light = missing >= LEAST_MISSING_WEIGHT && !self.has_color;
            let growth = if is_light { missing.min(600.0) * GROWTH_PER_WEIGHT } else { 0.0 };
            Self { growth, ..self.clone() }
        })
    }

    fn new(bytes: Blob, index: u32) -> Result<Self, &'static str> {
        if !is_font(&bytes) {
            return Err("not a TrueType or OpenType font");
        }
        let tables = table_tags(&bytes, index).ok_or("the font is cut short")?;
        let has = |tag: &[u8; 4]| tables.contains(&u32::from_be_bytes(*tag));
        let is_complete = [b"cmap", b"head", b"hhea", b"hmtx", b"maxp"].into_iter().all(has);
        let font = Font::new(bytes.clone(), index)
            .filter(|font| is_complete && font.metrics().raw_units_per_em > 0)
            .ok_or("the font is damaged: a table that every font needs is unreadable")?;
        let has_color = [b"COLR", b"CBDT", b"sbix"].into_iter().any(has);
        Ok(Self { font, bytes, index, axes: Vec::new(), growth: 0.0, skew: 0.0, has_color })
    }
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_be_bytes)
}

/// The tags of a face's tables, or `None` unless all of those lie inside the file.
fn table_tags(bytes: &[u8], index: u32) -> Option<Vec<u32>> {
    let is_collection = bytes.starts_with(b"ttcf");
    let start = if is_collection { word(bytes, 12 + 4 * index as usize)? as usize } else { 0 };
    let records = (0..word(bytes, start + 4)? as usize >> 16).map(|at| start + 12 + 16 * at);
    let tag = |record: usize| {
        let end = u64::from(word(bytes, record + 8)?) + u64::from(word(bytes, record + 12)?);
        word(bytes, record).filter(|_| end <= bytes.len() as u64)
    };
    records.map(tag).collect()
}
