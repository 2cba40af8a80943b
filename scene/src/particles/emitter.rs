//! The settings of a particle effect.

use std::path::Path;
use std::sync::LazyLock;

use glam::{UVec2, Vec2, Vec4};

use super::Burst;
use crate::reader::Reader;
use crate::{Color, Error, Files, Filter, Image};

/// A value that each particle draws at random, evenly, from `mean ± variance`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread<T = f32> {
    /// The middle of the range.
    pub mean: T,
    /// How far the range reaches on either side.
    pub variance: T,
}

impl<T> Spread<T> {
    /// `mean ± variance`.
    pub const fn new(mean: T, variance: T) -> Self {
        Self { mean, variance }
    }
}

impl<T: Default> From<T> for Spread<T> {
    fn from(mean: T) -> Self {
        Self { mean, variance: T::default() }
    }
}

impl From<Color> for Spread<Vec4> {
    fn from(color: Color) -> Self {
        Self::new(Vec4::from(color.to_array().map(f32::from)) / 255.0, Vec4::ZERO)
    }
}

/// Radius mode: particles circle the emitter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// The radius at birth.
    pub start_radius: Spread,
    /// The radius at death; `None` keeps the first.
    pub end_radius: Option<Spread>,
    /// Clockwise radians a second.
    pub turn: Spread,
}

impl Orbit {
    /// A circle of a steady radius.
    pub fn new(radius: impl Into<Spread>, turn: impl Into<Spread>) -> Self {
        Self { start_radius: radius.into(), end_radius: None, turn: turn.into() }
    }
}

/// The settings of a particle effect. Put it on a node with [`Node::new`](crate::Node::new), and it
/// runs as the scene [advances](crate::Scene::advance).
///
/// Times are seconds, lengths are pixels in the node's space, and angles are clockwise radians from
/// the x axis.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Drawable, Emitter, Node, Scene, Spread};
///
/// let mut sparks = Emitter::default();
/// sparks.speed = Spread::new(120.0, 40.0);
/// sparks.duration = Some(0.1);
/// let mut scene = Scene::new();
/// let burst = scene.add(scene.root(), Node::new(sparks));
/// scene.advance(0.5);
/// let drawable = scene.node(burst).unwrap().drawable();
/// assert!(matches!(drawable, Some(Drawable::Particles(it)) if it.count() > 0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// What each particle shows, stretched to a square; `None` is a soft dot.
    pub image: Option<Image>,
    /// Images, such as an atlas's frames, that each particle shows in turn over its life. If there are
    /// any, they replace `image`.
    pub frames: Vec<Image>,
    /// Whether each particle keeps one of the `frames`, chosen at random, for all its life.
    pub random_frame: bool,
    /// How texels are sampled; `None` follows the image's atlas, and is otherwise linear.
    pub filter: Option<Filter>,
    /// Whether particles add light, whatever their node's blending.
    pub additive: bool,
    /// The same seed and the same steps give the same particles.
    pub seed: u64,
    /// Whether particles stay where they are when the node or an ancestor moves, turns or is scaled. Their
    /// size still follows its scale. If false they follow it altogether.
    pub trails: bool,
    /// The most particles that live at once; at most [`limits::PARTICLES`](crate::limits::PARTICLES).
    pub capacity: u32,
    /// Births a second.
    pub rate: f32,
    /// Further births at set times; at most [`limits::EMITTER_KEYS`](crate::limits::EMITTER_KEYS).
    pub bursts: Vec<Burst>,
    /// How long it emits; `None` is for ever.
    pub duration: Option<f32>,
    /// How long a particle lives.
    pub life: Spread,
    /// How far from the node's origin a particle may start, to either side on each axis.
    pub area: Vec2,
    /// The direction of launch, or with an orbit the direction from the origin.
    pub angle: Spread,
    /// Pixels a second at launch.
    pub speed: Spread,
    /// A steady acceleration.
    pub gravity: Vec2,
    /// Acceleration away from the origin.
    pub radial: Spread,
    /// Acceleration clockwise around the origin.
    pub tangential: Spread,
    /// Whether each particle is turned to its direction of launch.
    pub aligned: bool,
    /// Replaces the area, the speed and the accelerations with a circular path.
    pub orbit: Option<Orbit>,
    /// The side of a particle at birth.
    pub start_size: Spread,
    /// Its side at death; `None` keeps the first.
    pub end_size: Option<Spread>,
    /// What multiplies its side: each key is a share of its life from 0 to 1, and a factor. Keys are
    /// joined by straight lines, and beyond them the nearest one holds.
    pub size_curve: Vec<(f32, f32)>,
    /// Its rotation at birth.
    pub start_spin: Spread,
    /// Its rotation at death.
    pub end_spin: Spread,
    /// Straight red, green, blue and alpha from 0 to 1, at birth. `color.into()` makes one.
    pub start_color: Spread<Vec4>,
    /// The same at death.
    pub end_color: Spread<Vec4>,
    /// What multiplies its colour, in the manner of `size_curve`.
    pub color_curve: Vec<(f32, Color)>,
    pub(crate) load_warnings: LoadWarnings,
}

