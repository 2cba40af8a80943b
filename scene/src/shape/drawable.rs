//! The drawable: an outline with a fill, a stroke or both.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::Vec2;

use super::curves::Curves;
use super::paint::{Cap, GradientAxis, Join, Paint, Stroke};
use super::path::Path;
use crate::primitive::{PrimitiveSink, ShapePrimitive};
use crate::rect::{CENTER, anchored};
use crate::shape_row::{ShapeFlags, ShapeRow, packed};
use crate::{Color, Error, Rect};

/// A rectangle, a circle, an arc or a path, with smooth edges at any zoom.
///
/// It shows nothing until it has a fill or a stroke.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Node, Scene, Shape, Stroke};
///
/// let button = Shape::rect([120.0, 40.0]).with_radius(12.0).with_fill(Color::BLACK);
/// let button = button.with_stroke(Stroke::new(2.0, Color::WHITE));
/// let mut scene = Scene::new();
/// let button = scene.add(scene.root(), Node::new(button));
/// scene.add(button, Node::new(Shape::path("M-6-8L8 0-6 8Z")?.with_fill(Color::WHITE)));
/// assert_eq!(scene.pick([50.0, 0.0]), Some(button));
/// assert_eq!(scene.pick([59.0, 19.0]), None);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(Box<Settings>);

#[derive(Clone, Debug, PartialEq)]
struct Settings {
    outline: Outline,
    fill: Option<Paint>,
    stroke: Option<Stroke>,
    /// Only for a path: the edge of its stroke.
    stroked: Option<Arc<Curves>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outline {
    Rect { size: Vec2, radii: [f32; 4], anchor: Vec2 },
    Circle { radius: f32, arc: Option<[f32; 2]> },
    Path(Arc<Path>),
}

impl Shape {
    /// A rectangle that is centred on the node.
    pub fn rect(size: impl Into<Vec2>) -> Self {
        Self::new(Outline::Rect { size: size.into(), radii: [0.0; 4], anchor: CENTER })
    }

    /// A circle that is centred on the node. Scale the node to make an ellipse.
    pub fn circle(radius: f32) -> Self {
        Self::new(Outline::Circle { radius, arc: None })
    }

    /// The part of a circle between two angles, in radians clockwise from up. Its fill is that slice of the
    /// pie, and its stroke that part of the rim.
    pub fn arc(radius: f32, from: f32, to: f32) -> Self {
        Self::new(Outline::Circle { radius, arc: Some([from, to]) })
    }

    /// The outline that an SVG path string describes. It is filled by the nonzero rule, so a part that runs
    /// the other way round is a hole.
    ///
    /// # Errors
    /// If the string cannot be read, or is over the [limits](crate::limits::PATH_SEGMENTS).
    pub fn path(svg: &str) -> Result<Self, Error> {
        Ok(Self::new(Outline::Path(Path::parse(svg)?.into())))
    }

    /// A closed path through some points. It may be concave, and may cross itself.
    ///
    /// # Errors
    /// If a number is not finite, or it is over the [limits](crate::limits::PATH_SEGMENTS).
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        Ok(Self::new(Outline::Path(
            Path::through(points.into_iter().map(Into::into), true)?.into(),
        )))
    }

