//! Changes to single graphemes that leave the layout as it is.

use glam::Vec2;

use crate::Color;

/// How one grapheme is moved, scaled and tinted, as for a wave or a shake. Its outline, shadow and
/// ruby go with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GlyphEffect {
    /// In the node's space.
    pub offset: Vec2,
    /// About the grapheme's middle.
    pub scale: f32,
    /// Multiplies its colour. The outline and the shadow take only the alpha.
    pub color: Color,
}

impl GlyphEffect {
    /// It changes nothing.
    pub const NONE: Self = Self { offset: Vec2::ZERO, scale: 1.0, color: Color::WHITE };

    /// Sets the offset.
    #[must_use]
    pub fn with_offset(self, offset: impl Into<Vec2>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Sets the scale. At 0 or less the grapheme is not drawn.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.offset.is_finite() && self.scale.is_finite()
    }
}

impl Default for GlyphEffect {
    fn default() -> Self {
        Self::NONE
    }
}
