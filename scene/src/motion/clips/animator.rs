//! The controls for the clips of one node.

use super::play::Play;
use super::players::Players;
use crate::NodeId;
use crate::graph::NodeStore;
use crate::motion::time::non_negative;
use crate::motion::{AnimationClip, Playback};

/// Plays [clips](AnimationClip) on one node, from [`Scene::animator`](crate::Scene::animator). Its methods are for track 0
/// unless [`track`](Self::track) chooses another. Each shows its result at once, and with a stale handle does nothing.
#[derive(Debug)]
pub struct Animator<'a> {
    players: &'a mut Players,
    nodes: &'a mut NodeStore,
    node: NodeId,
    track: u8,
}

impl<'a> Animator<'a> {
    pub(crate) fn new(players: &'a mut Players, nodes: &'a mut NodeStore, node: NodeId) -> Self {
        Self { players, nodes, node, track: 0 }
    }

    /// Has the later calls apply to another [track](Playback::on_track).
    pub fn track(&mut self, track: u8) -> &mut Self {
        self.track = track;
        self
    }

    /// Plays a clip from its start, in place of what its track plays and has queued.
    pub fn play(&mut self, playback: impl Into<Playback>) -> &mut Self {
        self.start(playback.into(), false)
    }

    /// As [`play`](Self::play), unless that is the track's clip already. So a character may call this at every step.
    pub fn switch_to(&mut self, playback: impl Into<Playback>) -> &mut Self {
        let playback: Playback = playback.into();
        match self.current_on(playback.track.unwrap_or(self.track)) {
            Some(current) if current.playback.clip == playback.clip => self,
            _ => self.start(playback, false),
        }
    }

    /// Plays a clip once those before it on its track have ended. A clip that repeats for ever then ends with its round.
    pub fn queue(&mut self, playback: impl Into<Playback>) -> &mut Self {
        self.start(playback.into(), true)
    }

    /// Empties the track over `fade` seconds. What its clips had keys for goes back to the lower tracks, or to how it was before.
    /// A sprite keeps the frame that it has reached.
    pub fn stop(&mut self, fade: f32) -> &mut Self {
        let track = self.track;
        self.players.edit(self.nodes, (self.node, track), 0.0, |player, _, _| {
            player.queue.retain(|it| it.track != Some(track));
            player.on_track(track).iter_mut().for_each(|it| it.is_paused = false);
            player.release(track, non_negative(fade));
        });
        self
    }

    /// Holds the track where it is, until it is resumed or plays another clip.
    pub fn pause(&mut self) -> &mut Self {
        self.edit_plays(|plays| plays.iter_mut().for_each(|it| it.is_paused = true))
    }

    /// Goes on after a pause.
    pub fn resume(&mut self) -> &mut Self {
        self.edit_plays(|plays| plays.iter_mut().for_each(|it| it.is_paused = false))
    }

    /// Jumps to a time of the clip, without the events on the way. A clip that had ended goes on from there.
    pub fn seek(&mut self, seconds: f32) -> &mut Self {
        self.edit_plays(|plays| {
            plays.last_mut().into_iter().for_each(|it| it.seek(non_negative(seconds).into()))
        })
    }

    /// Sets the clip's [speed](Playback::with_speed). A negative one turns it round where it is.
    pub fn set_speed(&mut self, speed: f32) -> &mut Self {
        self.edit_plays(|plays| {
            if let Some(play) = plays.last_mut().filter(|it| speed.is_finite() && !it.is_release) {
                play.set_speed(speed);
            }
        })
    }

    /// The track's clip, even if it has ended.
    pub fn clip(&self) -> Option<&AnimationClip> {
        self.current_on(self.track).map(|it| &it.playback.clip)
    }

    /// The time that this clip is at.
    pub fn seconds(&self) -> Option<f32> {
        self.current_on(self.track).map(|it| it.time as f32)
    }

    /// Whether the track has a clip that is not paused and has not ended.
    pub fn is_playing(&self) -> bool {
        self.current_on(self.track).is_some_and(|it| !it.is_paused && !it.has_ended)
    }

    fn current_on(&self, track: u8) -> Option<&Play> {
        self.players
            .get(self.node)?
            .plays
            .iter()
            .rfind(|it| it.track == track)
            .filter(|it| !it.is_release)
    }

    fn start(&mut self, playback: Playback, is_queued: bool) -> &mut Self {
        let track = playback.track.unwrap_or(self.track);
        self.players.play(self.nodes, self.node, playback.on_track(track), is_queued, 0.0);
        self
    }

    fn edit_plays(&mut self, edit: impl FnOnce(&mut [Play])) -> &mut Self {
        let track = self.track;
        self.players
            .edit(self.nodes, (self.node, track), 0.0, |player, _, _| edit(player.on_track(track)));
        self
    }
}
