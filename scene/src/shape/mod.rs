//! Antialiased shapes: boxes, circles, arcs and paths, with their fills and strokes.

mod curves;
mod drawable;
mod paint;
mod path;

pub(crate) use drawable::Outline;
pub use drawable::Shape;
pub(crate) use paint::GradientAxis;
pub use paint::{Cap, Gradient, Join, Paint, Stroke};
