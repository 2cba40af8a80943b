//! Reads and writes the `frames` of an action or a clip.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::drawables::{Region, read_region, write_region};
use super::error::ValueError;
use super::image_source::image_keys;
use super::values::{Object, Seconds};
use crate::motion::Animation;

image_keys! { FrameKeys { region: Region, seconds: Seconds } }

pub(super) fn read_frames(
    frames: Vec<Object<FrameKeys>>,
    seconds: Option<f32>,
    assets: &mut AssetCache<'_>,
) -> Result<Animation, ValueError> {
    let frames = frames.into_iter().map(|Object(mut keys)| {
        let sprite = read_region(&assets.image(keys.take_source())?, keys.region)?;
        Ok((sprite, keys.seconds.map(f32::from).or(seconds).unwrap_or(Animation::FRAME_SECONDS)))
    });
    Ok(Animation::timed(frames.collect::<Result<Vec<_>, ValueError>>()?))
}

pub(super) fn write_frames(
    animation: &Animation,
    names: &mut AssetNames<'_>,
) -> Result<Vec<Object<FrameKeys>>, ValueError> {
    let frames = animation.frames().iter().map(|(sprite, seconds)| {
        let (region, seconds) = (write_region(sprite)?, Some((*seconds).into()));
        Ok(FrameKeys { region, seconds, ..FrameKeys::from_source(names.image(sprite.image())?) }
            .into())
    });
    frames.collect()
}
