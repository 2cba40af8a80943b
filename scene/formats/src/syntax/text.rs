//! Text encodings.

use std::borrow::Cow;

use crate::{Error, limits};

/// A text file's code units, without its byte order mark.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    Utf8(&'a [u8]),
    Utf16 { pairs: &'a [[u8; 2]], big_endian: bool },
}

impl<'a> Units<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let wide =
            |bytes: &'a [u8], big_endian| Self::Utf16 { pairs: bytes.as_chunks().0, big_endian };
        match bytes {
            [0xef, 0xbb, 0xbf, rest @ ..] => Self::Utf8(rest),
            [0xff, 0xfe, rest @ ..] => wide(rest, false),
            [0xfe, 0xff, rest @ ..] => wide(rest, true),
            // With no mark, UTF-16 shows in the zeros beside the ASCII that the formats open with.
            [1..=127, 0, 1..=127, 0, ..] => wide(bytes, false),
            [0, 1..=127, 0, 1..=127, ..] => wide(bytes, true),
            _ => Self::Utf8(bytes),
        }
    }

    /// One byte a unit, of which only ASCII keeps its meaning. It copies nothing.
    pub fn narrowed(self) -> impl Iterator<Item = u8> + 'a {
        let (bytes, pairs, big_endian): (&[u8], &[[u8; 2]], _) = match self {
            Self::Utf8(bytes) => (bytes, &[], false),
            Self::Utf16 { pairs, big_endian } => (&[], pairs, big_endian),
        };
        let narrow = move |&pair| u8::try_from(unit(pair, big_endian)).unwrap_or(u8::MAX);
        bytes.iter().copied().chain(pairs.iter().map(narrow))
    }
}

fn unit(pair: [u8; 2], big_endian: bool) -> u16 {
    if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
}

/// Decodes UTF-8 or UTF-16. Bytes that are not UTF-8 are read as Latin-1: tools write names that
/// nothing depends on, such as a font's face, in the system's code page.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    limits::check(bytes.len(), limits::FILE_BYTES, "bytes in a file")?;
    let mut text = String::new();
    match Units::of(bytes) {
        Units::Utf8(bytes) => {
            if let Ok(text) = str::from_utf8(bytes) {
                return Ok(Cow::Borrowed(text.trim_end_matches(is_terminator)));
            }
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().copied().map(char::from));
            }
        }
        Units::Utf16 { pairs, big_endian } => {
            let characters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair, big_endian)));
            text.extend(characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
        }
    }
    text.truncate(text.trim_end_matches(is_terminator).len());
    Ok(Cow::Owned(text))
}

/// What C and DOS programs leave at the end of a file.
fn is_terminator(character: char) -> bool {
    matches!(character, '\0' | '\x1a')
}

/// The trimmed lines with their numbers from 1, whichever of LF, CRLF and CR ends them.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(ending).map(str::trim))
}

/// A piece of a file, made fit for a message.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
