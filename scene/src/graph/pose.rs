//! Rotation, scale and skew, and the matrix that they make.

use glam::{Mat2, Vec2, Vec2Swizzles, Vec4};

use super::tables::NodeIndex;
use super::trig;

/// The linear part of a node's transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Clockwise, in radians.
    pub rotation: f32,
    /// Applied first.
    pub scale: Vec2,
    /// Angles in radians, as CSS `skew(x, y)`.
    pub skew: Vec2,
}

impl Pose {
    /// No rotation, scale or skew.
    pub const IDENTITY: Self = Self { rotation: 0.0, scale: Vec2::ONE, skew: Vec2::ZERO };

    /// rotate × skew × scale.
    #[inline]
    pub fn matrix(&self) -> Mat2 {
        let (sin, cos) = trig::sin_cos(self.rotation);
        let (mut x_axis, mut y_axis) = (Vec2::new(cos, sin), Vec2::new(-sin, cos));
        if self.skew != Vec2::ZERO {
            (x_axis, y_axis) =
                (x_axis + y_axis * self.skew.y.tan(), y_axis + x_axis * self.skew.x.tan());
        }
        Mat2::from_cols(x_axis * self.scale.x, y_axis * self.scale.y)
    }

    /// Fills `matrices` with the [`matrix`](Self::matrix) of each of `nodes`, several at a time.
    pub fn matrices<const N: usize>(poses: &[Self], nodes: &[NodeIndex], matrices: &mut [Mat2; N]) {
        let (mut angles, mut sines, mut cosines) = ([0.0; N], [0.0; N], [0.0; N]);
        for (angle, node) in angles.iter_mut().zip(nodes) {
            *angle = poses[node.row()].rotation;
        }
        for at in 0..nodes.len().next_multiple_of(4).min(N) {
            (sines[at], cosines[at]) = trig::sin_cos_near(angles[at]);
        }
        for (at, node) in nodes.iter().take(N).enumerate() {
            let (pose, sin, cos) = (&poses[node.row()], sines[at], cosines[at]);
            let is_plain = bytemuck::cast::<Vec2, u64>(pose.skew) == 0;
            matrices[at] = if is_plain && pose.rotation.abs() <= trig::NEAR {
                let scaled = Vec4::new(cos, sin, -sin, cos) * pose.scale.xxyy();
                Mat2::from_cols_array(&scaled.to_array())
            } else {
                pose.matrix()
            };
        }
    }
}
