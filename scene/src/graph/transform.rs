//! What a node applies to its subtree besides its position: a linear transform and a colour.

use glam::{Mat2, Vec2, Vec2Swizzles, Vec4};

use super::ids::NodeIndex;
use super::trig;
use crate::Color;

/// A node's rotation, scale and skew.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinearTransform {
    /// Clockwise, in radians.
    pub rotation: f32,
    /// Applied first.
    pub scale: Vec2,
    /// Angles in radians, as CSS `skew(x, y)`.
    pub skew: Vec2,
}

impl LinearTransform {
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

    /// Fills `matrices` with the [`matrix`](Self::matrix) of each of `nodes`. The sines have a loop
    /// of their own, which vectorises.
    pub fn matrices<const N: usize>(
        linears: &[Self],
        nodes: &[NodeIndex],
        matrices: &mut [Mat2; N],
    ) {
        let (mut angles, mut sines, mut cosines) = ([0.0; N], [0.0; N], [0.0; N]);
        for (angle, node) in angles.iter_mut().zip(nodes) {
            *angle = linears[node.row()].rotation;
        }
        for at in 0..nodes.len().next_multiple_of(4).min(N) {
            (sines[at], cosines[at]) = trig::sin_cos_near(angles[at]);
        }
        for (at, node) in nodes.iter().take(N).enumerate() {
            let (linear, sin, cos) = (&linears[node.row()], sines[at], cosines[at]);
            let is_plain = bytemuck::cast::<Vec2, u64>(linear.skew) == 0;
            matrices[at] = if is_plain && linear.rotation.abs() <= trig::NEAR {
                let scaled = Vec4::new(cos, sin, -sin, cos) * linear.scale.xxyy();
                Mat2::from_cols_array(&scaled.to_array())
            } else {
                linear.matrix()
            };
        }
    }
}

/// How a node changes the colours of its subtree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Modulate {
    /// With straight alpha.
    pub tint: Color,
    /// From 0 to 1.
    pub opacity: f32,
    /// With straight alpha.
    pub flash: Color,
    /// 0 or more.
    pub saturation: f32,
}

impl Modulate {
    pub const IDENTITY: Self =
        Self { tint: Color::WHITE, opacity: 1.0, flash: Color::TRANSPARENT, saturation: 1.0 };

    /// Tint and opacity as one premultiplied factor.
    #[inline]
    pub fn factor(&self) -> Vec4 {
        let is_plain = (self.tint, self.opacity) == (Color::WHITE, 1.0);
        if is_plain { Vec4::ONE } else { self.tint.premultiplied() * self.opacity }
    }

    /// The premultiplied flash and the saturation, unless they change nothing.
    #[inline]
    pub fn look(&self) -> Option<(Vec4, f32)> {
        (self.flash.alpha() > 0 || self.saturation != 1.0)
            .then(|| (self.flash.premultiplied(), self.saturation))
    }

    #[inline]
    pub fn is_transparent(&self) -> bool {
        self.opacity == 0.0 || self.tint.alpha() == 0
    }
}
