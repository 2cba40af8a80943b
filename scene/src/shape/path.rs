//! Outlines that are made of lines and curves.

use std::sync::OnceLock;

use glam::Vec2;
use kurbo::{BezPath, PathEl, Shape as _};
use svgtypes::{PathParser, PathSegment, SimplePathSegment, SimplifyingPathParser};

use super::curves::Curves;
use super::paint::{Cap, Join, Stroke};
use crate::Error;
use crate::limits::{PATH_COORDINATE, PATH_SEGMENTS};

/// Curves are within this share of their path's size of where they should be.
const TOLERANCE: f64 = 5e-5;

/// As in SVG.
const MITER_LIMIT: f64 = 4.0;

#[derive(Debug)]
pub(crate) struct Path {
    /// The text that it was read from, if any.
    svg: Option<Box<str>>,
    curve: BezPath,
    filled: OnceLock<Curves>,
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.curve == other.curve
    }
}

impl Path {
    pub(super) fn parse(svg: &str) -> Result<Self, Error> {
        // A larger arc takes more curves, so its size is checked before it is turned into them.
        for segment in PathParser::from(svg).take(PATH_SEGMENTS + 1) {
            if let PathSegment::EllipticalArc { rx, ry, x_axis_rotation, x, y, .. } =
                segment.map_err(unreadable)?
            {
                check_range([rx, ry, x_axis_rotation, x, y])?;
            }
        }
        let elements = SimplifyingPathParser::from(svg).map(|segment| {
            Ok(match segment.map_err(unreadable)? {
                SimplePathSegment::MoveTo { x, y } => PathEl::MoveTo((x, y).into()),
                SimplePathSegment::LineTo { x, y } => PathEl::LineTo((x, y).into()),
                SimplePathSegment::Quadratic { x1, y1, x, y } => {
                    PathEl::QuadTo((x1, y1).into(), (x, y).into())
                }
                SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                    PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into())
                }
                SimplePathSegment::ClosePath => PathEl::ClosePath,
            })
        });
        Self::new(Some(svg), elements)
    }

    pub(super) fn through(points: impl Iterator<Item = Vec2>, closed: bool) -> Result<Self, Error> {
        let mut points = points.map(point).peekable();
        let close = (closed && points.peek().is_some()).then_some(PathEl::ClosePath);
        let start = points.next().map(PathEl::MoveTo);
        Self::new(None, start.into_iter().chain(points.map(PathEl::LineTo)).chain(close).map(Ok))
    }

    fn new(
        svg: Option<&str>,
        elements: impl Iterator<Item = Result<PathEl, Error>>,
    ) -> Result<Self, Error> {
        let mut curve = BezPath::new();
        for element in elements {
            let element = element?;
            let points = match element {
                PathEl::MoveTo(a) | PathEl::LineTo(a) => [a; 3],
                PathEl::QuadTo(a, b) => [a, b, b],
                PathEl::CurveTo(a, b, c) => [a, b, c],
                PathEl::ClosePath => Default::default(),
            };
            check_range(points.into_iter().flat_map(|it| [it.x, it.y]))?;
            if curve.elements().len() == PATH_SEGMENTS {
                return Err(refusal(format!("has more than {PATH_SEGMENTS} segments")));
            }
            curve.push(element);
        }
        Ok(Self { svg: svg.map(Into::into), curve, filled: OnceLock::new() })
    }

    pub fn to_svg(&self) -> String {
        self.svg.as_deref().map_or_else(|| self.curve.to_svg(), str::to_owned)
    }

    pub fn segment_count(&self) -> usize {
        self.curve.elements().len()
    }

    /// The edge of its fill.
    pub(super) fn filled(&self) -> &Curves {
        self.filled.get_or_init(|| Curves::new(&self.curve, self.size() * TOLERANCE))
    }

    /// The edge of a stroke along it. It is empty if the stroke has no width that can be drawn.
    pub(super) fn stroked(&self, stroke: &Stroke) -> Curves {
        let width = f64::from(stroke.width);
        if !(width > 0.0 && width <= f64::from(PATH_COORDINATE)) {
            return Curves::default();
        }
        let join = match stroke.join {
            Join::Miter => kurbo::Join::Miter,
            Join::Round => kurbo::Join::Round,
            Join::Bevel => kurbo::Join::Bevel,
        };
        let cap = match stroke.cap {
            Cap::Butt => kurbo::Cap::Butt,
            Cap::Round => kurbo::Cap::Round,
            Cap::Square => kurbo::Cap::Square,
        };
        let style =
            kurbo::Stroke::new(width).with_join(join).with_caps(cap).with_miter_limit(MITER_LIMIT);
        // A long thin line needs a finer tolerance than its size gives, or its width would vary.
        let coarsest = (self.size() + width) * TOLERANCE;
        let tolerance = (width / 100.0).clamp(coarsest / 100.0, coarsest);
        Curves::new(&kurbo::stroke(&self.curve, &style, &Default::default(), tolerance), tolerance)
    }

    fn size(&self) -> f64 {
        self.curve.bounding_box().size().max_side().max(1e-20)
    }
}

fn point(point: Vec2) -> kurbo::Point {
    kurbo::Point::new(point.x.into(), point.y.into())
}

fn refusal(cause: String) -> Error {
    Error::Geometry { cause: format!("the path {cause}") }
}

fn unreadable(error: svgtypes::Error) -> Error {
    refusal(format!("cannot be read: {}", crate::error::printable(error)))
}

fn check_range(numbers: impl IntoIterator<Item = f64>) -> Result<(), Error> {
    let range = f64::from(-PATH_COORDINATE)..=f64::from(PATH_COORDINATE);
    match numbers.into_iter().find(|number| !range.contains(number)) {
        Some(number) => Err(refusal(format!("has {number:e}, beyond ±{PATH_COORDINATE:e}"))),
        None => Ok(()),
    }
}
