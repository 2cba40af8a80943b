//! Parses the bytes of a scene file into its keys.

use std::borrow::Cow;
use std::collections::HashSet;

use hitofude_formats::encoding;
use serde::Deserialize;
use serde_path_to_error::Segment;

use super::error::LocatedError;
use super::prescan::{line_and_column, prescan};
use super::schema::{FileKeys, VERSION};
use super::values::{Integer, Object};

/// Returns the file's keys, and the value of every `image` key among them.
pub(super) fn parse(bytes: &[u8]) -> Result<(FileKeys, HashSet<String>), LocatedError> {
    // A large binary file takes seconds to decode, and nearly always has a NUL near its start.
    let head = &bytes[..bytes.len().min(64 << 10)];
    let text = strict_text(if encoding::decode(head).0.contains('\0') { head } else { bytes })?;
    if text.trim().is_empty() {
        return Err(LocatedError::new("line 1", "the file is empty"));
    }
    let parsed = prescan(text.as_bytes()).and_then(|images| Ok((parse_keys(&text)?, images)));
    // A newer file is likely to fail on a new key, and then its version is the cause to report.
    let version = match &parsed {
        Ok((keys, _)) => keys.version,
        Err(_) => stated_version(&text),
    };
    match version {
        Some(Integer(version)) if version != VERSION as i32 => Err(LocatedError::new(
            "version",
            format!("version {version} is not supported; this release reads version {VERSION}"),
        )),
        _ => parsed,
    }
}

/// Decodes the file, and refuses it if any letter was lost: saving would make the loss permanent.
fn strict_text(bytes: &[u8]) -> Result<Cow<'_, str>, LocatedError> {
    let (text, has_invalid_bytes) = encoding::decode(bytes);
    let (at, cause) = if let Some(at) = text.find('\0') {
        (at, "the text has NUL characters, as UTF-16 without a byte order mark does")
    } else if has_invalid_bytes {
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let written = valid.matches(char::REPLACEMENT_CHARACTER).count();
        let at = text.match_indices(char::REPLACEMENT_CHARACTER).nth(written).map_or(0, |it| it.0);
        (at, "the text is not valid UTF-8, or UTF-16 with a byte order mark")
    } else {
        return Ok(text);
    };
    let line = text[..at].matches('\n').count() + 1;
    let column = text[..at].chars().rev().take_while(|&letter| letter != '\n').count() + 1;
    Err(LocatedError::new(
        format!("line {line}, column {column}"),
        format!("{cause}; a scene file is JSON, saved as UTF-8"),
    ))
}

/// Deserializes text whose depth [`prescan`] has checked.
fn parse_keys(text: &str) -> Result<FileKeys, LocatedError> {
    let mut json = serde_json::Deserializer::from_str(text);
    json.disable_recursion_limit();
    let keys: Object<FileKeys> = serde_path_to_error::deserialize(&mut json)
        .map_err(|error| json_error(text, error.path().iter(), error.inner()))?;
    json.end().map_err(|error| json_error(text, [].iter(), &error))?;
    Ok(*keys.0)
}

/// Places `error` at the key that `path` leads to. serde_json's message gives the line and column.
fn json_error<'a>(
    text: &str,
    path: impl Iterator<Item = &'a Segment>,
    error: &serde_json::Error,
) -> LocatedError {
    let steps = path.map(|step| match step {
        Segment::Seq { index } => format!("[{index}]"),
        Segment::Map { key } | Segment::Enum { variant: key } => format!(".{key}"),
        Segment::Unknown => String::new(),
    });
    let steps: String = steps.collect();
    let key = steps.strip_prefix('.').unwrap_or("top level");
    if error.is_eof() {
        let place = format!("{} ({key})", line_and_column(error));
        LocatedError::new(place, "the file ends too early")
    } else if error.is_syntax() && follows_backslash(text, error) {
        LocatedError::new(key, format!("{error}; in a path, write / or \\\\"))
    } else {
        LocatedError::new(key, error.to_string())
    }
}

/// Whether a backslash comes just before the character that `error` points at, as in a Windows
/// path that was not escaped.
fn follows_backslash(text: &str, error: &serde_json::Error) -> bool {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    error.column().checked_sub(2).and_then(|at| line.as_bytes().get(at)) == Some(&b'\\')
}

/// Reads only the `version` key, from a file that has failed to parse as this version.
fn stated_version(text: &str) -> Option<Integer> {
    #[derive(Deserialize)]
    struct Header {
        version: Integer,
    }
    // serde_json skips the other keys without recursing.
    serde_json::from_str::<Object<Header>>(text).ok().map(|header| header.0.version)
}
