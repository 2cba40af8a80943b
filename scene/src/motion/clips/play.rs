//! One run of a clip: its time, its rounds and its fade.

use std::sync::Arc;

use hitofude_formats::skeleton::Time;

use crate::NodeId;
use crate::motion::time::has_reached;
use crate::motion::{AnimationClip, Playback};
use crate::skeleton::{Layer, Library};

/// A longer step passes this many rounds one by one, and skips the events of the others.
const MOST_ROUNDS: f64 = 64.0;

/// Time runs this share ahead, so that five steps of 1/60 s reach the second frame of 24 a second however they were rounded.
const SLACK: f64 = 1e-6;

/// A calm stretch ends this share of the clip before the next event.
const CALM_MARGIN: f64 = 1e-3;

#[derive(Debug)]
pub(super) struct Play {
    pub playback: Playback,
    pub track: u8,
    /// In the clip's seconds.
    pub time: f64,
    round: u32,
    /// Whether its last speed other than 0 was negative.
    is_reversed: bool,
    /// Whether this is one of the rounds that a ping-pong plays the other way.
    is_returning: bool,
    /// Whether the events at `time` itself are still to come.
    is_fresh: bool,
    pub has_ended: bool,
    /// The seconds since then.
    pub overtime: f64,
    pub is_paused: bool,
    /// It has no clip to speak of, and fades the others out.
    pub is_release: bool,
    /// The seconds that its fade takes, and those that are left.
    pub fade: [f32; 2],
    /// These two are as in a [`Layer`].
    pub weight: f32,
    pub is_lead: bool,
    pub bones: Option<Arc<[bool]>>,
    /// The channel of each of the clip's tracks of keys, and the node of each of its frame animations.
    pub channels: Vec<Option<usize>>,
    pub shown_on: Vec<Option<NodeId>>,
}

/// Why a step stopped early. Each has the seconds that were left.
pub(super) enum Stop {
    Ended(f64),
    /// With the animation to go on with.
    Handover(usize, f64),
}

impl Play {
    pub fn new(playback: Playback, track: u8, fade: f32) -> Self {
        let length = playback.clip.length();
        let start = if playback.speed < 0.0 { length } else { 0.0 };
        Self {
            time: playback.start.map_or(start, |it| length.min(it.into())),
            is_reversed: playback.speed < 0.0,
            playback,
            track,
            round: 0,
            is_returning: false,
            is_fresh: true,
            has_ended: false,
            overtime: 0.0,
            is_paused: false,
            is_release: false,
            fade: [fade; 2],
            weight: 0.0,
            is_lead: false,
            bones: None,
            channels: Vec::new(),
            shown_on: Vec::new(),
        }
    }

    pub fn seek(&mut self, seconds: f64) {
        (self.time, self.is_fresh, self.has_ended) =
            (seconds.min(self.playback.clip.length()), true, self.is_release);
    }

    /// One that has ended goes on if this turns it round.
    pub fn set_speed(&mut self, speed: f32) {
        let is_reversed = if speed == 0.0 { self.is_reversed } else { speed < 0.0 };
        self.has_ended &= is_reversed == self.is_reversed;
        (self.playback.speed, self.is_reversed) = (speed, is_reversed);
    }

    /// How much of its track it has taken over.
    #[inline]
    pub fn presence(&self) -> f32 {
        if self.fade[1] > 0.0 { 1.0 - self.fade[1] / self.fade[0] } else { 1.0 }
    }

