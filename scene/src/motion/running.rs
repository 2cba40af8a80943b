//! The actions that are running in one scene, found by their handle or by their node.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};

use rustc_hash::FxHashMap;

use super::Action;
use super::player::RunningAction;
use crate::NodeId;
use crate::graph::NodeStore;

/// A handle to one run of an action, from [`Scene::run`](crate::Scene::run). It never names another run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionId(u64);

/// Background actions run first in each advance, so a normal action that sets the same property
/// wins. An action's priority is the lowest bit of its handle.
#[derive(Clone, Copy)]
pub(super) enum Priority {
    Background,
    Normal,
}

#[derive(Debug)]
pub(super) struct RunningActions {
    /// By priority, oldest first. Stopping an action leaves `None` in its place.
    lists: [Vec<(ActionId, Option<RunningAction>)>; 2],
    gaps: usize,
    by_node: FxHashMap<NodeId, BTreeSet<u64>>,
    /// The count of handles so far. It starts at random, so that a handle from another scene names nothing here.
    issued: u64,
}

impl Default for RunningActions {
    fn default() -> Self {
        let issued = RandomState::new().hash_one(0_u8) >> 2;
        Self { lists: Default::default(), gaps: 0, by_node: FxHashMap::default(), issued }
    }
}

impl RunningActions {
    /// A handle that nothing runs under yet.
    pub fn new_id(&mut self, priority: Priority) -> ActionId {
        self.issued += 1;
        ActionId(self.issued << 1 | priority as u64)
    }

    pub fn start(&mut self, priority: Priority, node: NodeId, action: Action) -> ActionId {
        let id = self.new_id(priority);
        self.lists[priority as usize].push((id, Some(RunningAction::new(node, action))));
        self.by_node.entry(node).or_default().insert(id.0);
        id
    }

    pub fn get(&self, id: ActionId) -> Option<&RunningAction> {
        let (priority, row) = self.locate(id)?;
        self.lists[priority][row].1.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &RunningAction> {
        self.lists.iter().flatten().filter_map(|(_, running)| running.as_ref())
    }

    pub fn on(&self, node: NodeId) -> impl Iterator<Item = ActionId> {
        self.by_node.get(&node).into_iter().flatten().copied().map(ActionId)
    }

    pub fn stop(&mut self, id: ActionId) {
        let taken = self.locate(id).and_then(|(priority, row)| self.lists[priority][row].1.take());
        let Some(running) = taken else { return };
        unlist(&mut self.by_node, running.node, id);
        self.gaps += 1;
        // A paused scene never closes its gaps by advancing.
        if self.gaps > self.lists.iter().map(Vec::len).sum::<usize>() / 2 {
            self.lists.iter_mut().for_each(|rows| rows.retain(|(_, running)| running.is_some()));
            self.gaps = 0;
        }
    }

    pub fn stop_all(&mut self, node: NodeId) {
        self.by_node.remove(&node).into_iter().flatten().for_each(|id| self.stop(ActionId(id)));
    }

    pub fn advance(&mut self, nodes: &mut NodeStore, seconds: f32) {
        for rows in &mut self.lists {
            rows.retain_mut(|(id, running)| {
                let Some(running) = running else { return false };
                let goes_on = running.advance(nodes, seconds);
                if !goes_on {
                    unlist(&mut self.by_node, running.node, *id);
                }
                goes_on
            });
        }
        self.gaps = 0;
    }

    /// The list that holds an action, and its row there.
    fn locate(&self, id: ActionId) -> Option<(usize, usize)> {
        let priority = (id.0 & 1) as usize;
        Some((
            priority,
            self.lists[priority].binary_search_by_key(&id.0, |(known, _)| known.0).ok()?,
        ))
    }
}

fn unlist(by_node: &mut FxHashMap<NodeId, BTreeSet<u64>>, node: NodeId, id: ActionId) {
    if by_node.get_mut(&node).is_some_and(|ids| ids.remove(&id.0) && ids.is_empty()) {
        by_node.remove(&node);
    }
}
