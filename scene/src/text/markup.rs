//! A small markup for translators' strings.

use std::collections::BTreeMap;

use super::span::{Span, TextStyle};
use super::unicode::{may_change_direction, paragraphs};
use crate::{Color, Error, Image, limits};

/// The most tags that may be open at once.
const MOST_OPEN: usize = 32;

const BOLD: u16 = 700;

const BUILT_IN: [&str; 11] =
    ["b", "i", "u", "s", "color", "size", "weight", "outline", "ruby", "link", "img"];

/// Turns strings with tags into [`Span`]s. It holds the styles and images that those may name.
///
/// | Markup | Gives |
/// |---|---|
/// | `[b]…[/b]`, `[i]`, `[u]`, `[s]` | bold, italic, underlined and struck through |
/// | `[color=#ff8040]`, `[size=32]`, `[weight=300]`, `[outline=2 #000000]` | that setting |
/// | `[ruby=せいけん]聖剣[/ruby]` | a reading above its base |
/// | `[link=shop]` | a span whose [`link`](Span::link) is `shop` |
/// | `[item]` | the style that was [added](Self::with_style) as `item` |
/// | `[/]` | closes the innermost tag |
/// | `[img=sword]` | the image that was [added](Self::with_image) as `sword`; it is not closed |
/// | `{name}` | the value that is given for `name`, as plain text |
/// | `[[`, `]]`, `{{`, `}}` | one bracket or brace |
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Markup, Text, TextStyle};
///
/// let markup = Markup::new().with_style("item", TextStyle::new().with_color(Color::rgb(255, 210, 80)));
/// let spans = markup.parse("{who} found [item]a key[/item]!", &[("who", "[b]Ren")])?;
/// assert_eq!(Text::new("", 24.0).with_spans(spans).string(), "[b]Ren found a key!");
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Markup {
    styles: BTreeMap<String, TextStyle>,
    images: BTreeMap<String, Image>,
}

impl Markup {
    /// Markup with only the built-in tags.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the tag `[name]`. The spans inside it have the style, and [the tag](Span::has_tag). It may
    /// replace `b`, `i`, `u` or `s`, as to give bold text a font of its own.
    #[must_use]
    pub fn with_style(mut self, name: impl Into<String>, style: TextStyle) -> Self {
        self.styles.insert(name.into(), style);
        self
    }

    /// Adds the image `[img=name]`.
    #[must_use]
    pub fn with_image(mut self, name: impl Into<String>, image: &Image) -> Self {
        self.images.insert(name.into(), image.clone());
        self
    }

    /// The spans of `source`, with each `{name}` replaced from `values`. A value is never read as markup,
    /// so a player's name is safe there, and its direction cannot reorder the words around it.
    ///
    /// # Errors
    /// [`Error::Markup`], with the line and column, if a tag is unknown, unclosed or wrongly closed, or a
    /// name has no value or image. Also if the result is over [`limits::TEXT_BYTES`].
    pub fn parse(&self, source: &str, values: &[(&str, &str)]) -> Result<Vec<Span>, Error> {
        let mut parser = Parser {
            markup: self,
            values,
            open: Vec::new(),
            spans: Vec::new(),
            is_fresh: true,
            is_bidirectional: source.contains(may_change_direction),
            bytes: 0,
        };
        let mut at = 0;
        while at < source.len() {
            at += parser.step(&source[at..], at).map_err(|cause| error(source, at, cause))?;
        }
        match parser.open.pop() {
            Some(Open { name, at, .. }) => {
                Err(error(source, at, format!("[{name}] is never closed; end it with [/{name}]")))
            }
            None => Ok(parser.spans),
        }
    }
}

fn error(source: &str, at: usize, cause: String) -> Error {
    let line = source[..at].rsplit('\n').next().unwrap_or_default();
    Error::Markup {
        line: 1 + source[..at].matches('\n').count(),
        column: 1 + line.chars().count(),
        cause,
    }
}

struct Open<'a> {
    name: &'a str,
    /// Its byte in the source.
    at: usize,
    /// What a span inside it is like, but for its string.
    inside: Span,
}

