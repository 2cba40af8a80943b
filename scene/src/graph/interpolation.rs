//! Showing nodes between the places that two fixed steps gave them.
//!
//! A node is moved back by a part of its last step just before a frame is drawn, and put in its true place again
//! afterwards. Edits cost no more for it, since a step's moves are found in the list of changed nodes.

use super::edit::NodeMut;
use super::flags::{Dirty, NodeFlags};
use super::ids::{NodeId, NodeIndex};
use super::store::NodeStore;
use super::strides::{Interpolation, Placement, Sighting, Stride};

impl NodeMut<'_> {
    /// Has a window that interpolates show the node in its new place at once, and not on its way there. Call it in
    /// the update that moves the node. One that is added or reparented, or that was itself hidden, needs no call.
    pub fn teleport(&mut self) -> &mut Self {
        if let Some(node) = self.live()
            && let Some(interpolation) = &mut self.store.interpolation
            && let Some(sighting) = interpolation.sightings.get_mut(node.row())
            && sighting.take().is_some()
        {
            // Being listed has it seen again, even if it has not moved.
            self.store.mark(node, Dirty::TRANSLATION);
        }
        self
    }
}

impl NodeStore {
    /// Starts a fixed step, whose moves will be interpolated.
    pub fn begin_step(&mut self) {
        if self.interpolation.is_none() {
            let sightings = (0..self.rows() as u32).map(|row| self.sighting(NodeIndex(row)));
            let sightings = sightings.collect();
            self.interpolation = Some(Interpolation { sightings, strides: Vec::new() }.into());
        }
        self.note_changes();
        self.interpolation.iter_mut().for_each(|it| it.strides.clear());
    }

    pub fn end_step(&mut self) {
        self.sight_changed_nodes(|strides, before, now| {
            if (before.id, before.parent) == (now.id, now.parent)
                && before.placement != now.placement
            {
                strides.push((now.id, Stride::between(before.placement, now.placement)));
            }
        });
    }

    /// Shows the nodes as they are when `fraction` of the next step has passed.
    pub fn show_between_steps(&mut self, fraction: f32) {
        self.place_striding_nodes(|stride, now| stride.show(now, fraction));
    }

    /// Undoes that.
    pub fn restore_placements(&mut self) {
        self.place_striding_nodes(Stride::restore);
    }

    /// Takes in what has changed other than by a step. It must be called before the list of changes is emptied.
    #[inline]
    pub fn note_changes(&mut self) {
        if self.interpolation.is_some() {
            self.sight_changed_nodes(|_, _, _| {});
        }
    }

    #[inline(never)]
    fn sight_changed_nodes(
        &mut self,
        compare: impl Fn(&mut Vec<(NodeId, Stride)>, Sighting, Sighting),
    ) {
        let Some(mut state) = self.interpolation.take() else { return };
        state.sightings.resize(self.rows(), None);
        for &node in &self.changed {
            let now = self.sighting(node);
            let before = std::mem::replace(&mut state.sightings[node.row()], now);
            if let Some((before, now)) = before.zip(now) {
                compare(&mut state.strides, before, now);
            }
        }
        self.interpolation = Some(state);
    }

    fn place_striding_nodes(&mut self, place: impl Fn(&mut Stride, Placement) -> Placement) {
        let Some(mut state) = self.interpolation.take() else { return };
        for (id, stride) in &mut state.strides {
            let Some(node) = self.index_of(*id) else { continue };
            let Placement { position, rotation, scale, other } =
                place(stride, self.placement(node));
            let mut node = self.node_mut(*id);
            node.set_position(position).set_rotation(rotation).set_scale(scale).set_skew(other);
        }
        self.interpolation = Some(state);
    }

    #[inline]
    fn placement(&self, node: NodeIndex) -> Placement {
        let (position, linear) = (self.header(node).position, self.linear(node));
        Placement { position, rotation: linear.rotation, scale: linear.scale, other: linear.skew }
    }

    #[inline]
    fn sighting(&self, node: NodeIndex) -> Option<Sighting> {
        self.flags(node).contains(NodeFlags::VISIBLE).then(|| Sighting {
            id: self.id(node),
            parent: self.links[node.row()].parent,
            placement: self.placement(node),
        })
    }
}
