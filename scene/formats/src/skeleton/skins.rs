//! An armature's skins, and the attachments in them.

use super::binary::Arrays;
use super::context::{Draft, Named, groups, name_of, name_or_default, transform};
use super::data::{Attachment, Mesh, Shown, Weight};
use crate::error::Context;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;
use crate::{Error, limits};

pub fn read(armature: &Value, arrays: Option<&Arrays>, draft: &mut Draft) -> Result<(), Error> {
    let mut skins = Vec::new();
    for skin in armature.list("skin")? {
        skins.push((name_or_default(skin, "name")?, skin));
    }
    limits::check(skins.len(), limits::SKELETON_PARTS, "skins")?;
    skins.sort_by_key(|(name, _)| name != "default");
    let mut sharers = Vec::new();
    for (index, (skin_name, skin)) in skins.iter().enumerate() {
        for entry in skin.list("slot")? {
            let Some(slot) = draft.find(Named::Slot, &name_of(entry)) else { continue };
            let mut choices = Vec::new();
            for display in entry.list("display")? {
                let place = || {
                    format!(
                        "slot {}: attachment {}",
                        quote(&name_of(entry)),
                        quote(&name_of(display))
                    )
                };
                let own_slot = &armature.list("slot")?[slot];
                let found =
                    attachment(display, (skin_name, slot, own_slot), arrays, draft).at(place)?;
                let attachments = &mut draft.armature.attachments;
                choices.push(found.as_ref().map(|_| attachments.len()));
                if let Some(found) = found {
                    let shares =
                        matches!(found.shown, Shown::Mesh(..)) && display.get("share").is_some();
                    sharers.extend(shares.then_some((attachments.len(), skin_name, display)));
                    attachments.push(found);
                    limits::check(attachments.len(), limits::ATTACHMENTS, "attachments")?;
                }
            }
            draft.armature.slots[slot].choices.push((index, choices));
        }
    }
    // The mesh that one shares may come later in the file.
    for (index, own_skin, display) in sharers {
        let (skin, shared) =
            (name_or_default(display, "skin")?, display.required::<String>("share")?);
        let attachment = &mut draft.armature.attachments[index];
        let slot = draft.armature.slots[attachment.slot].name.clone();
        let in_slot = |slot: &str| {
            draft.meshes_by_name.get(&[skin.clone(), slot.to_owned(), shared.clone()]).copied()
        };
        let mesh = in_slot(&slot).or_else(|| in_slot(""));
        let mesh = mesh.ok_or_else(|| {
            Error::Damaged(format!("there is no mesh {} to share", quote(&shared)))
        })?;
        attachment.shown =
            Shown::Mesh(mesh, display.or("inheritDeform", display.or("inheritFFD", true)?)?);
        draft.meshes_by_name.insert([own_skin.clone(), slot, attachment.name.clone()], mesh);
    }
    draft.armature.skins = skins.into_iter().map(|skin| skin.0).collect();
    Ok(())
}

fn attachment(
    entry: &Value,
    (skin, slot, slot_entry): (&str, usize, &Value),
    arrays: Option<&Arrays>,
    draft: &mut Draft,
) -> Result<Option<Attachment>, Error> {
    let name = name_of(entry);
    let shown = match &*entry.or("type", String::new())?.to_lowercase() {
        _ if *entry == Value::Null => return Ok(None),
        "" | "image" | "0" => {
            Shown::Image(entry.get("pivot").map_or(Ok([0.5; 2]), |it| it.each_or(["x", "y"], 0.0))?)
        }
        "armature" | "1" => Shown::Armature(
            draft.played_by(entry, "actions")?.or(draft.played_by(slot_entry, "actions")?),
        ),
        "mesh" | "2" if entry.get("share").is_some() => Shown::Mesh(0, true),
        "mesh" | "2" => {
            draft.warn_of_keys(entry, &[("glueWeights", "glued meshes")]);
            let mesh = match arrays {
                Some(arrays) => {
                    arrays.add_mesh(entry.required::<u32>("offset")? as usize, draft)?
                }
                None => add_mesh(entry, draft)?,
            };
            for slot in [draft.armature.slots[slot].name.clone(), String::new()] {
                draft.meshes_by_name.entry([skin.to_owned(), slot, name.clone()]).or_insert(mesh);
            }
            Shown::Mesh(mesh, true)
        }
        other => {
            draft.warn(format_args!(
                "attachments of the type {} are not supported, and are left out",
                quote(other)
            ));
            return Ok(None);
        }
    };
    let path = entry
        .optional::<String>("path")?
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| name.clone());
    Ok(Some(Attachment { name, slot, path, transform: transform(entry)?, shown }))
}

/// The two columns of a matrix, and then its translation.
type Affine = [f32; 6];

fn add_mesh(entry: &Value, draft: &mut Draft) -> Result<usize, Error> {
    let triangles = entry.scalars::<u32>("triangles")?.as_chunks().0.to_vec();
    let mut mesh =
        Mesh { uvs: groups(entry, "uvs")?, triangles, starts: vec![0], ..Mesh::default() };
    let (weights, mut to_bones) = (entry.scalars::<f32>("weights")?, Vec::new());
    let slot_pose = groups::<6>(entry, "slotPose")?.pop().unwrap_or([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let to_bone = |[bone, pose @ ..]: [f32; 7]| (bone as usize, relative(slot_pose, pose));
    let poses: std::collections::HashMap<_, _> =
        groups(entry, "bonePose")?.into_iter().map(to_bone).collect();
    let mut numbers = weights.iter().copied();
    let mut next =
        || numbers.next().ok_or_else(|| Error::Damaged("`weights` ends too early".to_owned()));
    for [x, y] in groups(entry, "vertices")? {
        if weights.is_empty() {
            mesh.weights.push(Weight { bone: None, share: 1.0, point: [x, y] });
            to_bones.push([1.0, 0.0, 0.0, 1.0]);
        }
        for _ in 0..if weights.is_empty() { 0 } else { next()? as usize } {
            let (bone, share) = (next()? as usize, next()?);
            let missing = || Error::Damaged(format!("`bonePose` lacks bone {bone}"));
            let &[a, b, c, d, right, down] = poses.get(&bone).ok_or_else(missing)?;
            mesh.weights.push(Weight {
                bone: Some(bone),
                share,
                point: [a * x + c * y + right, b * x + d * y + down],
            });
            to_bones.push([a, b, c, d]);
        }
        mesh.starts.push(mesh.weights.len() as u32);
    }
    draft.add_mesh(mesh, to_bones)
}

/// From the space of `slot` to that of `bone`, which are both given in the armature's.
fn relative(slot: Affine, [a, b, c, d, right, down]: Affine) -> Affine {
    let undo =
        |x: f32, y: f32| [(d * x - c * y) / (a * d - b * c), (a * y - b * x) / (a * d - b * c)];
    let columns =
        [undo(slot[0], slot[1]), undo(slot[2], slot[3]), undo(slot[4] - right, slot[5] - down)];
    std::array::from_fn(|at| columns[at / 2][at % 2])
}
