//! Custom fragment shaders.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Weak};

use glam::{Vec2, Vec4};
use rustc_hash::FxBuildHasher;

use crate::reader::Reader;
use crate::storage::Location;
use crate::{Color, Error, Files};

/// WGSL that colours a node's drawable, with values for its parameters. Cloning one is cheap.
///
/// It splits the draw call, except between neighbours in paint order whose materials are equal.
/// The WGSL defines one function, and reads each parameter as a member of `parameters`:
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::Material;
///
/// let flash = Material::new(
///     "flash",
///     "fn material(in: Fragment) -> vec4f {
///         return mix(in.color, vec4f(in.color.a), parameters.amount);
///     }",
/// );
/// let half_white = flash.with_parameter("amount", 0.5);
/// ```
///
/// `docs/materials.md` describes `Fragment`. A shader that does not compile gives a
/// [`Warning`](crate::Warning), and its nodes are drawn without it.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    shader: Arc<Shader>,
    /// Sorted by name.
    parameters: Arc<Vec<(Box<str>, Parameter)>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Shader {
    name: String,
    file: Option<Location>,
    wgsl: String,
    reads_time: bool,
    text_hash: u64,
}

/// Tells when the last material that shares one text has been dropped.
#[derive(Clone, Debug)]
pub struct WeakShader(Weak<Shader>);

impl WeakShader {
    /// Whether it has been.
    pub fn is_dropped(&self) -> bool {
        self.0.strong_count() == 0
    }
}

impl Shader {
    fn new(name: String, file: Option<Location>, wgsl: String) -> Self {
        Self {
            name,
            file,
            reads_time: wgsl.contains("time"),
            text_hash: FxBuildHasher.hash_one(&wgsl),
            wgsl,
        }
    }
}

/// A value for a [`Material`]. The variant decides the parameter's type in WGSL.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Parameter {
    /// An `f32`.
    Number(f32),
    /// A `vec2f`.
    Vec2(Vec2),
    /// A `vec4f`.
    Vec4(Vec4),
    /// A premultiplied `vec4f`.
    Color(Color),
}

impl Material {
    /// A material with no parameters yet. `name` appears in messages.
    pub fn new(name: &str, wgsl: &str) -> Self {
        Self::of(Shader::new(name.to_owned(), None, wgsl.to_owned()))
    }

    /// Loads the WGSL from a file. Bytes that are not UTF-8 become U+FFFD.
    ///
    /// # Errors
    /// If it cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with the file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        Self::read(&path, &mut reader)
    }

    /// A copy in which the parameter `name` has `value`. A new name adds a parameter.
    #[must_use]
    pub fn with_parameter(&self, name: &str, value: impl Into<Parameter>) -> Self {
        let mut parameters = self.parameters.to_vec();
        match parameters.binary_search_by(|(known, _)| (**known).cmp(name)) {
            Ok(at) => parameters[at].1 = value.into(),
            Err(at) => parameters.insert(at, (name.into(), value.into())),
        }
        Self { shader: Arc::clone(&self.shader), parameters: Arc::new(parameters) }
    }

    /// The path it was loaded from as given, or the name it was made with.
    pub fn name(&self) -> &str {
        &self.shader.name
    }

    /// The shader's text.
    pub fn wgsl(&self) -> &str {
        &self.shader.wgsl
    }

    /// The parameters, in the order of their names.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, Parameter)> {
        self.parameters.iter().map(|(name, value)| (&**name, *value))
    }

    pub(crate) fn file(&self) -> Option<&Location> {
        self.shader.file.as_ref()
    }

    pub(crate) fn reads_time(&self) -> bool {
        self.shader.reads_time
    }

    pub(crate) fn text_hash(&self) -> u64 {
        self.shader.text_hash
    }

    pub(crate) fn downgrade(&self) -> WeakShader {
        WeakShader(Arc::downgrade(&self.shader))
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.parameters().all(|(_, value)| value.to_vec4().is_finite())
    }

    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        let text = reader.read_text(path)?;
        let (name, wgsl) =
            (path.display().to_string(), text.trim_start_matches('\u{feff}').to_owned());
        Ok(Self::of(Shader::new(name, Some(reader.locate(path)), wgsl)))
    }

    fn of(shader: Shader) -> Self {
        Self { shader: Arc::new(shader), parameters: Arc::default() }
    }
}

impl Hash for Material {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
        for (_, value) in self.parameters() {
            // Adding 0 turns -0, which equals 0, into 0.
            (value.to_vec4() + 0.0).to_array().map(f32::to_bits).hash(state);
        }
    }
}

impl Parameter {
    /// As the shader receives it, padded with zeros.
    pub(crate) fn to_vec4(self) -> Vec4 {
        match self {
            Self::Number(number) => Vec4::new(number, 0.0, 0.0, 0.0),
            Self::Vec2(vector) => Vec4::new(vector.x, vector.y, 0.0, 0.0),
            Self::Vec4(vector) => vector,
            Self::Color(color) => color.premultiplied(),
        }
    }
}

macro_rules! parameters {
    ($($type:ty => $variant:ident),+) => {$(
        impl From<$type> for Parameter {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

parameters!(f32 => Number, Vec2 => Vec2, [f32; 2] => Vec2, Vec4 => Vec4, [f32; 4] => Vec4, Color => Color);
