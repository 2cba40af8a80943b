//! Adding a tile map's layers to a scene as nodes.

use glam::Vec2;

use super::state::Scene;
use crate::{Color, Node, NodeId, TileMap};

/// # Tile maps
impl Scene {
    /// Adds a group under `parent` with a node for each of the map's layers, named as in Tiled.
    /// They are ordinary nodes: hide them, or put characters between them.
    pub fn add_tile_map(&mut self, parent: NodeId, map: &TileMap) -> NodeId {
        let group = self.add(parent, Node::group());
        self.add_map_layers(group, map, true);
        group
    }

    /// Adds a node for each layer under `parent`. Without `parallax`, the layers' own is left out.
    pub(crate) fn add_map_layers(&mut self, parent: NodeId, map: &TileMap, parallax: bool) {
        let (layers, parallax_origin) = map.layer_tree();
        // For each layer, its node and where the parallax origin lies in it.
        let mut added: Vec<(NodeId, Vec2)> = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            let (above, origin) =
                layer.parent.map_or((parent, parallax_origin), |group| added[group]);
            let factor = if parallax { layer.parallax.into() } else { Vec2::ONE };
            let offset = Vec2::from(layer.offset);
            let tiles = map.layer(index).filter(|tiles| tiles.tile_count() > 0);
            let node = tiles.map_or_else(Node::group, Node::new).named(&layer.name);
            let node = node.with_position(offset - origin * (1.0 - factor)).with_parallax(factor);
            let node = node.with_visible(layer.visible).with_opacity(layer.opacity);
            added.push((
                self.add(above, node.with_tint(Color::from_array(layer.tint))),
                origin - offset,
            ));
        }
    }
}
