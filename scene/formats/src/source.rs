//! Chooses the parser for a file from its first characters.

use std::borrow::Cow;

use crate::document::{Content, Document};
use crate::syntax::{json, plist, text, xml};
use crate::{Error, encoding, limits};

/// How much of a file is decoded to choose its parser, so that other files are refused quickly.
const HEAD_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
enum Syntax {
    BinaryPlist,
    BinaryFont,
    BinarySkeleton,
    Aseprite,
    Json,
    Xml,
    TextFont,
    GdxAtlas,
    Unknown,
}

/// A file's bytes and their decoded text, which its [`Document`] borrows.
pub struct Source<'a> {
    bytes: &'a [u8],
    syntax: Syntax,
    /// Empty if the file is binary, unknown or too large.
    text: Cow<'a, str>,
    warning: Option<&'static str>,
}

impl<'a> Source<'a> {
    /// Decodes the file, if it is in one of the text formats.
    pub fn new(bytes: &'a [u8]) -> Self {
        let syntax = Syntax::of(bytes);
        let (text, warning) = match syntax {
            Syntax::BinaryPlist
            | Syntax::BinaryFont
            | Syntax::BinarySkeleton
            | Syntax::Aseprite
            | Syntax::Unknown => Default::default(),
            _ if bytes.len() > limits::FILE_BYTES => Default::default(),
            _ => encoding::asset_text(bytes),
        };
        Self { bytes, syntax, text: xml::allow_late_declaration(text), warning }
    }

    /// Says why the text may differ from what its author wrote. The caller adds the file's name.
    pub fn warning(&self) -> Option<&'static str> {
        self.warning
    }

    /// Parses the file's syntax.
    ///
    /// # Errors
    /// If it is too large, or is broken XML or a broken plist. JSON never fails here, because a
    /// scene file has a parser and limits of its own.
    pub fn parse(&self) -> Result<Document<'_>, Error> {
        let size = limits::check(self.bytes.len(), limits::FILE_BYTES, "bytes in a file");
        let content = match (self.syntax, size) {
            (Syntax::Unknown, _) => Content::Unknown,
            (Syntax::Json, Ok(())) => Content::Json(json::parse(&self.text)),
            (Syntax::Json, Err(error)) => Content::Json(json::Object::unread(&error)),
            (_, Err(error)) => return Err(error),
            (Syntax::BinaryPlist, _) => Content::Plist(plist::from_binary(self.bytes)?),
            (Syntax::BinaryFont, _) => Content::BinaryFont,
            (Syntax::Aseprite, _) => Content::Aseprite,
            (Syntax::BinarySkeleton, _) => {
                // After a tag and a version come the length of a JSON header, and that header.
                let parts = self.bytes.get(8..).and_then(<[u8]>::split_first_chunk);
                let parts = parts.and_then(|(length, rest)| {
                    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
                });
                let (header, body) = parts
                    .ok_or_else(|| Error::Damaged("the file ends within its header".to_owned()))?;
                Content::BinarySkeleton(
                    json::parse(String::from_utf8_lossy(header).trim_end_matches('\0')),
                    body,
                )
            }
            (Syntax::Xml, _) => match xml::parse(&self.text)? {
                xml if xml.root_element().has_tag_name("plist") => {
                    Content::Plist(plist::from_xml(xml.root_element())?)
                }
                xml => Content::Xml(xml),
            },
            (Syntax::TextFont, _) => Content::TextFont(&self.text),
            (Syntax::GdxAtlas, _) => Content::GdxAtlas(&self.text),
        };
        Ok(Document { bytes: self.bytes, content })
    }
}

impl Syntax {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [b'b', b'p', b'l', b'i', b's', b't', b'0' | b'1', ..] => return Self::BinaryPlist,
            // The version byte tells it from a libGDX atlas whose page's name starts with "BMF".
            [b'B', b'M', b'F', 0..=8, ..] => return Self::BinaryFont,
            [b'D', b'B', b'D', b'T', 0..=8, ..] => return Self::BinarySkeleton,
            // The colour depth tells it from text.
            [_, _, _, _, 0xe0, 0xa5, _, _, _, _, _, _, _, 0, ..] => return Self::Aseprite,
            _ => {}
        }
        let (mut head, _) = encoding::asset_text(&bytes[..bytes.len().min(HEAD_BYTES)]);
        if !head.is_empty() && head.trim_ascii().is_empty() {
            (head, _) = encoding::asset_text(bytes);
        }
        let lines = text::lines(&head).map(|(_, line)| line).filter(|line| !line.is_empty());
        let lines: Vec<&str> = lines.take(8).collect();
        match head.trim_ascii_start().chars().next() {
            Some('{') => Self::Json,
            Some('<') => Self::Xml,
            _ if lines.iter().any(|line| is_font_header(line)) => Self::TextFont,
            // The first line of a libGDX atlas is the name of its page.
            _ if lines.iter().skip(1).any(|line| is_gdx_field(line)) => Self::GdxAtlas,
            _ => Self::Unknown,
        }
    }
}

fn is_font_header(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("info" | "common"))
        && ["face=", "size=", "lineHeight="].iter().any(|key| line.contains(key))
}

fn is_gdx_field(line: &str) -> bool {
    let (key, value) = line.split_once(':').unwrap_or_default();
    match key.trim_end() {
        "size" | "xy" | "bounds" => value.trim_start().starts_with(|c: char| c.is_ascii_digit()),
        "filter" => value.contains("Linear") || value.contains("Nearest"),
        _ => false,
    }
}