struct Parser<'a> {
    markup: &'a Markup,
    values: &'a [(&'a str, &'a str)],
    open: Vec<Open<'a>>,
    spans: Vec<Span>,
    /// Whether the next characters start a span.
    is_fresh: bool,
    /// Whether the source has right-to-left text, whose direction even a Latin value could change.
    is_bidirectional: bool,
    /// What the spans hold, with the names that each of them and each tag repeats.
    bytes: usize,
}

impl<'a> Parser<'a> {
    /// Reads one thing from the start of `rest`, which is at the byte `at`, and returns its length.
    fn step(&mut self, rest: &'a str, at: usize) -> Result<usize, String> {
        let enclosed = |closer: char| {
            let (inside, opener) = (&rest[1..], &rest[..1]);
            let end =
                inside.find([closer, '[', '\n']).filter(|&end| inside[end..].starts_with(closer));
            end.map(|end| &inside[..end]).ok_or_else(|| {
                format!("this {opener} has no {closer}; write {opener}{opener} to show one")
            })
        };
        match rest.as_bytes() {
            [first @ (b'[' | b']' | b'{' | b'}'), second, ..] if first == second => {
                self.add_text(&rest[..1]).map(|()| 2)
            }
            [b'[', ..] => enclosed(']').and_then(|tag| self.tag(tag, at).map(|()| tag.len() + 2)),
            [b'{', ..] => {
                let name = enclosed('}')?;
                let value = self.value(name)?;
                match self.is_bidirectional || value.contains(may_change_direction) {
                    true => self.add_text(&isolated(value))?,
                    false => self.add_text(value)?,
                }
                Ok(name.len() + 2)
            }
            [_, after @ ..] => {
                let length =
                    1 + after.iter().position(|it| b"[]{}".contains(it)).unwrap_or(after.len());
                self.add_text(&rest[..length]).map(|()| length)
            }
            [] => Ok(0),
        }
    }

