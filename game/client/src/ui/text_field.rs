//! A single-line text field that is edited only at its end, and the clipboard that it pastes from.

use hitofude::window::Typed;
use hitofude_shooter_net::protocol::sanitize;

/// The system clipboard, opened on first use. It then stays open, because on Linux the copied text
/// disappears when it is closed.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Copies `text`, and returns whether that worked.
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
    /// The most characters that the text may have.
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

    /// The end of the text, cut to fit in `columns`, where a wide character takes two.
    ///
    /// `composition` is `Some` while the field is being edited. The text then ends in the input
    /// method's unfinished word, or in a caret if there is none.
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
