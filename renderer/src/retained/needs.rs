//! What a scene's quads need of the shaders, so that it pays for nothing else.

use glam::{Mat2, Vec4, Vec4Swizzles};
use hitofude_scene::sync::ShapeFlags;

use crate::dirty_table::DirtyTable;
use crate::layout::{UNSHRUNK, sampling};

/// The shader takes several samples for a shape that is shrunk a little over this many times more along
/// one axis than along the other.
const SQUEEZED: f32 = 1.2;

/// Bounds on what some matrices do to lengths. Lengths are squared.
#[derive(Clone, Copy, Debug)]
struct Scales {
    /// None makes a unit vector shorter than this.
    least: f32,
    /// The same among those that scale some directions more than others.
    least_uneven: f32,
}

impl Scales {
    const NONE: Self = Self { least: f32::INFINITY, least_uneven: f32::INFINITY };

    /// The bounds are exact if the columns are at right angles. A matrix with a NaN is ignored.
    #[inline]
    fn add(&mut self, matrix: Mat2) {
        let (x, y) = (matrix.x_axis.length_squared(), matrix.y_axis.length_squared());
        let shear = matrix.x_axis.dot(matrix.y_axis).abs();
        let (least, most) = if x < y { (x - shear, y + shear) } else { (y - shear, x + shear) };
        if least < self.least {
            self.least = least.max(0.0);
        }
        // Lengths are squared, so a quad and its matrix that are both even stay within `SQUEEZED` together.
        if least < self.least_uneven && (most > least * SQUEEZED || least <= 0.0) {
            self.least_uneven = least.max(0.0);
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            least_uneven: self.least_uneven.min(other.least_uneven),
        }
    }
}

/// It covers every quad and matrix that the scene has had, not just the present ones. That keeps it
/// cheap, and keeps a scene from switching back and forth between shaders.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    /// The union of the quads' bits of [`sampling`].
    sampling: u32,
    /// The union of their records' flags.
    shape_flags: ShapeFlags,
    /// From a quad's texels to its palette entry's space, and from that to the world.
    texels: Scales,
    palette: Scales,
    /// Whether any image has a normal map or an emissive map.
    maps: bool,
    /// Whether any quad has [`FIRM_EDGES`](crate::layout::FIRM_EDGES).
    pub(super) firm_edges: bool,
}

impl Default for Needs {
    fn default() -> Self {
        Self {
            sampling: 0,
            shape_flags: ShapeFlags::empty(),
            texels: Scales::NONE,
            palette: Scales { least: 1.0, ..Scales::NONE },
            maps: false,
            firm_edges: false,
        }
    }
}

impl Needs {
    /// Whether any quad is a triangle, or has nearest filtering or firm edges.
    pub fn general_shader(&self) -> bool {
        self.sampling & (sampling::TRIANGLE | sampling::NEAREST) != 0 || self.firm_edges
    }

    /// Whether any quad is a glyph, or has its tint apart.
    pub fn shifts(&self) -> bool {
        self.sampling & (sampling::SNAPS | sampling::TINT_APART) != 0
    }

    /// Whether any quad has sharp filtering or a padding, or a blending that only dual sources can do.
    pub fn looks(&self, has_dual_source: bool) -> bool {
        let blends = if has_dual_source { sampling::MULTIPLIES | sampling::SCREENS } else { 0 };
        self.sampling & (sampling::SHARP | sampling::PADDED | blends) != 0
    }

    pub fn shapes(&self) -> bool {
        self.sampling & sampling::SHAPED != 0
    }

    pub fn paths(&self) -> bool {
        let gradients = ShapeFlags::LINEAR_GRADIENT | ShapeFlags::RADIAL_GRADIENT;
        self.shape_flags
            .intersects(ShapeFlags::PATH | ShapeFlags::ARC | ShapeFlags::PATTERN | gradients)
    }

    pub fn maps(&self) -> bool {
        self.maps
    }

    pub(super) fn with_maps(self, maps: bool) -> Self {
        Self { maps, ..self }
    }

    pub(super) fn add_shapes(&mut self, flags: ShapeFlags) {
        self.shape_flags |= flags;
    }

    /// Whether a camera with `pixels_per_unit` may draw some image smaller than its size.
    pub fn mips(&self, pixels_per_unit: f32) -> bool {
        self.texels.least * self.palette.least * (pixels_per_unit * UNSHRUNK).powi(2) < 1.0
    }

    /// Whether it may shrink some image more along one axis than along the other.
    pub fn squeezes(&self, pixels_per_unit: f32) -> bool {
        let Self { texels, palette, .. } = self;
        let least =
            f32::min(texels.least_uneven * palette.least, texels.least * palette.least_uneven);
        least * (pixels_per_unit * SQUEEZED).powi(2) < 1.0
    }

    /// `texel` is the two edges of one of the quad's texels, if it can need mip levels.
    #[inline]
    pub(super) fn add_quad(&mut self, sampling: u32, texel: Option<Mat2>) {
        self.sampling |= sampling;
        texel.into_iter().for_each(|texel| self.texels.add(texel));
    }

    /// Takes in the bases that have changed since they were last sent.
    #[inline]
    pub(super) fn add_bases(&mut self, bases: &DirtyTable<Mat2>) {
        for block in bases.dirty_blocks() {
            // Most bases only turn and scale evenly, which SIMD can check for a whole block.
            let (mut uneven, mut least) = (Vec4::ZERO, Vec4::INFINITY);
            for basis in block.iter().map(|it| Vec4::from(it.to_cols_array())) {
                uneven += (basis - basis.wzyx() * Vec4::new(1.0, -1.0, -1.0, 1.0)).abs();
                least = least.min(basis * basis + (basis * basis).yxwz());
            }
            match uneven == Vec4::ZERO {
                true => self.palette.least = self.palette.least.min(least.x),
                false => block.iter().for_each(|basis| self.palette.add(*basis)),
            }
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            sampling: self.sampling | other.sampling,
            shape_flags: self.shape_flags | other.shape_flags,
            texels: self.texels.union(other.texels),
            palette: self.palette.union(other.palette),
            maps: self.maps | other.maps,
            firm_edges: self.firm_edges | other.firm_edges,
        }
    }
}
