//! Reads and writes `timelines`.

use super::actions::{read_ease, write_ease};
use super::checks::{check_not_negative, check_opacity, check_share};
use super::error::ValueError;
use super::node_paths;
use super::parameters::NamedValueKeys;
use super::values::{Angle, Hex, Number, Object, Pair, RectValue, Seconds, non_default};
use crate::Scene;
use crate::motion::{Ease, Property, Timeline};

keys! {
    TimelineKeys { name: String; autoplay: bool, looping: bool, seconds: Seconds, tracks: Vec<Object<TrackKeys>> }
}

keys! { TrackKeys { node: String, keys: Vec<Object<KeyKeys>>; } }

keys! {
    KeyKeys {
        time: Seconds,
        position: Pair,
        rotation: Angle,
        scale: Pair,
        opacity: Number,
        tint: Hex,
        visible: bool,
        clip: RectValue,
        reveal: Number,
        flash: Hex,
        saturation: Number,
        fill: Number,
        scroll: Pair,
        parameter: Object<NamedValueKeys>,
        ease: String,
    }
}

impl TimelineKeys {
    pub fn add_to(self, scene: &mut Scene) -> Result<(), ValueError> {
        if scene.motion.has_timeline(&self.name) {
            return Err("another timeline has the same name".into());
        }
        let mut timeline = Timeline::new().with_looping(self.looping.unwrap_or(false));
        timeline.length = self.seconds.map(Into::into);
        for Object(track) in self.tracks.into_iter().flatten() {
            let node = node_paths::find(scene, &track.node)?;
            for Object(key) in track.keys {
                let time =
                    key.time.ok_or_else(|| format!("a key of {:?} has no `time`", track.node))?;
                let ease = key.ease.as_deref().map_or(Ok(Ease::Linear), read_ease)?;
                let values = [
                    key.position.map(|value| Property::Position(value.into())),
                    key.rotation.map(|value| Property::Rotation(value.0)),
                    key.scale.map(|value| Property::Scale(value.into())),
                    key.opacity.map(check_opacity).transpose()?.map(Property::Opacity),
                    key.tint.map(|value| Property::Tint(value.0)),
                    key.visible.map(Property::Visible),
                    key.clip.map(|value| Property::Clip(value.into())),
                    key.reveal.map(|value| Property::Reveal(value.0)),
                    key.flash.map(|value| Property::Flash(value.0)),
                    key.saturation
                        .map(|it| check_not_negative("saturation", it))
                        .transpose()?
                        .map(Property::Saturation),
                    key.fill.map(|it| check_share("fill", it)).transpose()?.map(Property::Fill),
                    key.scroll.map(|value| Property::Scroll(value.into())),
                    key.parameter.map(|keys| keys.0.read()).transpose()?,
                ];
                for value in values.into_iter().flatten() {
                    timeline = timeline.with_key(node, time.into(), value, ease);
                }
            }
        }
        scene.add_timeline(&self.name, timeline);
        if self.autoplay.unwrap_or(true) {
            scene.play_timeline(&self.name)?;
        }
        Ok(())
    }

    /// Tracks of nodes that were removed are left out.
    pub fn write(scene: &Scene, name: &str, timeline: &Timeline, playing: bool) -> Self {
        let tracks = timeline.tracks.iter().filter_map(|(node, keys)| {
            let keys = keys.iter().map(|key| {
                let mut keys = KeyKeys {
                    time: Some(key.time.into()),
                    ease: write_ease(key.ease),
                    ..KeyKeys::default()
                };
                match key.value {
                    Property::Position(value) => keys.position = Some(value.into()),
                    Property::Rotation(value) => keys.rotation = Some(Angle(value)),
                    Property::Scale(value) => keys.scale = Some(value.into()),
                    Property::Opacity(value) => keys.opacity = Some(Number(value.clamp(0.0, 1.0))),
                    Property::Tint(value) => keys.tint = Some(Hex(value)),
                    Property::Visible(value) => keys.visible = Some(value),
                    Property::Clip(value) => keys.clip = Some(value.into()),
                    Property::Reveal(value) => keys.reveal = Some(Number(value)),
                    Property::Flash(value) => keys.flash = Some(Hex(value)),
                    Property::Saturation(value) => keys.saturation = Some(Number(value.max(0.0))),
                    Property::Fill(value) => keys.fill = Some(Number(value.clamp(0.0, 1.0))),
                    Property::Scroll(value) => keys.scroll = Some(value.into()),
                    Property::Parameter(value) => {
                        keys.parameter = Some(NamedValueKeys::write(value).into())
                    }
                }
                keys.into()
            });
            Some(TrackKeys { node: node_paths::path(scene, *node)?, keys: keys.collect() }.into())
        });
        Self {
            name: name.to_owned(),
            autoplay: non_default(playing, true),
            looping: non_default(timeline.looping, false),
            seconds: timeline.length.map(Into::into),
            tracks: Some(tracks.collect()),
        }
    }
}
