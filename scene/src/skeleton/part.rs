//! One attachment as a rig shows it: an image, and the points that its bones carry.

use glam::{Affine2, Vec2};
use hitofude_formats::skeleton::{Mesh, Shown};

use super::bones::matrix_of;
use super::library::{Art, Hull, Picture};
use super::rig::{Overrides, Rig};
use crate::rect::anchored;
use crate::{Blend, Image, Rect};

/// Names a [`Part`] within one rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartId {
    /// Among all the rig's.
    pub slot: u32,
    pub(super) attachment: u32,
    /// The address of the image that a game has put in its place, or 0.
    pub other_image: usize,
}

/// The geometry of a [`Part`].
#[derive(Clone, Copy, Debug)]
pub enum Form<'a> {
    /// Where the whole image lies, before [`Part::transform`].
    Rect(Rect),
    /// Triangles.
    Mesh(&'a Mesh),
}

/// One bone's pull on a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Pull {
    /// Among all the rig's.
    pub bone: usize,
    /// Its weight.
    pub share: f32,
    /// In the bone's space.
    pub point: Vec2,
    /// Its place among the mesh's weights.
    index: usize,
}

/// An attachment that has an image.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// What it shows.
    pub image: &'a Image,
    /// Its slot's blending.
    pub blend: Blend,
    /// Its slot's bone, among all the rig's.
    pub bone: usize,
    /// From its own space to that bone's.
    pub transform: Affine2,
    /// Its geometry.
    pub form: Form<'a>,
    first_bone: usize,
    pub(super) hull: Option<&'a Hull>,
}

impl<'a> Part<'a> {
    pub(super) fn new(rig: &'a Rig, overrides: &'a Overrides, id: PartId) -> Option<Self> {
        let ((instance, armature), index) =
            (rig.owner_of(id.slot as usize), id.attachment as usize);
        let attachment = &armature.attachments[index];
        let Art::Picture(Picture(own, texel)) = &rig.library.art[instance.armature][index] else {
            return None;
        };
        let image =
            overrides.of_slot(id.slot as usize).and_then(|it| it.image.as_ref()).unwrap_or(own);
        let (form, hull) = match attachment.shown {
            Shown::Image(pivot) => {
                (Form::Rect(anchored(image.size().as_vec2() * *texel, pivot.into())), None)
            }
            Shown::Mesh(mesh, _) => (
                Form::Mesh(&armature.meshes[mesh]),
                Some(&rig.library.hulls[instance.armature][mesh]),
            ),
            Shown::Armature(_) => return None,
        };
        let (slot, first_bone) = (&armature.slots[attachment.slot], instance.first_bone);
        let transform = matrix_of(&attachment.transform);
        Some(Self {
            image,
            blend: instance.blend_of(slot),
            bone: first_bone + slot.bone,
            transform,
            form,
            first_bone,
            hull,
        })
    }

    /// The pulls on one vertex of its `mesh`.
    pub fn pulls(&self, mesh: &Mesh, vertex: u32) -> impl Iterator<Item = Pull> {
        (mesh.starts[vertex as usize] as usize..mesh.starts[vertex as usize + 1] as usize).map(
            |index| {
                let weight = mesh.weights[index];
                let (bone, to_bone) = self.space_of(weight.bone);
                Pull {
                    bone,
                    share: weight.share,
                    point: to_bone.transform_point2(weight.point.into()),
                    index,
                }
            },
        )
    }

    /// How far one key of the deformations of its `mesh` moves the point of `pull`.
    pub fn offset(&self, mesh: &Mesh, pull: &Pull, key: usize) -> Vec2 {
        self.space_of(mesh.weights[pull.index].bone)
            .1
            .transform_vector2(mesh.offsets[key][pull.index].into())
    }

    /// The rig's bone for a weight's, and the matrix that takes the weight's point there.
    #[inline]
    pub(super) fn space_of(&self, bone: Option<usize>) -> (usize, Affine2) {
        bone.map_or((self.bone, self.transform), |bone| (self.first_bone + bone, Affine2::IDENTITY))
    }
}