    /// Moves it on, and calls `passed` with its clip and the index of each event. If another clip waits for it, one that would repeat for ever ends with
    /// its present round.
    #[inline]
    pub fn step(
        &mut self,
        seconds: f64,
        is_awaited: bool,
        mut passed: impl FnMut(&AnimationClip, usize),
    ) -> Option<Stop> {
        let (length, speed) = (self.playback.clip.length(), f64::from(self.playback.speed));
        let mut way = seconds * speed.abs();
        let (is_still, is_last_round) = (way == 0.0, is_awaited && self.playback.times.is_none());
        if way > MOST_ROUNDS * length && length > 0.0 && !is_last_round {
            let left =
                self.playback.times.map_or(f64::INFINITY, |times| f64::from(times - self.round));
            // An even number of rounds leaves a ping-pong facing the same way.
            let skipped = (((way / length).min(left) - MOST_ROUNDS) / 2.0).max(0.0).floor() * 2.0;
            (way, self.round) = (
                (way - skipped * length).min((MOST_ROUNDS + 4.0) * length),
                self.round.saturating_add(skipped as u32),
            );
        }
        let in_seconds = |way: f64| if speed == 0.0 { 0.0 } else { way.max(0.0) / speed.abs() };
        loop {
            let (from, is_forward) = (self.time, self.is_reversed == self.is_returning);
            let gone = if is_forward { from } else { length - from };
            let is_round_over = has_reached(gone + way, length);
            let reached = if is_round_over { length } else { gone + way };
            self.time = if is_forward { reached } else { length - reached };

            let (markers, is_fresh) =
                (&self.playback.clip.0.markers, std::mem::take(&mut self.is_fresh));
            for index in
                (0..markers.len()).map(|at| if is_forward { at } else { markers.len() - 1 - at })
            {
                let at =
                    if is_forward { markers[index].time } else { length - markers[index].time };
                let is_behind =
                    if is_fresh { at < gone * (1.0 - SLACK) } else { has_reached(gone, at) };
                match markers[index].handover {
                    _ if is_behind || !has_reached(reached, at) => {}
                    Some(next) if is_forward && !is_awaited => {
                        return Some(Stop::Handover(next, in_seconds(gone + way - at)));
                    }
                    Some(_) => {}
                    None => passed(&self.playback.clip, index),
                }
            }
            if !is_round_over {
                return None;
            }
            way = (gone + way - length).max(0.0);
            if is_last_round || self.playback.times.is_some_and(|times| self.round >= times - 1) {
                (self.has_ended, self.overtime) = (true, in_seconds(way));
                return Some(Stop::Ended(self.overtime));
            } else if length == 0.0 {
                // Rounds that take no time pass one in each step.
                self.round = self.round.saturating_add(1);
                return None;
            } else if is_still {
                return None;
            }
            self.round = self.round.saturating_add(1);
            match self.playback.is_ping_pong {
                true => self.is_returning = !self.is_returning,
                false => (self.time, self.is_fresh) = (length - self.time, true),
            }
        }
    }

    /// The seconds for which nothing but its time will change: it passes no event, and its round does not end.
    pub fn calm_seconds(&self) -> f64 {
        if self.is_paused || self.has_ended || self.is_fresh || self.fade[1] > 0.0 {
            return 0.0;
        }
        let (length, is_forward) =
            (self.playback.clip.length(), self.is_reversed == self.is_returning);
        let ahead = |time: f64| if is_forward { time - self.time } else { self.time - time };
        let events =
            self.playback.clip.0.markers.iter().map(|it| ahead(it.time)).filter(|&it| it > 0.0);
        // `has_reached` lets an event pass a little early.
        (events.fold(ahead(if is_forward { length } else { 0.0 }), f64::min) - CALM_MARGIN * length)
            / f64::from(self.playback.speed.abs())
    }

    /// The seconds of its clip that pass in one of the scene's.
    pub fn pace(&self) -> f64 {
        f64::from(self.playback.speed) * if self.is_returning { -1.0 } else { 1.0 }
    }

    /// The time at which its keys and frames are sampled.
    #[inline]
    pub fn sampled_time(&self) -> f64 {
        self.time * (1.0 + SLACK)
    }

    /// Whether its clip is from that skeleton file.
    #[inline]
    pub fn is_of(&self, library: *const Library) -> bool {
        self.playback.clip.0.skeletal.as_ref().is_some_and(|it| Arc::as_ptr(&it.library) == library)
    }

    /// What it adds to a skeleton, if its clip is one for that.
    #[inline]
    pub fn layer(&self) -> Option<Layer> {
        let skeletal = self.playback.clip.0.skeletal.as_ref()?;
        let (frames, rate) = skeletal.frames;
        let rounds = if self.has_ended || self.playback.is_ping_pong {
            Some(self.round.saturating_add(1))
        } else {
            self.playback.times
        };
        Some(Layer {
            armature: skeletal.armature,
            animation: skeletal.animation,
            time: Time {
                frame: (self.sampled_time() * rate).min(frames),
                round: self.round,
                rounds,
            },
            track: self.track,
            weight: self.weight,
            is_lead: self.is_lead,
            only: self.bones.clone(),
        })
    }
}
