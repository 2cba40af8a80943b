//! Adding, removing and reparenting nodes.

use std::sync::Arc;

use super::extras::Extras;
use super::flags::{Dirty, NodeFlags};
use super::ids::{NodeId, NodeIndex};
use super::ledger::Activity;
use super::node::Node;
use super::store::{Links, NodeHeader, NodeStore};
use super::transform::{LinearTransform, Modulate};
use crate::prefetch::prefetch;
use crate::{Blend, Error};

impl NodeStore {
    pub fn with_root(root: Node) -> Self {
        let mut store = Self::empty();
        store.fill_free_row(root);
        store
    }

    /// Adds `node` as the newest child of `parent`. A stale parent gives a stale handle.
    pub fn add(&mut self, parent: NodeId, node: Node) -> NodeId {
        let timed = self.start_edit(Activity::Churn, false);
        let id = self.insert(parent, node);
        self.finish_edit(timed, parent);
        id
    }

    #[inline(always)]
    fn insert(&mut self, parent: NodeId, node: Node) -> NodeId {
        let Some(parent_index) = self.index_of(parent) else { return NodeId::STALE };
        // Linking writes to the newest sibling, and the next `add` takes the next free row.
        prefetch(&self.links, self.links[parent_index.row()].last_child.row());
        if let [.., next, _] = self.free_rows[..] {
            self.prefetch(next);
        }
        if !node.is_finite() {
            return self.add_checking_each_value(parent, node);
        }
        let index = self.fill_free_row(node);
        self.link(index, parent_index);
        self.id(index)
    }

    /// Removes a node and its subtree. Returns false for the root or a stale handle.
    pub fn remove(&mut self, id: NodeId) -> bool {
        self.prefetch(id.index);
        let Some(top) = self.index_of(id).filter(|&top| top != NodeIndex::ROOT) else {
            return false;
        };
        let Links { parent, first_child, .. } = self.links[top.row()];
        let timed = self.start_edit(Activity::Churn, first_child != NodeIndex::NONE);
        // The drawable goes first. Dropping its image is an atomic operation, which would otherwise
        // wait for the writes to the siblings' rows, and those are seldom in the cache.
        self.store_drawable(top, None);
        self.unlink(top);
        let mut next = Some(top);
        while let Some(node) = next {
            next = self.next_in_subtree(node, top, true);
            self.free(node);
        }
        self.finish_edit(timed, self.id(parent));
        true
    }

    /// Makes a node the newest child of `parent`. It does nothing if either handle is stale.
    pub fn reparent(&mut self, id: NodeId, parent: NodeId) -> Result<(), Error> {
        let (Some(node), Some(parent)) = (self.index_of(id), self.index_of(parent)) else {
            return Ok(());
        };
        let has_children = self.links[node.row()].first_child != NodeIndex::NONE;
        if node == parent || has_children && self.ancestors(parent).any(|at| at == node) {
            return Err(Error::Cycle { node: self.path(node), parent: self.path(parent) });
        }
        let timed = self.start_edit(Activity::Rebuilds, false);
        self.unlink(node);
        self.link(node, parent);
        self.finish_edit(timed, self.id(node));
        Ok(())
    }

