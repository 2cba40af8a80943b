//! Giving a scene's tile layers the cells of their files.

use super::watched::{Asset, Kind, Outcomes, Watched};
use crate::graph::NodeStore;

pub(super) fn replace(nodes: &mut NodeStore, watched: &mut Watched, outcomes: &mut Outcomes) {
    for node in Vec::from_iter(nodes.all().filter(|&node| nodes.tiles(node).is_some())) {
        let Some((layer, source)) = nodes.tiles(node).and_then(|it| Some((it, it.source()?)))
        else {
            continue;
        };
        let Some(version) = watched.newer(Kind::Map, &source.file) else { continue };
        let Asset::Map(map) = &version.asset else { continue };
        let cause = match map.layer_called(&source.path, source.index) {
            Some(newer) if newer.tileset() == layer.tileset() => continue,
            Some(_) if source.is_edited => "the game has edited",
            Some(newer) => {
                let newer = newer.clone().with_settings_of(layer);
                nodes.node_mut(nodes.id(node)).set_drawable(newer);
                continue;
            }
            None => "it no longer has",
        };
        let cause = format!("{cause} the layer of node {}, which stays as it is", nodes.path(node));
        version.complain(cause, outcomes);
    }
}
