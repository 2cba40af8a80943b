//! Reads and writes `text`.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::check_text_length;
use super::enum_names::{AlignName, FilterName};
use super::error::ValueError;
use super::values::{Hex, Number, Object, Pair, non_default, non_empty};
use crate::rect::CENTER;
use crate::{Color, Text};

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
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Text, ValueError> {
        self.check()?;
        let fallbacks = self.fallbacks.into_iter().flatten().map(Some);
        let font = assets.font(&[self.font].into_iter().chain(fallbacks).collect::<Vec<_>>())?;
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

    pub fn write(text: &Text, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let text = text.settings();
        let no_file = || {
            format!("the font {:?} or a fallback has no file; use `Font::load`", text.font.name())
        };
        let files =
            text.font.files().iter().map(|file| names.file(file.as_ref().ok_or_else(no_file)?));
        let mut files = files.collect::<Result<Vec<_>, _>>()?.into_iter();
        let non_black = |color| non_default(color, Color::BLACK).map(Hex);
        let keys = Self {
            string: text.string.clone(),
            font_size: Some(Number(text.font_size.max(0.0))),
            font: if text.font.is_bundled_first() { None } else { files.next() },
            fallbacks: non_empty(files.collect()),
            filter: FilterName::write(text.font.filter()),
            color: non_default(text.color, Color::WHITE).map(Hex),
            align: AlignName::write(text.align),
            width: text.width.map(|width| Number(width.max(0.0))),
            line_height: text.line_height.map(Number),
            outline: text.outline.map(|(width, color)| {
                OutlineKeys { width: Number(width.max(0.0)), color: non_black(color) }.into()
            }),
            shadow: text.shadow.map(|(offset, color)| {
                ShadowKeys { offset: offset.into(), color: non_black(color) }.into()
            }),
            anchor: non_default(text.anchor, CENTER).map(Into::into),
        };
        keys.check().map(|()| keys)
    }

    fn check(&self) -> Result<(), ValueError> {
        let outline = self.outline.as_ref().map(|keys| keys.0.width);
        for (key, value) in
            [("font_size", self.font_size), ("width", self.width), ("outline.width", outline)]
        {
            if let Some(Number(value)) = value.filter(|value| value.0 < 0.0) {
                return Err(format!("`{key}` {value} is negative").into());
            }
        }
        check_text_length(&self.string)?;
        match self.fallbacks.as_ref().is_some_and(|files| files.len() > MAX_FALLBACKS) {
            true => Err(format!("there are over {MAX_FALLBACKS} `fallbacks`").into()),
            false => Ok(()),
        }
    }
}
