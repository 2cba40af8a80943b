//! Where a rig's bones are at one moment, and what its slots show.

use glam::{Affine2, Vec2, Vec4};
use hitofude_formats::skeleton::{Armature, Shown};

use super::bones::{matrix_of, solve};
use super::layer::Layer;
use super::library::Art;
use super::mixer::{Mixer, Terms, add_terms};
use super::nested::{self, Clocks};
use super::part::{Form, Part, PartId};
use super::rig::{Instance, Overrides, Rig, choices_in};
use crate::Rect;

/// What a slot does to its attachment.
#[derive(Clone, Copy, Debug, Default)]
pub struct SlotPose {
    /// Premultiplied.
    pub color: Vec4,
    /// Keys of its mesh's deformations, each with its weight.
    pub deform: Terms,
    attachment: Option<usize>,
}

/// Its lists keep their capacity from one use to the next.
#[derive(Debug, Default)]
pub struct Pose {
    /// In the node's space. Those of a nested armature that is not shown are zero.
    pub bones: Vec<Affine2>,
    /// By slot.
    pub slots: Vec<SlotPose>,
    /// Back to front.
    pub parts: Vec<PartId>,
    mixer: Mixer,
}

/// All that a pose follows from.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub rig: &'a Rig,
    pub layers: &'a [Layer],
    pub overrides: &'a Overrides,
    pub clocks: Clocks,
}

impl Pose {
    pub(super) fn strike(&mut self, inputs: Inputs<'_>) {
        self.bones.clear();
        self.bones.resize(inputs.rig.bone_count, Affine2::ZERO);
        self.slots.clear();
        self.slots.resize(inputs.rig.slot_count, SlotPose::default());
        self.parts.clear();
        self.add(inputs, &inputs.rig.instances[0], None, None);
    }

    /// Poses one instance. A nested one has the matrix and the colour of its slot, and may have a layer of its own for when the
    /// game plays none on it. It recurses as deep as armatures nest.
    fn add(
        &mut self,
        inputs: Inputs<'_>,
        instance: &Instance,
        outer: Option<(Affine2, Vec4)>,
        own: Option<Layer>,
    ) {
        let Inputs { rig, overrides, .. } = inputs;
        let armature = &rig.library.armatures[instance.armature];
        let played = inputs.layers.iter().filter(|it| it.armature == instance.armature);
        let layers = played.clone().chain(own.as_ref().filter(|_| played.clone().next().is_none()));
        self.mixer.mix(armature, layers.clone());

        let bones = &mut self.bones[instance.first_bone..][..armature.bones.len()];
        solve(armature, &self.mixer, bones, |bone| {
            let steered = overrides.bones.iter().find(|it| it.bone == instance.first_bone + bone);
            let inside = |point: Vec2| {
                Some(outer.map_or(point, |it| it.0.inverse().transform_point2(point)))
                    .filter(|it| it.is_finite())
            };
            steered.map_or([None; 2], |it| [it.position, it.aim].map(|point| inside(point?)))
        });
        if let Some((matrix, _)) = outer {
            bones.iter_mut().for_each(|bone| *bone = matrix * *bone);
        }
        let order =
            self.dress(inputs, instance, layers.clone(), outer.map_or(Vec4::ONE, |it| it.1));

        for place in 0..armature.slots.len() {
            let index = order.get(place).copied().unwrap_or(place);
            let slot = instance.first_slot + index;
            let SlotPose { color, attachment: Some(attachment), .. } = self.slots[slot] else {
                continue;
            };
            match rig.library.art[instance.armature][attachment] {
                Art::Missing => {}
                Art::Picture(_) => {
                    let other_image = overrides
                        .of_slot(slot)
                        .and_then(|it| it.image.as_ref())
                        .map_or(0, |it| it.address());
                    self.parts.push(PartId {
                        slot: slot as u32,
                        attachment: attachment as u32,
                        other_image,
                    });
                }
                Art::Armature(inner, default) => {
                    let bone = armature.slots[index].bone;
                    let matrix = self.bones[instance.first_bone + bone]
                        * matrix_of(&armature.attachments[attachment].transform);
                    let lead = layers.clone().rfind(|it| it.is_lead && it.moves(bone));
                    let own = nested::layer_of(
                        (inner, &rig.library.armatures[inner], default),
                        (armature, index, lead),
                        inputs.clocks,
                    );
                    self.add(
                        inputs,
                        &rig.instances[instance.inner[&attachment]],
                        Some((matrix, color)),
                        own,
                    );
                }
            }
        }
    }

