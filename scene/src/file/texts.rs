//! `text`, in both directions.

use super::Refusal;
use super::catalogue::Catalogue;
use super::schema::{AlignName, FilterName};
use super::sources::Library;
use super::values::{Hex, Number, Object, Pair, unless, unless_empty};
use crate::rect::CENTER;
use crate::{Color, Text, limits};

const MAX_FALLBACKS: usize = 32;

keys! {
    TextKeys {
        string: String;
        font_size: Number,
        font: String,
        fallbacks: Vec<String>,
        filter: FilterName,
        color: Hex,
        align: AlignName,
        width: Number,
        line_height: Number,
        outline: Object<OutlineKeys>,
        shadow: Object<ShadowKeys>,
        anchor: Pair,
    }
}

keys! { OutlineKeys { width: Number; color: Hex } }
keys! { ShadowKeys { offset: Pair; color: Hex } }

impl TextKeys {
    pub fn read(self, library: &mut Library<'_>) -> Result<Text, Refusal> {
        self.check()?;
        let fallbacks = self.fallbacks.into_iter().flatten().map(Some);
        let font = library.font(&[self.font].into_iter().chain(fallbacks).collect::<Vec<_>>())?;
        let font_size = self
            .font_size
            .map(|size| size.0)
            .or(font.native_size())
            .ok_or("missing key `font_size`")?;
        let mut text =
            Text::in_font(&font.with_filter(FilterName::read(self.filter)), self.string, font_size)
                .with_color(self.color.map_or(Color::WHITE, |hex| hex.0))
                .with_align(AlignName::read(self.align))
                .with_anchor(self.anchor.map_or(CENTER, Into::into));
        if let Some(Number(width)) = self.width {
            text = text.with_width(width);
        }
        if let Some(Number(multiple)) = self.line_height {
            text = text.with_line_height(multiple);
        }
        if let Some(Object(keys)) = self.outline {
            text = text.with_outline(keys.width.0, keys.color.map_or(Color::BLACK, |hex| hex.0));
        }
        if let Some(Object(keys)) = self.shadow {
            text = text.with_shadow(keys.offset, keys.color.map_or(Color::BLACK, |hex| hex.0));
        }
        Ok(text)
    }

    pub fn write(text: &Text, catalogue: &mut Catalogue<'_>) -> Result<Self, Refusal> {
        let text = text.settings();
        let no_file = || {
            format!("the font {:?} or a fallback has no file; use `Font::load`", text.font.name())
        };
        let files =
            text.font.paths().iter().map(|path| catalogue.file(path.as_ref().ok_or_else(no_file)?));
        let mut files = files.collect::<Result<Vec<_>, _>>()?.into_iter();
        let unless_black = |color| unless(color, Color::BLACK).map(Hex);
        let keys = Self {
            string: text.string.clone(),
            font_size: Some(Number(text.font_size.max(0.0))),
            font: if text.font.is_bundled_first() { None } else { files.next() },
            fallbacks: unless_empty(files.collect()),
            filter: FilterName::write(text.font.filter()),
            color: unless(text.color, Color::WHITE).map(Hex),
            align: AlignName::write(text.align),
            width: text.width.map(|width| Number(width.max(0.0))),
            line_height: text.line_height.map(Number),
            outline: text.outline.map(|(width, color)| {
                OutlineKeys { width: Number(width.max(0.0)), color: unless_black(color) }.into()
            }),
            shadow: text.shadow.map(|(offset, color)| {
                ShadowKeys { offset: offset.into(), color: unless_black(color) }.into()
            }),
            anchor: unless(text.anchor, CENTER).map(Into::into),
        };
        keys.check().map(|()| keys)
    }

    fn check(&self) -> Result<(), Refusal> {
        let outline = self.outline.as_ref().map(|keys| keys.0.width);
        for (key, value) in
            [("font_size", self.font_size), ("width", self.width), ("outline.width", outline)]
        {
            if let Some(Number(value)) = value.filter(|value| value.0 < 0.0) {
                return Err(format!("`{key}` {value} is negative").into());
            }
        }
        check_length(&self.string)?;
        match self.fallbacks.as_ref().is_some_and(|files| files.len() > MAX_FALLBACKS) {
            true => Err(format!("there are over {MAX_FALLBACKS} `fallbacks`").into()),
            false => Ok(()),
        }
    }
}

pub(super) fn check_length(string: &str) -> Result<(), Refusal> {
    match string.len() > limits::TEXT_BYTES {
        true => Err(format!("`string` has over {} bytes", limits::TEXT_BYTES).into()),
        false => Ok(()),
    }
}
