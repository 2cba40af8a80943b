//! Fonts of either kind.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use hitofude_formats::{Document, Kind};

use super::GlyphCache;
use super::bitmap::BitmapFont;
use super::layout::{Layout, Paragraphs};
use super::run::GlyphRun;
#[cfg(feature = "text")]
use super::vector::VectorFont;
use crate::primitive::PrimitiveSink;
use crate::reader::Reader;
use crate::storage::Location;
use crate::{Error, Files, Filter};

#[cfg(feature = "text")]
const BUNDLED_NAME: &str = "the bundled M PLUS 1";

/// Completes the message "not …" for a file that is no font.
const SUPPORTED: &str = match cfg!(feature = "text") {
    true => "a TrueType, OpenType or BMFont font",
    false => "a BMFont font (TrueType and OpenType need the `text` feature)",
};

/// A TrueType, OpenType or BMFont font. Cloning one is cheap.
///
/// A character that an outline font lacks comes from its [fallbacks](Self::with_fallback), and then
/// from the bundled font. The system's fonts are never used, so text looks the same everywhere.
#[derive(Clone)]
pub struct Font {
    contents: Arc<Contents>,
    filter: Filter,
}

struct Contents {
    name: String,
    /// Its file and its fallbacks'; `None` for one that has no file.
    files: Vec<Option<Location>>,
    warnings: Vec<String>,
    glyphs: Glyphs,
}

enum Glyphs {
    Bitmap(BitmapFont),
    #[cfg(feature = "text")]
    Vector(Box<VectorFont>),
}

impl Font {
    /// M PLUS 1 Medium, which has Latin, kana and the common kanji.
    #[cfg(feature = "text")]
    pub fn bundled() -> Self {
        static BUNDLED: std::sync::LazyLock<Font> = std::sync::LazyLock::new(|| {
            Font::of(BUNDLED_NAME, Vec::new(), Glyphs::Vector(VectorFont::new(Vec::new()).into()))
        });
        BUNDLED.clone()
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
        Ok(Self::of(name, vec![None], outlines(Path::new(name), bytes.into())?))
    }

    /// A font that takes from `fallback` the characters that this one lacks.
    ///
    /// # Errors
    /// If either is a bitmap font.
    pub fn with_fallback(&self, fallback: &Self) -> Result<Self, Error> {
        match (&self.contents.glyphs, &fallback.contents.glyphs) {
            #[cfg(feature = "text")]
            (Glyphs::Vector(first), Glyphs::Vector(second)) => {
                let files = [self.files(), fallback.files()].concat();
                Ok(Self::of(self.name(), files, Glyphs::Vector(first.followed_by(second).into())))
            }
            _ => {
                let bitmap = if self.native_size().is_some() { self } else { fallback };
                Err(Error::asset(
                    Path::new(bitmap.name()),
                    "a bitmap font cannot have or be a fallback",
                ))
            }
        }
    }

    /// Sets how a bitmap font's pages are sampled. A pixel font wants [`Filter::Nearest`].
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = filter;
        self
    }

    /// The path it was loaded from as given, or the name it was made with.
    pub fn name(&self) -> &str {
        &self.contents.name
    }

    /// For a bitmap font, the font size at which a texel is a pixel.
    pub fn native_size(&self) -> Option<f32> {
        match &self.contents.glyphs {
            Glyphs::Bitmap(font) => Some(font.size),
            #[cfg(feature = "text")]
            Glyphs::Vector(_) => None,
        }
    }

    /// The characters that it has without its fallbacks, in order.
    pub fn characters(&self) -> Vec<char> {
        let mut characters = match &self.contents.glyphs {
            Glyphs::Bitmap(font) => font.characters(),
            #[cfg(feature = "text")]
            Glyphs::Vector(font) => font.characters(),
        };
        characters.sort_unstable();
        characters.dedup();
        characters
    }

    /// What had to be guessed, such as a page whose stated name is stale.
    pub fn warnings(&self) -> &[String] {
        &self.contents.warnings
    }

    pub(crate) fn filter(&self) -> Filter {
        self.filter
    }

    /// Whether all its [files](Self::files) are fallbacks of the bundled font.
    pub(crate) fn is_bundled_first(&self) -> bool {
        match &self.contents.glyphs {
            Glyphs::Bitmap(_) => false,
            #[cfg(feature = "text")]
            Glyphs::Vector(font) => font.is_bundled_first(),
        }
    }

    /// Empty for the bundled font.
    pub(crate) fn files(&self) -> &[Option<Location>] {
        &self.contents.files
    }

    /// Whether `document` is a bitmap font, or an outline font that this build can read.
    pub(crate) fn is_font(document: &Document) -> bool {
        #[cfg(feature = "text")]
        if document.kind() == Kind::Unknown {
            return swash::FontDataRef::new(document.bytes()).is_some();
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
        let glyphs = match document.kind() {
            Kind::BitmapFont => Glyphs::Bitmap(BitmapFont::read(path, document, reader)?),
            #[cfg(feature = "text")]
            _ if Self::is_font(document) => outlines(path, document.bytes().to_vec())?,
            _ => return Err(Error::format(path, document.is_not(SUPPORTED))),
        };
        let (name, files) = (path.display().to_string(), vec![Some(reader.locate(path))]);
        let warnings = reader.warnings[earlier_warnings..].to_vec();
        Ok(Self {
            contents: Arc::new(Contents { name, files, warnings, glyphs }),
            filter: Filter::Linear,
        })
    }

    pub(super) fn lay_out(&self, settings: &Paragraphs<'_>) -> Layout {
        match &self.contents.glyphs {
            Glyphs::Bitmap(font) => font.lay_out(settings),
            #[cfg(feature = "text")]
            Glyphs::Vector(font) => font.lay_out(settings),
        }
    }

    /// Sends a rectangle for each glyph of `run`. An outline font is rasterised for `scale` pixels in
    /// each unit of the node's space.
    #[cfg_attr(not(feature = "text"), expect(unused_variables, reason = "nothing is rasterised"))]
    pub(super) fn paint(
        &self,
        run: &GlyphRun<'_>,
        cache: &mut GlyphCache,
        scale: f32,
        sink: &mut impl PrimitiveSink,
    ) {
        match &self.contents.glyphs {
            Glyphs::Bitmap(font) => font.paint(run, self.filter, sink),
            #[cfg(feature = "text")]
            Glyphs::Vector(font) => font.paint(run, cache, scale, sink),
        }
    }

    #[cfg(feature = "text")]
    fn of(name: &str, files: Vec<Option<Location>>, glyphs: Glyphs) -> Self {
        let contents = Contents { name: name.to_owned(), files, warnings: Vec::new(), glyphs };
        Self { contents: Arc::new(contents), filter: Filter::Linear }
    }
}

#[cfg(feature = "text")]
fn outlines(path: &Path, bytes: Vec<u8>) -> Result<Glyphs, Error> {
    let font = VectorFont::decode(bytes).map_err(|cause| Error::asset(path, cause))?;
    Ok(Glyphs::Vector(font.into()))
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
