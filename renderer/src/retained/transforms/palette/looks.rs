//! The flash, the saturation and the material's parameters of each palette entry.

use bytemuck::Zeroable;
use glam::Vec4;

use crate::dirty_table::DirtyTable;
use crate::layout::{GpuLook, MatrixIndex, pack_color};

/// The GPU takes a saturation as a 16-bit float. Long before this, every channel is at one of its ends.
const MOST_SATURATION: f32 = 6e4;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Look {
    /// Premultiplied.
    flash: Vec4,
    saturation: f32,
    /// Where the parameters are in the track table, or 0.
    parameters: u32,
}

impl Look {
    const PLAIN: Self = Self { flash: Vec4::ZERO, saturation: 1.0, parameters: 0 };
}

/// # Invariants
/// Its tables reach only as far as the last entry that has ever had a look, so a scene with none pays nothing.
#[derive(Debug, Default)]
pub(super) struct LookTable {
    /// By entry: that of its own node, and that with all its ancestors'.
    rows: Vec<[Look; 2]>,
    pub gpu: DirtyTable<GpuLook>,
    /// Whether any entry has ever had a flash or a saturation.
    pub any_colors: bool,
}

impl LookTable {
    #[inline]
    pub fn set_colors(&mut self, entry: MatrixIndex, colors: Option<(Vec4, f32)>) {
        if colors.is_some() || entry.row() < self.rows.len() {
            self.any_colors |= colors.is_some();
            let [own, _] = self.row_mut(entry);
            (own.flash, own.saturation) = colors.unwrap_or((Vec4::ZERO, 1.0));
        }
    }

    pub fn colors(&self, entry: MatrixIndex) -> (Vec4, f32) {
        let [_, world] = self.row(entry);
        (world.flash, world.saturation)
    }

    /// Returns whether they are new.
    #[inline]
    pub fn set_parameters(&mut self, entry: MatrixIndex, parameters: u32) -> bool {
        let are_new = self.row(entry)[0].parameters != parameters;
        if are_new {
            self.row_mut(entry)[0].parameters = parameters;
        }
        are_new
    }

    /// Works out the look of `entry` from its parent's, which must be up to date.
    #[inline]
    pub fn compute(&mut self, entry: MatrixIndex, parent: MatrixIndex) {
        if self.rows.is_empty() {
            return;
        }
        let ([own, before], [_, above]) = (self.row(entry), self.row(parent));
        let world = Look {
            flash: own.flash * (1.0 - above.flash.w) + above.flash,
            saturation: (own.saturation * above.saturation).min(f32::MAX),
            parameters: if own.parameters == 0 { above.parameters } else { own.parameters },
        };
        if world != before {
            self.row_mut(entry)[1] = world;
            let (flash, saturation_less_one) =
                (pack_color(world.flash), world.saturation.min(MOST_SATURATION) - 1.0);
            self.gpu.update(
                entry.row(),
                GpuLook { flash, saturation_less_one, parameters: world.parameters, padding: 0 },
            );
        }
    }

    #[inline]
    fn row(&self, entry: MatrixIndex) -> [Look; 2] {
        self.rows.get(entry.row()).copied().unwrap_or([Look::PLAIN; 2])
    }

    fn row_mut(&mut self, entry: MatrixIndex) -> &mut [Look; 2] {
        if let Some(missing @ 1..) = (entry.row() + 1).checked_sub(self.rows.len()) {
            self.rows.resize(entry.row() + 1, [Look::PLAIN; 2]);
            self.gpu.grow(missing, GpuLook::zeroed());
        }
        &mut self.rows[entry.row()]
    }
}
