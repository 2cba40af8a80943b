//! Reads and writes the `spans` of a text, and reads its `markup`.

use std::collections::BTreeMap;

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::{check_not_negative, check_text_length};
use super::enum_names::FilterName;
use super::error::ValueError;
use super::fonts::{FaceName, FontSource};
use super::image_source::{ImageSource, image_keys};
use super::values::{Hex, Number, Object, Pair, non_default, non_empty};
use crate::{Color, Markup, Span, TextStyle};

keys! { OutlineKeys { width: Number; color: Hex } }

image_keys! {
    SpanKeys {
        string: String,
        size: Pair,
        ruby: String,
        link: String,
        tags: Vec<String>,
        style: Object<StyleKeys>,
    }
}

keys! {
    StyleKeys {
        font: FaceName,
        fallbacks: Vec<FaceName>,
        system_fonts: bool,
        filter: FilterName,
        font_size: Number,
        weight: u16,
        italic: bool,
        color: Hex,
        outline: Object<OutlineKeys>,
        underline: bool,
        strikethrough: bool,
    }
}

keys! {
    MarkupKeys {
        string: String;
        values: BTreeMap<String, String>,
        styles: BTreeMap<String, Object<StyleKeys>>,
        images: BTreeMap<String, Object<ImageSource>>,
    }
}

impl OutlineKeys {
    pub fn read(Object(keys): Object<Self>) -> Result<(f32, Color), ValueError> {
        let width = check_not_negative("outline.width", keys.width)?;
        Ok((width, keys.color.map_or(Color::BLACK, |hex| hex.0)))
    }

    pub fn write((width, color): (f32, Color)) -> Object<Self> {
        Self { width: Number(width.max(0.0)), color: non_default(color, Color::BLACK).map(Hex) }
            .into()
    }
}

impl SpanKeys {
    pub fn read(mut self, assets: &mut AssetCache<'_>) -> Result<Span, ValueError> {
        let span = match (assets.optional_image(self.take_source())?, self.string) {
            (Some(image), None) => Span::image(&image),
            (None, Some(_)) if self.size.is_some() => {
                return Err(
                    "a span's `size` is for an image; for a `string`, use `style.font_size`".into(),
                );
            }
            (None, Some(string)) => Span::new(string),
            (None, None) => return Err("a span needs a `string`, an `image` or a `frame`".into()),
            (Some(_), Some(_)) => {
                return Err("a span has both a `string` and an image; keep one".into());
            }
        };
        Ok(Span {
            image_size: self.size.map(Into::into),
            style: self.style.map(|keys| keys.0.read(assets)).transpose()?.unwrap_or_default(),
            ruby: self.ruby.unwrap_or_default(),
            link: self.link,
            tags: self.tags.unwrap_or_default(),
            ..span
        })
    }

    pub fn write(span: &Span, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        check_text_length(&span.ruby)?;
        let keys = match &span.image {
            Some(image) => Self {
                size: span.image_size.map(Into::into),
                ..Self::from_source(names.image(image)?)
            },
            None => Self { string: Some(span.string.clone()), ..Self::default() },
        };
        let style = (span.style != TextStyle::new()).then(|| StyleKeys::write(&span.style, names));
        Ok(Self {
            ruby: non_default(span.ruby.clone(), String::new()),
            link: span.link.clone(),
            tags: non_empty(span.tags.clone()),
            style: style.transpose()?.map(Object::from),
            ..keys
        })
    }
}

impl StyleKeys {
    fn read(self, assets: &mut AssetCache<'_>) -> Result<TextStyle, ValueError> {
        let Self { font, fallbacks, system_fonts, filter, .. } = self;
        let source = FontSource { font, fallbacks, system_fonts, filter };
        Ok(TextStyle {
            font: (!source.is_empty()).then(|| assets.font(&source)).transpose()?,
            font_size: self.font_size.map(|it| check_not_negative("font_size", it)).transpose()?,
            weight: self.weight,
            italic: self.italic,
            color: self.color.map(|hex| hex.0),
            outline: self.outline.map(OutlineKeys::read).transpose()?,
            underline: self.underline,
            strikethrough: self.strikethrough,
        })
    }

    fn write(style: &TextStyle, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let mut source =
            style.font.as_ref().map(|font| FontSource::write(font, names)).transpose()?;
        // No keys at all would mean the text's own font, and not the bundled one.
        source.iter_mut().filter(|it| it.is_empty()).for_each(|it| it.fallbacks = Some(Vec::new()));
        let FontSource { font, fallbacks, system_fonts, filter } = source.unwrap_or_default();
        Ok(Self {
            font,
            fallbacks,
            system_fonts,
            filter,
            font_size: style.font_size.map(|size| Number(size.max(0.0))),
            weight: style.weight,
            italic: style.italic,
            color: style.color.map(Hex),
            outline: style.outline.map(OutlineKeys::write),
            underline: style.underline,
            strikethrough: style.strikethrough,
        })
    }
}

impl MarkupKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Vec<Span>, ValueError> {
        let mut markup = Markup::new();
        for (name, Object(keys)) in self.styles.into_iter().flatten() {
            markup = markup.with_style(name, keys.read(assets)?);
        }
        for (name, Object(source)) in self.images.into_iter().flatten() {
            markup = markup.with_image(name, &assets.image(*source)?);
        }
        let values = self.values.iter().flatten().map(|(name, value)| (&**name, &**value));
        Ok(markup.parse(&self.string, &values.collect::<Vec<_>>())?)
    }
}
