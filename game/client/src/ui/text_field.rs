//! A line of text that is typed, or pasted, at its end.

use hitofude::window::Typed;
use hitofude_shooter_net::protocol::sanitize;

/// The system's, opened when first needed. It stays open, since on Linux a copy lasts only as long.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Returns whether it could.
    pub fn copy(&mut self, text: &str) -> bool {
        self.open().is_some_and(|clipboard| clipboard.set_text(text).is_ok())
    }

    fn paste(&mut self) -> String {
        self.open().and_then(|clipboard| clipboard.get_text().ok()).unwrap_or_default()
    }

    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        self.0 = self.0.take().or_else(|| arboard::Clipboard::new().ok());
        self.0.as_mut()
    }
}

pub struct TextField {
    text: String,
    /// In characters.
    limit: usize,
}

impl TextField {
    pub fn new(text: &str, limit: usize) -> Self {
        Self { text: sanitize(text, limit), limit }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn handle_typing(&mut self, typed: &[Typed], clipboard: &mut Clipboard) {
        for edit in typed {
            let room = self.limit - self.text.chars().count();
            match *edit {
                Typed::Character(character) if room > 0 => self.text.push(character),
                Typed::Backspace => _ = self.text.pop(),
                Typed::Paste => self.text += &sanitize(&clipboard.paste(), room),
                _ => {}
            }
        }
    }

    /// As much of its end as takes `columns`, where a wide character takes two. While it is being
    /// edited, that is followed by the input method's unfinished word and a caret.
    pub fn display_text(&self, composition: Option<&str>, columns: usize) -> String {
        let whole = match composition {
            None => self.text.clone(),
            Some("") => format!("{}|", self.text),
            Some(word) => format!("{}[{word}]", self.text),
        };
        let mut used = 0;
        let cut = whole.char_indices().rfind(|&(_, character)| {
            used += if character < '\u{1100}' { 1 } else { 2 };
            used > columns
        });
        cut.map_or_else(
            || whole.clone(),
            |(at, last)| format!("…{}", &whole[at + last.len_utf8()..]),
        )
    }
}
