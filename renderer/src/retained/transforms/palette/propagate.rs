//! Carrying changed transforms and tints down the tree of entries.

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};
use hitofude_scene::sync::NodeIndex;

use super::entries::{EntryFlags, EntryHeader, Palette};
use crate::layout::{GpuTint, MatrixIndex, pack_color};

impl Palette {
    /// Brings every dirty entry and its descendants up to date, each once and parents first.
    /// Returns a node whose world transform overflowed, if any did.
    pub(in crate::retained::transforms) fn propagate(&mut self) -> Option<NodeIndex> {
        self.mark_descendants_dirty();
        let mut overflowed = None;
        for at in 0..self.dirty.len() {
            let mut entry = self.dirty[at];
            if !self.flags(entry).contains(EntryFlags::DIRTY) {
                continue;
            }
            while let parent = self.headers[entry.row()].parent
                && self.flags(parent).contains(EntryFlags::DIRTY)
            {
                self.scratch.waiting.push(entry);
                entry = parent;
            }
            self.compute_world(entry, &mut overflowed);
            while let Some(entry) = self.scratch.waiting.pop() {
                self.compute_world(entry, &mut overflowed);
            }
        }
        self.dirty.clear();
        for entry in self.scratch.tinted.drain(..) {
            self.headers[entry.row()].flags -= EntryFlags::TINT_DIRTY;
        }
        overflowed
    }

    fn mark_descendants_dirty(&mut self) {
        let are_all_listed = self.dirty.len() + self.free.len() + 1 == self.rows();
        if !std::mem::take(&mut self.any_released) && are_all_listed {
            return;
        }
        let mut at = 0;
        while let Some(&entry) = self.dirty.get(at) {
            if self.flags(entry).contains(EntryFlags::HAS_CHILDREN | EntryFlags::DIRTY) {
                let mut next = self.links[entry.row()].first_child;
                while let Some(child) = next.get() {
                    self.mark_dirty(child);
                    next = self.links[child.row()].next;
                }
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn compute_world(&mut self, entry: MatrixIndex, overflowed: &mut Option<NodeIndex>) {
        let row = entry.row();
        let EntryHeader { parent, mut flags, offset } = self.headers[row];
        if !flags.intersects(EntryFlags::DYNAMIC | EntryFlags::NEW) {
            flags |= EntryFlags::DYNAMIC;
            self.started_moving.push(self.links[row].node);
        }
        flags |= self.flags(parent) & EntryFlags::TINT_DIRTY;
        self.headers[row].flags = (flags - EntryFlags::DIRTY - EntryFlags::NEW) | EntryFlags::MOVED;

        let above = (self.offsets[parent.row()], self.bases[parent.row()]);
        let (offset, basis, sum) = compose(above, offset, self.linears[row]);
        // A new entry always has `TINT_DIRTY`, so this is also where it learns its parallax row.
        if flags.intersects(EntryFlags::TINT_DIRTY | EntryFlags::PARALLAX) {
            let mut parallax = self.gpu_tints[parent.row()].parallax;
            if flags.contains(EntryFlags::PARALLAX) {
                let parent_entry = Affine2::from_mat2_translation(above.1, above.0);
                let parent_node = parent_entry * self.static_prefixes[row].0;
                parallax = self.parallax.compute(entry, parent_node, parallax);
            }
            let world =
                if flags.contains(EntryFlags::LAYER) { Vec4::ONE } else { self.tint(entry) };
            self.tints[row].world = world;
            self.gpu_tints.update(row, GpuTint { color: pack_color(world), parallax });
            self.looks.compute(entry, parent);
            self.scratch.tinted.push(entry);
        }
        if !sum.is_finite() {
            overflowed.get_or_insert(self.links[row].node);
        }
        self.offsets.update(row, offset);
        self.bases.update(row, basis);
    }
}

/// Applies the world translation and basis `above` to a local `offset` and `linear`. Returns the
/// new translation and basis, and a sum of their parts that is finite if they are.
///
/// Doing both products together takes half the SIMD shuffles of doing them apart.
#[inline(always)]
pub(super) fn compose(above: (Vec2, Mat2), offset: Vec2, linear: Mat2) -> (Vec2, Mat2, Vec4) {
    let [axes, own] = [above.1, linear].map(|matrix| Vec4::from_array(matrix.to_cols_array()));
    let (x_axis, y_axis) = (axes.xyxy(), axes.zwzw());
    let basis = x_axis * own.xxzz() + y_axis * own.yyww();
    let world = Vec4::from((above.0, above.0)) + (x_axis * offset.x + y_axis * offset.y);
    (world.xy(), Mat2::from_cols_array(&basis.to_array()), basis + world)
}
