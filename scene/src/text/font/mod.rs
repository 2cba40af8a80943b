//! Fonts of either kind.

mod bitmap;
mod face;
mod metrics;
#[cfg(feature = "text")]
mod opentype;
#[cfg(feature = "system-fonts")]
mod system;
mod typeface;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use hitofude_formats::{Document, Kind};

pub(super) use self::bitmap::BitmapFace;
pub(super) use self::face::{Face, FontStyle, Glyphs};
pub(super) use self::metrics::Stroke;
#[cfg(feature = "text")]
pub(super) use self::opentype::OpenTypeFace;
pub(super) use self::typeface::Typeface;
use crate::reader::Reader;
use crate::storage::Location;
use crate::{Error, Files, Filter};

#[cfg(feature = "text")]
const BUNDLED_NAME: &str = "the bundled M PLUS 1";

/// The faces that end every outline font's list.
#[cfg(feature = "text")]
static BUNDLED: std::sync::LazyLock<Vec<Face>> = std::sync::LazyLock::new(|| {
    let files = [hitofude_assets::FONT, hitofude_assets::SYMBOLS].into_iter();
    files.flat_map(OpenTypeFace::from_static).map(Face::from).collect()
});

/// Completes the message "not …" for a file that is no font.
const SUPPORTED: &str = match cfg!(feature = "text") {
    true => "a TrueType, OpenType or BMFont font",
    false => "a BMFont font (TrueType and OpenType need the `text` feature)",
};

/// A TrueType, OpenType or BMFont font. Cloning one is cheap.
///
/// A character that an outline font lacks comes from its [fallbacks](Self::with_fallback), and then
/// from the bundled font. The system's fonts are used only if you ask, so text looks the same everywhere.
#[derive(Clone)]
pub struct Font {
    contents: Arc<Contents>,
    filter: Option<Filter>,
}

struct Contents {
    name: String,
    warnings: Vec<String>,
    /// Its own face and its fallbacks', without the bundled ones that follow them.
    faces: Vec<(Face, FontOrigin)>,
    uses_system: bool,
    regular: Arc<Typeface>,
    /// The other styles that have been asked for.
    styled: Mutex<Vec<(FontStyle, Arc<Typeface>)>>,
}

/// Where one face of a font came from.
#[derive(Clone)]
pub(crate) enum FontOrigin {
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "there is no bundled font"))]
    Bundled,
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "a bitmap font has a file"))]
    Memory,
    File(Location),
}

/// All that a scene file says of one face.
pub(crate) struct FaceSource<'a> {
    pub origin: &'a FontOrigin,
    pub index: u32,
    pub axes: Vec<(String, f32)>,
}

impl Font {
    /// M PLUS 1 Medium, which has Latin, kana and the common kanji.
    #[cfg(feature = "text")]
    pub fn bundled() -> Self {
        static FONT: std::sync::LazyLock<Font> = std::sync::LazyLock::new(|| {
            let faces = vec![(BUNDLED[0].clone(), FontOrigin::Bundled)];
            Font::of(BUNDLED_NAME, Vec::new(), faces, false)
        });
        FONT.clone()
    }

