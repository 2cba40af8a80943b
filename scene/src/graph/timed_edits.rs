//! Timing a scene's edits and queries, while a renderer is timing its frames.
//!
//! Setters that only store a number are left out, since reading the clock would take ten times as long as they do.

use std::time::Duration;

use web_time::Instant;

use super::edit::NodeMut;
use super::edit_timer::EditTimer;
use super::flags::Dirty;
use super::ids::{NodeId, NodeIndex};
use super::ledger::{Activity, Ledger};
use super::store::NodeStore;
use crate::text::LayoutTime;

/// After a call that took this long the next is timed too, and no call stands for others that are slower than this.
const SLOW_CALL: Duration = Duration::from_micros(2);

/// Of quick calls, the first this many in a frame are timed, and then ever fewer.
const FIRST_CALLS: u32 = 8;

/// An edit that is being timed. It holds the timer, so that the edits within it are not timed again.
pub(crate) struct TimedEdit {
    timer: Box<EditTimer>,
    activity: Activity,
    layout_time: LayoutTime,
    started: Instant,
}

impl NodeStore {
    /// Sets whether edits are timed.
    #[inline]
    pub fn set_timing(&mut self, is_on: bool) {
        if is_on != self.timer.is_some() {
            self.timer = is_on.then(|| Box::new(EditTimer::new()));
        }
    }

    /// Moves what the edits since the last call have cost into `into`, which is empty. Call it before the changes are taken.
    pub fn take_edit_costs(&mut self, into: &mut Ledger) {
        let Some(timer) = &mut self.timer else { return };
        timer.calls = Default::default();
        into.take_over(&mut timer.ledger());
        into.forget_nodes(|node| self.header(node).dirty.contains(Dirty::REMOVED));
    }

    /// Charges work that a renderer has done for the scene outside its own frame.
    pub fn charge(&self, activity: Activity, (node, amount): (NodeIndex, u64), time: Duration) {
        if let Some(mut ledger) = self.timer.as_deref().map(EditTimer::ledger) {
            ledger.note(activity, node, amount);
            ledger.charge(activity, time, 0);
        }
    }

    /// Starts to time an edit if its turn has come, or if it `is_large`.
    #[inline(always)]
    pub(crate) fn start_edit(&mut self, activity: Activity, is_large: bool) -> Option<TimedEdit> {
        let calls = &mut self.timer.as_mut()?.calls[activity as usize];
        calls.count = calls.count.saturating_add(1);
        if calls.count >= calls.due || is_large { self.start_timing(activity) } else { None }
    }

    #[cold]
    fn start_timing(&mut self, activity: Activity) -> Option<TimedEdit> {
        let (timer, layout_time) = (self.timer.take()?, LayoutTime::get());
        Some(TimedEdit { timer, activity, layout_time, started: Instant::now() })
    }

    /// Charges an edit to `node`, with those like it that were not timed.
    #[inline(always)]
    pub(crate) fn finish_edit(&mut self, edit: Option<TimedEdit>, node: NodeId) {
        if let Some(edit) = edit {
            self.finish_timing(edit, node);
        }
    }

    #[cold]
    fn finish_timing(&mut self, edit: TimedEdit, node: NodeId) {
        let TimedEdit { mut timer, activity, layout_time, started } = edit;
        let time = started.elapsed().saturating_sub(timer.clock_cost);
        let calls = &mut timer.calls[activity as usize];
        let untimed = (calls.count - calls.timed).saturating_sub(1);
        let pause = if time > SLOW_CALL { 0 } else { calls.count / FIRST_CALLS };
        (calls.timed, calls.due) = (calls.count, calls.count.saturating_add(pause + 1));
        layout_time.set();
        self.timer = Some(timer);
        let node = self.index_of(node).unwrap_or(NodeIndex::NONE);
        let time = time + time.min(SLOW_CALL) * untimed;
        self.charge(activity, (node, u64::from(untimed) + 1), time);
    }

    /// Times one step of advancing the scene. `note` then says which nodes it was for.
    #[inline]
    pub(crate) fn time_step<T>(
        &mut self,
        (activity, state): (Activity, &mut T),
        step: impl FnOnce(&mut T, &mut Self),
        note: impl FnOnce(&T, &Self, &mut Ledger),
    ) {
        let edit = self.timer.is_some().then(|| self.start_timing(activity)).flatten();
        step(state, self);
        if let Some(TimedEdit { timer, layout_time, started, .. }) = edit {
            timer.ledger().charge(activity, started.elapsed(), 0);
            note(state, self, &mut timer.ledger());
            layout_time.set();
            self.timer = Some(timer);
        }
    }

    /// Times a search, and charges it to the parent of what it finds.
    #[inline]
    pub(super) fn time_search(
        &self,
        activity: Activity,
        search: impl FnOnce() -> Option<NodeIndex>,
    ) -> Option<NodeIndex> {
        let started = self.timer.as_ref().map(|_| Instant::now());
        let found = search();
        if let Some(started) = started {
            let parent = found.and_then(|it| self.parent(it)).unwrap_or(NodeIndex::NONE);
            self.charge(activity, (parent, 1), started.elapsed());
        }
        found
    }
}

impl NodeMut<'_> {
    #[inline(always)]
    pub(super) fn timed(
        &mut self,
        activity: Activity,
        edit: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let timed = self.store.start_edit(activity, false);
        edit(self);
        self.store.finish_edit(timed, self.id);
        self
    }
}
