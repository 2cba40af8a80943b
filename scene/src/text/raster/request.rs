//! Which picture of a glyph is wanted.

/// Sizes are rounded to this many steps a texel.
const STEPS: f32 = 64.0;

/// What a picture shows of its glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::text) enum Form {
    /// The glyph itself, in its own colours if it has any.
    Fill,
    /// All that is within the spread of the glyph, in white. It is for a shadow.
    Silhouette,
    /// The same without the glyph's inside. It is for an outline.
    Hollow,
}

/// All that a picture depends on but the glyph, packed for a quick look-up.
///
/// From the lowest bit: 16 for the size, 16 for the spread, 2 for the shift, 2 for the form, 1 for
/// hard edges, and from bit 40 the text's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::text) struct Request(u64);

impl Request {
    /// `size` is the em in texels, or for a bitmap font the texels for each of its own. `spread` is in
    /// texels. Both are below 1,024.
    #[inline]
    pub fn new(form: Form, size: f32, spread: f32) -> Self {
        let steps = |texels: f32| u64::from((texels * STEPS + 0.5) as u16);
        Self(steps(size) | steps(spread) << 16 | (form as u64) << 34)
    }

    /// The glyph is moved right by this many quarters of a texel, from 0 to 3.
    #[inline]
    pub fn with_shift(self, quarters: u32) -> Self {
        Self(self.0 | u64::from(quarters) << 32)
    }

    /// Each texel is then opaque or clear, as in a pixel font.
    pub fn with_hard_edges(self, is_hard: bool) -> Self {
        Self(self.0 | u64::from(is_hard) << 36)
    }

    /// The colour for the parts of a colour glyph that take the text's.
    #[inline]
    pub fn with_foreground(self, [red, green, blue]: [u8; 3]) -> Self {
        Self(self.0 | u64::from_le_bytes([0, 0, 0, 0, 0, red, green, blue]))
    }

    /// The request for the glyph that a hollow picture goes around.
    pub fn fill(self) -> Self {
        Self(self.0 & (0xffff | 3 << 32))
    }

    pub fn size(self) -> f32 {
        f32::from(self.0 as u16) / STEPS
    }

    pub fn spread(self) -> f32 {
        f32::from((self.0 >> 16) as u16) / STEPS
    }

    pub fn form(self) -> Form {
        [Form::Fill, Form::Silhouette, Form::Hollow][(self.0 >> 34 & 3) as usize]
    }

    pub fn has_hard_edges(self) -> bool {
        self.0 >> 36 & 1 == 1
    }

    /// In texels.
    #[cfg(feature = "text")]
    pub fn shift(self) -> f32 {
        (self.0 >> 32 & 3) as f32 / 4.0
    }

    #[cfg(feature = "text")]
    pub fn foreground(self) -> [u8; 3] {
        let [.., red, green, blue] = self.0.to_le_bytes();
        [red, green, blue]
    }
}
