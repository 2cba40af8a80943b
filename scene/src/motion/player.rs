//! Playing one action. Time left over from one step goes to the next, so the frame rate changes no timing.

use super::clips::Players;
use super::offsets::Offsets;
use super::time::{has_reached, time_left};
use super::tween::Tween;
use super::{Action, Step};
use crate::NodeId;
use crate::graph::NodeStore;

/// The most repetitions that one action gets in one advance; time beyond them is dropped.
const MAX_REPETITIONS: u32 = 10_000;

/// How far one action has played.
#[derive(Debug, Default)]
pub(super) struct Playhead {
    progress: Progress,
    /// See [`Tween::correct_spin`].
    spin_remainder: f32,
}

/// What an action will do next.
#[derive(Clone, Copy, Debug)]
pub(super) enum Outlook {
    /// It has ended, or its node is gone.
    Ended,
    /// It does nothing for this many seconds.
    Waits(f64),
    /// It does nothing but this until that ends. Whoever plays the copy must [hand it back](Playhead::resume).
    Tweens(Tween),
    Busy,
}

#[derive(Clone, Debug, Default)]
struct Progress {
    begun: bool,
    done: bool,
    elapsed: f64,
    /// Parts of a sequence, repetitions, or frames that are complete.
    count: usize,
    tween: Option<Tween>,
    parts: Vec<Progress>,
}

struct Player<'a> {
    nodes: &'a mut NodeStore,
    offsets: &'a mut Offsets,
    clips: &'a mut Players,
    node: NodeId,
    repetitions: u32,
    /// Whether the step that is playing lies within an endless repeat.
    is_endless: bool,
    spin_remainder: &'a mut f32,
    /// What the steps that have stopped so far will do next, all together.
    outlook: Option<Outlook>,
}

impl Playhead {
    /// Plays `seconds` of `action`, which must be the same at every call.
    pub fn advance(
        &mut self,
        action: &Action,
        (nodes, clips): (&mut NodeStore, &mut Players),
        offsets: &mut Offsets,
        node: NodeId,
        seconds: f64,
    ) -> Outlook {
        let spin_remainder = &mut self.spin_remainder;
        let mut player = Player {
            nodes,
            offsets,
            clips,
            node,
            repetitions: 0,
            is_endless: false,
            spin_remainder,
            outlook: None,
        };
        let goes_on = player.play(action, &mut self.progress, seconds).is_none();
        let outlook = player.outlook.filter(|_| goes_on && nodes.index_of(node).is_some());
        outlook.unwrap_or(Outlook::Ended)
    }

    /// Takes back the tween of [`Outlook::Tweens`].
    pub fn resume(&mut self, tween: Tween) {
        let mut progress = Some(&mut self.progress);
        while let Some(step) = progress {
            if let Some(own) = &mut step.tween {
                return *own = tween;
            }
            progress = step.parts.iter_mut().find(|part| !part.done);
        }
    }
}

impl Progress {
    /// Counts `seconds` towards `length`, and gives what is left over once that is reached.
    fn spend(&mut self, seconds: f64, length: f32) -> Option<f64> {
        self.elapsed += seconds;
        let length = f64::from(length);
        has_reached(self.elapsed, length).then(|| (self.elapsed - length).max(0.0))
    }

    /// The progress of the one part that is running.
    fn part(&mut self) -> &mut Self {
        if self.parts.is_empty() {
            // Growing the list would make room for four, which is slower to allocate and to free.
            self.parts = vec![Self::default()];
        }
        &mut self.parts[0]
    }

    /// Goes back to the start, and keeps its memory for the next round.
    fn rewind(&mut self) {
        let mut parts = std::mem::take(&mut self.parts);
        parts.iter_mut().for_each(Self::rewind);
        *self = Self { parts, ..Self::default() };
    }
}

