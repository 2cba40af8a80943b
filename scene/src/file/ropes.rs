//! Reads and writes `rope` and `trail`.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::check_not_negative;
use super::enum_names::FilterName;
use super::error::ValueError;
use super::image_source::image_keys;
use super::values::{Hex, Number, Pair, Seconds, non_default, pairs};
use crate::{Color, Rope};

image_keys! {
    RopeKeys {
        points: Vec<Pair>,
        seconds: Seconds,
        width: Number,
        end_width: Number,
        color: Hex,
        end_color: Hex,
        filter: FilterName,
    }
}

impl RopeKeys {
    pub fn read(mut self, assets: &mut AssetCache<'_>) -> Result<Rope, ValueError> {
        match (self.points.take(), self.seconds) {
            (Some(points), None) => self.finish(|width| Rope::new(points, width), assets),
            _ => Err("it needs `points`, and only a `trail` has `seconds`".into()),
        }
    }

    pub fn read_trail(self, assets: &mut AssetCache<'_>) -> Result<Rope, ValueError> {
        match (&self.points, self.seconds) {
            (None, Some(seconds)) => {
                self.finish(|width| Rope::trail(seconds.into(), width), assets)
            }
            _ => Err("it needs `seconds`, and only a `rope` has `points`".into()),
        }
    }

    /// Reads the keys that ropes and trails share.
    fn finish(
        mut self,
        new: impl FnOnce(f32) -> Rope,
        assets: &mut AssetCache<'_>,
    ) -> Result<Rope, ValueError> {
        let rope = new(check_not_negative("width", self.width.unwrap_or(Number(1.0)))?);
        let [start, end] = rope.widths();
        let end = check_not_negative("end_width", self.end_width.unwrap_or(Number(end)))?;
        let color = self.color.map_or(Color::WHITE, |hex| hex.0);
        let rope = rope
            .with_widths(start, end)
            .with_colors(color, self.end_color.map_or(color, |hex| hex.0));
        let rope = self.filter.map(Into::into).into_iter().fold(rope, Rope::with_filter);
        Ok(assets.optional_image(self.take_source())?.iter().fold(rope, Rope::with_image))
    }

    pub fn write(rope: &Rope, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let ([width, end_width], [color, end_color]) =
            (rope.widths().map(|it| it.max(0.0)), rope.colors());
        let seconds = rope.trail_seconds().map(|seconds| seconds.max(0.0));
        Ok(Self {
            points: seconds.is_none().then(|| pairs(rope.points())),
            seconds: seconds.map(Into::into),
            width: Some(Number(width)),
            end_width: non_default(end_width, if seconds.is_some() { 0.0 } else { width })
                .map(Number),
            color: non_default(color, Color::WHITE).map(Hex),
            end_color: non_default(end_color, color).map(Hex),
            filter: rope.explicit_filter().map(Into::into),
            ..Self::from_source(
                rope.image().map(|it| names.image(it)).transpose()?.unwrap_or_default(),
            )
        })
    }
}
