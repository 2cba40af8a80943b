//! Filled rectangles.

use glam::Vec2;

use crate::Color;
use crate::rect::CENTER;

/// A filled rectangle, placed around a node's origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Rectangle {
    size: Vec2,
    anchor: Vec2,
    color: Color,
}

impl Rectangle {
    /// A rectangle of `size` pixels, centred on the node. A size of 0 or less draws nothing.
    pub fn new(size: impl Into<Vec2>, color: Color) -> Self {
        Self { size: size.into(), anchor: CENTER, color }
    }

    /// Sets the size.
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Vec2>) -> Self {
        self.size = size.into();
        self
    }

    /// Sets the fill.
    #[must_use]
    pub fn with_color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Sets the fraction of the size that lies at the node's origin: `[0.0, 0.0]` is the top left.
    #[must_use]
    pub fn with_anchor(mut self, anchor: impl Into<Vec2>) -> Self {
        self.anchor = anchor.into();
        self
    }

    /// The size in the node's space.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The fraction of the size that lies at the node's origin.
    pub fn anchor(&self) -> Vec2 {
        self.anchor
    }

    /// The fill.
    #[inline]
    pub fn color(&self) -> Color {
        self.color
    }
}
