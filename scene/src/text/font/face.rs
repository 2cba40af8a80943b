//! One face of either kind, with the id that caches know it by.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::bitmap::BitmapFace;
use super::metrics::Metrics;
#[cfg(feature = "text")]
use super::opentype::OpenTypeFace;

/// A number that no other face or typeface has.
pub(super) fn new_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone)]
pub(in crate::text) enum Glyphs {
    Bitmap(Arc<BitmapFace>),
    #[cfg(feature = "text")]
    OpenType(Arc<OpenTypeFace>),
}

/// A set of glyphs. Two faces with the same `id` draw alike.
#[derive(Clone)]
pub(in crate::text) struct Face {
    pub id: u32,
    pub metrics: Metrics,
    pub glyphs: Glyphs,
    /// Whether some glyphs have colours of their own.
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "only outline fonts need it"))]
    pub has_color: bool,
    /// Whether parts of those may take the text's colour.
    pub takes_foreground: bool,
}

impl Face {
    #[inline]
    pub fn bitmap(&self) -> Option<&BitmapFace> {
        match &self.glyphs {
            Glyphs::Bitmap(face) => Some(face),
            #[cfg(feature = "text")]
            Glyphs::OpenType(_) => None,
        }
    }

    #[cfg(feature = "text")]
    pub fn opentype(&self) -> Option<&OpenTypeFace> {
        match &self.glyphs {
            Glyphs::Bitmap(_) => None,
            Glyphs::OpenType(face) => Some(face),
        }
    }

    pub fn has(&self, character: char) -> bool {
        match &self.glyphs {
            Glyphs::Bitmap(face) => face.glyph(character).is_some(),
            #[cfg(feature = "text")]
            Glyphs::OpenType(face) => face.has(character),
        }
    }

    /// A bitmap face has only the one style.
    pub fn styled(&self, style: FontStyle) -> Self {
        match &self.glyphs {
            _ if style == FontStyle::default() => self.clone(),
            Glyphs::Bitmap(_) => self.clone(),
            #[cfg(feature = "text")]
            Glyphs::OpenType(face) => {
                face.styled(style.weight.map(f32::from), style.is_italic).into()
            }
        }
    }
}

/// Which variant of a font to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::text) struct FontStyle {
    /// `None` is the font's own.
    pub weight: Option<u16>,
    pub is_italic: bool,
}

impl From<BitmapFace> for Face {
    fn from(face: BitmapFace) -> Self {
        let metrics = face.metrics();
        Self {
            id: new_id(),
            metrics,
            has_color: false,
            takes_foreground: false,
            glyphs: Glyphs::Bitmap(face.into()),
        }
    }
}

#[cfg(feature = "text")]
impl From<OpenTypeFace> for Face {
    fn from(face: OpenTypeFace) -> Self {
        let (metrics, has_color) = (face.metrics(), face.has_color);
        let takes_foreground = !face.font.color_glyphs().is_empty();
        Self {
            id: new_id(),
            metrics,
            has_color,
            takes_foreground,
            glyphs: Glyphs::OpenType(face.into()),
        }
    }
}
