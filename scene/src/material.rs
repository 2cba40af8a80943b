//! Custom fragment shaders.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Weak};

use glam::{Vec2, Vec4};
use rustc_hash::FxBuildHasher;

use crate::reader::Reader;
use crate::storage::Location;
use crate::{Color, Error, Files, Filter, Image};

/// WGSL that colours a node's drawable, with values for its parameters. Cloning one is cheap.
///
/// Neighbours in paint order share a draw call if they have the same WGSL, whatever their parameters.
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
    program: MaterialProgram,
    /// In the order of the program's names.
    values: Arc<[Parameter]>,
    images: Arc<[(Image, Filter)]>,
    padding: f32,
    inherited: bool,
}

/// All of a material that its compiled shader depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialProgram {
    shader: Arc<Shader>,
    names: Arc<ParameterNames>,
}

/// The names of a material's parameters and of its images, each sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ParameterNames {
    /// Each with the number of floats in its type.
    pub values: Vec<(Box<str>, u8)>,
    /// Their rows follow those of the values.
    pub images: Vec<Box<str>>,
}

impl MaterialProgram {
    /// The name of a material that has it.
    pub fn name(&self) -> &str {
        &self.shader.name
    }

    /// The shader's text.
    pub fn wgsl(&self) -> &str {
        &self.shader.wgsl
    }

    /// What the shader finds in `parameters`.
    pub fn names(&self) -> &Arc<ParameterNames> {
        &self.names
    }

    /// Whether the shader may read the scene's time.
    pub fn reads_time(&self) -> bool {
        self.shader.reads_time
    }

    /// Whether the shader may read where its pixel lies, on the target or in the world.
    pub fn reads_place(&self) -> bool {
        self.shader.reads_place
    }

    /// A hash of its WGSL.
    pub fn text_hash(&self) -> u64 {
        self.shader.text_hash
    }

    /// A reference that tells when every material with this copy of the text has been dropped.
    pub fn downgrade(&self) -> WeakShader {
        WeakShader(Arc::downgrade(&self.shader))
    }

    /// Whether the two compile to the same shader, whatever their names and files.
    pub fn is_same(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.shader, &other.shader) || self.wgsl() == other.wgsl())
            && self.names == other.names
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Shader {
    name: String,
    file: Option<Location>,
    wgsl: String,
    reads_time: bool,
    reads_place: bool,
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
            reads_place: wgsl.contains("position") || wgsl.contains("world"),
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
        let (value, mut copy) = (value.into(), self.clone());
        if !copy.replace_parameter(name, value) {
            let names = &mut Arc::make_mut(&mut copy.program.names).values;
            let at = self.place_of(name).unwrap_or_else(|at| {
                names.insert(at, (name.into(), 0));
                copy.values = inserted(&self.values, at, value);
                at
            });
            (names[at].1, Arc::make_mut(&mut copy.values)[at]) = (value.floats(), value);
        }
        copy
    }

    /// Sets a parameter that it has, if the type stays the same. Returns whether it did.
    pub(crate) fn replace_parameter(&mut self, name: &str, value: Parameter) -> bool {
        let at = self.place_of(name).ok().filter(|&at| self.values[at].floats() == value.floats());
        at.inspect(|&at| Arc::make_mut(&mut self.values)[at] = value).is_some()
    }

    fn place_of(&self, name: &str) -> Result<usize, usize> {
        self.program.names.values.binary_search_by(|(known, _)| (**known).cmp(name))
    }

    /// A copy whose shader can read `image` with `sample_image(parameters.NAME, uv)`, such as noise or a
    /// palette. The image has no mip levels there.
    #[must_use]
    pub fn with_image(&self, name: &str, image: &Image, filter: Filter) -> Self {
        let (value, mut copy) = ((image.clone(), filter), self.clone());
        match self.program.names.images.binary_search_by(|known| (**known).cmp(name)) {
            Ok(at) => Arc::make_mut(&mut copy.images)[at] = value,
            Err(at) => {
                Arc::make_mut(&mut copy.program.names).images.insert(at, name.into());
                copy.images = inserted(&self.images, at, value);
            }
        }
        copy
    }

    /// A copy that makes a sprite or a rectangle larger on each side, to leave room for a glow or an outline.
    /// `padding` is in the units of the node that is drawn. `in.uv` goes beyond 0 and 1 there.
    #[must_use]
    pub fn with_padding(&self, padding: f32) -> Self {
        Self { padding: padding.clamp(0.0, f32::INFINITY), ..self.clone() }
    }

    /// A copy that also colours each descendant of its node, down to those that have a material of their own.
    #[must_use]
    pub fn with_inherited(&self, inherited: bool) -> Self {
        Self { inherited, ..self.clone() }
    }

    /// The path it was loaded from as given, or the name it was made with.
    pub fn name(&self) -> &str {
        self.program.name()
    }

    /// The shader's text.
    pub fn wgsl(&self) -> &str {
        self.program.wgsl()
    }

    /// The parameters, in the order of their names.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, Parameter)> {
        self.program
            .names
            .values
            .iter()
            .zip(&*self.values)
            .map(|((name, _), value)| (&**name, *value))
    }

    /// The further images, in the order of their names.
    pub fn images(&self) -> impl ExactSizeIterator<Item = (&str, &Image, Filter)> {
        self.program.names.images.iter().zip(&*self.images).map(|(name, it)| (&**name, &it.0, it.1))
    }

    /// How much larger it makes a sprite or a rectangle on each side.
    pub fn padding(&self) -> f32 {
        self.padding
    }

    /// Whether it also colours the descendants of its node.
    pub fn inherited(&self) -> bool {
        self.inherited
    }

    /// A copy with the WGSL of `other`.
    pub(crate) fn with_shader_of(&self, other: &Self) -> Self {
        let mut copy = self.clone();
        copy.program.shader = Arc::clone(&other.program.shader);
        copy
    }

    pub(crate) fn file(&self) -> Option<&Location> {
        self.program.shader.file.as_ref()
    }

    pub(crate) fn program(&self) -> &MaterialProgram {
        &self.program
    }

    /// Whether the two differ at most in their parameters' values and their images.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.program.is_same(&other.program)
            && (self.padding, self.inherited) == (other.padding, other.inherited)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.padding.is_finite() && self.values.iter().all(|value| value.to_vec4().is_finite())
    }

    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        let text = reader.read_text(path)?;
        let (name, wgsl) =
            (path.display().to_string(), text.trim_start_matches('\u{feff}').to_owned());
        Ok(Self::of(Shader::new(name, Some(reader.locate(path)), wgsl)))
    }

    fn of(shader: Shader) -> Self {
        let program = MaterialProgram { shader: Arc::new(shader), names: Arc::default() };
        Self {
            program,
            values: Arc::default(),
            images: Arc::default(),
            padding: 0.0,
            inherited: false,
        }
    }
}

fn inserted<T: Clone>(list: &[T], at: usize, item: T) -> Arc<[T]> {
    list[..at].iter().cloned().chain([item]).chain(list[at..].iter().cloned()).collect()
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
    /// What a message calls its type.
    pub(crate) fn type_name(self) -> &'static str {
        match self {
            Self::Number(_) => "number",
            Self::Vec2(_) => "pair of numbers",
            Self::Vec4(_) => "list of four numbers",
            Self::Color(_) => "colour",
        }
    }

    pub(crate) fn floats(self) -> u8 {
        match self {
            Self::Number(_) => 1,
            Self::Vec2(_) => 2,
            Self::Vec4(_) | Self::Color(_) => 4,
        }
    }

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
