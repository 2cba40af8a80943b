//! Reads and writes `shape`.

use serde::de::{self, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::{at_most_one, check_not_negative, check_share};
use super::drawables::{read_size, write_size};
use super::enum_names::{CapName, JoinName};
use super::error::ValueError;
use super::values::{Angle, Hex, List, Number, Object, OneOrMany, Pair, non_default};
use crate::rect::CENTER;
use crate::shape::{GradientAxis, Outline};
use crate::{Color, Gradient, Paint, Shape, Stroke, limits};

keys! {
    ShapeKeys {
        rect: Pair,
        radius: OneOrMany<Number>,
        anchor: Pair,
        circle: Number,
        arc: List<Angle, 2>,
        path: String,
        fill: PaintValue,
        stroke: Object<StrokeKeys>,
    }
}

keys! { StrokeKeys { width: Number, color: Hex, join: JoinName, cap: CapName } }
keys! { GradientKeys { stops: Vec<(Number, Hex)>; linear: List<Number, 4>, radial: List<Number, 3> } }

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum PaintValue {
    Color(Hex),
    Gradient(GradientKeys),
}

/// An untagged enum would hide what is wrong inside a gradient.
impl<'de> Deserialize<'de> for PaintValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = PaintValue;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a colour or a gradient")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<PaintValue, E> {
                Hex::deserialize(de::value::StrDeserializer::new(text)).map(PaintValue::Color)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<PaintValue, A::Error> {
                GradientKeys::deserialize(MapAccessDeserializer::new(map)).map(PaintValue::Gradient)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl ShapeKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Shape, ValueError> {
        let mut shape = self.read_outline()?;
        if let Outline::Path(path) = shape.outline() {
            assets.totals.add_path(path.segment_count())?;
        }
        shape = match self.fill {
            Some(PaintValue::Color(hex)) => shape.with_fill(hex.0),
            Some(PaintValue::Gradient(keys)) => {
                shape.with_fill(keys.read().map_err(|it| it.under("fill"))?)
            }
            None if self.stroke.is_none() => {
                return Err("it needs a `fill`, a `stroke` or both".into());
            }
            None => shape,
        };
        let Some(Object(keys)) = self.stroke else { return Ok(shape) };
        let width = check_width(keys.width.unwrap_or(Number(1.0)))?;
        let stroke = Stroke::new(width, keys.color.map_or(Color::WHITE, |hex| hex.0));
        Ok(shape.with_stroke(
            stroke.with_join(JoinName::read(keys.join)).with_cap(CapName::read(keys.cap)),
        ))
    }

    fn read_outline(&self) -> Result<Shape, ValueError> {
        let strays = [
            ("radius", self.radius.is_some(), "rect", self.rect.is_some()),
            ("anchor", self.anchor.is_some(), "rect", self.rect.is_some()),
            ("arc", self.arc.is_some(), "circle", self.circle.is_some()),
        ];
        if let Some((key, _, owner, _)) =
            strays.iter().find(|(_, is_set, _, fits)| *is_set && !fits)
        {
            return Err(format!("`{key}` belongs beside `{owner}`").into());
        }
        let radii = match &self.radius {
            None => [Number(0.0); 4],
            Some(OneOrMany::One(radius)) => [*radius; 4],
            Some(OneOrMany::Many(list)) => {
                list[..].try_into().map_err(|_| "`radius` is one number or four")?
            }
        };
        radii.iter().try_for_each(|&radius| check_not_negative("radius", radius).map(drop))?;
        let rect = self.rect.map(read_size).transpose()?.map(|size| {
            Shape::rect(size)
                .with_radii(radii.map(|it| it.0))
                .with_anchor(self.anchor.map_or(CENTER, Into::into))
        });
        let radius = self.circle.map(|radius| check_not_negative("circle", radius)).transpose()?;
        let circle = radius.map(|radius| match self.arc {
            Some(List([from, to])) => Shape::arc(radius, from.0, to.0),
            None => Shape::circle(radius),
        });
        let path = self.path.as_deref().map(Shape::path).transpose()?;
        let outline = at_most_one(
            [("rect", rect), ("circle", circle), ("path", path)],
            "put one in a child",
        )?;
        Ok(outline.ok_or("it needs a `rect`, a `circle` or a `path`")?)
    }

    pub fn write(shape: &Shape, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let mut keys = Self::default();
        match shape.outline() {
            &Outline::Rect { size, radii, anchor } => {
                let radii = radii.map(|radius| Number(radius.max(0.0)));
                (keys.rect, keys.anchor) =
                    (Some(write_size(size)), non_default(anchor, CENTER).map(Into::into));
                keys.radius = match radii == [radii[0]; 4] {
                    true => non_default(radii[0], Number(0.0)).map(OneOrMany::One),
                    false => Some(OneOrMany::Many(radii.into())),
                };
            }
            &Outline::Circle { radius, arc } => {
                (keys.circle, keys.arc) =
                    (Some(Number(radius.max(0.0))), arc.map(|it| List(it.map(Angle))));
            }
            Outline::Path(path) => {
                names.totals.add_path(path.segment_count())?;
                keys.path = Some(path.to_svg());
            }
        }
        keys.fill = match shape.fill() {
            Some(&Paint::Color(color)) => Some(PaintValue::Color(Hex(color))),
            Some(Paint::Gradient(it)) if !it.stops.is_empty() => {
                Some(PaintValue::Gradient(GradientKeys::write(it)))
            }
            // A file's shape must have one of the two.
            _ => shape.stroke().is_none().then_some(PaintValue::Color(Hex(Color::TRANSPARENT))),
        };
        if let Some(Stroke { width, color, join, cap }) = shape.stroke() {
            let (width, color) =
                (check_width(Number(width.max(0.0)))?, non_default(color, Color::WHITE).map(Hex));
            let (join, cap) = (JoinName::write(join), CapName::write(cap));
            keys.stroke = Some(StrokeKeys { width: Some(Number(width)), color, join, cap }.into());
        }
        Ok(keys)
    }
}

fn check_width(width: Number) -> Result<f32, String> {
    match check_not_negative("width", width)? {
        width if width > limits::PATH_COORDINATE => {
            Err(format!("`width` {width:e} is over {:e}", limits::PATH_COORDINATE))
        }
        width => Ok(width),
    }
}

impl GradientKeys {
    fn read(self) -> Result<Gradient, ValueError> {
        if !(1..=limits::GRADIENT_STOPS).contains(&self.stops.len()) {
            let (count, limit) = (self.stops.len(), limits::GRADIENT_STOPS);
            return Err(format!("it has {count} `stops`, and needs from 1 to {limit}").into());
        }
        self.stops.iter().try_for_each(|&(at, _)| check_share("stop", at).map(drop))?;
        let stops = self.stops.into_iter().map(|(at, color)| (at.0, color.0));
        match (self.linear, self.radial) {
            (Some(List([x0, y0, x1, y1])), None) => {
                Ok(Gradient::linear([x0.0, y0.0], [x1.0, y1.0], stops))
            }
            (None, Some(List([x, y, radius]))) => {
                Ok(Gradient::radial([x.0, y.0], check_not_negative("radial", radius)?, stops))
            }
            _ => Err("it needs either `linear` or `radial`".into()),
        }
    }

    fn write(gradient: &Gradient) -> Self {
        let (linear, radial) = match gradient.axis {
            GradientAxis::Linear { from, to } => {
                (Some(List([from.x, from.y, to.x, to.y].map(Number))), None)
            }
            GradientAxis::Radial { center, radius } => {
                (None, Some(List([center.x, center.y, radius.abs()].map(Number))))
            }
        };
        let stops = gradient.stops.iter().map(|&(at, color)| (Number(at), Hex(color)));
        Self { stops: stops.collect(), linear, radial }
    }
}
