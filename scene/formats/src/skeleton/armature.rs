//! An armature's bones, constraints and slots, which are JSON in both forms of the file.

use super::binary::Arrays;
use super::context::{Draft, Named, Tally, name_of, name_or_default, transform};
use super::data::{Animation, Armature, Blend, Bone, Ik, Slot};
use super::{json, skins};
use crate::error::Context;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;
use crate::{Error, limits};

/// `frame_rate` is the file's, or 0.
pub fn read(
    entry: &Value,
    frame_rate: f64,
    arrays: Option<&Arrays>,
    tally: &mut Tally,
) -> Result<Armature, Error> {
    let mut draft = Draft::new(name_of(entry), tally);
    let place = |what: &'static str, part: &Value| {
        let name = name_of(part);
        move || format!("{what} {}", quote(&name))
    };
    draft.warn_of_keys(entry, &[("path", "path constraints")]);
    for (index, bone) in entry.list("bone")?.iter().enumerate() {
        draft.declare(Named::Bone, &name_of(bone), index)?;
    }
    for bone in entry.list("bone")? {
        add_bone(bone, &mut draft).at(place("bone", bone))?;
    }
    // A circle of parents must be refused before the constraints climb through them.
    bone_order(&draft.armature)?;
    for constraint in entry.list("ik")? {
        add_constraint(constraint, &mut draft).at(place("constraint", constraint))?;
    }
    draft.armature.bone_order = bone_order(&draft.armature)?;
    for slot in entry.list("slot")? {
        add_slot(slot, &mut draft).at(place("slot", slot))?;
    }
    skins::read(entry, arrays, &mut draft)?;

    let frame_rate =
        [entry.or("frameRate", 0.0)?, frame_rate].into_iter().find(|&it| it > 0.0).unwrap_or(24.0);
    limits::check(entry.list("animation")?.len(), limits::SKELETON_PARTS, "animations")?;
    for own in entry.list("animation")? {
        let mut read = || {
            let mut animation = empty_animation(own, frame_rate)?;
            draft.warn_of_keys(
                own,
                &[
                    ("surface", "surfaces"),
                    ("animation", "blends of animations"),
                    ("timeline", "the timelines of version 5.6"),
                ],
            );
            match arrays {
                Some(arrays) => {
                    arrays.fill(&mut animation, own, entry.list("actions")?, &mut draft)?
                }
                None => json::fill(&mut animation, own, &mut draft)?,
            }
            animation.cues.iter_mut().for_each(|cue| cue.frame = cue.frame.min(animation.frames));
            animation.cues.sort_by_key(|cue| cue.frame);
            animation.has_shifted_tracks = std::mem::take(&mut draft.has_shifted_tracks);
            Ok(animation)
        };
        let animation = read().at(place("animation", own))?;
        draft.armature.animations.push(animation);
    }
    let (default, mut armature) = (draft.played_by(entry, "defaultActions")?, draft.armature);
    let stated = armature.animations.iter().position(|it| Some(&it.name) == default.as_ref());
    armature.default_animation = stated.or((!armature.animations.is_empty()).then_some(0));
    Ok(armature)
}

fn add_bone(entry: &Value, draft: &mut Draft) -> Result<(), Error> {
    if !["", "0", "bone"].contains(&&*entry.or("type", String::new())?.to_lowercase()) {
        draft.warn("surfaces are not supported, and count as plain bones");
    }
    let parent = entry.optional::<String>("parent")?.filter(|name| !name.is_empty());
    draft.armature.bones.push(Bone {
        name: name_of(entry),
        parent: parent.map(|name| draft.require(Named::Bone, &name)).transpose()?,
        transform: transform(entry)?,
        length: entry.or("length", 0.0)?,
        inherits: entry.each_or(
            ["inheritTranslation", "inheritRotation", "inheritScale", "inheritReflection"],
            true,
        )?,
        constraints: Vec::new(),
        is_chained: false,
    });
    Ok(())
}

