//! The shape of an object.

use super::element::Element;
use crate::Error;
use crate::map::{Grid, MapShape};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;

const TAGS: [(&str, MapShape); 6] = [
    ("point", MapShape::Point),
    ("ellipse", MapShape::Ellipse),
    ("capsule", MapShape::Capsule),
    ("polygon", MapShape::Polygon),
    ("polyline", MapShape::Polyline),
    ("text", MapShape::Text),
];

/// A shape as its file states it.
pub struct Outline {
    pub shape: MapShape,
    /// The points of a polygon or a polyline, relative to the object's position.
    points: Vec<[f64; 2]>,
}

impl Outline {
    /// The outline of an object that names no shape.
    pub const RECTANGLE: &Self = &Self { shape: MapShape::Rectangle, points: Vec::new() };

    /// Reads an `<object>`'s shape. Returns `None` if it names none.
    pub fn read(object: Element) -> Result<Option<Self>, Error> {
        let is_denied =
            |it: &Element| matches!(it, Element::Json(it) if *it.value == Value::Flag(false));
        let named = |(tag, shape)| Some((object.child(tag).filter(|it| !is_denied(it))?, shape));
        let Some((node, shape)) = TAGS.into_iter().find_map(named) else { return Ok(None) };
        let points: Result<_, _> = match node {
            Element::Json(member) => match member.value {
                Value::List(points) => {
                    points.iter().map(|it| it.required_each(["x", "y"])).collect()
                }
                _ => Ok(Vec::new()),
            },
            Element::Xml(_) => node
                .word("points")
                .unwrap_or_default()
                .split_ascii_whitespace()
                .map(point)
                .collect(),
        };
        Ok(Some(Self { shape, points: points? }))
    }

    /// Returns the points in the layer's space, for an object at `position` that is rotated by
    /// `degrees`.
    pub fn place(
        &self,
        grid: &Grid,
        position: [f64; 2],
        size: [f64; 2],
        degrees: f64,
    ) -> Vec<[f32; 2]> {
        let corners = [[0.0, 0.0], [size[0], 0.0], size, [0.0, size[1]]];
        let points = match self.shape {
            MapShape::Point => &corners[..1],
            MapShape::Polygon | MapShape::Polyline => &self.points,
            _ => &corners,
        };
        let (origin, (sine, cosine)) = (grid.project([0.0; 2]), degrees.to_radians().sin_cos());
        let place = |&point: &[f64; 2]| {
            // Text stands upright on an isometric map.
            let [x, y] = match self.shape {
                MapShape::Text => point,
                _ => {
                    let [x, y] = grid.project(point);
                    [x - origin[0], y - origin[1]]
                }
            };
            [position[0] + x * cosine - y * sine, position[1] + x * sine + y * cosine]
        };
        points.iter().map(|point| place(point).map(|number| number as f32)).collect()
    }
}

fn point(pair: &str) -> Result<[f64; 2], Error> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let point = pair.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    point.ok_or_else(|| Error::Damaged(format!("`points` holds {}, which is not x,y", quote(pair))))
}
