//! The animated tiles of tile layers, which are written again without the rest of their layer.

use hitofude_scene::Drawable;
use hitofude_scene::sync::{self, NodeIndex, PrimitiveSink};
use rustc_hash::FxHashMap;

use super::writer::{Output, QuadSink, QuadWriter, Source};
use crate::layout::QuadId;

#[derive(Clone, Copy, Debug)]
struct AnimatedTile {
    /// Among the tiles of its layer.
    index: u32,
    first_quad: QuadId,
    quads: usize,
}

/// By the node of a tile layer.
#[derive(Debug, Default)]
pub(super) struct AnimatedTiles(FxHashMap<NodeIndex, Vec<AnimatedTile>>);

impl AnimatedTiles {
    /// Notes where the animated tiles are among the quads that `writer` has just written for `node`.
    pub fn record(&mut self, node: NodeIndex, writer: &QuadWriter) {
        let animated = writer.tessellator().animated_tiles();
        if animated.is_empty() {
            return;
        }
        let ids = Vec::from_iter(writer.quads().of_node(node));
        let tiles = animated.iter().map(|(index, quads)| AnimatedTile {
            index: *index,
            first_quad: ids.get(quads.start).copied().unwrap_or(QuadId::NONE),
            quads: quads.len(),
        });
        self.0.insert(node, tiles.collect());
    }

    pub fn remove(&mut self, node: NodeIndex) {
        self.0.remove(&node);
    }

    /// Writes the present frames of a layer's animated tiles over their quads. Returns false if a
    /// frame takes another number of quads than before, so that the whole layer must be written.
    pub fn rewrite(
        &self,
        source: Source<'_>,
        node: NodeIndex,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let (Some(Drawable::TileLayer(layer)), Some(tiles)) =
            (source.scene.drawable(node), self.0.get(&node))
        else {
            return true;
        };
        let mut sink = writer.begin(source, node, out.images);
        tiles.iter().for_each(|tile| sink.rect(sync::tile_primitive(layer, tile.index)));
        sink.finish(node, out.diagnostics);
        let counts = writer.tessellator().animated_tiles().iter().map(|(_, quads)| quads.len());
        if !counts.eq(tiles.iter().map(|tile| tile.quads)) {
            return false;
        }
        for (at, tile) in tiles.iter().enumerate() {
            let quads = writer.tessellator().animated_tiles()[at].1.clone();
            writer.overwrite(source, node, tile.first_quad, quads, out);
        }
        true
    }

    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.0.keys().copied()
    }
}
