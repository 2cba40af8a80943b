//! Lights or occluders by where they are in the world.

use std::hash::Hash;

use glam::Affine2;
use hitofude_scene::Rect;
use hitofude_scene::sync::NodeIndex;
use rustc_hash::FxHashMap;

use super::grid::Grid;

/// The key of an occluder: a node's own, or one that tiles make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Caster(u64);

impl Caster {
    pub fn of_node(node: NodeIndex) -> Self {
        Self(node.0.into())
    }

    pub fn of_tiles(number: u64) -> Self {
        Self((1 << 32) + number)
    }
}

/// A light or an occluder that is shown.
#[derive(Debug)]
pub(super) struct Placed<T> {
    pub value: T,
    pub world: Affine2,
    /// In the world: around an occluder, or around all that a light reaches.
    pub bounds: Rect,
    /// The version in which it last changed.
    pub version: u64,
}

#[derive(Debug)]
pub(super) struct SpatialIndex<K, T> {
    pub placed: FxHashMap<K, Placed<T>>,
    grid: Grid<K>,
}

impl<K, T> Default for SpatialIndex<K, T> {
    fn default() -> Self {
        Self { placed: FxHashMap::default(), grid: Grid::default() }
    }
}

impl<K: Copy + Ord + Hash, T: PartialEq> SpatialIndex<K, T> {
    /// Fills `found` with those whose bounds touch `area`, in order.
    pub fn find(&self, area: Rect, found: &mut Vec<K>) {
        self.grid.find(area, found);
        found.retain(|key| {
            let shared = self.placed[key].bounds.intersection(area);
            shared.min.cmple(shared.max).all()
        });
    }

    pub fn set(&mut self, key: K, new: Option<Placed<T>>) {
        let old = self.placed.get(&key);
        if old.map(|it| (it.world, &it.value)) != new.as_ref().map(|it| (it.world, &it.value)) {
            self.grid.update(key, old.map(|it| it.bounds), new.as_ref().map(|it| it.bounds));
            match new {
                Some(new) => self.placed.insert(key, new),
                None => self.placed.remove(&key),
            };
        }
    }
}
