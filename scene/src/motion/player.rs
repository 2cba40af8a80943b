//! Playing one action. Time left over from one step goes to the next, so the frame rate changes no timing.

use glam::Vec4;

use super::time::has_reached;
use super::{Action, Step};
use crate::NodeId;
use crate::graph::NodeStore;

/// The most repetitions that one action gets in one advance; time beyond them is dropped.
const MAX_REPETITIONS: u32 = 10_000;

#[derive(Debug)]
pub(super) struct RunningAction {
    pub node: NodeId,
    pub action: Action,
    progress: Progress,
}

#[derive(Clone, Debug, Default)]
struct Progress {
    begun: bool,
    done: bool,
    elapsed: f64,
    /// Parts of a sequence, repetitions, or frames that are complete.
    count: usize,
    /// A tween's starting value, and the value that it last wrote.
    values: Option<(Vec4, Vec4)>,
    parts: Vec<Progress>,
}

struct Player<'a> {
    nodes: &'a mut NodeStore,
    node: NodeId,
    repetitions: u32,
}

impl RunningAction {
    pub fn new(node: NodeId, action: Action) -> Self {
        Self { node, action, progress: Progress::default() }
    }

    /// Returns false once the action has ended or its node is gone.
    pub fn advance(&mut self, nodes: &mut NodeStore, seconds: f32) -> bool {
        let mut player = Player { nodes, node: self.node, repetitions: 0 };
        player.play(&self.action, &mut self.progress, seconds.into()).is_none()
            && nodes.index_of(self.node).is_some()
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
        self.parts.resize_with(self.parts.len().max(1), Self::default);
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
    /// Gives the seconds left over if the action has ended. It recurses as deep as actions nest.
    fn play(&mut self, action: &Action, progress: &mut Progress, mut seconds: f64) -> Option<f64> {
        match &action.0 {
            &Step::Tween { property, relative, seconds: length, ease } => {
                let present = property.read(self.nodes, self.nodes.index_of(self.node)?);
                let left = progress.spend(seconds, length);
                let share = left.map_or_else(
                    || ease.unwrap_or_default().apply(progress.elapsed as f32 / length),
                    |_| 1.0,
                );
                let (from, written) = progress.values.get_or_insert((present, present));
                if relative {
                    // Whatever else moved the node has moved the starting point too.
                    *from += present - *written;
                    *written = *from + property.numbers() * share;
                } else {
                    *written = property.approached_from(*from, share);
                }
                property.write(*written, self.nodes.node_mut(self.node));
                left
            }
            &Step::Delay(length) => progress.spend(seconds, length),
            Step::Remove => {
                self.nodes.remove(self.node);
                Some(seconds)
            }
            Step::Animate(animation) => {
                while let Some((frame, length)) = animation.frames().get(progress.count) {
                    self.nodes.node_mut(self.node).show_frame(frame);
                    seconds = progress.spend(seconds, *length)?;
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
                        return None;
                    }
                    let fresh = !std::mem::replace(&mut progress.part().begun, true);
                    let left = self.play(body, progress.part(), seconds)?;
                    progress.part().rewind();
                    (progress.count, self.repetitions) = (progress.count + 1, self.repetitions + 1);
                    // An endless repeat whose body takes no time runs only once a frame.
                    if times.is_none() && fresh && left == seconds {
                        return None;
                    }
                    seconds = left;
                }
                Some(seconds)
            }
        }
    }
}
