//! Problems with single nodes, collected during a frame and handed to the scene at its end.

use hitofude_scene::sync::NodeIndex;

/// The most warnings that one frame keeps. The scene would drop any more.
const MAX_WARNINGS: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Diagnostics(Vec<(NodeIndex, String)>);

impl Diagnostics {
    /// Records a problem with `node`. The message is made only if there is room for it.
    #[cold]
    pub fn warn(&mut self, node: NodeIndex, message: impl FnOnce() -> String) {
        if self.0.len() < MAX_WARNINGS {
            let warning = (node, message());
            if self.0.last() != Some(&warning) {
                self.0.push(warning);
            }
        }
    }

    /// Records that `node` is left out because its transform does not fit an `f32`.
    pub fn warn_of_overflow(&mut self, node: NodeIndex) {
        self.warn(node, || "it is not drawn: its transform overflows".to_owned());
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (NodeIndex, String)> {
        self.0.drain(..)
    }
}
