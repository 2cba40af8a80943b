//! A font in one style: its faces, and which of them draws each grapheme.

use super::face::{Face, FontStyle, new_id};
#[cfg(feature = "system-fonts")]
use super::system::SystemFaces;

/// Two typefaces with the same `id` shape alike.
pub(in crate::text) struct Typeface {
    pub id: u32,
    /// In order of preference. There is at least one. Indices beyond them are the system's faces.
    faces: Vec<Face>,
    #[cfg(feature = "system-fonts")]
    system: Option<SystemFaces>,
    /// No glyph of any face moves the pen further than this, in ems.
    pub widest: f32,
}

impl Typeface {
    pub fn new<'a>(faces: impl Iterator<Item = &'a Face>, style: FontStyle, system: bool) -> Self {
        let faces: Vec<_> = faces.map(|face| face.styled(style)).collect();
        // The widest glyph of the system's faces is not known.
        let least = if system { 12.0 } else { 0.0 };
        Self {
            id: new_id(),
            widest: faces.iter().map(|face| face.metrics.widest).fold(least, f32::max),
            faces,
            #[cfg(feature = "system-fonts")]
            system: system.then(|| SystemFaces::new(style)),
        }
    }

    /// The face whose metrics place the lines, so that a glyph from another cannot move them.
    #[inline]
    pub fn first(&self) -> &Face {
        &self.faces[0]
    }

    /// `index` comes from [`Self::candidates`].
    #[inline]
    pub fn face(&self, index: u16) -> &Face {
        let index = usize::from(index);
        #[cfg(feature = "system-fonts")]
        if let Some(at) = index.checked_sub(self.faces.len()) {
            return self.system.as_ref().and_then(|it| it.get(at)).unwrap_or(self.first());
        }
        &self.faces[index]
    }

    /// The indices of the faces that have `character`, best first.
    pub fn candidates(&self, character: char) -> impl Iterator<Item = u16> {
        let own = (0..self.faces.len()).filter(move |&at| self.faces[at].has(character));
        #[cfg(feature = "system-fonts")]
        let own = own.chain(
            self.system
                .iter()
                .flat_map(move |it| it.having(character))
                .map(|at| at + self.faces.len()),
        );
        own.filter_map(|at| at.try_into().ok())
    }
}
