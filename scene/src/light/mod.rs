//! Lights, and the polygons that cast their shadows.

mod occluder;
mod quality;
mod shape;

pub use occluder::{Occluder, PolygonInfo};
pub use quality::LightQuality;
pub use shape::LightShape;

use crate::{Color, Image, limits};

/// A light, for [`Node::with_light`](crate::Node::with_light). It follows its node.
///
/// It adds `color` × `intensity` × the mean over its samples of (1 − distance / `range`)^`falloff`
/// to the scene's [ambient](crate::Scene::ambient) light. A sample gives nothing where an
/// [`Occluder`] lies between. Tint and opacity do not affect it.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Light, LightShape, Node, Scene};
///
/// let mut scene = Scene::new();
/// scene.set_ambient(Color::rgb(30, 30, 60));
/// let lamp = Light::new(LightShape::Disc(12.0), 400.0).with_color(Color::rgb(255, 200, 120));
/// scene.add(scene.root(), Node::group().with_light(lamp).at(320.0, 180.0));
/// ```
///
/// One with a value out of range is left out, with a [`Warning`](crate::Warning).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// In the node's space. A larger shape casts softer shadows.
    pub shape: LightShape,
    /// How far each sample reaches, in world pixels: the node's scale does not change it.
    pub range: f32,
    /// White at first. Its alpha multiplies the intensity.
    pub color: Color,
    /// 1 at first. Light above 1 brightens art beyond its own colours.
    pub intensity: f32,
    /// 2 at first. With 0 the light is even up to its range.
    pub falloff: f32,
    /// The points that stand for a disc, a segment or a polygon: 16 at first.
    pub samples: u32,
    /// The whole angle that it shines in, about the node's +x axis, in radians. At first, all around.
    pub cone: f32,
    /// The outer part of the cone over which it fades, from 0 to 1: 0.2 at first.
    pub cone_softness: f32,
    /// How far above the scene it hangs, in world pixels: a quarter of its range at first. Only an image with a
    /// [normal map](Image::with_normal_map) shows it. A lower light brings out more of the bumps.
    pub height: f32,
    /// An image that multiplies its colour, as a pane of stained glass would. It covers the square that holds the
    /// light's range, and turns with the node.
    pub cookie: Option<Image>,
}

impl Light {
    /// A white light.
    pub fn new(shape: LightShape, range: f32) -> Self {
        Self {
            shape,
            range,
            color: Color::WHITE,
            intensity: 1.0,
            falloff: 2.0,
            samples: 16,
            cone: std::f32::consts::TAU,
            cone_softness: 0.2,
            height: range / 4.0,
            cookie: None,
        }
    }

    /// Sets the colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the intensity.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets the falloff.
    #[must_use]
    pub fn with_falloff(self, falloff: f32) -> Self {
        Self { falloff, ..self }
    }

    /// Sets the number of samples.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Sets the cone's whole angle, and its softness.
    #[must_use]
    pub fn with_cone(self, radians: f32, softness: f32) -> Self {
        Self { cone: radians, cone_softness: softness, ..self }
    }

    /// Sets the height.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets the cookie.
    #[must_use]
    pub fn with_cookie(self, cookie: &Image) -> Self {
        Self { cookie: Some(cookie.clone()), ..self }
    }

    pub(crate) fn is_finite(&self) -> bool {
        let numbers =
            [self.range, self.intensity, self.falloff, self.cone, self.cone_softness, self.height];
        numbers.iter().all(|number| number.is_finite())
            && self.shape.bounds().size().is_finite()
            && self.shape.points().iter().all(|point| point.is_finite())
    }

    /// Says why it cannot be drawn.
    pub(crate) fn check(&self) -> Result<(), String> {
        let numbers = [
            ("range", self.range),
            ("intensity", self.intensity),
            ("falloff", self.falloff),
            ("height", self.height),
        ];
        if let Some((name, number)) = numbers.iter().find(|(_, number)| *number < 0.0) {
            Err(format!("`{name}` {number} is negative"))
        } else if self.cone < 0.0 {
            Err("`cone` is negative".to_owned())
        } else if !(0.0..=1.0).contains(&self.cone_softness) {
            Err(format!("`cone_softness` {} is not from 0 to 1", self.cone_softness))
        } else if !(1..=limits::LIGHT_SAMPLES).contains(&self.samples) {
            Err(format!("`samples` {} is not from 1 to {}", self.samples, limits::LIGHT_SAMPLES))
        } else if self
            .cookie
            .as_ref()
            .is_some_and(|it| it.size().max_element() > limits::COOKIE_SIDE)
        {
            Err(format!("its `cookie` has over {} pixels a side", limits::COOKIE_SIDE))
        } else {
            self.shape.check()
        }
    }
}
