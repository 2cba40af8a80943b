//! Reads and writes `timelines`.

use super::error::ValueError;
use super::node_paths;
use super::tracks::{KeyKeys, read_keys, write_keys};
use super::values::{Object, Seconds, non_default};
use crate::Scene;
use crate::motion::Timeline;

keys! {
    TimelineKeys { name: String; autoplay: bool, looping: bool, seconds: Seconds, tracks: Vec<Object<TrackKeys>> }
}

keys! { TrackKeys { node: String, keys: Vec<Object<KeyKeys>>; } }

impl TimelineKeys {
    pub fn add_to(self, scene: &mut Scene) -> Result<(), ValueError> {
        if scene.motion.has_timeline(&self.name) {
            return Err("another timeline has the same name".into());
        }
        let mut timeline = Timeline::new().with_looping(self.looping.unwrap_or(false));
        timeline.length = self.seconds.map(Into::into);
        for Object(track) in self.tracks.into_iter().flatten() {
            let node = node_paths::find(scene, &track.node)?;
            for key in read_keys(&track.node, track.keys)? {
                timeline = timeline.with_key(node, key.time, key.value, key.ease);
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
        let tracks = timeline.keys.tracks.iter().filter_map(|(node, keys)| {
            Some(TrackKeys { node: node_paths::path(scene, *node)?, keys: write_keys(keys) }.into())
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
