//! Shifting layers so that they scroll at their own speeds.

use glam::{Affine2, Vec2};

use super::tables::{Flags, NodeIndex, Tables};

impl Tables {
    /// Shifts every node that has a parallax, for a camera centred on `center`.
    #[inline]
    pub fn apply_parallax(&mut self, center: Vec2) {
        if self.parallax.is_empty() {
            return;
        }
        let layers = std::mem::take(&mut self.parallax);
        for &node in &layers {
            let shift = self.shift_for(node, center);
            if let Some(extras) = self.extras.get_mut(&node)
                && shift.is_finite()
                && std::mem::replace(&mut extras.shift, shift) != shift
            {
                self.mark(node, Flags::MOVED);
            }
        }
        self.parallax = layers;
    }

    /// Each ancestor's shift is worked into the product, so layers can be shifted in any order.
    fn shift_for(&self, node: NodeIndex, center: Vec2) -> Vec2 {
        let to_parent = self.lineage(node).skip(1).fold(Affine2::IDENTITY, |below, at| {
            // A point that is shifted by (1 − parallax) of itself is left at parallax × itself.
            let unshifted = Affine2::from_scale(self.extras(at).parallax);
            below * inverse(self.own_matrix(at)) * unshifted
        });
        to_parent.transform_point2(center) * (1.0 - self.extras(node).parallax)
    }
}

/// NaN where there is none.
fn inverse(transform: Affine2) -> Affine2 {
    if transform.matrix2.determinant() == 0.0 { Affine2::NAN } else { transform.inverse() }
}
