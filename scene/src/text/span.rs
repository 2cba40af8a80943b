//! The parts of a rich text, and their styles.

use glam::Vec2;

use super::font::Font;
use crate::{Color, Image};

/// What an inline image is in a text's string.
const OBJECT: &str = "\u{fffc}";

/// How a [`Span`] differs from the text around it. What is not set comes from the [`Text`](crate::Text).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextStyle {
    pub(crate) font: Option<Font>,
    pub(crate) font_size: Option<f32>,
    pub(crate) weight: Option<u16>,
    pub(crate) italic: Option<bool>,
    pub(crate) color: Option<Color>,
    pub(crate) outline: Option<(f32, Color)>,
    pub(crate) underline: Option<bool>,
    pub(crate) strikethrough: Option<bool>,
}

impl TextStyle {
    /// A style that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the font.
    #[must_use]
    pub fn with_font(self, font: &Font) -> Self {
        Self { font: Some(font.clone()), ..self }
    }

    /// Sets the em, in pixels. At 0 or less nothing is drawn.
    #[must_use]
    pub fn with_font_size(self, font_size: f32) -> Self {
        Self { font_size: Some(font_size), ..self }
    }

    /// Sets the weight, as [`Text::with_weight`](crate::Text::with_weight) does.
    #[must_use]
    pub fn with_weight(self, weight: u16) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// Sets whether it is italic. An outline font with no axis for that is slanted.
    #[must_use]
    pub fn with_italic(self, italic: bool) -> Self {
        Self { italic: Some(italic), ..self }
    }

    /// Sets the colour of the glyphs and their lines. An image or an emoji takes only its alpha.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets the outline. A `width` of 0 takes away the text's own.
    #[must_use]
    pub fn with_outline(self, width: f32, color: Color) -> Self {
        Self { outline: Some((width, color)), ..self }
    }

    /// Sets whether a line runs under it.
    #[must_use]
    pub fn with_underline(self, underline: bool) -> Self {
        Self { underline: Some(underline), ..self }
    }

    /// Sets whether a line runs through it.
    #[must_use]
    pub fn with_strikethrough(self, strikethrough: bool) -> Self {
        Self { strikethrough: Some(strikethrough), ..self }
    }

    /// This style, with what it does not set taken from `outer`.
    pub(super) fn inside(self, outer: &Self) -> Self {
        Self {
            font: self.font.or_else(|| outer.font.clone()),
            font_size: self.font_size.or(outer.font_size),
            weight: self.weight.or(outer.weight),
            italic: self.italic.or(outer.italic),
            color: self.color.or(outer.color),
            outline: self.outline.or(outer.outline),
            underline: self.underline.or(outer.underline),
            strikethrough: self.strikethrough.or(outer.strikethrough),
        }
    }
}

/// A part of a rich text: some characters in one style, or an image among them.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Span, Text, TextStyle};
///
/// let gold = TextStyle::new().with_color(Color::rgb(255, 210, 80));
/// let sword = Span::new("聖剣").with_ruby("せいけん").with_style(gold);
/// let line = Text::new("", 24.0).with_spans([sword, Span::new("を手に入れた！")]);
/// assert_eq!(line.string(), "聖剣を手に入れた！");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub(crate) string: String,
    pub(crate) image: Option<Image>,
    pub(crate) image_size: Option<Vec2>,
    pub(crate) style: TextStyle,
    pub(crate) ruby: String,
    pub(crate) link: Option<String>,
    pub(crate) tags: Vec<String>,
}

impl Span {
    /// Plain characters, in the text's own style.
    pub fn new(string: impl Into<String>) -> Self {
        Self {
            string: string.into(),
            image: None,
            image_size: None,
            style: TextStyle::new(),
            ruby: String::new(),
            link: None,
            tags: Vec::new(),
        }
    }

    /// An image in the line, as tall as the font size. In the text's string it is U+FFFC.
    pub fn image(image: &Image) -> Self {
        Self { image: Some(image.clone()), ..Self::new(OBJECT) }
    }

    /// Sets the size of an image, in pixels. A tall one makes its line taller.
    #[must_use]
    pub fn with_image_size(self, size: impl Into<Vec2>) -> Self {
        Self { image_size: Some(size.into()), ..self }
    }

    /// Sets the style.
    #[must_use]
    pub fn with_style(self, style: TextStyle) -> Self {
        Self { style, ..self }
    }

    /// Writes `reading` above it at half its size. The span then stays on one line.
    #[must_use]
    pub fn with_ruby(self, reading: impl Into<String>) -> Self {
        Self { ruby: reading.into(), ..self }
    }

    /// Says what a click on it means to your game, which reads that back with [`link`](Self::link).
    #[must_use]
    pub fn with_link(self, link: impl Into<String>) -> Self {
        Self { link: Some(link.into()), ..self }
    }

    /// Marks it with a word of your own, such as `"wave"`, for [`has_tag`](Self::has_tag).
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Its characters.
    pub fn string(&self) -> &str {
        &self.string
    }

    /// What [`with_link`](Self::with_link) or the markup `[link=…]` gave it.
    pub fn link(&self) -> Option<&str> {
        self.link.as_deref()
    }

    /// Whether it has `tag`, as a span does inside the [markup](crate::Markup::with_style) of that name.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// The size of its image in a style of `font_size`.
    pub(super) fn image_extent(&self, font_size: f32) -> Option<Vec2> {
        let own = self.image.as_ref()?.size().as_vec2();
        Some(self.image_size.unwrap_or(own * (font_size / own.y)).max(Vec2::ZERO))
    }

    pub(super) fn is_finite(&self) -> bool {
        let numbers = [self.style.font_size, self.style.outline.map(|it| it.0)];
        numbers.into_iter().flatten().all(f32::is_finite)
            && self.image_size.is_none_or(Vec2::is_finite)
    }
}

impl From<&str> for Span {
    fn from(string: &str) -> Self {
        Self::new(string)
    }
}

impl From<String> for Span {
    fn from(string: String) -> Self {
        Self::new(string)
    }
}
