//! A window on a desktop.

use std::io::Write;
use std::pin::Pin;

use winit::window::WindowAttributes;

use crate::{RenderError, Renderer};

pub fn start() {}

pub fn place(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

/// Waits for `future`.
pub fn poll<T>(future: Pin<&mut dyn Future<Output = T>>) -> Option<T> {
    Some(pollster::block_on(future))
}

/// One that holds no real device.
pub fn stand_in_renderer() -> Option<Renderer> {
    let (device, queue) = wgpu::Device::noop(&Default::default());
    Renderer::new(&device, &queue).ok()
}

pub fn print(message: &str) {
    // Standard error may be closed.
    _ = writeln!(std::io::stderr(), "hitofude: {message}");
}

/// The caller of `run` gets the error.
pub fn show_error(_: &RenderError) {}
