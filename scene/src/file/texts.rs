//! Reads and writes `text`.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::{at_most_one, check_not_negative, check_text_length};
use super::enum_names::{AlignName, FilterName, VerticalAlignName};
use super::error::ValueError;
use super::fonts::{FaceName, FontSource};
use super::spans::{MarkupKeys, OutlineKeys, SpanKeys};
use super::values::{Hex, Number, Object, Pair, non_default, non_empty};
use crate::rect::CENTER;
use crate::text::Fit;
use crate::{Color, GlyphEffect, Text};

keys! {
    TextKeys {
        string: String,
        spans: Vec<Object<SpanKeys>>,
        markup: Object<MarkupKeys>,
        font_size: Number,
        font: FaceName,
        fallbacks: Vec<FaceName>,
        system_fonts: bool,
        filter: FilterName,
        weight: u16,
        color: Hex,
        align: AlignName,
        width: Number,
        height: Number,
        vertical_align: VerticalAlignName,
        max_lines: u32,
        ellipsis: bool,
        min_font_size: Number,
        break_words: bool,
        page: u32,
        line_height: Number,
        letter_spacing: Number,
        outline: Object<OutlineKeys>,
        shadow: Object<ShadowKeys>,
        anchor: Pair,
        reveal: u32,
        effects: Vec<Object<EffectKeys>>,
    }
}

keys! { ShadowKeys { offset: Pair; color: Hex } }
keys! { EffectKeys { offset: Pair, scale: Number, color: Hex } }

impl TextKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Text, ValueError> {
        let contents = [
            ("string", self.string.as_ref().map(drop)),
            ("spans", self.spans.as_ref().map(drop)),
            ("markup", self.markup.as_ref().map(drop)),
        ];
        at_most_one(contents, "keep one")?.ok_or("missing key `string`, `spans` or `markup`")?;
        let (fit, outline) = (self.read_fit()?, self.outline.map(OutlineKeys::read).transpose()?);
        let Self { font, fallbacks, system_fonts, filter, .. } = self;
        let font = assets.font(&FontSource { font, fallbacks, system_fonts, filter })?;
        let stated = self.font_size.map(|it| check_not_negative("font_size", it)).transpose()?;
        let font_size = stated.or(font.native_size()).ok_or("missing key `font_size`")?;
        let mut text = Text::in_font(&font, self.string.unwrap_or_default(), font_size);
        if let Some(spans) = self.spans {
            let spans = spans.into_iter().map(|keys| keys.0.read(assets));
            text = text.with_spans(spans.collect::<Result<Vec<_>, _>>()?);
        } else if let Some(Object(markup)) = self.markup {
            text = text.with_spans(markup.read(assets)?);
        }
        check_text_length(text.string())?;
        Ok(text.edit(|text| {
            (text.fit, text.outline, text.weight, text.reveal) =
                (fit, outline, self.weight, self.reveal);
            text.color = self.color.map_or(Color::WHITE, |hex| hex.0);
            text.align = AlignName::read(self.align);
            text.anchor = self.anchor.map_or(CENTER, Into::into);
            text.line_height = self.line_height.map(|multiple| multiple.0);
            text.letter_spacing = self.letter_spacing.map_or(0.0, |pixels| pixels.0);
            text.shadow = self.shadow.map(|Object(keys)| {
                (keys.offset.into(), keys.color.map_or(Color::BLACK, |hex| hex.0))
            });
            text.effects = self.effects.into_iter().flatten().map(|keys| keys.0.read()).collect();
        }))
    }

    pub fn write(text: &Text, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let (text, fit) = (text.settings(), &text.settings().fit);
        check_text_length(&text.string)?;
        let FontSource { font, fallbacks, system_fonts, filter } =
            FontSource::write(&text.font, names)?;
        let spans = text.spans.iter().map(|span| SpanKeys::write(span, names).map(Object::from));
        let length = |pixels: f32| Number(pixels.max(0.0));
        Ok(Self {
            string: text.spans.is_empty().then(|| text.string.clone()),
            spans: non_empty(spans.collect::<Result<_, _>>()?),
            markup: None,
            font_size: Some(length(text.font_size)),
            font,
            fallbacks,
            system_fonts,
            filter,
            weight: text.weight,
            color: non_default(text.color, Color::WHITE).map(Hex),
            align: AlignName::write(text.align),
            width: fit.width.map(length),
            height: fit.height.map(length),
            vertical_align: VerticalAlignName::write(fit.vertical_align),
            max_lines: fit.max_lines,
            ellipsis: non_default(fit.has_ellipsis, false),
            min_font_size: fit.min_font_size.map(length),
            break_words: non_default(fit.breaks_words, false),
            page: non_default(fit.page, 0),
            line_height: text.line_height.map(Number),
            letter_spacing: non_default(text.letter_spacing, 0.0).map(Number),
            outline: text.outline.map(OutlineKeys::write),
            shadow: text.shadow.map(|(offset, color)| {
                let color = non_default(color, Color::BLACK).map(Hex);
                ShadowKeys { offset: offset.into(), color }.into()
            }),
            anchor: non_default(text.anchor, CENTER).map(Into::into),
            reveal: text.reveal,
            effects: non_empty(
                text.effects.iter().map(|it| EffectKeys::write(it).into()).collect(),
            ),
        })
    }

    fn read_fit(&self) -> Result<Fit, ValueError> {
        let length =
            |key, value: Option<Number>| value.map(|it| check_not_negative(key, it)).transpose();
        if self.max_lines == Some(0) {
            return Err("`max_lines` is 0; leave it out to show every line".into());
        }
        Ok(Fit {
            width: length("width", self.width)?,
            height: length("height", self.height)?,
            max_lines: self.max_lines,
            min_font_size: length("min_font_size", self.min_font_size)?,
            page: self.page.unwrap_or(0),
            has_ellipsis: self.ellipsis.unwrap_or(false),
            breaks_words: self.break_words.unwrap_or(false),
            vertical_align: VerticalAlignName::read(self.vertical_align),
        })
    }
}

impl EffectKeys {
    fn read(self) -> GlyphEffect {
        let none = GlyphEffect::NONE;
        GlyphEffect {
            offset: self.offset.map_or(none.offset, Into::into),
            scale: self.scale.map_or(none.scale, |scale| scale.0),
            color: self.color.map_or(none.color, |hex| hex.0),
        }
    }

    fn write(effect: &GlyphEffect) -> Self {
        let none = GlyphEffect::NONE;
        Self {
            offset: non_default(effect.offset, none.offset).map(Into::into),
            scale: non_default(effect.scale, none.scale).map(Number),
            color: non_default(effect.color, none.color).map(Hex),
        }
    }
}