    /// As [`polygon`](Self::polygon), but its stroke does not return to the first point.
    ///
    /// # Errors
    /// As [`polygon`](Self::polygon).
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        Ok(Self::new(Outline::Path(
            Path::through(points.into_iter().map(Into::into), false)?.into(),
        )))
    }

    fn new(outline: Outline) -> Self {
        Self(Box::new(Settings { outline, fill: None, stroke: None, stroked: None }))
    }

    /// Rounds a rectangle's corners. A radius counts as at most half the shorter side.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        self.with_radii([radius; 4])
    }

    /// Rounds a rectangle's corners, clockwise from the top left.
    #[must_use]
    pub fn with_radii(mut self, corners: [f32; 4]) -> Self {
        if let Outline::Rect { radii, .. } = &mut self.0.outline {
            *radii = corners;
        }
        self
    }

    /// Sets the fraction of a rectangle's size that lies at the node's origin: `[0.0, 0.0]` is the top left.
    #[must_use]
    pub fn with_anchor(mut self, fraction: impl Into<Vec2>) -> Self {
        if let Outline::Rect { anchor, .. } = &mut self.0.outline {
            *anchor = fraction.into();
        }
        self
    }

    /// Fills it with a [`Color`] or a [`Gradient`](crate::Gradient).
    #[must_use]
    pub fn with_fill(mut self, fill: impl Into<Paint>) -> Self {
        self.0.fill = Some(fill.into());
        self
    }

    /// Draws a line along its outline.
    #[must_use]
    pub fn with_stroke(mut self, stroke: Stroke) -> Self {
        let has_same_edge =
            self.0.stroke.is_some_and(|it| it == Stroke { color: it.color, ..stroke });
        if let (Outline::Path(path), false) = (&self.0.outline, has_same_edge) {
            self.0.stroked = Some(path.stroked(&stroke).into());
        }
        self.0.stroke = Some(stroke);
        self
    }

    /// Its fill, if it has one.
    pub fn fill(&self) -> Option<&Paint> {
        self.0.fill.as_ref()
    }

    /// Its stroke, if it has one.
    pub fn stroke(&self) -> Option<Stroke> {
        self.0.stroke
    }

    /// The two angles of an [`arc`](Self::arc).
    pub fn angles(&self) -> Option<[f32; 2]> {
        if let Outline::Circle { arc, .. } = self.0.outline { arc } else { None }
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.0.outline
    }

    /// A circle takes the smaller side as its diameter, and a path stays as it is.
    pub(crate) fn with_size(mut self, new: Vec2) -> Self {
        match &mut self.0.outline {
            Outline::Rect { size, .. } => *size = new,
            Outline::Circle { radius, .. } => *radius = new.min_element() / 2.0,
            Outline::Path(_) => {}
        }
        self
    }

    pub(crate) fn with_angles(mut self, angles: [f32; 2]) -> Self {
        if let Outline::Circle { arc, .. } = &mut self.0.outline {
            *arc = Some(angles);
        }
        self
    }

    pub(crate) fn bounds(&self) -> Rect {
        let mut bounds = None::<Rect>;
        self.primitives(&mut |it| {
            bounds = Some(bounds.map_or(it.bounds(), |all| all.union(it.bounds())));
        });
        bounds.unwrap_or(Rect::new(0.0, 0.0, 0.0, 0.0))
    }

    pub(crate) fn quad_count(&self) -> usize {
        let mut count = 0;
        self.primitives(&mut |_| count += 1);
        count
    }

    pub(crate) fn is_blank(&self) -> bool {
        let mut is_blank = true;
        self.primitives(&mut |it| {
            is_blank &= it.stops.is_empty() && [it.row.fill, it.row.stroke] == [[0; 4]; 2];
        });
        is_blank
    }

    pub(crate) fn is_finite(&self) -> bool {
        let outline = match self.0.outline {
            Outline::Rect { size, radii, anchor } => {
                (size * anchor).is_finite() && radii.iter().all(|radius| radius.is_finite())
            }
            Outline::Circle { radius, arc } => {
                radius.is_finite() && arc.is_none_or(|[from, to]| (to - from).is_finite())
            }
            Outline::Path(_) => true,
        };
        outline
            && self.0.stroke.is_none_or(|stroke| stroke.width.is_finite())
            && !matches!(self.fill(), Some(Paint::Gradient(it)) if !it.is_finite())
    }

    /// Whether `point`, in the node's space, is on its fill or its stroke. Joins and caps do not count,
    /// except a path's.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        let outside = match self.0.outline {
            Outline::Rect { size, radii, anchor } => {
                let point = point - anchored(size, anchor).center();
                let corner =
                    [[0, 1], [3, 2]][usize::from(point.y > 0.0)][usize::from(point.x > 0.0)];
                let radius = radii[corner].min(size.min_element() / 2.0).max(0.0);
                let beyond = point.abs() - size / 2.0 + radius;
                beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - radius
            }
            Outline::Circle { radius, arc } => {
                let [from, to] = arc.unwrap_or([0.0, TAU]);
                let angle = (point.x.atan2(-point.y) - from.min(to)).rem_euclid(TAU);
                if angle <= (to - from).abs() { point.length() - radius } else { f32::INFINITY }
            }
            Outline::Path(ref path) => {
                return self.fill().is_some() && path.filled().contains(point)
                    || self.0.stroked.as_ref().is_some_and(|edge| edge.contains(point));
            }
        };
        self.fill().is_some() && outside <= 0.0
            || self.0.stroke.is_some_and(|stroke| outside.abs() <= stroke.width / 2.0)
    }

    pub(crate) fn send(&self, sink: &mut impl PrimitiveSink) {
        self.primitives(&mut |primitive| sink.shape(primitive));
    }

    /// A path has one for its fill and one for its stroke. Any other outline has one for both.
    fn primitives(&self, take: &mut impl FnMut(ShapePrimitive<'_>)) {
        let stroke = self.0.stroke.filter(|it| it.width > 0.0 && it.color.alpha() > 0);
        // A clear fill stays, since a backdrop shows in it.
        let fill =
            self.fill().filter(|it| !matches!(it, Paint::Gradient(it) if it.stops.is_empty()));
        let (area, flags, radii, angles) = match self.0.outline {
            Outline::Rect { size, radii, anchor } => {
                let flags = match stroke.map(|it| it.join) {
                    Some(Join::Round) => ShapeFlags::ROUND_JOIN,
                    Some(Join::Bevel) => ShapeFlags::BEVEL_JOIN,
                    _ => ShapeFlags::empty(),
                };
                (anchored(size, anchor), flags | ShapeFlags::RADII, radii, Vec2::ZERO)
            }
            Outline::Circle { radius, arc } => {
                let [from, to] = arc.unwrap_or([0.0, TAU]);
                let half_sweep = (to - from).abs() / 2.0;
                let flags = match stroke.map(|it| it.cap) {
                    // An empty gauge shows no caps.
                    _ if half_sweep < 1e-5 => return,
                    _ if half_sweep >= PI => ShapeFlags::DISC,
                    Some(Cap::Round) => ShapeFlags::ARC | ShapeFlags::ROUND_CAP,
                    Some(Cap::Square) => ShapeFlags::ARC | ShapeFlags::SQUARE_CAP,
                    _ => ShapeFlags::ARC,
                };
                let angles = Vec2::new(from.midpoint(to) % TAU, half_sweep);
                (anchored(Vec2::splat(2.0 * radius), CENTER), flags, [0.0; 4], angles)
            }
            Outline::Path(ref path) => {
                let stroke = stroke.map(|it| Paint::Color(it.color));
                let filled = fill.map(|paint| (path.filled(), paint));
                let parts =
                    filled.into_iter().chain(self.0.stroked.as_deref().zip(stroke.as_ref()));
                for (curves, paint) in parts.filter(|(curves, _)| curves.bands > 0) {
                    let mut primitive = filled_with(Some(paint), curves.bounds(), ShapeFlags::PATH);
                    (primitive.center, primitive.row.half_size) = (curves.center, curves.half_size);
                    take(ShapePrimitive {
                        bands: curves.bands,
                        curves: &curves.texels,
                        ..primitive
                    });
                }
                return;
            }
        };
        if !area.is_empty() && (fill.is_some() || stroke.is_some()) {
            let mut primitive = ShapePrimitive { radii, ..filled_with(fill, area, flags) };
            primitive.row.half_width = stroke.map_or(0.0, |it| it.width / 2.0);
            primitive.row.stroke = stroke.map_or([0; 4], |it| packed(it.color));
            primitive.row.place = angles;
            take(primitive);
        }
    }
}

fn filled_with(paint: Option<&Paint>, area: Rect, mut flags: ShapeFlags) -> ShapePrimitive<'_> {
    let center = area.center();
    let (mut color, mut axis, mut stops) = (Color::TRANSPARENT, [0.0; 4], &[][..]);
    match paint {
        Some(&Paint::Color(plain)) => color = plain,
        Some(Paint::Gradient(gradient)) => {
            let (kind, start, rest) = match gradient.axis {
                GradientAxis::Linear { from, to } => (ShapeFlags::LINEAR_GRADIENT, from, to - from),
                GradientAxis::Radial { center, radius } => {
                    (ShapeFlags::RADIAL_GRADIENT, center, Vec2::X * radius)
                }
            };
            flags |= kind;
            (axis, stops) = (bytemuck::cast([start - center, rest]), &gradient.stops);
        }
        None => {}
    }
    let row = ShapeRow { fill: packed(color), ..ShapeRow::new(area.size() / 2.0, flags) };
    ShapePrimitive { center, row, radii: [0.0; 4], axis, stops, bands: 0, curves: &[] }
}
