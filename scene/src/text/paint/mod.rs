//! Turning a text into rectangles.
//!
//! A text always sends the same number of them, whatever its resolution, its reveal and its effects. A
//! renderer can then rewrite only those that differ.

pub(super) mod bounds;
mod brush;
pub(super) mod general;
pub(super) mod simple;

pub use self::brush::Resolution;
