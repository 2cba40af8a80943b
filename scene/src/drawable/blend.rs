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
    /// Darkens it. This splits the draw call.
    Multiply,
    /// Lightens it, without ever passing white. This splits the draw call.
    Screen,
}
