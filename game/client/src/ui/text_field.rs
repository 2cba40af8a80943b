//! The text, the caret and the selection of a single-line field.

use std::ops::Range;

use hitofude::window::{CaretMove, Typed};
use hitofude_shooter_net::protocol::sanitize;
use unicode_segmentation::UnicodeSegmentation;

use super::clipboard::Clipboard;
use super::field_view::FieldText;

pub struct TextField {
    text: String,
    /// The most characters that the text may have.
    limit: usize,
    /// Byte indices in `text`. What lies between the two is selected.
    caret: usize,
    anchor: usize,
}

impl TextField {
    pub fn new(text: &str, limit: usize) -> Self {
        let text = sanitize(text, limit);
        Self { caret: text.len(), anchor: text.len(), text, limit }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn handle_typing(&mut self, typed: &[Typed], clipboard: &mut Clipboard) {
        for &edit in typed {
            let selection = self.selection();
            match edit {
                Typed::Character(character) => {
                    self.replace_selection(character.encode_utf8(&mut [0; 4]))
                }
                Typed::Paste => {
                    let pasted = sanitize(&clipboard.paste(), self.limit);
                    if !pasted.is_empty() {
                        self.replace_selection(&pasted);
                    }
                }
                Typed::Backspace | Typed::Delete => {
                    if selection.is_empty() {
                        self.caret = self.target(if edit == Typed::Delete {
                            CaretMove::Right
                        } else {
                            CaretMove::Left
                        });
                    }
                    self.replace_selection("");
                }
                Typed::Move(CaretMove::Left) if !selection.is_empty() => {
                    self.place_caret(selection.start, false)
                }
                Typed::Move(CaretMove::Right) if !selection.is_empty() => {
                    self.place_caret(selection.end, false)
                }
                Typed::Move(to) => self.place_caret(self.target(to), false),
                Typed::Select(to) => self.place_caret(self.target(to), true),
                Typed::SelectAll => (self.anchor, self.caret) = (0, self.text.len()),
                // Text is cut only once the clipboard has it.
                Typed::Copy | Typed::Cut if !selection.is_empty() => {
                    let is_copied = clipboard.copy(&self.text[selection]);
                    if is_copied && edit == Typed::Cut {
                        self.replace_selection("");
                    }
                }
                _ => {}
            }
        }
    }

    /// Puts the caret at a byte of the text. With `selects`, the selection reaches there from where it began.
    pub fn place_caret(&mut self, index: usize, selects: bool) {
        self.caret = self.text.floor_char_boundary(index);
        self.anchor = if selects { self.anchor } else { self.caret };
    }

    /// What to draw. `composition` is `Some` while the field is being edited, and holds the input
    /// method's unfinished word, which is shown as if it were selected.
    pub fn shown(&self, composition: Option<&str>) -> FieldText {
        let (mut text, mut selection, mut caret) =
            (self.text.clone(), self.selection(), self.caret);
        if let Some(word) = composition.filter(|it| !it.is_empty()) {
            text.replace_range(selection.clone(), word);
            caret = selection.start + word.len();
            selection.end = caret;
        }
        FieldText { text, editing: composition.map(|_| (caret, selection)) }
    }

    fn selection(&self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    /// Puts as much of `new` as fits in the selection's place.
    fn replace_selection(&mut self, new: &str) {
        let selection = self.selection();
        let room =
            self.limit + self.text[selection.clone()].chars().count() - self.text.chars().count();
        let new: String = new.chars().take(room).collect();
        self.text.replace_range(selection.clone(), &new);
        self.place_caret(selection.start + new.len(), false);
    }

    fn target(&self, to: CaretMove) -> usize {
        let (before, after) = self.text.split_at(self.caret);
        let end_of = |(start, part): (usize, &str)| self.caret + start + part.len();
        match to {
            CaretMove::Left => before.grapheme_indices(true).next_back().map_or(0, |it| it.0),
            CaretMove::WordLeft => before.unicode_word_indices().next_back().map_or(0, |it| it.0),
            CaretMove::Right => after.grapheme_indices(true).next().map_or(self.text.len(), end_of),
            CaretMove::WordRight => {
                after.unicode_word_indices().next().map_or(self.text.len(), end_of)
            }
            CaretMove::Start => 0,
            CaretMove::End => self.text.len(),
            _ => self.caret,
        }
    }
}

#[cfg(test)]
mod tests {
    use hitofude::window::CaretMove::{End, Left, Right, Start, WordLeft, WordRight};
    use hitofude::window::Typed::{Backspace, Character, Delete, Move, Select, SelectAll};

    use super::*;

    #[test]
    fn it_edits_anywhere_by_whole_graphemes_and_within_its_limit() {
        let cases: [(&str, &[Typed], &str); 8] = [
            ("雪る", &[Move(Left), Character('降')], "雪降|る"),
            ("ae\u{301}b", &[Move(Left), Backspace], "a|b"),
            ("e\u{301}b", &[Move(Start), Backspace, Delete], "|b"),
            ("ho ho hi", &[Move(WordLeft), Select(WordLeft), Character('!')], "ho !|hi"),
            ("ho hi", &[Move(Start), Select(WordRight), Move(Right), Delete], "ho|hi"),
            ("12345678", &[Move(Start), Character('0'), Move(End), Delete], "12345678|"),
            ("12345678", &[Select(Left), Character('9'), Character('0')], "12345679|"),
            ("old", &[SelectAll, Character('n')], "n|"),
        ];
        for (start, typed, expected) in cases {
            let mut field = TextField::new(start, 8);
            field.handle_typing(typed, &mut Clipboard::default());
            assert_eq!(
                [&field.text[..field.caret], &field.text[field.caret..]].join("|"),
                expected
            );
        }
    }

    #[test]
    fn an_unfinished_word_shows_at_the_caret() {
        let mut field = TextField::new("ab", 8);
        field.place_caret(1, false);
        assert!(
            field.shown(Some("ゆ"))
                == FieldText { text: "aゆb".to_owned(), editing: Some((4, 1..4)) }
        );
    }
}