    /// Fills the slots of one instance, and returns their order unless that is the set-up one.
    fn dress<'a, 'b>(
        &mut self,
        inputs: Inputs<'a>,
        instance: &Instance,
        layers: impl Iterator<Item = &'b Layer> + Clone,
        tint: Vec4,
    ) -> &'a [usize] {
        let armature: &Armature = &inputs.rig.library.armatures[instance.armature];
        let (slots, skin) = (
            &mut self.slots[instance.first_slot..][..armature.slots.len()],
            inputs.rig.skin_in(instance, inputs.overrides.skin),
        );
        let chosen = |slot: usize, choice: Option<usize>| {
            *choices_in(&armature.slots[slot], skin).get(choice?)?
        };
        for (index, slot) in slots.iter_mut().enumerate() {
            let color = self.mixer.color(index);
            slot.color = (color.truncate() * color.w).extend(color.w) * tint;
            slot.attachment = chosen(index, armature.slots[index].choice);
        }
        let mut order = &[][..];
        for layer in layers.clone().filter(|it| it.is_lead) {
            let animation = &armature.animations[layer.animation];
            for (slot, track) in
                animation.choices.iter().filter(|it| layer.moves(armature.slots[it.0].bone))
            {
                slots[*slot].attachment =
                    chosen(*slot, *track.held_at(layer.time, animation.frames));
            }
            order = animation
                .order
                .as_ref()
                .filter(|_| layer.only.is_none())
                .map_or(order, |track| track.held_at(layer.time, animation.frames));
        }
        for forced in &inputs.overrides.slots {
            if let Some(slot) =
                forced.slot.checked_sub(instance.first_slot).and_then(|at| slots.get_mut(at))
            {
                slot.attachment = forced.attachment.unwrap_or(slot.attachment);
            }
        }
        for layer in layers {
            let animation = &armature.animations[layer.animation];
            for deform in
                animation.deforms.iter().filter(|it| layer.moves(armature.slots[it.slot].bone))
            {
                let slot = &mut slots[deform.slot];
                if slot.attachment.is_some_and(|it| {
                    armature.attachments[it].shown == Shown::Mesh(deform.mesh, true)
                }) {
                    add_terms(&mut slot.deform, &deform.track, layer, animation.frames);
                }
            }
        }
        order
    }

    /// Calls `visit` with boxes that hold a part between them, each in the space that its matrix leads from. The part may lie
    /// the returned factors nearer to the origin or further from it.
    #[inline]
    pub(super) fn boxes_of(
        &self,
        id: PartId,
        part: &Part<'_>,
        mut visit: impl FnMut(usize, Affine2, Rect),
    ) -> [f32; 2] {
        let Some(hull) = part.hull else {
            if let Form::Rect(area) = part.form {
                visit(part.bone, part.transform, area);
            }
            return [1.0; 2];
        };
        let play = hull.play
            * self.slots[id.slot as usize].deform.iter().map(|term| term.1.abs()).sum::<f32>();
        for &(bone, Rect { min, max }) in &hull.boxes {
            let (bone, to_bone) = part.space_of(bone);
            visit(bone, to_bone, Rect { min: min - play, max: max + play });
        }
        hull.sums
    }
}