/// The warnings from loading an emitter. They are not settings, so they always compare equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadWarnings(Vec<String>);

impl PartialEq for LoadWarnings {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Default for Emitter {
    /// Soft white dots that fly in all directions and fade.
    fn default() -> Self {
        Self {
            image: None,
            frames: Vec::new(),
            random_frame: false,
            filter: None,
            additive: false,
            seed: 0,
            trails: true,
            capacity: 1000,
            rate: 50.0,
            bursts: Vec::new(),
            duration: None,
            life: 1.0.into(),
            area: Vec2::ZERO,
            angle: Spread::new(0.0, std::f32::consts::PI),
            speed: 60.0.into(),
            gravity: Vec2::ZERO,
            radial: Spread::default(),
            tangential: Spread::default(),
            aligned: false,
            orbit: None,
            start_size: 16.0.into(),
            end_size: None,
            size_curve: Vec::new(),
            start_spin: Spread::default(),
            end_spin: Spread::default(),
            start_color: Vec4::ONE.into(),
            end_color: Vec4::ONE.with_w(0.0).into(),
            color_curve: Vec::new(),
            load_warnings: LoadWarnings::default(),
        }
    }
}

impl Emitter {
    /// Loads a Particle Designer plist. It shows its embedded texture, or else the file that it names.
    ///
    /// # Errors
    /// If it or its texture is missing, damaged or over the [limits](crate::limits).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let emitter = Self::read(&path, &mut reader)?;
        Ok(Self { load_warnings: LoadWarnings(reader.warnings), ..emitter })
    }

    /// What loading had to guess, such as a texture whose stated name is stale.
    pub fn warnings(&self) -> &[String] {
        &self.load_warnings.0
    }

    pub(crate) fn is_finite(&self) -> bool {
        let orbit = self
            .orbit
            .iter()
            .flat_map(|it| [it.start_radius, it.end_radius.unwrap_or_default(), it.turn]);
        let spreads =
            [self.life, self.angle, self.speed, self.radial, self.tangential, self.start_size];
        let mut spreads = spreads
            .into_iter()
            .chain(self.end_size)
            .chain([self.start_spin, self.end_spin])
            .chain(orbit);
        spreads.all(|spread| (spread.mean.abs() + spread.variance.abs()).is_finite())
            && [self.start_color, self.end_color]
                .iter()
                .all(|it| it.mean.is_finite() && it.variance.is_finite())
            && (self.area.is_finite() && self.gravity.is_finite())
            && (self.rate.is_finite() && self.duration.is_none_or(f32::is_finite))
            && self
                .bursts
                .iter()
                .all(|it| it.time.is_finite() && it.every.is_none_or(f32::is_finite))
            && self.size_curve.iter().all(|(share, factor)| share.is_finite() && factor.is_finite())
            && self.color_curve.iter().all(|(share, _)| share.is_finite())
    }

    /// The longest that a particle can live.
    pub(crate) fn longest_life(&self) -> f32 {
        (self.life.mean + self.life.variance.abs()).max(0.0)
    }

    /// Its frames, or else its image, or else the default soft dot.
    pub(super) fn shown_images(&self) -> &[Image] {
        static SOFT_DOT: LazyLock<Image> = LazyLock::new(|| {
            Image::generated("soft dot", UVec2::splat(64), |at| {
                let distance = ((at.as_vec2() - 31.5) / 31.0).length();
                [((1.0 - distance * distance).max(0.0).powi(3) * 255.0).round() as u8; 4]
            })
        });
        Some(self.images())
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| std::slice::from_ref(&SOFT_DOT))
    }

    /// Those of the images that it shows which the application gave it.
    pub(crate) fn images(&self) -> &[Image] {
        if self.frames.is_empty() { self.image.as_slice() } else { &self.frames }
    }
}
