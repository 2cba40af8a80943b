//! The interface that is drawn over the match: the menus, the chat and the network overlay.

mod chat;
mod menu;
mod net_graph;
mod text_field;

pub use chat::Chat;
pub use menu::{Item, Menu, Page};
pub use net_graph::NetGraph;
pub use text_field::{Clipboard, TextField};
