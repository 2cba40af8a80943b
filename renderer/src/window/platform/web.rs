//! A canvas in a web page.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlCanvasElement};
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::WindowAttributes;

use crate::{RenderError, Renderer};

const CANVAS_ID: &str = "hitofude";

/// Has a panic shown in the page, where it would otherwise leave no trace.
pub fn start() {
    let earlier = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        show(&format!("The program has stopped: {panic}"));
        earlier(panic);
    }));
}

/// Takes the page's own canvas, whose size is the page's business. If it has none, one is added to its end.
pub fn place(mut attributes: WindowAttributes) -> WindowAttributes {
    let canvas = find_canvas();
    attributes.inner_size.take_if(|_| canvas.is_some());
    attributes.with_append(canvas.is_none()).with_canvas(canvas)
}

/// The result of `future`, if it is ready. A page may not wait.
pub fn poll<T>(future: Pin<&mut dyn Future<Output = T>>) -> Option<T> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// A browser gives a new device even while the old one is held.
pub fn stand_in_renderer() -> Option<Renderer> {
    None
}

pub fn print(message: &str) {
    web_sys::console::warn_1(&format!("hitofude: {message}").into());
}

pub fn show_error(error: &RenderError) {
    show(&format!("The program cannot run here: {error}"));
}

fn find_canvas() -> Option<HtmlCanvasElement> {
    web_sys::window()?.document()?.get_element_by_id(CANVAS_ID)?.dyn_into().ok()
}

/// Puts `message` in the canvas's place, as plain text.
fn show(message: &str) -> Option<()> {
    web_sys::console::error_1(&message.into());
    let document = web_sys::window()?.document()?;
    let paragraph = document.create_element("p").ok()?;
    paragraph.set_text_content(Some(message));
    paragraph.set_attribute("role", "alert").ok()?;
    paragraph
        .set_attribute(
            "style",
            "white-space: pre-wrap; padding: 1em; background: #fff; color: #000",
        )
        .ok()?;
    match find_canvas().map(Element::from) {
        Some(canvas) => canvas.replace_with_with_node_1(&paragraph).ok(),
        None => document.body()?.prepend_with_node_1(&paragraph).ok(),
    }
}
