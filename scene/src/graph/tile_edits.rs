//! Editing a node's tile layer in place.

use glam::IVec2;

use super::edit::NodeMut;
use super::flags::{Dirty, NodeFlags};
use super::ids::NodeIndex;
use super::ledger::Activity;
use super::store::NodeStore;
use crate::{Drawable, Error, Tile, TileLayer};

/// # Tiles
/// An edit costs only its own cells. If the node shows no [`TileLayer`], the scene has a [`Warning`](crate::Warning).
impl NodeMut<'_> {
    /// Lends out the node's tile layer, and returns what `edit` does. It is `None` if the node has none.
    #[inline]
    pub fn edit_tiles<T>(&mut self, edit: impl FnOnce(&mut TileLayer) -> T) -> Option<T> {
        let timed = self.store.start_edit(Activity::TileEdits, false);
        let result = self.lend_tiles(edit);
        self.store.finish_edit(timed, self.id);
        result
    }

    #[inline]
    fn lend_tiles<T>(&mut self, edit: impl FnOnce(&mut TileLayer) -> T) -> Option<T> {
        let node = self.live()?;
        let Some(Drawable::TileLayer(layer)) = &mut self.store.drawables[node.row()] else {
            self.store.advise(node, "it shows no tile layer to edit".to_owned());
            return None;
        };
        let facts = |layer: &TileLayer| (layer.tile_count() > 0, layer.is_animated());
        let (stamp, before) = (layer.stamp(), facts(layer));
        let result = edit(layer);
        if layer.stamp() != stamp {
            let after = facts(layer);
            self.store.tiles_edited(node, before, after);
        }
        Some(result)
    }

    /// [Sets](TileLayer::set) one cell, or with `None` empties it. A failure is a [`Warning`](crate::Warning).
    #[inline]
    pub fn set_tile(&mut self, cell: impl Into<IVec2>, tile: impl Into<Option<Tile>>) -> &mut Self {
        self.edit_tiles_or_warn(|layer| layer.set(cell, tile))
    }

    /// [Paints](TileLayer::paint) one cell with a terrain, or with `None` [erases](TileLayer::erase) it. A failure is a [`Warning`](crate::Warning).
    pub fn set_terrain<'t>(
        &mut self,
        cell: impl Into<IVec2>,
        terrain: impl Into<Option<&'t str>>,
    ) -> &mut Self {
        self.edit_tiles_or_warn(|layer| match terrain.into() {
            Some(terrain) => layer.paint(cell, terrain),
            None => layer.erase(cell),
        })
    }

    #[inline]
    fn edit_tiles_or_warn(
        &mut self,
        edit: impl FnOnce(&mut TileLayer) -> Result<(), Error>,
    ) -> &mut Self {
        if let (Some(Err(error)), Some(node)) = (self.edit_tiles(edit), self.live()) {
            self.store.warn(node, error.to_string());
        }
        self
    }
}

impl NodeStore {
    #[inline]
    pub fn tiles(&self, node: NodeIndex) -> Option<&TileLayer> {
        let Some(Drawable::TileLayer(layer)) = &self.drawables[node.row()] else { return None };
        Some(layer)
    }

    /// Brings the animated tiles of `node` to the present.
    #[inline]
    pub(super) fn seek_tiles(&mut self, node: NodeIndex) {
        if let Some(Drawable::TileLayer(layer)) = &mut self.drawables[node.row()]
            && layer.seek(self.flipbooks.clock())
        {
            self.flipbooks.show_clock();
        }
    }

    /// Each pair says whether the layer has any tile, and whether any is animated.
    #[inline]
    fn tiles_edited(
        &mut self,
        node: NodeIndex,
        before: (bool, bool),
        after @ (draws, is_animated): (bool, bool),
    ) {
        self.mark(node, Dirty::ADVANCED);
        if before != after {
            _ = if is_animated {
                self.animated.insert(node.0)
            } else {
                self.animated.remove(&node.0)
            };
            self.headers[node.row()].flags.set(NodeFlags::DRAWS, draws);
            self.mark(node, Dirty::GEOMETRY);
            self.refresh_shown(node);
        }
        if is_animated {
            self.seek_tiles(node);
        }
    }
}
