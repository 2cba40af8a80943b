//! Reads and writes `clips`, and the action `play`.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::error::ValueError;
use super::frames::{FrameKeys, read_frames, write_frames};
use super::tracks::{KeyKeys, read_keys, write_keys};
use super::values::{Count, Number, Object, Seconds, non_default, non_empty};
use crate::motion::{AnimationClip, Playback};

keys! {
    ClipKeys { name: String; looping: bool, seconds: Seconds, tracks: Vec<Object<ClipTrackKeys>>, events: Vec<Object<EventKeys>> }
}

keys! { ClipTrackKeys { node: String, keys: Vec<Object<KeyKeys>>, frames: Vec<Object<FrameKeys>> } }

keys! { EventKeys { time: Seconds, name: String; } }

keys! {
    PlayKeys {
        clip: String;
        armature: String,
        queued: bool,
        track: Count<u8>,
        only: Vec<String>,
        fade: Seconds,
        speed: Number,
        start: Seconds,
        looping: bool,
        times: Count<u32>,
        ping_pong: bool,
    }
}

impl ClipKeys {
    pub fn add_to(self, assets: &mut AssetCache<'_>) -> Result<(), ValueError> {
        // Saving numbers the clips that have the same name.
        let own_name = self
            .name
            .rsplit_once('#')
            .filter(|it| it.1.parse::<u32>().is_ok())
            .map_or(&*self.name, |it| it.0);
        let mut clip = AnimationClip::new(own_name).with_looping(self.looping.unwrap_or(false));
        for Object(track) in self.tracks.into_iter().flatten() {
            let path = track.node.unwrap_or_default();
            for key in read_keys(&path, track.keys.unwrap_or_default())? {
                clip = clip.with_key(&path, key.time, key.value, key.ease);
            }
            if let Some(frames) = track.frames {
                clip = clip.with_frames(&path, &read_frames(frames, None, assets)?);
            }
        }
        let clip = self
            .events
            .into_iter()
            .flatten()
            .fold(clip, |clip, Object(event)| clip.with_event(event.time.into(), &event.name));
        let clip = self.seconds.map(Into::into).into_iter().fold(clip, AnimationClip::with_seconds);
        match assets.clips.insert(self.name, clip) {
            Some(_) => Err("another clip has the same name".into()),
            None => Ok(()),
        }
    }

    pub fn write(
        name: String,
        clip: &AnimationClip,
        names: &mut AssetNames<'_>,
    ) -> Result<Self, ValueError> {
        let of_node = |path: &String| ClipTrackKeys {
            node: non_default(path.clone(), String::new()),
            ..ClipTrackKeys::default()
        };
        let mut tracks = Vec::from_iter(clip.0.keys.tracks.iter().map(|(path, keys)| {
            ClipTrackKeys { keys: Some(write_keys(keys)), ..of_node(path) }.into()
        }));
        for (path, animation) in &clip.0.frames {
            tracks.push(
                ClipTrackKeys { frames: Some(write_frames(animation, names)?), ..of_node(path) }
                    .into(),
            );
        }
        let events =
            clip.0.markers.iter().map(|it| {
                EventKeys { time: (it.time as f32).into(), name: it.name.clone() }.into()
            });
        Ok(Self {
            name,
            looping: clip.0.times.is_none().then_some(true),
            seconds: clip.0.length.map(Into::into),
            tracks: non_empty(tracks),
            events: non_empty(events.collect()),
        })
    }
}

impl PlayKeys {
    /// Returns the playback, and whether it is queued.
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<(Playback, bool), ValueError> {
        let playback = Playback::new(&assets.clip(&self.clip, self.armature.as_deref())?);
        let times = match (self.looping, self.times) {
            (Some(true), Some(_)) => {
                return Err("`looping` and `times` contradict each other; keep one".into());
            }
            (_, Some(Count(0))) => return Err("`times` must be at least 1".into()),
            (_, Some(Count(times))) => Some(times),
            (Some(looping), None) => (!looping).then_some(1),
            (None, None) => playback.times,
        };
        let playback = Playback {
            speed: self.speed.map_or(1.0, |it| it.0),
            times,
            is_ping_pong: self.ping_pong.unwrap_or(false),
            fade: self.fade.map(Into::into),
            start: self.start.map(Into::into),
            track: self.track.map(|it| it.0),
            only: self.only.unwrap_or_default(),
            ..playback
        };
        Ok((playback, self.queued.unwrap_or(false)))
    }

    pub fn write(
        playback: &Playback,
        is_queued: bool,
        names: &mut AssetNames<'_>,
    ) -> Result<Self, ValueError> {
        let ((clip, armature), times) =
            (names.clip(&playback.clip)?, non_default(playback.times, playback.clip.0.times));
        Ok(Self {
            clip,
            armature,
            queued: non_default(is_queued, false),
            track: playback.track.filter(|&it| it > 0).map(Count),
            only: non_empty(playback.only.clone()),
            fade: playback.fade.map(Into::into),
            speed: non_default(playback.speed, 1.0).map(Number),
            start: playback.start.map(Into::into),
            looping: (times == Some(None)).then_some(true),
            times: times.flatten().map(Count),
            ping_pong: non_default(playback.is_ping_pong, false),
        })
    }
}
