//! The interface that is drawn over the match: the menus, the chat and the network overlay.

mod chat;
mod clipboard;
mod field_view;
mod menu;
mod net_graph;
mod page;
mod screen_keyboard;
mod text_field;

pub use chat::Chat;
pub use clipboard::Clipboard;
pub use menu::{Menu, MenuEvent, Pointer};
pub use net_graph::NetGraph;
pub use page::{Item, Page};
pub use screen_keyboard::ScreenKeyboard;
pub use text_field::TextField;
