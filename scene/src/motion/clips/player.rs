//! The clips of one node: its tracks, their fades and their queues.

use std::collections::VecDeque;
use std::sync::Arc;

use super::channels::Channels;
use super::event::ClipEvent;
use super::play::{Play, Stop};
use crate::NodeId;
use crate::graph::{NodeIndex, NodeStore};
use crate::limits::CLIP_EVENTS;
use crate::motion::{AnimationClip, Playback};

/// A track blends at most this many clips. A further one pushes out the oldest.
const MOST_FADING: usize = 8;

/// Clips that hand over to each other in no time do so this often in one step.
const MOST_HANDOVERS: u32 = 64;

#[derive(Debug)]
pub(super) struct Player {
    pub node: NodeId,
    /// In order of their tracks, and then of their age. The newest of a track is its *current* one.
    pub plays: Vec<Play>,
    /// Each has its track.
    pub queue: VecDeque<Playback>,
    channels: Channels,
    /// Whether `plays` has other members than when the channels were bound.
    is_unbound: bool,
    calm: Calm,
}

/// While one clip plays alone on a skeleton, most steps only move the time of that skeleton's one layer.
#[derive(Debug, Default)]
struct Calm {
    /// For how much longer that is so.
    seconds: f64,
    /// The clip's seconds in one of the scene's, and its frames in one of its own.
    pace: f64,
    frame_rate: f64,
}

/// A step of time, and where it reports.
pub(super) struct Step<'a> {
    pub nodes: &'a mut NodeStore,
    pub events: &'a mut VecDeque<ClipEvent>,
    pub seconds: f64,
    /// If it is set, the other tracks stand still, and the nodes are written even if nothing moves.
    pub track: Option<u8>,
}

impl Player {
    pub fn new(node: NodeId) -> Self {
        Self {
            node,
            plays: Vec::new(),
            queue: VecDeque::new(),
            channels: Channels::default(),
            is_unbound: false,
            calm: Calm::default(),
        }
    }

    pub fn on_track(&mut self, track: u8) -> &mut [Play] {
        let [start, end] = [u16::from(track), u16::from(track) + 1]
            .map(|it| self.plays.partition_point(|play| u16::from(play.track) < it));
        &mut self.plays[start..end]
    }

    /// Makes `playback` the current play of its track, and returns its place.
    pub fn start(&mut self, nodes: &mut NodeStore, row: NodeIndex, playback: Playback) -> usize {
        let track = playback.track.unwrap_or(0);
        let takes_over = track > 0 || !self.on_track(track).is_empty();
        let fade = playback.fade.unwrap_or(if takes_over { playback.clip.0.fade } else { 0.0 });
        let mut play = Play::new(playback, track, fade);
        play.bones = bones_of(&play.playback, nodes, row);
        self.insert(play)
    }

    /// Fades a track out.
    pub fn release(&mut self, track: u8, fade: f32) -> usize {
        let mut play = Play::new(AnimationClip::new("").into(), track, fade);
        (play.is_release, play.has_ended) = (true, true);
        self.insert(play)
    }

    fn insert(&mut self, play: Play) -> usize {
        let (count, mut end) = (
            self.on_track(play.track).len(),
            self.plays.partition_point(|it| it.track <= play.track),
        );
        if count == MOST_FADING {
            self.plays.remove(end - count);
            end -= 1;
        }
        // Most nodes never have a second, and the list would make room for four.
        self.plays.reserve_exact(1);
        self.plays.insert(end, play);
        self.is_unbound = true;
        end
    }

    /// Takes a step in which only the time changes. If this is no such step it returns false, and has done nothing.
    #[inline]
    pub fn glide(&mut self, row: NodeIndex, nodes: &mut NodeStore, seconds: f64) -> bool {
        if seconds > 0.0
            && seconds < self.calm.seconds
            && let [play] = &mut self.plays[..]
            && let Some(layer) = nodes.skeleton_mut(row).and_then(|it| it.sole_layer_mut())
            // It is not so if the node has been given another skeleton.
            && layer.time.frame == play.sampled_time() * self.calm.frame_rate
        {
            self.calm.seconds -= seconds;
            play.time += seconds * self.calm.pace;
            layer.time.frame = play.sampled_time() * self.calm.frame_rate;
            return true;
        }
        false
    }

