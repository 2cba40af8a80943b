//! Deciding which actions a step must play, so that one with nothing to do costs nothing.
//!
//! An action that only waits sleeps until its alarm. A loop sleeps for as long as its node plays it as a
//! flipbook. The others are awake, and one that only tweens is played without reading its tree of steps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Action;
use super::clips::Players;
use super::offsets::Offsets;
use super::player::Outlook;
use super::runs::{ActionId, Run, Runs};
use super::tween::Tween;
use crate::NodeId;
use crate::bytes_of;
use crate::graph::{Activity, Ledger};
use crate::graph::{NodeIndex, NodeStore};

/// After an edit has taken its node out of a flipbook, a loop stays awake for this many steps. A sprite
/// that is resized in every step would otherwise make a flipbook in each.
const LOOP_PAUSE: u8 = 16;

/// An alarm rings this many seconds early, since its time was rounded. Waking early changes nothing.
const EARLY: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
struct Awake {
    id: ActionId,
    node: NodeId,
    /// The action's only step, which is newer than the copy in its playhead.
    tween: Option<Tween>,
    /// Whether the action has ended or fallen asleep.
    is_gap: bool,
}

impl Awake {
    fn new(run: &Run) -> Self {
        Self { id: run.id, node: run.node, tween: None, is_gap: false }
    }
}

/// # Invariants
/// Each run is either asleep or listed once in `awake`. Gaps in `awake`, and the alarms of runs that have
/// been stopped, never far outnumber the runs.
#[derive(Debug, Default)]
pub(super) struct Scheduler {
    runs: Runs,
    offsets: Offsets,
    /// The other actions and the loops, each in the order that they play in.
    awake: [Vec<Awake>; 2],
    /// Each is the bits of a time, and the two parts of a handle.
    alarms: BinaryHeap<Reverse<(u64, u64, u32)>>,
    now: f64,
    /// It is empty between calls.
    ids: Vec<ActionId>,
}

impl Scheduler {
    pub fn runs(&self) -> &Runs {
        &self.runs
    }

    /// The runs on a node that has not been removed.
    #[inline]
    pub fn runs_on(&self, nodes: &NodeStore, node: NodeId) -> impl Iterator<Item = &Run> {
        let row = nodes.index_of(node).unwrap_or(NodeIndex::NONE);
        self.runs.on_row(row).take_while(move |run| run.node == node)
    }

    pub fn start(&mut self, nodes: &mut NodeStore, node: NodeId, action: Action) -> ActionId {
        let Some(row) = nodes.index_of(node) else { return self.runs.new_id(&action) };
        let phase = action
            .looped_animation()
            .and_then(|it| it.0.timing().phase_from(nodes.flipbooks.clock()));
        self.offsets.watch(row, action.targets());
        let run = self.runs.add((node, row), action, phase);
        if run.shows_frames {
            nodes.stop_flipbook(row);
        }
        self.awake[usize::from(run.id.is_loop())].push(Awake::new(run));
        run.id
    }

    pub fn stop(&mut self, nodes: &mut NodeStore, id: ActionId) {
        let Some(run) = self.runs.remove(id) else { return };
        let awake = &mut self.awake[usize::from(id.is_loop())];
        if run.asleep_since.is_none()
            && let Ok(at) = awake.binary_search_by_key(&id.order, |it| it.id.order)
        {
            (awake[at].is_gap, awake[at].tween) = (true, None);
        } else if run.phase.is_some() && nodes.index_of(run.node).is_some() {
            nodes.stop_flipbook(run.row);
        }
        // A paused scene never drops these entries by advancing.
        if awake.len() > 2 * self.runs.len() + 64 {
            awake.retain(|entry| !entry.is_gap);
        }
        self.drop_stale_alarms();
    }

    /// Stops those of a node's runs that `is_chosen` picks.
    pub fn stop_where(
        &mut self,
        nodes: &mut NodeStore,
        node: NodeId,
        is_chosen: impl Fn(&Run) -> bool,
    ) {
        let mut ids = std::mem::take(&mut self.ids);
        ids.extend(self.runs_on(nodes, node).filter(|run| is_chosen(run)).map(|run| run.id));
        ids.drain(..).for_each(|id| self.stop(nodes, id));
        self.ids = ids;
    }

    pub fn advance(&mut self, nodes: &mut NodeStore, clips: &mut Players, seconds: f32) {
        let seconds = f64::from(seconds);
        self.now += seconds;
        self.offsets.begin_step();
        self.wake(nodes);
        for list in [1, 0] {
            let mut awake = std::mem::take(&mut self.awake[list]);
            let mut gaps = 0;
            for entry in &mut awake {
                if let Some(tween) = entry.tween.as_mut().filter(|it| !it.ends_within(seconds))
                    && let Some(row) = nodes.index_of(entry.node)
                {
                    tween.advance(nodes, &mut self.offsets, (entry.node, row), seconds);
                } else if entry.is_gap || !self.play((nodes, clips), entry, seconds) {
                    (entry.is_gap, entry.tween, gaps) = (true, None, gaps + 1);
                }
            }
            // Closing gaps moves every later entry, so it waits until there are many.
            if gaps > awake.len() / 4 {
                awake.retain(|entry| !entry.is_gap);
            }
            self.awake[list] = awake;
        }
    }

