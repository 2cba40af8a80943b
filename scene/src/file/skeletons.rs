//! Reads and writes `skeleton`.

use std::sync::Arc;

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::enum_names::FilterName;
use super::error::ValueError;
use super::image_source::{ImageSource, image_keys};
use super::values::{Object, Pair, non_default, non_empty};
use crate::Skeleton;
use crate::motion::AnimationClip;

keys! {
    SkeletonKeys {
        file: String;
        atlas: String,
        normal_map: String,
        emissive_map: String,
        armature: String,
        animation: String,
        skin: String,
        filter: FilterName,
        slots: Vec<Object<SlotKeys>>,
        bones: Vec<Object<BoneKeys>>,
    }
}

image_keys! { SlotKeys { name: String, attachment: String, visible: bool } }

keys! { BoneKeys { name: String; position: Pair, aim: Pair } }

impl SkeletonKeys {
    /// Returns the skeleton, and the clip that it starts on.
    pub fn read(
        self,
        assets: &mut AssetCache<'_>,
    ) -> Result<(Skeleton, Option<AnimationClip>), ValueError> {
        let armature = assets.armature(
            self.file,
            self.atlas,
            [self.normal_map, self.emissive_map],
            self.armature,
        )?;
        let mut skeleton = self
            .filter
            .map(Into::into)
            .into_iter()
            .fold(Skeleton::new(&armature), Skeleton::with_filter);
        self.skin.map(|name| skeleton.set_skin(&name)).transpose()?;
        for Object(mut slot) in self.slots.into_iter().flatten() {
            let (image, name) = (
                assets.optional_image(slot.take_source())?,
                slot.name.ok_or("each of `slots` needs a `name`")?,
            );
            skeleton.edit_slot(&name, |it| it.image = image)?;
            match (slot.visible, slot.attachment) {
                (Some(false), _) => skeleton.set_attachment(&name, None)?,
                (_, Some(attachment)) => skeleton.set_attachment(&name, Some(&attachment))?,
                _ => {}
            }
        }
        for Object(bone) in self.bones.into_iter().flatten() {
            skeleton.edit_bone(&bone.name, |it| {
                (it.position, it.aim) = (bone.position.map(Into::into), bone.aim.map(Into::into))
            })?;
        }
        Ok((skeleton, self.animation.map(|name| armature.clip(&name)).transpose()?))
    }

    /// What it plays is written among its node's actions.
    pub fn write(skeleton: &Skeleton, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let (rig, overrides) = (skeleton.rig(), skeleton.overrides());
        let (mut slots, library) = (Vec::new(), &rig.library);
        for own in &overrides.slots {
            let source = own.image.as_ref().map(|it| names.image(it)).transpose()?;
            let attachment =
                rig.attachments_of(own.slot, 0).find(|it| Some(Some(it.0)) == own.attachment);
            slots.push(Object::from(SlotKeys {
                name: rig.slot_names().nth(own.slot).map(str::to_owned),
                attachment: attachment.map(|it| it.1.to_owned()),
                visible: (own.attachment == Some(None)).then_some(false),
                ..SlotKeys::from_source(source.unwrap_or_default())
            }));
        }
        let bones = overrides.bones.iter().map(|own| {
            let name = rig.bone_names().nth(own.bone).unwrap_or_default().to_owned();
            BoneKeys { name, position: own.position.map(Into::into), aim: own.aim.map(Into::into) }
                .into()
        });
        library.atlases.iter().skip(1).for_each(|atlas| names.list_atlas(Arc::clone(atlas)));
        let maps = library.images().next().map(|it| names.maps(it)).transpose()?;
        let ImageSource { normal_map, emissive_map, .. } = maps.unwrap_or_default();
        Ok(Self {
            file: names.file(&library.file)?,
            atlas: library.atlases.first().map(|atlas| names.file(&atlas.file)).transpose()?,
            normal_map,
            emissive_map,
            armature: non_default(rig.index(), 0).map(|_| rig.armature().name.clone()),
            animation: None,
            skin: non_default(overrides.skin, 0).map(|_| skeleton.skin().to_owned()),
            filter: skeleton.explicit_filter().map(Into::into),
            slots: non_empty(slots),
            bones: non_empty(bones.collect()),
        })
    }
}
