//! What a page of a menu holds. `C` names the things that a player can choose.

use super::field_view::FieldText;

#[derive(PartialEq)]
pub(super) enum Value {
    /// The item is a button.
    None,
    Field(FieldText),
    /// One of several values, which left and right step through.
    Option(String),
    /// A level and its maximum, which left and right lower and raise.
    Slider(u8, u8),
}

#[derive(PartialEq)]
pub struct Item<C> {
    pub(super) label: String,
    pub(super) value: Value,
    pub(super) choice: C,
}

impl<C> Item<C> {
    pub fn button(label: &str, choice: C) -> Self {
        Self { label: label.to_owned(), value: Value::None, choice }
    }

    pub fn field(label: &str, text: FieldText, choice: C) -> Self {
        Self { value: Value::Field(text), ..Self::button(label, choice) }
    }

    pub fn option(label: &str, value: &str, choice: C) -> Self {
        Self { value: Value::Option(value.to_owned()), ..Self::button(label, choice) }
    }

    pub fn slider(label: &str, level: u8, max: u8, choice: C) -> Self {
        Self { value: Value::Slider(level, max), ..Self::button(label, choice) }
    }
}

#[derive(PartialEq)]
pub struct Page<C> {
    pub title: String,
    pub message: String,
    pub items: Vec<Item<C>>,
    /// The index of the item that is selected when the page opens.
    pub first: usize,
    /// Whether the page blurs the match and takes the keys and the gamepad.
    pub modal: bool,
    /// Whether the page can appear while the player is still shooting.
    pub interrupts_play: bool,
}

impl<C> Page<C> {
    pub fn new(title: &str, message: &str, items: impl IntoIterator<Item = Item<C>>) -> Self {
        let (title, message, items) =
            (title.to_owned(), message.to_owned(), items.into_iter().collect());
        Self { title, message, items, first: 0, modal: true, interrupts_play: false }
    }
}
