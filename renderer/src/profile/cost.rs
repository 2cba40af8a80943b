//! What one activity cost in one frame.

use std::fmt;
use std::time::Duration;

use hitofude_scene::sync::{Activity, printable};

use super::activities::wording;
use super::numbers::{byte_size, grouped, milliseconds};
use super::{Finding, FindingKind, Unit};

/// One thing that the engine did in a frame, and what that took. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The kind of finding that it gets if there is much of it.
    pub kind: FindingKind,
    /// The [path](crate::NodeRef::path) of the deepest node that holds two thirds of the work.
    pub node: String,
    /// The CPU's time, with that of the edits which caused it.
    pub time: Duration,
    /// What it sent to the GPU.
    pub bytes: u64,
    pub(super) activity: Activity,
    pub(super) amount: u64,
    /// Whether it is part of building a scene for the first time.
    pub(super) is_loading: bool,
    pub(super) is_much: bool,
    pub(super) examples: Vec<String>,
}

impl Cost {
    /// What was done, as a sentence. The wording may change.
    pub fn message(&self) -> String {
        let done = wording(self.activity).done[usize::from(self.amount != 1)];
        let when = if self.is_loading { ", in the scene's first frame" } else { "" };
        match (self.activity, self.amount) {
            (Activity::Submitting, _) => format!("The {done}{when}."),
            (_, 0) => format!("The engine checked for work and found none{when}."),
            (_, amount) => format!("{} {done}{when}.", grouped(amount)),
        }
    }

    pub(super) fn finding(&self) -> Option<Finding> {
        let sent = if self.bytes > 0 {
            format!(" That sent {}.", byte_size(self.bytes))
        } else {
            String::new()
        };
        (self.is_much && !self.is_loading).then(|| Finding {
            kind: self.kind,
            node: self.node.clone(),
            examples: self.examples.clone(),
            cost: self.time.as_micros() as u64,
            unit: Unit::Microseconds,
            time: Some(self.time),
            absorbed: false,
            message: self.message() + &sent,
            remedy: wording(self.activity).remedy(),
        })
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (time, node) = (milliseconds(self.time), printable(&self.node));
        write!(f, "{time} ms {} at {node}: {}", self.kind, self.message())
    }
}
