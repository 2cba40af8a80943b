//! Where a camera sees the nodes that have a parallax.
//!
//! The store holds only each node's factor. The shift depends on the camera, so it is worked out
//! for whoever asks.

use glam::{Affine2, Vec2};

use super::flags::NodeFlags;
use super::ids::NodeIndex;
use super::store::NodeStore;

impl NodeStore {
    /// The transform from the space of `node` to its parent's, for a camera centred on the world
    /// point `camera`. With no camera, parallax shifts nothing.
    #[inline]
    pub fn apparent_matrix(&self, node: NodeIndex, camera: Option<Vec2>) -> Affine2 {
        let mut local = self.local_matrix(node);
        if let Some(center) = camera.filter(|_| self.flags(node).contains(NodeFlags::PARALLAX)) {
            local.translation += self.parallax_shift(node, center);
        }
        local
    }

    /// The transform from the space of `node` to the world, for that camera. It walks every ancestor.
    pub fn world_matrix(&self, node: NodeIndex, camera: Option<Vec2>) -> Affine2 {
        let apply = |below, at| self.apparent_matrix(at, camera) * below;
        self.ancestors(node).fold(Affine2::IDENTITY, apply)
    }

    /// (1 − parallax) × the camera's centre in the parent's space. It is 0 under an ancestor that
    /// is flattened, since the centre then has no place in that space.
    fn parallax_shift(&self, node: NodeIndex, center: Vec2) -> Vec2 {
        let to_parent = self.ancestors(node).skip(1).fold(Affine2::IDENTITY, |below, at| {
            // Taking an ancestor's own shift off the centre leaves parallax × the centre.
            let unshift = Affine2::from_scale(self.extras(at).parallax);
            below * inverse(self.local_matrix(at)) * unshift
        });
        let shift = to_parent.transform_point2(center) * (1.0 - self.extras(node).parallax);
        if shift.is_finite() { shift } else { Vec2::ZERO }
    }
}

/// The inverse, or NaN where there is none.
fn inverse(transform: Affine2) -> Affine2 {
    if transform.matrix2.determinant() == 0.0 { Affine2::NAN } else { transform.inverse() }
}
