//! `timelines`, in both directions, and the paths by which a file names nodes.

use super::Refusal;
use super::actions::{read_ease, write_ease};
use super::schema::check_opacity;
use super::values::{Angle, Area, Hex, Number, Object, Pair, Seconds, unless};
use crate::motion::{Ease, Property, Timeline};
use crate::{Error, NodeId, Scene};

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
        clip: Area,
        ease: String,
    }
}

impl TimelineKeys {
    pub fn add_to(self, scene: &mut Scene) -> Result<(), Refusal> {
        if scene.timelines().any(|(name, ..)| name == self.name) {
            return Err("another timeline has the same name".into());
        }
        let mut timeline = Timeline::new().with_looping(self.looping.unwrap_or(false));
        timeline.length = self.seconds.map(Into::into);
        for Object(track) in self.tracks.into_iter().flatten() {
            let node = find(scene, &track.node)?;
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
                }
                keys.into()
            });
            Some(TrackKeys { node: path(scene, *node)?, keys: keys.collect() }.into())
        });
        Self {
            name: name.to_owned(),
            autoplay: unless(playing, true),
            looping: unless(timeline.looping, false),
            seconds: timeline.length.map(Into::into),
            tracks: Some(tracks.collect()),
        }
    }
}

/// The node at `path`. If there is none, the error suggests the nearest.
pub(super) fn find(scene: &Scene, path: &str) -> Result<NodeId, Refusal> {
    scene.find(path).ok_or_else(|| {
        let paths: Vec<_> = scene.nodes.named_paths().take(1000).collect();
        Error::not_found("no node has the path", path, paths.iter().map(String::as_str)).into()
    })
}

/// `None` if the node was removed.
pub(super) fn path(scene: &Scene, node: NodeId) -> Option<String> {
    scene.node(node).map(|node| node.path_below_root())
}