    pub fn note_awake(&self, nodes: &NodeStore, ledger: &mut Ledger) {
        for list in &self.awake {
            ledger.note_all(Activity::Actions, list, list.len(), |it| nodes.index_of(it.node));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.runs.bytes() + bytes_of!(self.awake[0], self.awake[1])
    }

    /// Lists the sleepers whose alarm is due, or whose node was disturbed. They keep their `asleep_since`
    /// until they are played.
    fn wake(&mut self, nodes: &mut NodeStore) {
        while let Some(&Reverse((time, order, slot))) = self.alarms.peek()
            && f64::from_bits(time) <= self.now
        {
            self.alarms.pop();
            self.ids.push(ActionId { order, slot });
        }
        while let Some(row) = nodes.disturbed.pop() {
            let is_woken = |run: &&Run| {
                run.asleep_since.is_some()
                    && (run.phase.is_some() || nodes.index_of(run.node).is_none())
            };
            self.ids.extend(self.runs.on_row(row).filter(is_woken).map(|run| run.id));
        }
        if self.ids.is_empty() {
            return;
        }
        self.ids.sort_unstable_by_key(|id| id.order);
        self.ids.dedup();
        self.ids.retain(|&id| self.runs.get(id).is_some());
        let (loops, others) = self.ids.split_at(self.ids.partition_point(|id| id.is_loop()));
        for (awake, ids) in self.awake.iter_mut().zip([others, loops]) {
            merge(awake, ids.iter().filter_map(|&id| self.runs.get(id)).map(Awake::new));
        }
        self.ids.clear();
        self.drop_stale_alarms();
    }

    /// Plays one run in full, and returns whether it stays awake.
    #[inline(never)]
    fn play(
        &mut self,
        (nodes, clips): (&mut NodeStore, &mut Players),
        entry: &mut Awake,
        step: f64,
    ) -> bool {
        let Some(run) = self.runs.get_mut(entry.id) else { return false };
        let asleep_since = run.asleep_since.take();
        let outlook = match (nodes.index_of(run.node), run.phase) {
            (None, _) => Outlook::Ended,
            (Some(_), Some(_)) => {
                run.pause = asleep_since.map_or(run.pause.saturating_sub(1), |_| LOOP_PAUSE);
                return self.play_loop(nodes, entry.id).is_none();
            }
            (Some(_), None) => {
                entry.tween.take().inspect(|&tween| run.playhead.resume(tween));
                let seconds = asleep_since.map_or(step, |since| self.now - since);
                run.playhead.advance(
                    &run.action,
                    (nodes, clips),
                    &mut self.offsets,
                    run.node,
                    seconds,
                )
            }
        };
        match outlook {
            Outlook::Ended => {
                self.runs.remove(entry.id);
                return false;
            }
            // After ages, the clock is too coarse to time a short wait.
            Outlook::Waits(seconds) if seconds > 2.0 * step && self.now < 1e8 => {
                run.asleep_since = Some(self.now);
                nodes.watch(run.row);
                let time = (self.now + seconds - EARLY).max(0.0);
                self.alarms.push(Reverse((time.to_bits(), entry.id.order, entry.id.slot)));
                return false;
            }
            Outlook::Tweens(tween) => entry.tween = Some(tween),
            Outlook::Waits(_) | Outlook::Busy => {}
        }
        true
    }

    /// Shows a loop's present frame. It returns `Some` if the loop has become a flipbook and sleeps.
    fn play_loop(&mut self, nodes: &mut NodeStore, id: ActionId) -> Option<()> {
        let run = self.runs.get(id)?;
        let (list, phase) = (&run.action.looped_animation()?.0, run.phase?);
        // The node plays it still if it was an earlier node of the same row that was disturbed.
        let mut is_flipbook = nodes.flipbooks.of_node(run.row).is_some();
        if !is_flipbook {
            let frame = &list.frames()[list.timing().index_at(nodes.flipbooks.clock(), phase)].0;
            nodes.node_mut(run.node).show_frame(frame);
            if run.pause > 0 {
                return None;
            }
            let is_alone = self.runs_on(nodes, run.node).all(|it| it.id == id || !it.shows_frames);
            is_flipbook = is_alone && nodes.start_flipbook(run.row, list, phase);
        }
        let run = self.runs.get_mut(id)?;
        (run.asleep_since, run.pause) = (is_flipbook.then_some(self.now), LOOP_PAUSE);
        is_flipbook.then_some(())
    }

    fn drop_stale_alarms(&mut self) {
        if self.alarms.len() > 2 * self.runs.len() + 64 {
            self.alarms.retain(|&Reverse((_, order, slot))| {
                self.runs.get(ActionId { order, slot }).is_some()
            });
        }
    }
}

/// Merges `woken`, which is in order, into `awake`. It works from the back, so it needs no other memory.
fn merge(awake: &mut Vec<Awake>, woken: impl DoubleEndedIterator<Item = Awake> + Clone) {
    if woken.clone().next().is_none() {
        return;
    }
    // A gap may be that of an action which is now waking.
    awake.retain(|entry| !entry.is_gap);
    let mut unmoved = awake.len();
    awake.extend(woken.clone());
    let mut end = awake.len();
    for entry in woken.rev() {
        let at = awake[..unmoved].partition_point(|it| it.id.order < entry.id.order);
        end -= unmoved - at + 1;
        awake.copy_within(at..unmoved, end + 1);
        (awake[end], unmoved) = (entry, at);
    }
}
