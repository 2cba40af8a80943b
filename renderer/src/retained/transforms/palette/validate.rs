//! Checking the palette's invariants, for tests.

use hitofude_scene::sync::{NodeIndex, SceneView};

use super::entries::{EntryFlags, EntryHeader, Palette};
use super::propagate::compose;
use crate::layout::MatrixIndex;

impl Palette {
    pub fn debug_validate(&self, scene: SceneView<'_>) {
        let entries = (0..self.rows() as u32).map(MatrixIndex);
        let used = entries.clone().filter_map(|entry| Some((entry, self.node_of(entry)?)));
        let used = used.inspect(|&(entry, node)| self.validate_entry(scene, entry, node)).count();
        assert_eq!(used + self.free.len() + 1, self.rows());
        assert_eq!(self.entries.iter().filter_map(|entry| entry.get()).count(), used);
        assert!(self.dirty.is_empty() && self.started_moving.is_empty());
        for entry in entries {
            let first = self.links[entry.row()].first_child.get();
            let children = std::iter::successors(first, |it| self.links[it.row()].next.get());
            let count = children.inspect(|it| assert_eq!(self.headers[it.row()].parent, entry));
            let counts = self.child_counts[entry.row()];
            assert_eq!((counts.all as usize, counts.stale), (count.count(), 0));
            assert_eq!(self.flags(entry).contains(EntryFlags::HAS_CHILDREN), counts.all > 0);
        }
        self.parallax.debug_validate();
    }

    fn validate_entry(&self, scene: SceneView<'_>, entry: MatrixIndex, node: NodeIndex) {
        let EntryHeader { parent, flags, offset } = self.headers[entry.row()];
        assert_eq!(self.entry_of(node), Some(entry));
        let above = scene.ancestors(node).skip(1).find_map(|it| self.entry_of(it));
        assert_eq!(parent, above.unwrap_or(Self::WORLD));
        assert!(!flags.intersects(EntryFlags::DIRTY | EntryFlags::NEW | EntryFlags::TINT_DIRTY));

        // The fast path adds the same terms in another order.
        let above = (self.offsets[parent.row()], self.bases[parent.row()]);
        let (world, basis, _) = compose(above, offset, self.linears[entry.row()]);
        let slack = 1e-5 * (above.0.abs() + above.1.abs() * offset.abs()).max_element();
        assert!(self.offsets[entry.row()].abs_diff_eq(world, slack));
        assert_eq!(self.bases[entry.row()], basis);

        let own = self.parallax.owned_by(entry);
        assert_eq!(own.is_some(), flags.contains(EntryFlags::PARALLAX));
        assert_eq!(own.map_or(glam::Vec2::ONE, |it| it.1), scene.extras(node).parallax);
        assert_eq!(self.parallax_of(entry), own.map_or(self.parallax_of(parent), |it| it.0));
    }
}
