//! The measurements of a face as a whole.

/// Lengths are in ems, and heights are measured up from the baseline.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Metrics {
    /// The height halfway between the ascender and the descender.
    pub middle: f32,
    /// The default distance between lines.
    pub line_height: f32,
    /// A bitmap font hangs from the top of its line, this far above the baseline. Any other font is
    /// centred in its line.
    pub top: Option<f32>,
    pub underline: Stroke,
    pub strikethrough: Stroke,
    /// No glyph moves the pen further than this.
    pub widest: f32,
}

/// A line that runs along text.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Stroke {
    pub top: f32,
    pub thickness: f32,
}

impl Stroke {
    /// These two are for fonts that state none.
    pub const UNDERLINE: Self = Self { top: -0.1, thickness: 0.06 };
    pub const STRIKETHROUGH: Self = Self { top: 0.33, thickness: 0.06 };
}

impl Metrics {
    /// How far a line of `line_height` reaches above the baseline.
    #[inline]
    pub fn above_baseline(&self, line_height: f32) -> f32 {
        self.top.unwrap_or(self.middle + line_height / 2.0)
    }
}
