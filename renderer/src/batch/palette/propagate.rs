//! Carrying changed transforms and tints down the tree of entries.

use glam::{Mat2, Vec2, Vec4, Vec4Swizzles};

use super::{Link, Palette, Status};
use crate::batch::layout::{GpuTint, MatrixIndex, pack_color};

impl Palette {
    /// Brings every dirty entry and its descendants up to date, each once, parents first.
    pub fn propagate(&mut self) {
        // With every entry listed already, there are no descendants to find.
        let all_dirty = !std::mem::take(&mut self.released)
            && self.dirty.len() + self.free.len() + 1 == self.rows();
        let mut at = 0;
        while let Some(&entry) = self.dirty.get(at).filter(|_| !all_dirty) {
            if self.status(entry).contains(Status::HAS_CHILDREN | Status::DIRTY) {
                let mut next = self.families[entry.row()].first_child;
                while let Some(child) = next.get() {
                    self.mark_dirty(child);
                    next = self.families[child.row()].next;
                }
            }
            at += 1;
        }
        for at in 0..self.dirty.len() {
            let mut entry = self.dirty[at];
            if !self.status(entry).contains(Status::DIRTY) {
                continue;
            }
            while let parent = self.links[entry.row()].parent
                && self.status(parent).contains(Status::DIRTY)
            {
                self.waiting.push(entry);
                entry = parent;
            }
            self.compute_world(entry);
            while let Some(entry) = self.waiting.pop() {
                self.compute_world(entry);
            }
        }
        self.dirty.clear();
        for entry in self.faded.drain(..) {
            self.links[entry.row()].status -= Status::FADED;
        }
    }

    #[inline(always)]
    fn compute_world(&mut self, entry: MatrixIndex) {
        let row = entry.row();
        let Link { parent, mut status, offset } = self.links[row];
        if !status.intersects(Status::RESTLESS | Status::FRESH) {
            status |= Status::RESTLESS;
            self.woken.push(self.families[row].node);
        }
        status |= self.status(parent) & Status::FADED;
        self.links[row].status = (status - Status::DIRTY - Status::FRESH) | Status::CARRIED;

        let above = (self.offsets[parent.row()], self.bases[parent.row()]);
        let (offset, basis, sum) = compose(above, offset, self.linears[row]);
        if status.contains(Status::FADED) {
            let world = self.factors[parent.row()].world * self.factors[row].local;
            self.factors[row].world = world;
            self.tints.update(row, GpuTint { color: pack_color(world), padding: 0 });
            self.faded.push(entry);
        }
        if !sum.is_finite() {
            self.overflowed.get_or_insert(self.families[row].node);
        }
        self.offsets.update(row, offset);
        self.bases.update(row, basis);
    }
}

/// A local translation and basis under a world transform, and a sum that is finite if they are.
/// It takes half the shuffles of the two products apart.
#[inline(always)]
pub(super) fn compose(above: (Vec2, Mat2), offset: Vec2, linear: Mat2) -> (Vec2, Mat2, Vec4) {
    let [axes, own] = [above.1, linear].map(|matrix| Vec4::from_array(matrix.to_cols_array()));
    let (x_axis, y_axis) = (axes.xyxy(), axes.zwzw());
    let basis = x_axis * own.xxzz() + y_axis * own.yyww();
    let world = Vec4::from((above.0, above.0)) + (x_axis * offset.x + y_axis * offset.y);
    (world.xy(), Mat2::from_cols_array(&basis.to_array()), basis + world)
}
