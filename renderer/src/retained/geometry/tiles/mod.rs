//! Tile layers. A layer has quads only for the [`windows`] that the cameras see, in [`runs`] that come and go as they
//! move. An edit writes the quads of its own cells, and an animated tile names a track, as a looping sprite does.

mod cuts;
mod layer;
mod pieces;
mod runs;
mod windows;

use hitofude_scene::sync::{Activity, NodeIndex};
use rustc_hash::FxHashMap;

use self::cuts::Target;
use self::layer::{Layer, Scratch};
use super::context::{Output, QuadSink, Source};
use super::viewers::Viewers;
use super::writer::QuadWriter;

#[derive(Debug, Default)]
pub(super) struct Tiles {
    layers: FxHashMap<NodeIndex, Layer>,
    scratch: Scratch,
    is_animated: bool,
}

impl Tiles {
    #[inline]
    pub fn any(&self) -> bool {
        !self.layers.is_empty()
    }

    /// Whether any quad's frame may follow from the clock.
    #[inline]
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    /// Takes in a node, and frees the quads of what it showed before.
    pub fn add(&mut self, node: NodeIndex, writer: &mut QuadWriter) {
        writer.release(node);
        self.layers.insert(node, Layer::default());
    }

    pub fn remove(&mut self, node: NodeIndex, writer: &mut QuadWriter) {
        if let Some(mut layer) = self.layers.remove(&node) {
            layer.clear(node, writer);
        }
    }

    /// Brings each layer up to date with its edits and with the cameras. Returns the number of blocks that it built.
    #[inline]
    pub fn write(
        &mut self,
        source: Source<'_>,
        viewers: &Viewers<'_>,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> u64 {
        self.is_animated = false;
        for (&node, layer) in &mut self.layers {
            let Some(data) = source.scene.tiles(node) else { continue };
            let (space, node_bits) = (writer.space_of(source, node), source.node_bits(node));
            let built = self.scratch.built;
            layer.update(
                &mut Target { source, node, data, space, node_bits, writer, out },
                viewers,
                &mut self.scratch,
            );
            out.ledger().note(Activity::Tiles, node, self.scratch.built - built);
            self.is_animated |= data.is_animated();
        }
        std::mem::take(&mut self.scratch.built)
    }

    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.layers.keys().copied()
    }

    #[cfg(test)]
    pub fn blocks(&self) -> impl Iterator<Item = &super::Block> {
        self.layers.values().flat_map(Layer::blocks)
    }

    #[cfg(test)]
    pub fn debug_validate(&self, quads: &super::Quads) {
        self.layers.iter().for_each(|(&node, layer)| layer.debug_validate(node, quads));
    }
}
