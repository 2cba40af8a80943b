//! The actions, clips and timelines that one scene is playing.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::action::{Action, animate};
use super::animation::Animation;
use super::bone_followers::BoneFollowers;
use super::clips::Players;
use super::runs::ActionId;
use super::scheduler::Scheduler;
use super::timeline::{Timeline, TimelinePlayer};
use crate::graph::{Activity, NodeStore};
use crate::{Error, NodeId};

#[derive(Debug)]
pub(crate) struct Motion {
    actions: Scheduler,
    pub clips: Players,
    pub followers: BoneFollowers,
    /// By a number that rises as they are added, which is the order that they play in.
    timelines: BTreeMap<u64, TimelinePlayer>,
    timeline_numbers: FxHashMap<String, u64>,
    /// What the scene multiplies its time by.
    pub speed: f32,
}

impl Default for Motion {
    fn default() -> Self {
        let (clips, followers, timelines, timeline_numbers) = Default::default();
        Self {
            actions: Scheduler::default(),
            clips,
            followers,
            timelines,
            timeline_numbers,
            speed: 1.0,
        }
    }
}

impl Motion {
    /// Plays the timelines, the clips and then the actions, so that an action wins where two set a property. Nodes
    /// on bones then follow.
    pub fn advance(&mut self, nodes: &mut NodeStore, seconds: f32) {
        nodes.flipbooks.advance(seconds);
        nodes.time_step(
            (Activity::Timelines, &mut self.timelines),
            |all, nodes| all.values_mut().for_each(|player| player.advance(nodes, seconds)),
            |all, nodes, ledger| {
                for player in all.values().filter(|it| it.position.is_some()) {
                    let tracks = &player.timeline.keys.tracks;
                    let node = |it: &(NodeId, _)| nodes.index_of(it.0);
                    ledger.note_all(Activity::Timelines, tracks, tracks.len(), node);
                }
            },
        );
        nodes.time_step(
            (Activity::Clips, &mut self.clips),
            |clips, nodes| clips.advance(nodes, seconds),
            Players::note_playing,
        );
        nodes.time_step(
            (Activity::Actions, &mut self.actions),
            |actions, nodes| actions.advance(nodes, &mut self.clips, seconds),
            Scheduler::note_awake,
        );
        nodes.time_step(
            (Activity::Clips, &mut self.followers),
            |followers, nodes| followers.advance(nodes, seconds),
            |_, _, _| {},
        );
    }

    /// The memory of its actions.
    pub fn bytes(&self) -> u64 {
        self.actions.bytes()
    }

    pub fn run(&mut self, nodes: &mut NodeStore, node: NodeId, action: Action) -> ActionId {
        let timed = nodes.start_edit(Activity::Actions, false);
        let id = self.actions.start(nodes, node, action);
        nodes.finish_edit(timed, node);
        id
    }

    /// Stops the node's other loops, and starts this one unless it is running already.
    pub fn loop_animation(
        &mut self,
        nodes: &mut NodeStore,
        node: NodeId,
        animation: &Animation,
    ) -> ActionId {
        let row = nodes.index_of(node);
        if let Some(id) = row.and_then(|row| self.actions.runs().lone_loop((node, row), animation))
        {
            return id;
        }
        let (mut same, mut any_other) = (None, false);
        for run in self.actions.runs_on(nodes, node).filter(|run| run.id.is_loop()) {
            match run.action.looped_animation() == Some(animation) {
                true => same = same.or(Some(run.id)),
                false => any_other = true,
            }
        }
        if any_other {
            self.actions.stop_where(nodes, node, |run| {
                run.action.looped_animation().is_some_and(|it| it != animation)
            });
        }
        same.unwrap_or_else(|| self.run(nodes, node, animate(animation).forever()))
    }

    /// The node of a running action. That node may have been removed since the last advance.
    pub fn node_of(&self, action: ActionId) -> Option<NodeId> {
        self.actions.runs().get(action).map(|run| run.node)
    }

    pub fn stop(&mut self, nodes: &mut NodeStore, action: ActionId) {
        self.actions.stop(nodes, action);
    }

    pub fn stop_all(&mut self, nodes: &mut NodeStore, node: NodeId) {
        self.actions.stop_where(nodes, node, |_| true);
    }

    pub fn has_actions(&self, nodes: &NodeStore, node: NodeId) -> bool {
        self.actions.runs_on(nodes, node).next().is_some()
    }

    pub fn actions(&self) -> impl Iterator<Item = (NodeId, &Action)> {
        self.actions.runs().in_order().into_iter().map(|run| (run.node, &run.action))
    }

    pub fn add_timeline(&mut self, name: &str, timeline: Timeline) {
        let number = self.timelines.last_key_value().map_or(0, |(last, _)| last + 1);
        if let Some(replaced) = self.timeline_numbers.insert(name.to_owned(), number) {
            self.timelines.remove(&replaced);
        }
        self.timelines.insert(number, TimelinePlayer::new(name, timeline));
    }

    pub fn remove_timeline(&mut self, name: &str) -> Option<Timeline> {
        Some(self.timelines.remove(&self.timeline_numbers.remove(name)?)?.timeline)
    }

    pub fn has_timeline(&self, name: &str) -> bool {
        self.timeline_numbers.contains_key(name)
    }

    pub fn is_playing(&self, name: &str) -> bool {
        self.timeline_numbers
            .get(name)
            .is_some_and(|number| self.timelines[number].position.is_some())
    }

    pub fn play_timeline(&mut self, nodes: &mut NodeStore, name: &str) -> Result<(), Error> {
        let player = self.player(name)?;
        player.position = Some(0.0);
        player.advance(nodes, 0.0);
        Ok(())
    }

    pub fn stop_timeline(&mut self, name: &str) -> Result<(), Error> {
        self.player(name).map(|player| player.position = None)
    }

    /// Each timeline with its name, and whether it is playing.
    pub fn timelines(&self) -> impl Iterator<Item = (&str, &Timeline, bool)> {
        self.timelines.values().map(|it| (&*it.name, &it.timeline, it.position.is_some()))
    }

    fn player(&mut self, name: &str) -> Result<&mut TimelinePlayer, Error> {
        let numbers = &self.timeline_numbers;
        let player = numbers.get(name).and_then(|number| self.timelines.get_mut(number));
        player.ok_or_else(|| {
            let mut names = Vec::from_iter(numbers);
            names.sort_unstable_by_key(|(_, number)| **number);
            Error::not_found(
                "the scene has no timeline",
                name,
                names.iter().map(|(name, _)| name.as_str()),
            )
        })
    }
}
