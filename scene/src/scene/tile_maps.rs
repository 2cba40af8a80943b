//! Adding a tile map's layers to a scene as nodes.

use glam::Vec2;
use hitofude_formats::map as format;
use rustc_hash::FxHashMap;

use super::state::Scene;
use crate::map_file::label_node;
use crate::{Blend, Color, Node, NodeId, Rect, TileMap};

/// # Tile maps
impl Scene {
    /// Adds a group under `parent` with a node for each of the map's layers, named as in its editor. The layers of an LDtk world are in a
    /// group for each level. They are ordinary nodes: hide them, edit their tiles, or put characters between them.
    pub fn add_tile_map(&mut self, parent: NodeId, map: &TileMap) -> NodeId {
        let group = self.add(parent, Node::group());
        self.add_map_layers(group, map, true);
        group
    }

    /// Adds a node for each layer under `parent`. Without `parallax`, the layers' own is left out.
    pub(crate) fn add_map_layers(&mut self, parent: NodeId, map: &TileMap, parallax: bool) {
        let mut added = FxHashMap::default();
        for (index, layer, group) in map.layer_tree() {
            let (factor, scale) = if parallax {
                (layer.parallax.into(), layer.parallax_scale)
            } else {
                (Vec2::ONE, 1.0)
            };
            let position = Vec2::from(layer.offset) * scale
                - Vec2::from(layer.parallax_origin) * (1.0 - factor);
            let node = map.layer_at(index).map_or_else(Node::group, Node::new).named(&layer.name);
            let node = node.with_position(position).with_scale([scale; 2]).with_parallax(factor);
            let node = node
                .with_visible(layer.visible)
                .with_opacity(layer.opacity)
                .with_blend(blend_of(layer));
            let clip = layer
                .clip
                .filter(|_| parallax)
                .map(|[width, height]| Rect::new(0.0, 0.0, width, height));
            let node = clip
                .into_iter()
                .fold(node, Node::with_clip)
                .with_tint(Color::from_array(layer.tint));
            let id = self.add(group.map_or(parent, |group| added[&group]), node);
            added.insert(index, id);
            layer
                .labels
                .iter()
                .filter_map(label_node)
                .for_each(|text| _ = self.add(id, text.with_blend(blend_of(layer))));
        }
    }
}

fn blend_of(layer: &format::Layer) -> Blend {
    match layer.blend {
        format::Blend::Normal => Blend::Normal,
        format::Blend::Add => Blend::Add,
        format::Blend::Multiply => Blend::Multiply,
        format::Blend::Screen => Blend::Screen,
    }
}
