//! What a frame finds out about single nodes: their problems, which go to the scene at its end, and their costs.

use hitofude_scene::sync::{Ledger, NodeIndex};

/// The most warnings that one frame keeps. The scene would drop any more.
const MAX_WARNINGS: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    warnings: Vec<(NodeIndex, String)>,
    /// Characters that a node's fonts lack.
    pub missing: Vec<(NodeIndex, char)>,
    /// Problems that leave nothing out of the picture.
    pub advice: Vec<(NodeIndex, &'static str)>,
    /// It is on only while a timed frame is being drawn.
    pub ledger: Ledger,
}

impl Diagnostics {
    /// Records a problem with `node`. The message is made only if there is room for it.
    #[cold]
    pub fn warn(&mut self, node: NodeIndex, message: impl FnOnce() -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            let warning = (node, message());
            if self.warnings.last() != Some(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    #[cold]
    pub fn advise(&mut self, node: NodeIndex, message: &'static str) {
        self.advice.extend((self.advice.len() < MAX_WARNINGS).then_some((node, message)));
    }

    /// Records that `node` is left out because its transform does not fit an `f32`.
    pub fn warn_of_overflow(&mut self, node: NodeIndex) {
        self.warn(node, || "it is not drawn: its transform overflows".to_owned());
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (NodeIndex, String)> {
        self.warnings.drain(..)
    }
}
