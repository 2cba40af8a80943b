//! What lies over the match and takes keys: menus, the chat and the network overlay.

mod chat;
mod field;
mod menu;
mod net_graph;

pub use chat::Chat;
pub use field::{Clipboard, Field};
pub use menu::{Item, Menu, Page};
pub use net_graph::NetGraph;
