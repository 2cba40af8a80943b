//! The players of one scene.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::event::ClipEvent;
use super::player::{Player, Step};
use crate::NodeId;
use crate::graph::{Activity, Ledger};
use crate::graph::{NodeIndex, NodeStore};
use crate::motion::Playback;

#[derive(Debug, Default)]
pub(crate) struct Players {
    all: Vec<Player>,
    indices: FxHashMap<NodeId, usize>,
    pub events: VecDeque<ClipEvent>,
}

impl Players {
    #[inline]
    pub fn advance(&mut self, nodes: &mut NodeStore, seconds: f32) {
        let (mut step, mut at) =
            (Step { nodes, events: &mut self.events, seconds: seconds.into(), track: None }, 0);
        while let Some(player) = self.all.get_mut(at) {
            match step.nodes.index_of(player.node).filter(|_| !player.plays.is_empty()) {
                Some(row) => {
                    if !player.glide(row, step.nodes, step.seconds) {
                        player.advance(row, &mut step);
                    }
                    at += 1;
                }
                None => {
                    self.indices.remove(&self.all.swap_remove(at).node);
                    self.indices.extend(self.all.get(at).map(|moved| (moved.node, at)));
                }
            }
        }
    }

    pub fn note_playing(&self, nodes: &NodeStore, ledger: &mut Ledger) {
        ledger.note_all(Activity::Clips, &self.all, self.all.len(), |it| nodes.index_of(it.node));
    }

    /// Starts a clip, or with `is_queued` has it wait for those before it. It has then played for `seconds` already.
    pub fn play(
        &mut self,
        nodes: &mut NodeStore,
        node: NodeId,
        playback: Playback,
        is_queued: bool,
        seconds: f64,
    ) {
        let track = playback.track.unwrap_or(0);
        let playback = playback.on_track(track);
        let before = self
            .get(node)
            .filter(|_| is_queued)
            .and_then(|it| it.plays.iter().rfind(|play| play.track == track));
        let waits = before.is_some();
        let seconds =
            before.map_or(seconds, |it| if it.has_ended { seconds.min(it.overtime) } else { 0.0 });
        self.edit(nodes, (node, track), seconds, |player, nodes, row| {
            if waits {
                player.queue.push_back(playback);
            } else {
                player.queue.retain(|it| it.track != Some(track));
                player.start(nodes, row, playback);
            }
        });
    }

    /// What a node plays and has queued, each with whether it is queued. Playing those again starts it afresh.
    pub fn playbacks(&self, node: NodeId) -> impl Iterator<Item = (&Playback, bool)> {
        self.get(node).into_iter().flat_map(|player| {
            let current = player
                .plays
                .chunk_by(|a, b| a.track == b.track)
                .filter_map(<[_]>::last)
                .filter(|it| !it.is_release);
            current.map(|it| (&it.playback, false)).chain(player.queue.iter().map(|it| (it, true)))
        })
    }

    pub(super) fn get(&self, node: NodeId) -> Option<&Player> {
        self.indices.get(&node).map(|&at| &self.all[at])
    }

    /// Edits the player of a node, moves one of its tracks on by `seconds`, and shows the result.
    pub(super) fn edit(
        &mut self,
        nodes: &mut NodeStore,
        (node, track): (NodeId, u8),
        seconds: f64,
        edit: impl FnOnce(&mut Player, &mut NodeStore, NodeIndex),
    ) {
        let Some(row) = nodes.index_of(node) else { return };
        let at = *self.indices.entry(node).or_insert_with(|| {
            self.all.push(Player::new(node));
            self.all.len() - 1
        });
        edit(&mut self.all[at], nodes, row);
        self.all[at].advance(
            row,
            &mut Step { nodes, events: &mut self.events, seconds, track: Some(track) },
        );
    }
}
