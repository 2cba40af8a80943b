//! What a shape is filled and outlined with.

use std::sync::Arc;

use glam::Vec2;

use crate::Color;
use crate::limits::GRADIENT_STOPS;

/// What fills a [`Shape`](crate::Shape). A [`Color`] and a [`Gradient`] each convert into one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// One colour.
    Color(Color),
    /// Colours that change along a line or away from a point.
    Gradient(Gradient),
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl From<Gradient> for Paint {
    fn from(gradient: Gradient) -> Self {
        Self::Gradient(gradient)
    }
}

/// Colours at places from 0 to 1, called stops, which are blended in sRGB space with straight alpha.
///
/// Its points are in the node's space. Before the first stop and after the last, their colours go on. As in
/// SVG, a stop that lies before an earlier one is moved up to it, which makes a hard edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    pub(crate) axis: GradientAxis,
    pub(crate) stops: Arc<[(f32, Color)]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GradientAxis {
    Linear { from: Vec2, to: Vec2 },
    Radial { center: Vec2, radius: f32 },
}

impl Gradient {
    /// It runs from 0 at `from` to 1 at `to`.
    pub fn linear(
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        stops: impl IntoIterator<Item = (f32, Color)>,
    ) -> Self {
        Self::new(GradientAxis::Linear { from: from.into(), to: to.into() }, stops)
    }

    /// It runs from 0 at `center` to 1 at `radius` from there.
    pub fn radial(
        center: impl Into<Vec2>,
        radius: f32,
        stops: impl IntoIterator<Item = (f32, Color)>,
    ) -> Self {
        Self::new(GradientAxis::Radial { center: center.into(), radius }, stops)
    }

    fn new(axis: GradientAxis, stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let in_order = stops.into_iter().scan(0.0, |least: &mut f32, (at, color)| {
            *least = least.max(at).min(1.0);
            Some((*least, color))
        });
        Self { axis, stops: in_order.take(GRADIENT_STOPS).collect() }
    }

    pub(super) fn is_finite(&self) -> bool {
        match self.axis {
            GradientAxis::Linear { from, to } => (to - from).is_finite(),
            GradientAxis::Radial { center, radius } => center.is_finite() && radius.is_finite(),
        }
    }
}

/// How a [`Stroke`] turns a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Join {
    /// In a point, or as `Bevel` if that would be over four widths long.
    #[default]
    Miter,
    /// In a part of a circle.
    Round,
    /// Cut off flat.
    Bevel,
}

/// How a [`Stroke`] ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cap {
    /// Flat, where its outline ends.
    #[default]
    Butt,
    /// In a half circle.
    Round,
    /// Flat, half a width further on.
    Square,
}

/// A line that is centred on a [`Shape`](crate::Shape)'s outline, and drawn over its fill.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// In the node's space. At 0 or less nothing is drawn.
    pub width: f32,
    /// A translucent one is even, also where the line crosses itself.
    pub color: Color,
    /// How it turns corners.
    pub join: Join,
    /// How it ends.
    pub cap: Cap,
}

impl Stroke {
    /// A line with mitred corners and flat ends.
    pub fn new(width: f32, color: Color) -> Self {
        Self { width, color, join: Join::Miter, cap: Cap::Butt }
    }

    /// Sets how it turns corners.
    #[must_use]
    pub fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// Sets how it ends.
    #[must_use]
    pub fn with_cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }
}
