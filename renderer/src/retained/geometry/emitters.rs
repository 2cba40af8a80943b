//! Particle emitters. Their quads change in every frame, so an emitter that no camera sees has none.

use hitofude_scene::sync::NodeIndex;
use rustc_hash::FxHashSet;

use super::viewers::Viewers;
use super::writer::{Output, QuadSink, QuadWriter, Source, WriteOptions};

#[derive(Debug, Default)]
pub(super) struct Emitters {
    /// Emitters whose particles have changed since they were written. Between updates these are the
    /// ones that no camera sees.
    waiting: FxHashSet<NodeIndex>,
}

impl Emitters {
    #[inline]
    pub fn any_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn mark_changed(&mut self, node: NodeIndex) {
        self.waiting.insert(node);
    }

    pub fn remove(&mut self, node: NodeIndex) {
        self.waiting.remove(&node);
    }

    /// Writes the waiting emitters that a camera sees, and frees the quads of the others.
    #[inline]
    pub fn write(
        &mut self,
        source: Source<'_>,
        viewers: &Viewers<'_>,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        if !self.any_waiting() {
            return;
        }
        self.waiting.retain(|&node| {
            let Some(drawable) = source.scene.drawable(node) else { return false };
            let bounds = writer.space_of(source, node).enclose(drawable.bounds());
            if viewers.all_cull(source.palette, &bounds) {
                writer.release(node);
                return true;
            }
            let options = WriteOptions { bounds: Some(bounds), ..WriteOptions::PLAIN };
            if writer.write(source, node, options, out) {
                writer.list_as_reallocated(node);
            }
            false
        });
    }

    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.waiting.iter().copied()
    }
}
