//! Editing a node's mesh or rope in place.

use glam::Vec2;

use super::edit::NodeMut;
use super::flags::{Dirty, NodeFlags};
use super::ids::NodeIndex;
use super::ledger::Activity;
use super::store::NodeStore;
use crate::{Drawable, Vertex};

/// # Meshes and ropes
/// Each leaves a node that shows something else alone. Once the lists have their size, none allocates.
impl NodeMut<'_> {
    /// Replaces the vertices of a mesh, and keeps its triangles. With another number of vertices than the mesh
    /// has, it only gives a [`Warning`](crate::Warning).
    pub fn set_vertices(&mut self, vertices: &[Vertex]) -> &mut Self {
        let timed = self.store.start_edit(Activity::Redraws, false);
        if let Some(node) = self.accept("vertex's", "value", vertices.iter().all(Vertex::is_finite))
            && let Some(Drawable::Mesh(mesh)) = &mut self.store.drawables[node.row()]
            && mesh.vertices() != vertices
        {
            let (given, count) = (vertices.len(), mesh.vertices().len());
            if given == count {
                mesh.set_vertices(vertices);
                self.store.mark_reshaped(node);
            } else {
                self.store
                    .warn(node, format!("{given} vertices were ignored: its mesh has {count}"));
            }
        }
        self.store.finish_edit(timed, self.id);
        self
    }

    /// Replaces the points of a [rope](crate::Rope::new). Their number may change.
    pub fn set_points(&mut self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> &mut Self {
        let mut list = std::mem::take(&mut self.store.spare_points);
        list.clear();
        list.extend(points.into_iter().map(Into::into));
        if let Some(node) = self.accept("point's", "value", list.iter().all(|it| it.is_finite()))
            && let Some(Drawable::Rope(rope)) = &mut self.store.drawables[node.row()]
            && rope.set_points(&list)
        {
            self.store.mark_reshaped(node);
        }
        self.store.spare_points = list;
        self
    }

    /// Has a [trail](crate::Rope::trail) start afresh, so that a jump leaves no streak.
    pub fn clear_trail(&mut self) -> &mut Self {
        if let Some(node) = self.live()
            && let Some(Drawable::Rope(rope)) = &mut self.store.drawables[node.row()]
        {
            rope.clear_trail();
            self.store.new_trails.insert(node.0);
            self.store.mark(node, Dirty::GEOMETRY);
        }
        self
    }
}

impl NodeStore {
    fn mark_reshaped(&mut self, node: NodeIndex) {
        if let Some(drawable) = &self.drawables[node.row()] {
            self.links[node.row()].reach = drawable.reach();
            self.headers[node.row()].flags.set(NodeFlags::DRAWS, !drawable.is_blank());
        }
        self.mark(node, Dirty::GEOMETRY);
        self.refresh_shown(node);
    }
}