impl Player<'_> {
    /// Notes what a step that has not ended will do next, and returns `None`.
    fn stop(&mut self, outlook: Outlook) -> Option<f64> {
        self.outlook = Some(match (self.outlook, outlook) {
            (None, only) => only,
            (Some(Outlook::Waits(one)), Outlook::Waits(other)) => Outlook::Waits(one.min(other)),
            _ => Outlook::Busy,
        });
        None
    }

    /// Gives the seconds left over if the action has ended. It recurses as deep as actions nest.
    fn play(&mut self, action: &Action, progress: &mut Progress, mut seconds: f64) -> Option<f64> {
        match &action.0 {
            &Step::Tween { property, relative, seconds: length, ease } => {
                let node = (self.node, self.nodes.index_of(self.node)?);
                let tween = progress.tween.get_or_insert_with(|| {
                    let mut from = property.read(self.nodes, node.1);
                    if !relative {
                        self.offsets.restart(node.1, property, seconds);
                        from -= self.offsets.total(node.1, property);
                    }
                    Tween::new(property, relative, ease.unwrap_or_default(), length, from)
                });
                if !tween.ends_within(seconds) {
                    tween.advance(self.nodes, self.offsets, node, seconds);
                    return self.stop(Outlook::Tweens(*tween));
                }
                let left = tween.finish(self.nodes, self.offsets, node, seconds);
                if self.is_endless {
                    tween.correct_spin(self.nodes, self.node, self.spin_remainder);
                }
                Some(left)
            }
            &Step::Delay(length) => progress
                .spend(seconds, length)
                .or_else(|| self.stop(Outlook::Waits(time_left(progress.elapsed, length.into())))),
            Step::Play(playback, is_queued) => {
                self.clips.play(self.nodes, self.node, (**playback).clone(), *is_queued, seconds);
                Some(seconds)
            }
            Step::Remove => {
                self.nodes.remove(self.node);
                Some(seconds)
            }
            Step::Animate(animation) => {
                while let Some((frame, length)) = animation.frames().get(progress.count) {
                    self.nodes.node_mut(self.node).show_frame(frame);
                    seconds =
                        progress.spend(seconds, *length).or_else(|| self.stop(Outlook::Busy))?;
                    (progress.count, progress.elapsed) = (progress.count + 1, 0.0);
                }
                Some(seconds)
            }
            Step::Sequence(parts) => {
                while let Some(part) = parts.get(progress.count) {
                    seconds = self.play(part, progress.part(), seconds)?;
                    progress.part().rewind();
                    progress.count += 1;
                }
                Some(seconds)
            }
            Step::Parallel(parts) => {
                progress
                    .parts
                    .resize_with(parts.len().max(progress.parts.len()), Progress::default);
                let mut least_left = Some(seconds);
                for (part, own) in
                    parts.iter().zip(&mut progress.parts).filter(|(_, own)| !own.done)
                {
                    let left = self.play(part, own, seconds);
                    own.done = left.is_some();
                    least_left = least_left.zip(left).map(|(least, left)| least.min(left));
                }
                least_left
            }
            Step::Repeat(body, times) => {
                while times.is_none_or(|times| progress.count < times as usize) {
                    if self.repetitions == MAX_REPETITIONS {
                        return self.stop(Outlook::Busy);
                    }
                    let fresh = !std::mem::replace(&mut progress.part().begun, true);
                    let was_endless = self.is_endless;
                    self.is_endless |= times.is_none();
                    let left = self.play(body, progress.part(), seconds);
                    self.is_endless = was_endless;
                    let left = left?;
                    progress.part().rewind();
                    (progress.count, self.repetitions) = (progress.count + 1, self.repetitions + 1);
                    // An endless repeat whose body takes no time runs only once a frame.
                    if times.is_none() && fresh && left == seconds {
                        return self.stop(Outlook::Busy);
                    }
                    seconds = left;
                }
                Some(seconds)
            }
        }
    }
}
