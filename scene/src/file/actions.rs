//! Reads and writes `actions`.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::{at_most_one, check_not_negative, check_opacity, check_share};
use super::clips::PlayKeys;
use super::error::ValueError;
use super::frames::{FrameKeys, read_frames, write_frames};
use super::parameters::NamedValueKeys;
use super::tracks::{read_ease, write_ease};
use super::values::{Angle, Count, Hex, Number, Object, Pair, RectValue, Seconds, non_default};
use crate::motion::{Action, Animation, Property, Step};

keys! {
    /// An action has exactly one key that says what it does. `seconds`, `ease` and `times` modify
    /// that.
    ActionKeys {
        move_by: Pair,
        move_to: Pair,
        rotate_by: Angle,
        rotate_to: Angle,
        scale_to: Pair,
        fade_to: Number,
        tint_to: Hex,
        flash_to: Hex,
        saturate_to: Number,
        fill_to: Number,
        scroll_by: Pair,
        scroll_to: Pair,
        parameter_to: Object<NamedValueKeys>,
        clip_to: RectValue,
        reveal_to: Number,
        visible: bool,
        delay: Seconds,
        remove: bool,
        play: Object<PlayKeys>,
        animation: String,
        normal_map: String,
        emissive_map: String,
        seconds: Seconds,
        ease: String,
        times: Count<u32>,
        frames: Vec<Object<FrameKeys>>,
        sequence: Vec<Object<ActionKeys>>,
        parallel: Vec<Object<ActionKeys>>,
        repeat: Object<ActionKeys>,
    }
}

impl ActionKeys {
    /// Builds the action. It recurses as deep as the actions nest, so it must run on a deep stack.
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Action, ValueError> {
        let seconds = self.seconds.map(f32::from);
        let change = |relative| {
            move |property| Step::Tween {
                property,
                relative,
                seconds: seconds.unwrap_or(0.0),
                ease: None,
            }
        };
        let mut parts = |parts: Option<Vec<Object<Self>>>| {
            let parts =
                parts.map(|parts| parts.into_iter().map(|part| part.0.read(assets)).collect());
            parts.transpose()
        };
        let (sequence, parallel) = (parts(self.sequence)?, parts(self.parallel)?);
        let repeated = self.repeat.map(|body| body.0.read(assets)).transpose()?;
        let frames = self.frames.map(|frames| read_frames(frames, seconds, assets)).transpose()?;
        let maps = [self.normal_map, self.emissive_map];
        if self.animation.is_none() && maps != [None, None] {
            return Err("a `normal_map` or an `emissive_map` belongs beside `animation`".into());
        }
        let named =
            self.animation.map(|name| read_named(&name, seconds, maps, assets)).transpose()?;
        let saturation =
            self.saturate_to.map(|to| check_not_negative("saturate_to", to)).transpose()?;
        let amount = self.fill_to.map(|to| check_share("fill", to)).transpose()?;
        let parameter = self.parameter_to.map(|keys| keys.0.read()).transpose()?;
        let played = self
            .play
            .map(|keys| keys.0.read(assets).map_err(|cause| cause.under("play")))
            .transpose()?;
        let choices = [
            ("move_by", self.move_by.map(|by| Property::Position(by.into())).map(change(true))),
            ("move_to", self.move_to.map(|to| Property::Position(to.into())).map(change(false))),
            ("rotate_by", self.rotate_by.map(|by| Property::Rotation(by.0)).map(change(true))),
            ("rotate_to", self.rotate_to.map(|to| Property::Rotation(to.0)).map(change(false))),
            ("scale_to", self.scale_to.map(|to| Property::Scale(to.into())).map(change(false))),
            (
                "fade_to",
                self.fade_to
                    .map(check_opacity)
                    .transpose()?
                    .map(Property::Opacity)
                    .map(change(false)),
            ),
            ("tint_to", self.tint_to.map(|to| Property::Tint(to.0)).map(change(false))),
            ("flash_to", self.flash_to.map(|to| Property::Flash(to.0)).map(change(false))),
            ("saturate_to", saturation.map(Property::Saturation).map(change(false))),
            ("fill_to", amount.map(Property::Fill).map(change(false))),
            ("scroll_by", self.scroll_by.map(|by| Property::Scroll(by.into())).map(change(true))),
            ("scroll_to", self.scroll_to.map(|to| Property::Scroll(to.into())).map(change(false))),
            ("parameter_to", parameter.map(change(false))),
            ("clip_to", self.clip_to.map(|to| Property::Clip(to.into())).map(change(false))),
            ("reveal_to", self.reveal_to.map(|to| Property::Reveal(to.0)).map(change(false))),
            ("visible", self.visible.map(Property::Visible).map(change(false))),
            ("delay", self.delay.map(|seconds| Step::Delay(seconds.into()))),
            (
                "remove",
                self.remove.map(|remove| if remove { Step::Remove } else { Step::Delay(0.0) }),
            ),
            ("play", played.map(|(playback, is_queued)| Step::Play(playback.into(), is_queued))),
            ("animation", named.map(Step::Animate)),
            ("frames", frames.map(Step::Animate)),
            ("sequence", sequence.map(Step::Sequence)),
            ("parallel", parallel.map(Step::Parallel)),
            (
                "repeat",
                repeated.map(|body| Step::Repeat(Box::new(body), self.times.map(|it| it.0))),
            ),
        ];
        let step = at_most_one(choices, "put them in a `sequence` or a `parallel`")?;
        let step = step.ok_or("an action needs a key that says what it does, such as `move_by`")?;
        if seconds.is_some() && !matches!(step, Step::Tween { .. } | Step::Animate(_)) {
            return Err("`seconds` belongs on a change or an animation".into());
        } else if self.times.is_some() && !matches!(step, Step::Repeat(..)) {
            return Err("`times` belongs beside `repeat`".into());
        }
        Ok(match self.ease {
            Some(word) => Action(step).ease(read_ease(&word)?),
            None => Action(step),
        })
    }

