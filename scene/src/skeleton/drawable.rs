//! The drawable that shows an armature.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::layer::Layer;
use super::nested::Clocks;
use super::part::{Part, PartId};
use super::pose::{Inputs, Pose};
use super::rig::{BoneOverride, Overrides, Rig, SlotOverride, choices_in};
use crate::{Error, Filter, Image, Rect};

/// One character of an [`Armature`](crate::Armature). It stands in the set-up pose until its node's
/// [animator](crate::Scene::animator) plays a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton(Box<State>);

#[derive(Clone, Debug)]
struct State {
    rig: Arc<Rig>,
    layers: Vec<Layer>,
    overrides: Overrides,
    clocks: Clocks,
    /// Whether its layers have ended.
    is_over: bool,
    filter: Option<Filter>,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rig, &other.rig)
            && (&self.layers, &self.overrides, self.clocks, self.filter)
                == (&other.layers, &other.overrides, other.clocks, other.filter)
    }
}

impl Skeleton {
    /// Puts on one of the armature's [skins](crate::Armature::skins).
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn with_skin(mut self, name: &str) -> Result<Self, Error> {
        self.set_skin(name).map(|()| self)
    }

    /// Sets how texels are sampled, whatever the scene or the atlas says.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.0.filter = Some(filter);
        self
    }

    /// The name of the skin that it wears.
    pub fn skin(&self) -> &str {
        self.rig().armature().skins.get(self.0.overrides.skin).map_or("default", |name| name)
    }

    /// From a bone's space to the node's, as it is now. Each call works out the whole pose.
    ///
    /// # Errors
    /// If there is no bone of that name.
    pub fn bone_matrix(&self, name: &str) -> Result<Affine2, Error> {
        Ok(self.present_pose().bones[self.rig().bone(name)?])
    }

    pub(crate) fn of_rig(rig: &Arc<Rig>) -> Self {
        let (layers, overrides, clocks) = Default::default();
        Self(Box::new(State {
            rig: Arc::clone(rig),
            layers,
            overrides,
            clocks,
            is_over: false,
            filter: None,
        }))
    }

    #[inline]
    pub(crate) fn rig(&self) -> &Arc<Rig> {
        &self.0.rig
    }

    #[inline]
    pub(crate) fn layers(&self) -> &[Layer] {
        &self.0.layers
    }

    #[inline]
    pub(crate) fn overrides(&self) -> &Overrides {
        &self.0.overrides
    }

    pub(crate) fn explicit_filter(&self) -> Option<Filter> {
        self.0.filter
    }

    /// Those of other files must have been left out.
    #[inline]
    pub(crate) fn set_layers(&mut self, layers: impl Iterator<Item = Layer>, is_over: bool) {
        self.0.layers.clear();
        self.0.layers.extend(layers);
        (self.0.clocks.overtime, self.0.is_over) = (0.0, is_over);
    }

    #[inline]
    pub(crate) fn sole_layer_mut(&mut self) -> Option<&mut Layer> {
        let [layer] = &mut self.0.layers[..] else { return None };
        Some(layer)
    }

    /// Moves its nested armatures on.
    pub(crate) fn advance(&mut self, seconds: f32) {
        self.0.clocks = self.clocks_after(seconds.into());
    }

    fn clocks_after(&self, seconds: f64) -> Clocks {
        let Clocks { age, overtime } = self.0.clocks;
        Clocks {
            age: age + seconds,
            overtime: overtime + if self.0.is_over { seconds } else { 0.0 },
        }
    }

    /// Works out the pose that it will have once it has [advanced](Self::advance) by `seconds`.
    pub(crate) fn strike_ahead(&self, seconds: f32, pose: &mut Pose) {
        let clocks = self.clocks_after(seconds.into());
        pose.strike(Inputs {
            rig: self.rig(),
            layers: self.layers(),
            overrides: self.overrides(),
            clocks,
        });
    }

    pub(crate) fn set_skin(&mut self, name: &str) -> Result<(), Error> {
        let skins = self.rig().armature().skins.iter().map(String::as_str);
        let skin = self.rig().find("skin", name, skins)?;
        let State { rig, overrides, .. } = &mut *self.0;
        overrides.skin = skin;
        // An attachment that the game has chosen gives way to the new skin's of the same name.
        for SlotOverride { slot, attachment, .. } in &mut overrides.slots {
            let mut all = rig.attachments_of(*slot, skin);
            if let Some((_, name)) = all.clone().find(|it| Some(Some(it.0)) == *attachment) {
                *attachment = all.find(|it| it.1 == name).map(|it| Some(it.0));
            }
        }
        Ok(())
    }

    /// Edits what is forced on one slot.
    pub(crate) fn edit_slot(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut SlotOverride),
    ) -> Result<(), Error> {
        let plain = SlotOverride {
            slot: self.rig().find("slot", name, self.rig().slot_names())?,
            ..Default::default()
        };
        edit_entry(&mut self.0.overrides.slots, plain, |it| it.slot, edit);
        Ok(())
    }

    pub(crate) fn set_attachment(&mut self, slot: &str, name: Option<&str>) -> Result<(), Error> {
        let rig = self.rig();
        let all =
            rig.attachments_of(rig.find("slot", slot, rig.slot_names())?, self.0.overrides.skin);
        let place = name.map(|name| {
            rig.find(
                &format!("attachment in the slot {slot:?} called"),
                name,
                all.clone().map(|it| it.1),
            )
        });
        let attachment = place.transpose()?.and_then(|place| Some({ all }.nth(place)?.0));
        self.edit_slot(slot, |it| it.attachment = Some(attachment))
    }

    /// Whether the slot of this name has any attachment in the present skin, or one that the game has chosen.
    pub(crate) fn can_fill(&self, slot: &str) -> bool {
        let (rig, overrides) = (self.rig(), self.overrides());
        rig.slot_names().position(|it| it == slot).is_some_and(|slot| {
            let (instance, armature) = rig.owner_of(slot);
            let choices = choices_in(
                &armature.slots[slot - instance.first_slot],
                rig.skin_in(instance, overrides.skin),
            );
            choices.iter().any(Option::is_some)
                || overrides.of_slot(slot).is_some_and(|it| it.attachment.is_some())
        })
    }

    /// Edits what is forced on one bone.
    pub(crate) fn edit_bone(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut BoneOverride),
    ) -> Result<(), Error> {
        let plain = BoneOverride { bone: self.rig().bone(name)?, ..Default::default() };
        edit_entry(&mut self.0.overrides.bones, plain, |it| it.bone, edit);
        Ok(())
    }

    /// Works out its pose, with `layers` in place of its own.
    #[inline]
    pub(crate) fn strike(&self, layers: &[Layer], pose: &mut Pose) {
        pose.strike(Inputs {
            rig: self.rig(),
            layers,
            overrides: self.overrides(),
            clocks: self.0.clocks,
        });
    }

    pub(super) fn present_pose(&self) -> Pose {
        let mut pose = Pose::default();
        self.strike(self.layers(), &mut pose);
        pose
    }

    #[inline]
    pub(crate) fn part(&self, id: PartId) -> Option<Part<'_>> {
        Part::new(self.rig(), self.overrides(), id)
    }

    pub(crate) fn filter_for(&self, image: &Image) -> Option<Filter> {
        self.0.filter.or(Filter::of_atlas(image))
    }

    /// No part of it is further than this from its origin, in any pose.
    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        let (reach, Overrides { slots, bones, .. }) = (self.rig().reach, self.overrides());
        let images =
            slots.iter().filter_map(|it| it.image.as_ref()).map(|it| it.size().as_vec2().length());
        let positions = bones.iter().filter_map(|it| it.position).map(Vec2::length);
        reach.distance + reach.stretch * images.fold(0.0, f32::max) + positions.fold(0.0, f32::max)
    }

    /// A box around it in `pose`. It needs no vertex, so around a mesh it may be loose.
    pub(crate) fn box_in(&self, pose: &Pose) -> Option<Rect> {
        let around = |&id: &PartId| {
            let mut all = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
            let factors = pose.boxes_of(id, &self.part(id)?, |bone, to_bone, area| {
                all = all.union(area.enclosed(pose.bones[bone] * to_bone))
            });
            let [near, far] =
                factors.map(|factor| Rect { min: all.min * factor, max: all.max * factor });
            all.size().is_finite().then(|| near.union(far))
        };
        pose.parts.iter().filter_map(around).reduce(Rect::union)
    }

    /// How far any point of `pose` lies from where it would be `share` of the way from `start` to `end`. It is infinite if the
    /// three differ in what they show.
    pub(crate) fn straying(&self, pose: &Pose, [start, end]: [&Pose; 2], share: f32) -> f32 {
        let mut most =
            if pose.parts == start.parts && pose.parts == end.parts { 0.0 } else { f32::INFINITY };
        for (id, part) in pose.parts.iter().filter_map(|&id| Some((id, self.part(id)?))) {
            let [own, from, to] = [pose, start, end].map(|it| it.slots[id.slot as usize]);
            let keys = [own, from, to].map(|it| it.deform.map(|term| term.0));
            if keys != [keys[0]; 3]
                || !own.color.abs_diff_eq(from.color.lerp(to.color, share), 0.5 / 255.0)
            {
                return f32::INFINITY;
            }
            let stray = |at: usize| {
                (own.deform[at].1
                    - from.deform[at].1
                    - (to.deform[at].1 - from.deform[at].1) * share)
                    .abs()
            };
            let play = part.hull.map_or(0.0, |hull| hull.play * (0..4).map(stray).sum::<f32>());
            pose.boxes_of(id, &part, |bone, to_bone, area| {
                for corner in area.corners().map(|it| to_bone.transform_point2(it)) {
                    let [own, from, to] =
                        [pose, start, end].map(|it| it.bones[bone].transform_point2(corner));
                    most = most.max(own.distance(from.lerp(to, share)) + play);
                }
            });
        }
        most
    }

    pub(crate) fn images(&self) -> impl Iterator<Item = &Image> {
        self.rig()
            .library
            .images()
            .chain(self.overrides().slots.iter().filter_map(|it| it.image.as_ref()))
    }
}

/// Edits the entry with the key of `plain`, and leaves it out of the list if it is then equal to that.
fn edit_entry<T: Clone + PartialEq>(
    list: &mut Vec<T>,
    plain: T,
    key: impl Fn(&T) -> usize,
    edit: impl FnOnce(&mut T),
) {
    let at = list.binary_search_by_key(&key(&plain), &key).unwrap_or_else(|at| {
        list.insert(at, plain.clone());
        at
    });
    edit(&mut list[at]);
    if list[at] == plain {
        list.remove(at);
    }
}