fn add_constraint(entry: &Value, draft: &mut Draft) -> Result<(), Error> {
    let [bone, target] = ["bone", "target"].map(|key| entry.required::<String>(key));
    let (Some(bone), Some(target)) =
        (draft.find(Named::Bone, &bone?), draft.find(Named::Bone, &target?))
    else {
        return Ok(());
    };
    let bones = &draft.armature.bones;
    let (first, second) = match bones[bone].parent {
        Some(parent) if entry.or("chain", 0_u32)? > 0 => (parent, Some(bone)),
        _ => (bone, None),
    };
    if std::iter::successors(Some(target), |&it| bones[it].parent).any(|it| it == first) {
        return Err(Error::Damaged("its target moves with the bones that it turns".to_owned()));
    } else if entry.or("scale", false)? {
        draft.warn("constraints do not stretch their bones");
    }
    let index = draft.armature.constraints.len();
    draft.declare(Named::Constraint, &name_of(entry), index)?;
    draft.armature.constraints.push(Ik { second, target, setting: json::ik_setting(entry)? });
    draft.armature.bones[first].constraints.push(index);
    draft.armature.bones[bone].is_chained |= second.is_some();
    Ok(())
}

fn bone_order(Armature { bones, constraints, .. }: &Armature) -> Result<Vec<usize>, Error> {
    let (mut waits_for, mut followers) = (vec![0; bones.len()], vec![Vec::new(); bones.len()]);
    for (index, bone) in bones.iter().enumerate() {
        for earlier in
            bone.parent.into_iter().chain(bone.constraints.iter().map(|&it| constraints[it].target))
        {
            waits_for[index] += 1;
            followers[earlier].push(index);
        }
    }
    let (mut order, mut next) =
        (Vec::from_iter((0..bones.len()).filter(|&it| waits_for[it] == 0)), 0);
    while let Some(&bone) = order.get(next) {
        for &follower in &followers[bone] {
            waits_for[follower] -= 1;
            order.extend((waits_for[follower] == 0).then_some(follower));
        }
        next += 1;
    }
    match waits_for.iter().position(|&count| count > 0) {
        Some(stuck) => Err(Error::Damaged(format!(
            "bone {}: its parents or their targets lead round in a circle",
            quote(&bones[stuck].name)
        ))),
        None => Ok(order),
    }
}

fn add_slot(entry: &Value, draft: &mut Draft) -> Result<(), Error> {
    let blend = match &*entry.or("blendMode", String::new())?.to_lowercase() {
        "" | "normal" | "0" => Blend::Normal,
        "add" | "1" => Blend::Add,
        "multiply" | "10" => Blend::Multiply,
        "screen" | "12" => Blend::Screen,
        other => {
            draft.warn(format_args!(
                "the blend mode {} is not supported, and counts as normal",
                quote(other)
            ));
            Blend::Normal
        }
    };
    let slot = Slot {
        name: name_of(entry),
        bone: draft.require(Named::Bone, &entry.required::<String>("parent")?)?,
        choice: entry.or("displayIndex", 0_i64)?.try_into().ok(),
        color: draft.color_in(entry.get("color"))?,
        blend,
        choices: Vec::new(),
    };
    draft.declare(Named::Slot, &slot.name, draft.armature.slots.len())?;
    draft.armature.slots.push(slot);
    Ok(())
}

fn empty_animation(entry: &Value, frame_rate: f64) -> Result<Animation, Error> {
    let (frames, scale) = (entry.or("duration", 1_u32)?.max(1), entry.or("scale", 1.0)?);
    limits::check(frames as usize, limits::FRAMES, "frames")?;
    let frames_per_second: f64 = frame_rate / scale;
    if !(1e-3..=1e6).contains(&frames_per_second) {
        return Err(Error::Damaged(format!(
            "a `scale` of {scale} at {frame_rate} frames a second cannot be played"
        )));
    }
    Ok(Animation {
        name: name_or_default(entry, "name")?,
        frames,
        frames_per_second,
        rounds: Some(entry.or("playTimes", 1_i64)?)
            .filter(|&it| it != 0)
            .map(|it| it.max(1) as u32),
        fade: entry.or("fadeInTime", 0.0_f32)?.max(0.0),
        ..Animation::default()
    })
}
