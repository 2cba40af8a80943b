//! What differs between a desktop and a web page.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use desktop::{place, poll, print, show_error, stand_in_renderer, start};
#[cfg(target_arch = "wasm32")]
pub(super) use web::{place, poll, print, show_error, stand_in_renderer, start};
