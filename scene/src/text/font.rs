//! Fonts of either kind.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitofude_formats::Kind;

use super::GlyphCache;
use super::bitmap::BitmapFont;
use super::layout::{Layout, Paragraphs};
use super::run::GlyphRun;
#[cfg(feature = "text")]
use super::vector::VectorFont;
use crate::primitive::PrimitiveSink;
use crate::reader::{self, Reader};
use crate::{Error, Filter};

const BUNDLED_NAME: &str = "the bundled M PLUS 1";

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
    /// The absolute paths of its file and its fallbacks'; `None` for one that has no file.
    paths: Vec<Option<PathBuf>>,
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
        Self::read(path.as_ref(), &mut Reader::default())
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
                let paths = [self.paths(), fallback.paths()].concat();
                Ok(Self::of(self.name(), paths, Glyphs::Vector(first.followed_by(second).into())))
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

    /// Whether all its [paths](Self::paths) are fallbacks of the bundled font.
    pub(crate) fn is_bundled_first(&self) -> bool {
        self.name() == BUNDLED_NAME
    }

    /// Empty for the bundled font.
    pub(crate) fn paths(&self) -> &[Option<PathBuf>] {
        &self.contents.paths
    }

    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        let (bytes, earlier_warnings) = (reader.read(path)?, reader.warnings.len());
        let glyphs =
            match hitofude_formats::recognise(&bytes).map_err(|cause| Error::asset(path, cause))? {
                Kind::BitmapFont => Glyphs::Bitmap(BitmapFont::read(path, &bytes, reader)?),
                Kind::OutlineFont => outlines(path, bytes)?,
                _ => return Err(Error::asset(path, "not a TrueType, OpenType or BMFont font")),
            };
        let (name, paths) = (path.display().to_string(), vec![Some(reader::absolute(path))]);
        let warnings = reader.warnings[earlier_warnings..].to_vec();
        Ok(Self {
            contents: Arc::new(Contents { name, paths, warnings, glyphs }),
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
    fn of(name: &str, paths: Vec<Option<PathBuf>>, glyphs: Glyphs) -> Self {
        let contents = Contents { name: name.to_owned(), paths, warnings: Vec::new(), glyphs };
        Self { contents: Arc::new(contents), filter: Filter::Linear }
    }
}

#[cfg(feature = "text")]
fn outlines(path: &Path, bytes: Vec<u8>) -> Result<Glyphs, Error> {
    let font = VectorFont::decode(bytes).map_err(|cause| Error::asset(path, cause))?;
    Ok(Glyphs::Vector(font.into()))
}

#[cfg(not(feature = "text"))]
fn outlines(path: &Path, _: Vec<u8>) -> Result<Glyphs, Error> {
    Err(Error::asset(path, "TrueType and OpenType fonts need the `text` feature"))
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
