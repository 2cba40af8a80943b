//! The actions and timelines that one scene is playing.

use super::action::{Action, Step, animate};
use super::animation::Animation;
use super::running::{ActionId, Priority, RunningActions};
use super::timeline::{Timeline, TimelinePlayer};
use crate::graph::NodeStore;
use crate::{Error, NodeId};

#[derive(Debug)]
pub(crate) struct Motion {
    actions: RunningActions,
    timelines: Vec<TimelinePlayer>,
    /// What the scene multiplies its time by.
    pub speed: f32,
}

impl Default for Motion {
    fn default() -> Self {
        Self { actions: RunningActions::default(), timelines: Vec::new(), speed: 1.0 }
    }
}

/// The animation, if `action` does nothing but loop one.
fn looped_animation(action: &Action) -> Option<&Animation> {
    let Step::Repeat(repeated, None) = &action.0 else { return None };
    let Step::Animate(animation) = &repeated.0 else { return None };
    Some(animation)
}

impl Motion {
    /// Plays the timelines and then the actions, so that an action wins where both set a property.
    pub fn advance(&mut self, nodes: &mut NodeStore, seconds: f32) {
        self.timelines.iter_mut().for_each(|player| player.advance(nodes, seconds));
        self.actions.advance(nodes, seconds);
    }

    pub fn run(&mut self, nodes: &NodeStore, node: NodeId, action: Action) -> ActionId {
        let is_loop = looped_animation(&action).is_some();
        let priority = if is_loop { Priority::Background } else { Priority::Normal };
        match nodes.index_of(node) {
            Some(_) => self.actions.start(priority, node, action),
            None => self.actions.new_id(priority),
        }
    }

    /// Stops the node's other loops, and starts this one unless it is running already.
    pub fn loop_animation(
        &mut self,
        nodes: &NodeStore,
        node: NodeId,
        animation: &Animation,
    ) -> ActionId {
        let (actions, mut same, mut others) = (&mut self.actions, None, Vec::new());
        for id in actions.on(node) {
            if let Some(looping) = actions.get(id).and_then(|it| looped_animation(&it.action)) {
                if looping == animation { same = Some(id) } else { others.push(id) }
            }
        }
        others.into_iter().for_each(|id| actions.stop(id));
        same.unwrap_or_else(|| self.run(nodes, node, animate(animation).forever()))
    }

    /// The node of a running action. That node may have been removed since the last advance.
    pub fn node_of(&self, action: ActionId) -> Option<NodeId> {
        self.actions.get(action).map(|running| running.node)
    }

    pub fn stop(&mut self, action: ActionId) {
        self.actions.stop(action);
    }

    pub fn stop_all(&mut self, node: NodeId) {
        self.actions.stop_all(node);
    }

    pub fn has_actions(&self, node: NodeId) -> bool {
        self.actions.on(node).next().is_some()
    }

    pub fn actions(&self) -> impl Iterator<Item = (NodeId, &Action)> {
        self.actions.iter().map(|running| (running.node, &running.action))
    }

    pub fn add_timeline(&mut self, name: &str, timeline: Timeline) {
        self.timelines.retain(|player| player.name != name);
        self.timelines.push(TimelinePlayer { name: name.to_owned(), timeline, position: None });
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
        self.timelines.iter().map(|it| (&*it.name, &it.timeline, it.position.is_some()))
    }

    fn player(&mut self, name: &str) -> Result<&mut TimelinePlayer, Error> {
        let names = || self.timelines.iter().map(|player| &*player.name);
        let index = names().position(|known| known == name);
        let index =
            index.ok_or_else(|| Error::not_found("the scene has no timeline", name, names()))?;
        Ok(&mut self.timelines[index])
    }
}