    /// Loads a TrueType or OpenType font, or a text, XML or binary BMFont with its pages.
    ///
    /// # Errors
    /// If it is missing, damaged or unsupported, as a distance-field font is.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        Self::read(&path, &mut reader)
    }

    /// Reads the bytes of a TrueType or OpenType font. `name` appears in messages.
    ///
    /// # Errors
    /// If they are damaged or in another format.
    #[cfg(feature = "text")]
    pub fn decode(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let face = outlines(Path::new(name), bytes.into())?;
        Ok(Self::of(name, Vec::new(), vec![(face, FontOrigin::Memory)], false))
    }

    /// A font that takes from `fallback` the characters that this one lacks.
    ///
    /// # Errors
    /// If either is a bitmap font.
    pub fn with_fallback(&self, fallback: &Self) -> Result<Self, Error> {
        if let Some(bitmap) = [self, fallback].into_iter().find(|it| it.native_size().is_some()) {
            return Err(bitmap.error("a bitmap font cannot have or be a fallback"));
        }
        // The bundled font follows in any case.
        let added =
            fallback.contents.faces.iter().filter(|it| !matches!(it.1, FontOrigin::Bundled));
        let faces = self.contents.faces.iter().chain(added).cloned().collect();
        Ok(Self::of(self.name(), Vec::new(), faces, self.uses_system() || fallback.uses_system()))
    }

    /// A font that takes from the computer's own fonts what its fallbacks and the bundled font lack,
    /// as text that players type may need. It then looks different from one computer to the next.
    ///
    /// The first search for a character reads the installed fonts until one has it.
    ///
    /// # Errors
    /// If it is a bitmap font.
    #[cfg(feature = "system-fonts")]
    pub fn with_system_fallback(&self) -> Result<Self, Error> {
        match self.native_size() {
            Some(_) => Err(self.error("a bitmap font cannot have a fallback")),
            None => Ok(Self::of(self.name(), Vec::new(), self.contents.faces.clone(), true)),
        }
    }

    /// Another face of a collection (a `.ttc` file), counted from 0. The fallbacks stay.
    ///
    /// # Errors
    /// If `index` is not below [`face_count`](Self::face_count), or that face is damaged.
    pub fn with_face(&self, index: u32) -> Result<Self, Error> {
        match &self.regular().first().glyphs {
            _ if index >= self.face_count() => {
                let last = self.face_count().saturating_sub(1);
                Err(self.error(format!("there is no face {index}; the last is {last}")))
            }
            Glyphs::Bitmap(_) => Ok(self.clone()),
            #[cfg(feature = "text")]
            Glyphs::OpenType(face) => {
                Ok(self.with_first(face.sibling(index).map_err(|cause| self.error(cause))?))
            }
        }
    }

    /// A variable font with the axis `tag`, such as `"wght"` or `"wdth"`, at `value`. A value beyond
    /// the axis counts as its end. The fallbacks stay as they are.
    ///
    /// # Errors
    /// If the font has no such axis, or `value` is not finite.
    pub fn with_axis(&self, tag: &str, value: f32) -> Result<Self, Error> {
        if !value.is_finite() {
            return Err(self.error(format!("the axis {tag:?} cannot be {value}")));
        }
        #[cfg(feature = "text")]
        if let Some(face) = self.opentype().and_then(|face| face.with_axis(tag, value)) {
            return Ok(self.with_first(face));
        }
        let tags: Vec<_> = self.axes().into_iter().map(|(tag, _)| tag).collect();
        Err(self.error(match tags.is_empty() {
            true => format!("there is no axis {tag:?}, since it is not a variable font"),
            false => format!("there is no axis {tag:?}; its axes are {}", tags.join(", ")),
        }))
    }

    /// Sets how a bitmap font's pages are sampled. A pixel font wants [`Filter::Nearest`].
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = Some(filter);
        self
    }

    /// The path it was loaded from as given, or the name it was made with.
    pub fn name(&self) -> &str {
        &self.contents.name
    }

    /// For a bitmap font, the font size at which a texel is a pixel.
    pub fn native_size(&self) -> Option<f32> {
        self.regular().first().bitmap().map(|face| face.size)
    }

    /// The number of faces in its file. It is above 1 only for a collection.
    pub fn face_count(&self) -> u32 {
        #[cfg(feature = "text")]
        if let Some(face) = self.opentype() {
            return face.face_count();
        }
        1
    }

    /// The tag and the range of each axis of a variable font.
    pub fn axes(&self) -> Vec<(String, RangeInclusive<f32>)> {
        #[cfg(feature = "text")]
        if let Some(face) = self.opentype() {
            return face.axis_ranges();
        }
        Vec::new()
    }

    /// The characters that it has without its fallbacks, in order.
    pub fn characters(&self) -> Vec<char> {
        let mut characters = match &self.regular().first().glyphs {
            Glyphs::Bitmap(face) => face.characters(),
            #[cfg(feature = "text")]
            Glyphs::OpenType(face) => face.characters(),
        };
        characters.sort_unstable();
        characters.dedup();
        characters
    }

    /// What had to be guessed, such as a page whose stated name is stale.
    pub fn warnings(&self) -> &[String] {
        &self.contents.warnings
    }

    pub(crate) fn filter(&self) -> Option<Filter> {
        self.filter
    }

    pub(crate) fn uses_system(&self) -> bool {
        self.contents.uses_system
    }

    /// Its own face and then its fallbacks'.
    pub(crate) fn sources(&self) -> impl Iterator<Item = FaceSource<'_>> {
        self.contents.faces.iter().map(|(face, origin)| match &face.glyphs {
            Glyphs::Bitmap(_) => FaceSource { origin, index: 0, axes: Vec::new() },
            #[cfg(feature = "text")]
            Glyphs::OpenType(face) => {
                let axes = face.axes.iter().map(|(tag, value)| (tag.to_string(), *value));
                FaceSource { origin, index: face.index, axes: axes.collect() }
            }
        })
    }

    /// Whether `document` is a bitmap font, or an outline font that this build can read.
    pub(crate) fn is_font(document: &Document) -> bool {
        #[cfg(feature = "text")]
        if document.kind() == Kind::Unknown {
            return opentype::is_font(document.bytes());
        }
        document.kind() == Kind::BitmapFont
    }

    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        let earlier_warnings = reader.warnings.len();
        reader.read_document(path, |path, document, reader| {
            Self::from_document(path, document, reader, earlier_warnings)
        })
    }

    /// The first `earlier_warnings` of the reader's warnings are about other files.
    pub(crate) fn from_document(
        path: &Path,
        document: &Document,
        reader: &mut Reader,
        earlier_warnings: usize,
    ) -> Result<Self, Error> {
        let face = match document.kind() {
            Kind::BitmapFont => BitmapFace::read(path, document, reader)?.into(),
            #[cfg(feature = "text")]
            _ if Self::is_font(document) => outlines(path, document.bytes().to_vec())?,
            _ => return Err(Error::format(path, document.is_not(SUPPORTED))),
        };
        let faces = vec![(face, FontOrigin::File(reader.locate(path)))];
        let warnings = reader.warnings[earlier_warnings..].to_vec();
        Ok(Self::of(&path.display().to_string(), warnings, faces, false))
    }

    /// The font as it was loaded, with no weight or slant applied.
    #[inline]
    pub(super) fn regular(&self) -> &Typeface {
        &self.contents.regular
    }

    pub(super) fn typeface(&self, style: FontStyle) -> Arc<Typeface> {
        if style == FontStyle::default() {
            return Arc::clone(&self.contents.regular);
        }
        // Each style is kept, so weights are rounded to keep their number small.
        let weight = style.weight.map(|weight| (weight.min(1000) + 5) / 10 * 10);
        let style = FontStyle { weight, ..style };
        let mut styled = self.contents.styled.lock().unwrap_or_else(PoisonError::into_inner);
        let at = styled.iter().position(|known| known.0 == style).unwrap_or_else(|| {
            styled.push((style, typeface(&self.contents.faces, style, self.uses_system())));
            styled.len() - 1
        });
        Arc::clone(&styled[at].1)
    }

    #[cfg(feature = "text")]
    fn opentype(&self) -> Option<&OpenTypeFace> {
        self.regular().first().opentype()
    }

    #[cfg(feature = "text")]
    fn with_first(&self, face: OpenTypeFace) -> Self {
        let mut faces = self.contents.faces.clone();
        faces[0].0 = face.into();
        Self::of(self.name(), Vec::new(), faces, self.uses_system())
    }

    fn error(&self, cause: impl ToString) -> Error {
        Error::asset(Path::new(self.name()), cause)
    }

    fn of(
        name: &str,
        warnings: Vec<String>,
        faces: Vec<(Face, FontOrigin)>,
        uses_system: bool,
    ) -> Self {
        let (name, styled) = (name.to_owned(), Mutex::default());
        let regular = typeface(&faces, FontStyle::default(), uses_system);
        let contents = Contents { name, warnings, faces, uses_system, regular, styled };
        Self { contents: Arc::new(contents), filter: None }
    }
}

fn typeface(faces: &[(Face, FontOrigin)], style: FontStyle, uses_system: bool) -> Arc<Typeface> {
    let all = faces.iter().map(|(face, _)| face);
    #[cfg(feature = "text")]
    let all = all.chain(if faces[0].0.bitmap().is_some() { &[][..] } else { &BUNDLED });
    Arc::new(Typeface::new(all, style, uses_system))
}

#[cfg(feature = "text")]
fn outlines(path: &Path, bytes: Vec<u8>) -> Result<Face, Error> {
    OpenTypeFace::decode(bytes, 0).map(Face::from).map_err(|cause| Error::asset(path, cause))
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents, &other.contents) && self.filter == other.filter
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Font").field(&self.name()).finish()
    }
}
