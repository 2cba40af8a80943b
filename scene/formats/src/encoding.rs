//! Turns the bytes of a file into text.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 if a byte order mark says so.
///
/// Invalid bytes become U+FFFD, and the flag is true if there were any.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(bytes);
    (text, has_invalid_bytes)
}

/// The warning for text in which [`decode`] replaced invalid bytes.
pub(crate) const INVALID_BYTES: &str =
    "it has bytes that are not UTF-8, which were read as U+FFFD; save it as UTF-8";

const NUL_CHARACTERS: &str = "it has NUL characters, as UTF-16 without a byte order mark does; \
    they were dropped, and any letter outside ASCII may be misread; save it as UTF-8";

/// Decodes an asset's text, with a warning if the result may differ from what its author wrote.
///
/// NUL means nothing in any text format that is read, so it is dropped. C and DOS programs end a
/// file with NUL or Ctrl-Z, which is dropped without a warning. Invalid bytes at the end are dropped
/// too, since appending a byte to a UTF-16 file leaves one there.
pub fn asset_text(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static str>) {
    let (mut text, has_invalid_bytes) = decode(bytes);
    let length = text.trim_end_matches(['\0', '\x1a', char::REPLACEMENT_CHARACTER]).len();
    if length < text.len() {
        text.to_mut().truncate(length);
    }
    if text.contains('\0') {
        return (text.replace('\0', "").into(), Some(NUL_CHARACTERS));
    }
    (text, has_invalid_bytes.then_some(INVALID_BYTES))
}

/// Returns what `name` becomes when it is saved in Windows-1252 or Latin-1 and then [`decode`]d:
/// `h�ros` for `héros`. Returns `None` if the name would lose nothing.
///
/// A look-up that fails tries this spelling next, to find a name from a file that is not UTF-8.
pub fn lossy_name(name: &str) -> Option<String> {
    // Most letters of other single-byte encodings are lost one for one, as 0xff is.
    let byte = |letter: char| match *encoding_rs::WINDOWS_1252.encode(&letter.to_string()).0 {
        [byte] => byte,
        _ => u8::MAX,
    };
    let bytes = Vec::from_iter(name.chars().filter(|_| !name.is_ascii()).map(byte));
    let (lossy, has_invalid_bytes) = decode(&bytes);
    (has_invalid_bytes && lossy != name).then(|| lossy.into_owned())
}