    pub fn write(action: &Action, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let mut keys = Self::default();
        let mut parts = |parts: &[Action]| -> Result<Vec<_>, ValueError> {
            parts.iter().map(|part| Self::write(part, names).map(Object::from)).collect()
        };
        match &action.0 {
            &Step::Tween { property, relative, seconds, ease } => {
                (keys.seconds, keys.ease) =
                    (non_default(seconds, 0.0).map(Into::into), ease.and_then(write_ease));
                match (property, relative) {
                    (Property::Position(by), true) => keys.move_by = Some(by.into()),
                    (Property::Position(to), _) => keys.move_to = Some(to.into()),
                    (Property::Rotation(by), true) => keys.rotate_by = Some(Angle(by)),
                    (Property::Rotation(to), _) => keys.rotate_to = Some(Angle(to)),
                    (Property::Scale(to), _) => keys.scale_to = Some(to.into()),
                    (Property::Opacity(to), _) => keys.fade_to = Some(Number(to.clamp(0.0, 1.0))),
                    (Property::Tint(to), _) => keys.tint_to = Some(Hex(to)),
                    (Property::Visible(to), _) => keys.visible = Some(to),
                    (Property::Clip(to), _) => keys.clip_to = Some(to.into()),
                    (Property::Reveal(to), _) => keys.reveal_to = Some(Number(to)),
                    (Property::Flash(to), _) => keys.flash_to = Some(Hex(to)),
                    (Property::Saturation(to), _) => keys.saturate_to = Some(Number(to.max(0.0))),
                    (Property::Fill(to), _) => keys.fill_to = Some(Number(to.clamp(0.0, 1.0))),
                    (Property::Scroll(by), true) => keys.scroll_by = Some(by.into()),
                    (Property::Scroll(to), _) => keys.scroll_to = Some(to.into()),
                    (Property::Parameter(to), _) => {
                        keys.parameter_to = Some(NamedValueKeys::write(to).into())
                    }
                }
            }
            &Step::Delay(seconds) => keys.delay = Some(seconds.into()),
            Step::Remove => keys.remove = Some(true),
            Step::Sequence(all) => keys.sequence = Some(parts(all)?),
            Step::Parallel(all) => keys.parallel = Some(parts(all)?),
            Step::Repeat(body, times) => {
                (keys.repeat, keys.times) =
                    (Some(Self::write(body, names)?.into()), times.map(Count))
            }
            Step::Animate(animation) => keys.frames = Some(write_frames(animation, names)?),
            Step::Play(playback, is_queued) => {
                keys.play = Some(PlayKeys::write(playback, *is_queued, names)?.into())
            }
        }
        Ok(keys)
    }
}

fn read_named(
    name: &str,
    seconds: Option<f32>,
    maps: [Option<String>; 2],
    assets: &mut AssetCache<'_>,
) -> Result<Animation, ValueError> {
    let found = assets.animation(name)?;
    let frames = found.frames().iter().map(|(sprite, own)| {
        Ok((assets.with_maps(sprite.image(), maps.clone())?, seconds.unwrap_or(*own)))
    });
    Ok(Animation::timed(frames.collect::<Result<Vec<_>, ValueError>>()?))
}
