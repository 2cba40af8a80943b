//! Blend modes.

/// How a drawable combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, by the drawable's alpha.
    #[default]
    Normal,
    /// Adds light to it.
    Add,
    /// Darkens it. On a device without dual-source blending, this and `Screen` split the draw call.
    Multiply,
    /// Lightens it, without ever passing white.
    Screen,
}
