//! A pose in the track table.
//!
//! It is two texels for each bone, with its axes and its origin, and then a word for each slot's colour. If the rig has deformations, each slot
//! then has a texel with four keys and one with their weights. A skeleton's *header* is one texel that names two poses, and says how far
//! it is from the first to the second.

use glam::Vec2;
use hitofude_scene::sync::{Pose, SkeletonData};

use crate::layout::{TableTexel, pack_color};

#[derive(Clone, Copy, Debug)]
pub(super) struct PoseLayout {
    first_color: u32,
    first_deform: u32,
    pub texels: u32,
}

impl PoseLayout {
    pub fn of(data: SkeletonData<'_>) -> Self {
        let [bones, slots] = data.counts();
        let first_color = Self::bone_texel(bones);
        let first_deform = first_color + slots.div_ceil(4) as u32;
        Self {
            first_color,
            first_deform,
            texels: first_deform + if data.has_deforms() { 2 * slots as u32 } else { 0 },
        }
    }

    pub fn bone_texel(bone: usize) -> u32 {
        2 * bone as u32
    }

    pub fn color_word(self, slot: u32) -> u32 {
        4 * self.first_color + slot
    }

    pub fn deform_texel(self, slot: u32) -> u32 {
        self.first_deform + 2 * slot
    }

    /// `texels` has room for exactly one pose.
    #[inline]
    pub fn write(self, pose: &Pose, texels: &mut [TableTexel]) {
        let (bones, rest) = texels.split_at_mut(self.first_color as usize);
        let (colors, deforms) = rest.split_at_mut((self.first_deform - self.first_color) as usize);
        for (texels, bone) in bones.as_chunks_mut().0.iter_mut().zip(&pose.bones) {
            *texels = bytemuck::cast::<_, [TableTexel; 2]>([
                bone.x_axis,
                bone.y_axis,
                bone.translation,
                Vec2::ZERO,
            ]);
        }
        for (word, slot) in colors.as_flattened_mut().iter_mut().zip(&pose.slots) {
            *word = bytemuck::cast(pack_color(slot.color));
        }
        for (texels, slot) in deforms.as_chunks_mut().0.iter_mut().zip(&pose.slots) {
            *texels =
                [slot.deform.map(|term| term.0.into()), slot.deform.map(|term| term.1.to_bits())];
        }
    }
}
