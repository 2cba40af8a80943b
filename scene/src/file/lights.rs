//! Reads and writes `light`, `occluder` and the camera's `light_quality`.

use glam::Vec2;

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::at_most_one;
use super::error::ValueError;
use super::image_source::ImageSource;
use super::values::{Angle, Count, Hex, List, Number, Object, Pair, non_default, pairs};
use crate::{Light, LightQuality, LightShape, Occluder};

keys! {
    LightKeys {
        range: Number;
        shape: Object<ShapeKeys>,
        samples: Count<u32>,
        color: Hex,
        intensity: Number,
        falloff: Number,
        cone: Angle,
        cone_softness: Number,
        height: Number,
        cookie: Object<ImageSource>,
    }
}
keys! { ShapeKeys { points: Vec<Pair>, disc: Number, segment: List<Pair, 2>, polygon: Vec<Pair>, samples: Count<u32> } }
keys! { OccluderKeys { points: Vec<Pair>; lit_inside: bool } }
keys! { QualityKeys { resolution: Number, max_samples: Count<u32>, smoothing: Count<u32>, bins: Count<u32> } }

impl LightKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Light, ValueError> {
        let shape = self.shape.map(|shape| *shape.0).unwrap_or_default();
        let points = |pairs: Vec<Pair>| pairs.into_iter().map(Vec2::from).collect();
        let samples = [("samples", self.samples), ("shape.samples", shape.samples)];
        let samples = at_most_one(samples, "give it once")?;
        let shapes = [
            ("points", shape.points.map(points).map(LightShape::Points)),
            ("disc", shape.disc.map(|radius| LightShape::Disc(radius.0))),
            ("segment", shape.segment.map(|ends| LightShape::Segment(ends.0.map(Vec2::from)))),
            ("polygon", shape.polygon.map(points).map(LightShape::Polygon)),
        ];
        let shape = at_most_one(shapes, "a light has one shape")?.unwrap_or(LightShape::Point);
        let default = Light::new(shape, self.range.0);
        let light = Light {
            samples: samples.map_or(default.samples, |it| it.0),
            color: self.color.map_or(default.color, |hex| hex.0),
            intensity: self.intensity.map_or(default.intensity, |it| it.0),
            falloff: self.falloff.map_or(default.falloff, |it| it.0),
            cone: self.cone.map_or(default.cone, |it| it.0),
            cone_softness: self.cone_softness.map_or(default.cone_softness, |it| it.0),
            height: self.height.map_or(default.height, |it| it.0),
            cookie: self.cookie.map(|it| assets.image(*it.0)).transpose()?,
            ..default
        };
        Ok(light.check().map(|()| light)?)
    }

    pub fn write(light: &Light, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        light.check().map_err(|cause| format!("light: {cause}"))?;
        let (default, mut shape) =
            (Light::new(LightShape::Point, light.range), ShapeKeys::default());
        match &light.shape {
            LightShape::Point => {}
            LightShape::Disc(radius) => shape.disc = Some(Number(*radius)),
            LightShape::Segment(ends) => shape.segment = Some(List(ends.map(Pair::from))),
            LightShape::Polygon(points) => shape.polygon = Some(pairs(points)),
            LightShape::Points(points) => shape.points = Some(pairs(points)),
        }
        Ok(Self {
            range: Number(light.range),
            shape: (light.shape != default.shape).then(|| shape.into()),
            samples: non_default(light.samples, default.samples).map(Count),
            color: non_default(light.color, default.color).map(Hex),
            intensity: non_default(light.intensity, default.intensity).map(Number),
            falloff: non_default(light.falloff, default.falloff).map(Number),
            cone: non_default(light.cone, default.cone).map(Angle),
            cone_softness: non_default(light.cone_softness, default.cone_softness).map(Number),
            height: non_default(light.height, default.height).map(Number),
            cookie: light.cookie.as_ref().map(|it| names.image(it)).transpose()?.map(Into::into),
        })
    }
}

impl OccluderKeys {
    pub fn read(self) -> Result<Occluder, ValueError> {
        Ok(Occluder::new(self.points)?.with_lit_inside(self.lit_inside.unwrap_or(false)))
    }

    pub fn write(occluder: &Occluder) -> Self {
        Self {
            points: pairs(occluder.points()),
            lit_inside: non_default(occluder.lit_inside(), false),
        }
    }
}

impl QualityKeys {
    pub fn read(self) -> LightQuality {
        let default = LightQuality::default();
        LightQuality {
            resolution: self.resolution.map_or(default.resolution, |it| it.0),
            max_samples: self.max_samples.map_or(default.max_samples, |it| it.0),
            smoothing: self.smoothing.map_or(default.smoothing, |it| it.0),
            bins: self.bins.map(|it| it.0),
        }
    }

    /// Returns `None` for the default quality, so that the key is left out.
    pub fn write(quality: LightQuality) -> Option<Self> {
        let default = LightQuality::default();
        (quality != default).then(|| Self {
            resolution: non_default(quality.resolution, default.resolution).map(Number),
            max_samples: non_default(quality.max_samples, default.max_samples).map(Count),
            smoothing: non_default(quality.smoothing, default.smoothing).map(Count),
            bins: quality.bins.map(Count),
        })
    }
}