    /// Adds a node through the setters, which warn of each value that is not finite and skip it.
    #[cold]
    fn add_checking_each_value(&mut self, parent: NodeId, mut node: Node) -> NodeId {
        let position = std::mem::take(&mut node.position);
        let linear = std::mem::replace(&mut node.linear, LinearTransform::IDENTITY);
        let opacity = std::mem::replace(&mut node.modulate.opacity, 1.0);
        let saturation = std::mem::replace(&mut node.modulate.saturation, 1.0);
        let drawable = node.drawable.take();
        let extras = node.extras.take();
        let id = self.add(parent, node);
        let mut added = self.node_mut(id);
        if let Some(extras) = extras {
            added.set_clip(extras.clip).set_mask(extras.mask).set_parallax(extras.parallax);
            added.set_material(extras.material).set_lit(extras.lit).set_occluder(extras.occluder);
            added.set_light(extras.light.map(Arc::unwrap_or_clone)).set_pickable(extras.pickable);
            added.set_camera_mask(extras.camera_mask).set_tile_shadows(extras.tile_shadows);
            added.set_backdrop(extras.backdrop.iter().flat_map(|all| all.to_vec()));
            if let Some(effects) = extras.layer {
                added.set_layer(effects.to_vec());
            }
            if extras.blend != Blend::Normal {
                added.set_blend(extras.blend);
            }
        }
        added.set_position(position).set_opacity(opacity).set_saturation(saturation);
        added.set_rotation(linear.rotation).set_scale(linear.scale).set_skew(linear.skew);
        if let Some(drawable) = drawable {
            added.set_drawable(drawable);
        }
        id
    }

    /// Puts `node` in a free row. It has no parent yet.
    fn fill_free_row(&mut self, node: Node) -> NodeIndex {
        let index = self.free_rows.pop().unwrap_or_else(|| self.push_row());
        let row = index.row();
        let header = &mut self.headers[row];
        header.position = node.position;
        header.flags.set(NodeFlags::VISIBLE, node.visible);
        header.flags.set(NodeFlags::Y_SORTS, node.y_sort);
        header.flags.set(NodeFlags::ADDITIVE, node.additive);
        self.linears[row] = node.linear;
        self.modulates[row] = node.modulate;
        self.links[row] = Links { z: node.z, ..Links::DETACHED };
        self.store_drawable(index, node.drawable);
        if let Some(extras) = node.extras {
            self.store_extras(index, *extras);
            self.refresh_lighting(index);
        }
        self.store_name(index, node.name);
        let shown = self.should_show(index);
        self.headers[row].flags.set(NodeFlags::SHOWN, shown);
        self.node_count += 1;
        index
    }

    fn push_row(&mut self) -> NodeIndex {
        let index = NodeIndex(self.headers.len() as u32);
        self.headers.push(NodeHeader {
            generation: self.first_generation,
            dirty: Dirty::empty(),
            flags: NodeFlags::empty(),
            position: glam::Vec2::ZERO,
        });
        self.linears.push(LinearTransform::IDENTITY);
        self.modulates.push(Modulate::IDENTITY);
        self.links.push(Links::DETACHED);
        self.drawables.push(None);
        index
    }

    /// Frees one row. Its links stay, since the walk that frees a subtree still follows them.
    fn free(&mut self, node: NodeIndex) {
        self.store_drawable(node, None);
        if self.flags(node).intersects(NodeFlags::EXTRAS) {
            self.store_extras(node, Extras::default());
        }
        if self.flags(node).contains(NodeFlags::SUBTREE_LIGHTING) {
            self.lighting_children.remove(&node);
        }
        if self.flags(node).contains(NodeFlags::WATCHED) {
            self.disturbed.push(node);
        }
        self.store_name(node, None);
        self.mark(node, Dirty::REMOVED);
        let header = &mut self.headers[node.row()];
        (header.dirty, header.flags) = (Dirty::REMOVED, NodeFlags::empty());
        header.generation = header.generation.wrapping_add(1);
        // A row that has used every generation is retired, so that no old handle comes alive.
        if header.generation.wrapping_add(1) != self.first_generation {
            self.free_rows.push(node);
        }
        self.node_count -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_retired_before_its_generation_wraps() {
        let mut store = NodeStore::with_root(Node::group());
        let root = store.id(NodeIndex::ROOT);
        let first = store.add(root, Node::group());
        store.remove(first);
        store.headers[first.index.row()].generation = first.generation.wrapping_sub(2);
        for _ in 0..4 {
            let later = store.add(root, Node::group());
            assert!(store.index_of(later).is_some() && store.index_of(first).is_none());
            store.remove(later);
            assert_eq!(store.index_of(first), None);
        }
    }
}