    fn value(&self, name: &str) -> Result<&'a str, String> {
        let found = self.values.iter().find(|value| value.0 == name.trim()).map(|value| value.1);
        found.ok_or_else(|| {
            unknown("there is no value for", name, self.values.iter().map(|it| it.0))
        })
    }

    fn inside(&self) -> Span {
        self.open.last().map_or_else(|| Span::new(""), |open| open.inside.clone())
    }

    fn add_text(&mut self, text: &str) -> Result<(), String> {
        if std::mem::take(&mut self.is_fresh) {
            self.add_span(self.inside())?;
        }
        self.count(text.len())?;
        self.spans.last_mut().into_iter().for_each(|span| span.string.push_str(text));
        Ok(())
    }

    fn add_span(&mut self, span: Span) -> Result<(), String> {
        self.count(name_bytes(&span) + span.string.len()).map(|()| self.spans.push(span))
    }

    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        match self.bytes > limits::TEXT_BYTES {
            true => Err(format!("the text has over {} bytes", limits::TEXT_BYTES)),
            false => Ok(()),
        }
    }

    /// `tag` is what stands between the brackets.
    fn tag(&mut self, tag: &'a str, at: usize) -> Result<(), String> {
        self.is_fresh = true;
        if let Some(name) = tag.trim().strip_prefix('/').map(str::trim) {
            return match self.open.pop() {
                None => Err(format!("[/{name}] closes nothing")),
                Some(open) if name.is_empty() || name == open.name => Ok(()),
                Some(open) => Err(format!("[/{name}] comes before [{}] is closed", open.name)),
            };
        }
        if self.open.last().is_some_and(|open| !open.inside.ruby.is_empty()) {
            return Err("no tag can stand inside [ruby]; put it around that".to_owned());
        }
        if self.open.len() == MOST_OPEN {
            return Err(format!("over {MOST_OPEN} tags are open"));
        }
        let (name, setting) =
            tag.split_once('=').map_or((tag, None), |(name, it)| (name, Some(it)));
        let (name, mut inside) = (name.trim(), self.inside());
        let style = match setting.map(|it| self.setting(it)).transpose()? {
            None => self.plain_tag(name, &mut inside)?,
            Some(setting) if name == "img" => {
                let images = &self.markup.images;
                let missing =
                    || unknown("there is no image called", setting, images.keys().map(|it| &**it));
                let Span { string, image, .. } =
                    Span::image(images.get(setting).ok_or_else(missing)?);
                return self.add_span(Span { string, image, ..inside });
            }
            Some(setting) => self.tag_with_setting(name, setting, &mut inside)?,
        };
        inside.style = style.inside(&inside.style);
        self.count(name_bytes(&inside))?;
        self.open.push(Open { name, at, inside });
        Ok(())
    }

    /// What follows a tag's `=`. It may be in quotes, or be one `{name}`.
    fn setting(&self, written: &'a str) -> Result<&'a str, String> {
        let between = |text: &'a str, open, close| text.strip_prefix(open)?.strip_suffix(close);
        let written = between(written.trim(), '"', '"').unwrap_or(written.trim());
        between(written, '{', '}').map_or(Ok(written), |name| self.value(name))
    }

    fn plain_tag(&self, name: &str, inside: &mut Span) -> Result<TextStyle, String> {
        if let Some(style) = self.markup.styles.get(name) {
            inside.tags.push(name.to_owned());
            return Ok(style.clone());
        }
        match name {
            "b" => Ok(TextStyle::new().with_weight(BOLD)),
            "i" => Ok(TextStyle::new().with_italic(true)),
            "u" => Ok(TextStyle::new().with_underline(true)),
            "s" => Ok(TextStyle::new().with_strikethrough(true)),
            _ if BUILT_IN.contains(&name) => {
                Err(format!("[{name}] needs a value, as in [{name}=…]"))
            }
            _ => Err(self.unknown_tag(name)),
        }
    }

    fn tag_with_setting(
        &self,
        name: &str,
        setting: &str,
        inside: &mut Span,
    ) -> Result<TextStyle, String> {
        let number = |text: &str| {
            let number = text.parse::<f32>().ok().filter(|it| (0.0..=1e6).contains(it));
            number
                .ok_or_else(|| format!("[{name}] needs a number from 0 to a million, not {text:?}"))
        };
        let color = |text: &str| text.parse::<Color>().map_err(|error| error.to_string());
        let style = TextStyle::new();
        Ok(match name {
            "color" => style.with_color(color(setting)?),
            "size" => style.with_font_size(number(setting)?),
            "weight" => style.with_weight(number(setting)? as u16),
            "outline" => match setting.split_once([' ', ',']) {
                Some((width, rest)) => style.with_outline(number(width)?, color(rest.trim())?),
                None => style.with_outline(number(setting)?, Color::BLACK),
            },
            "ruby" | "link" => {
                *(if name == "ruby" {
                    &mut inside.ruby
                } else {
                    inside.link.insert(String::new())
                }) = setting.to_owned();
                style
            }
            _ if BUILT_IN.contains(&name) || self.markup.styles.contains_key(name) => {
                return Err(format!("[{name}] takes no value"));
            }
            _ => return Err(self.unknown_tag(name)),
        })
    }

    fn unknown_tag(&self, name: &str) -> String {
        let known = self.markup.styles.keys().map(|it| &**it).chain(BUILT_IN);
        format!("{}. Write [[ to show a bracket", unknown("there is no tag", name, known))
    }
}

fn name_bytes(span: &Span) -> usize {
    span.tags.iter().chain(&span.link).chain([&span.ruby]).map(String::len).sum()
}

fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    Error::not_found(what, name, known).to_string()
}

/// Each line of `value` in Unicode's isolate of its own direction, without any control that could end
/// that early.
fn isolated(value: &str) -> String {
    let line = |bytes: std::ops::Range<usize>| {
        let own = value[bytes].replace(|it| ('\u{2066}'..='\u{2069}').contains(&it), "");
        format!("\u{2068}{own}\u{2069}")
    };
    paragraphs(value).map(line).collect::<Vec<_>>().join("\n")
}