    pub fn advance(&mut self, row: NodeIndex, step: &mut Step<'_>) {
        let (mut at, mut seconds, mut handovers, mut has_moved) =
            (0, step.seconds, 0, step.track.is_some());
        while at < self.plays.len() {
            let track = self.plays[at].track;
            let is_current = self.plays.get(at + 1).is_none_or(|next| next.track != track);
            let (play, node) = (&mut self.plays[at], self.node);
            at += 1;
            let own = std::mem::replace(&mut seconds, step.seconds);
            if play.is_paused || step.track.is_some_and(|it| it != track || !is_current) {
                continue;
            }
            has_moved |= own > 0.0 && (play.fade[1] > 0.0 || !play.has_ended);
            play.fade[1] -= own as f32;
            let queued = self.queue.iter().position(|it| is_current && it.track == Some(track));
            let was_over = play.has_ended;
            play.overtime += if was_over { own } else { 0.0 };
            let mut report = |clip: &AnimationClip, marker| {
                if is_current {
                    step.events.drain(..(step.events.len() + 1).saturating_sub(CLIP_EVENTS));
                    step.events.push_back(ClipEvent { node, track, clip: clip.clone(), marker });
                }
            };
            let stop = match was_over {
                true => queued.map(|_| Stop::Ended(own)),
                false => {
                    play.step(own, queued.is_some(), |clip, marker| report(clip, Some(marker)))
                }
            };
            if play.has_ended && !was_over {
                report(&play.playback.clip, None);
            }
            if !is_current {
                continue;
            }
            match stop {
                Some(Stop::Handover(animation, left)) if handovers < MOST_HANDOVERS => {
                    let Some(own) = &play.playback.clip.0.skeletal else { continue };
                    let clip = AnimationClip::skeletal(&own.library, own.armature, animation);
                    let next = Playback {
                        times: clip.0.times,
                        clip,
                        fade: None,
                        start: None,
                        ..play.playback.clone()
                    };
                    (at, seconds, handovers) =
                        (self.start(step.nodes, row, next), left, handovers + 1);
                }
                Some(Stop::Ended(left)) => match queued.and_then(|it| self.queue.remove(it)) {
                    Some(next) => (at, seconds) = (self.start(step.nodes, row, next), left),
                    None if track > 0 => {
                        let fade = play.fade[0];
                        (at, seconds) = (self.release(track, fade), left);
                    }
                    None => {}
                },
                _ => {}
            }
        }
        if has_moved || self.is_unbound || self.has_lost_its_pose(step.nodes, row) {
            self.write(step.nodes, row);
        }
        self.calm = Calm::default();
        if let [play] = &self.plays[..]
            && let Some(skeletal) = &play.playback.clip.0.skeletal
            && step.nodes.skeleton(row).is_some_and(|it| play.is_of(Arc::as_ptr(&it.rig().library)))
            && self.channels.is_empty()
            && play.pace() != 0.0
        {
            self.calm = Calm {
                seconds: play.calm_seconds(),
                pace: play.pace(),
                frame_rate: skeletal.frames.1,
            };
        }
    }

    /// Whether the node has been given a new skeleton that one of the plays is for.
    fn has_lost_its_pose(&self, nodes: &NodeStore, row: NodeIndex) -> bool {
        nodes.skeleton(row).is_some_and(|it| {
            it.layers().is_empty()
                && self.plays.iter().any(|play| play.is_of(Arc::as_ptr(&it.rig().library)))
        })
    }

    #[inline]
    fn write(&mut self, nodes: &mut NodeStore, row: NodeIndex) {
        match &mut self.plays[..] {
            [only] if !only.is_release => (only.weight, only.is_lead) = (only.presence(), true),
            _ => self.weigh(),
        }
        if std::mem::take(&mut self.is_unbound) {
            self.channels.bind(nodes, row, &mut self.plays);
        }
        self.channels.write(nodes, &self.plays);
        if let Some(skeleton) = nodes.skeleton_mut(row) {
            let library = Arc::as_ptr(&skeleton.rig().library);
            skeleton.set_layers(
                self.plays.iter().filter(|it| it.is_of(library)).filter_map(Play::layer),
                self.plays.iter().all(|it| it.has_ended),
            );
        }
    }

    /// Shares out each track among its plays, and drops those that no longer count.
    fn weigh(&mut self) {
        for track in self.plays.chunk_by_mut(|a, b| a.track == b.track) {
            let (mut left, mut has_lead) = (1.0, false);
            for play in track.iter_mut().rev() {
                // A negative weight marks those that are hidden by a newer one.
                play.weight = if left > 0.0 { left * play.presence() } else { -1.0 };
                left *= 1.0 - play.presence();
                play.is_lead = !has_lead && !play.is_release;
                has_lead |= play.is_lead;
            }
        }
        let count = self.plays.len();
        self.plays.retain(|it| it.weight >= 0.0 && !(it.is_release && it.weight == 1.0));
        self.is_unbound |= self.plays.len() != count;
    }
}

/// The bones that a clip for a skeleton is limited to. It warns if the node cannot play that clip.
fn bones_of(playback: &Playback, nodes: &mut NodeStore, row: NodeIndex) -> Option<Arc<[bool]>> {
    let (skeletal, name) = (playback.clip.0.skeletal.as_ref()?, playback.clip.name());
    let armature = &skeletal.library.armatures[skeletal.armature];
    if !nodes.skeleton(row).is_some_and(|it| it.rig().shows(&skeletal.library, skeletal.armature)) {
        nodes.advise(row, format!("the clip {name:?} does nothing: the node does not show the loaded armature {:?} that it came from", armature.name));
    }
    playback.only.first()?;
    let mut chosen =
        Vec::from_iter(armature.bones.iter().map(|bone| playback.only.contains(&bone.name)));
    for missing in playback
        .only
        .iter()
        .filter(|&wanted| armature.bones.iter().all(|bone| bone.name != *wanted))
    {
        nodes.advise(
            row,
            format!("the clip {name:?} is limited to the bone {missing:?}, which does not exist"),
        );
    }
    for &bone in &armature.bone_order {
        chosen[bone] |= armature.bones[bone].parent.is_some_and(|parent| chosen[parent]);
    }
    Some(chosen.into())
}
