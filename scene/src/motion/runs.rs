//! The runs of actions in one scene, found by their handle or by their node.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::player::Playhead;
use super::{Action, Animation};
use crate::NodeId;
use crate::bytes_of;
use crate::graph::NodeIndex;

const NONE: u32 = u32::MAX;

/// A handle to one run of an action, from [`Scene::run`](crate::Scene::run). It never names another run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionId {
    /// Actions play in this order: loops first, so that others show in front, and then by age.
    pub(super) order: u64,
    pub(super) slot: u32,
}

#[derive(Debug)]
pub(super) struct Run {
    pub id: ActionId,
    pub node: NodeId,
    pub row: NodeIndex,
    /// The slots of the runs before and after it on the same row.
    neighbours: [u32; 2],
    pub action: Action,
    pub shows_frames: bool,
    /// For a loop that follows the clock: its phase.
    pub phase: Option<u32>,
    /// For such a loop: the steps that must pass before it tries to become a flipbook.
    pub pause: u8,
    /// The time at which it fell asleep, if it is asleep.
    pub asleep_since: Option<f64>,
    pub playhead: Playhead,
}

/// A loop that is the only run on its row. It is small, so that looking at many misses the cache less.
#[derive(Clone, Copy, Debug)]
struct LoneLoop {
    order: u64,
    node: NodeId,
    /// The address of its frames, which the run keeps alive.
    frames: usize,
}

#[derive(Debug)]
pub(super) struct Runs {
    slots: Vec<Option<Run>>,
    free: Vec<u32>,
    /// By node row: the slot of its newest run. A removed node's runs stay listed until the next advance.
    newest: Vec<u32>,
    /// By node row, up to the last that has looped. A loop is listed from its start until its row's runs change.
    lone_loops: Vec<Option<LoneLoop>>,
    /// The count of handles so far. It starts at random, so that a handle from another scene names nothing here.
    issued: u64,
}

impl Default for Runs {
    fn default() -> Self {
        let issued = RandomState::new().hash_one(0_u8) >> 2;
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            newest: Vec::new(),
            lone_loops: Vec::new(),
            issued,
        }
    }
}

impl ActionId {
    pub(super) fn is_loop(self) -> bool {
        self.order >> 63 == 0
    }
}

impl Runs {
    pub fn bytes(&self) -> u64 {
        bytes_of!(self.slots, self.free, self.newest, self.lone_loops)
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// A handle that nothing runs under.
    pub fn new_id(&mut self, action: &Action) -> ActionId {
        self.issued += 1;
        ActionId {
            order: u64::from(action.looped_animation().is_none()) << 63 | self.issued,
            slot: NONE,
        }
    }

    pub fn add(
        &mut self,
        (node, row): (NodeId, NodeIndex),
        action: Action,
        phase: Option<u32>,
    ) -> &Run {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.newest.resize(self.newest.len().max(row.row() + 1), NONE);
        let older = std::mem::replace(&mut self.newest[row.row()], slot);
        self.link(older, 0, slot);
        let run = Run {
            id: ActionId { slot, ..self.new_id(&action) },
            node,
            row,
            neighbours: [NONE, older],
            shows_frames: action.shows_frames(),
            action,
            phase,
            pause: 0,
            asleep_since: None,
            playhead: Playhead::default(),
        };
        let lone = run.action.looped_animation().filter(|_| older == NONE);
        let lone = lone.map(|it| LoneLoop { order: run.id.order, node, frames: address_of(it) });
        self.set_lone_loop(row, lone);
        self.slots[slot as usize].insert(run)
    }

    pub fn remove(&mut self, id: ActionId) -> Option<Run> {
        let run = self.slots.get_mut(id.slot as usize)?.take_if(|run| run.id == id)?;
        let [newer, older] = run.neighbours;
        self.link(older, 0, newer);
        self.link(newer, 1, older);
        if newer == NONE {
            self.newest[run.row.row()] = older;
        }
        self.set_lone_loop(run.row, None);
        self.free.push(id.slot);
        Some(run)
    }

    pub fn get(&self, id: ActionId) -> Option<&Run> {
        self.in_slot(id.slot).filter(|run| run.id == id)
    }

    pub fn get_mut(&mut self, id: ActionId) -> Option<&mut Run> {
        self.slots.get_mut(id.slot as usize)?.as_mut().filter(|run| run.id == id)
    }

    /// In the order that they play in.
    pub fn in_order(&self) -> Vec<&Run> {
        let mut runs = Vec::from_iter(self.slots.iter().flatten());
        runs.sort_unstable_by_key(|run| run.id.order);
        runs
    }

    /// The runs on a row, newest first. The older ones may be those of a node that has been removed.
    #[inline]
    pub fn on_row(&self, row: NodeIndex) -> impl Iterator<Item = &Run> {
        let newest = self.newest.get(row.row()).and_then(|&slot| self.in_slot(slot));
        std::iter::successors(newest, |run| self.in_slot(run.neighbours[1]))
    }

    /// The run on `node`, if it is known to be the only one and to loop this very `animation`.
    #[inline]
    pub fn lone_loop(
        &self,
        (node, row): (NodeId, NodeIndex),
        animation: &Animation,
    ) -> Option<ActionId> {
        let lone = (*self.lone_loops.get(row.row())?)?;
        (lone.node == node && lone.frames == address_of(animation))
            .then(|| ActionId { order: lone.order, slot: self.newest[row.row()] })
    }

    fn set_lone_loop(&mut self, row: NodeIndex, lone: Option<LoneLoop>) {
        if lone.is_some() && self.lone_loops.len() <= row.row() {
            self.lone_loops.resize(row.row() + 1, None);
        }
        if let Some(known) = self.lone_loops.get_mut(row.row()) {
            *known = lone;
        }
    }

    #[inline]
    fn in_slot(&self, slot: u32) -> Option<&Run> {
        self.slots.get(slot as usize)?.as_ref()
    }

    fn link(&mut self, slot: u32, side: usize, neighbour: u32) {
        if let Some(Some(run)) = self.slots.get_mut(slot as usize) {
            run.neighbours[side] = neighbour;
        }
    }
}

#[inline]
fn address_of(animation: &Animation) -> usize {
    Arc::as_ptr(&animation.0).addr()
}
