//! One armature and all that are nested in it, with one numbering of their bones and one of their slots.

use std::sync::Arc;

use glam::Vec2;
use hitofude_formats::skeleton::{self as format, Armature, Shown};
use rustc_hash::FxHashMap;

use super::library::{Art, Library};
use super::reach::{self, Reach};
use crate::limits::{ARMATURE_DEPTH, ARMATURE_PARTS};
use crate::{Blend, Error, Image};

#[derive(Debug)]
pub(crate) struct Rig {
    pub library: Arc<Library>,
    /// The outermost comes first, and their bones and slots are in the same order.
    pub(super) instances: Vec<Instance>,
    pub bone_count: usize,
    pub slot_count: usize,
    /// The most quads and triangles that it shows at once.
    pub quads: usize,
    pub has_deforms: bool,
    pub(super) reach: Reach,
}

/// One use of an armature.
#[derive(Debug)]
pub(super) struct Instance {
    pub armature: usize,
    pub first_bone: usize,
    pub first_slot: usize,
    /// That of the slots around it.
    pub blend: Blend,
    /// By attachment: the instance that it shows.
    pub inner: FxHashMap<usize, usize>,
}

/// What a game has changed in one character.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overrides {
    /// One of the outermost armature's.
    pub skin: usize,
    pub slots: Vec<SlotOverride>,
    pub bones: Vec<BoneOverride>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SlotOverride {
    pub slot: usize,
    /// What it shows, whatever the animations say.
    pub attachment: Option<Option<usize>>,
    pub image: Option<Image>,
}

/// Its points are in the node's space.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BoneOverride {
    pub bone: usize,
    pub position: Option<Vec2>,
    pub aim: Option<Vec2>,
}

impl Overrides {
    #[inline]
    pub fn of_slot(&self, slot: usize) -> Option<&SlotOverride> {
        self.slots.iter().find(|it| it.slot == slot)
    }
}

/// The attachment of each of a slot's choices in `skin`, or in the default skin if that one does not mention the slot.
#[inline]
pub(super) fn choices_in(slot: &format::Slot, skin: usize) -> &[Option<usize>] {
    let of_skin = |skin: usize| slot.choices.iter().find(|it| it.0 == skin);
    of_skin(skin).or(of_skin(0)).map_or(&[], |it| &it.1)
}

impl Instance {
    pub fn blend_of(&self, slot: &format::Slot) -> Blend {
        match slot.blend {
            format::Blend::Normal => self.blend,
            format::Blend::Add => Blend::Add,
            format::Blend::Multiply => Blend::Multiply,
            format::Blend::Screen => Blend::Screen,
        }
    }
}

impl Rig {
    pub fn new(library: &Arc<Library>, armature: usize) -> Result<Self, String> {
        let mut rig = Self {
            library: Arc::clone(library),
            instances: Vec::new(),
            bone_count: 0,
            slot_count: 0,
            quads: 0,
            has_deforms: false,
            reach: Reach::default(),
        };
        (rig.reach, rig.quads) = rig.add(armature, Blend::Normal, 1, &mut FxHashMap::default())?;
        // No product of two coordinates may overflow.
        match rig.reach.distance.max(rig.reach.stretch) < 1e18 {
            true => Ok(rig),
            false => Err("its scales and positions are too large together".to_owned()),
        }
    }

    /// Adds an instance and those in it, and returns its reach and its quads. `known` has the reaches of the
    /// attachments of each armature so far.
    fn add(
        &mut self,
        index: usize,
        blend: Blend,
        depth: usize,
        known: &mut FxHashMap<usize, Arc<[Reach]>>,
    ) -> Result<(Reach, usize), String> {
        let (library, own) = (Arc::clone(&self.library), self.instances.len());
        let (armature, first_bone, first_slot) =
            (&library.armatures[index], self.bone_count, self.slot_count);
        self.instances.push(Instance {
            armature: index,
            first_bone,
            first_slot,
            blend,
            inner: FxHashMap::default(),
        });
        self.bone_count += armature.bones.len();
        self.slot_count += armature.slots.len();
        self.has_deforms |= armature.meshes.iter().any(|mesh| !mesh.offsets.is_empty());
        if depth > ARMATURE_DEPTH {
            return Err(format!(
                "{:?} lies over {ARMATURE_DEPTH} armatures deep, or shows itself",
                armature.name
            ));
        } else if self.bone_count.max(self.slot_count).max(own + 1) > ARMATURE_PARTS {
            return Err(format!(
                "with the armatures in it, it has over {ARMATURE_PARTS} bones or slots"
            ));
        }
        let reaches = Arc::clone(
            known.entry(index).or_insert_with(|| reach::of_attachments(&library, index).into()),
        );
        let (mut all, mut quads) = (Reach::default(), vec![0; armature.slots.len()]);
        for (at, attachment) in armature.attachments.iter().enumerate() {
            let (reach, count) = match (&library.art[index][at], &attachment.shown) {
                (&Art::Armature(inner, _), _) => {
                    let (next, blend) = (
                        self.instances.len(),
                        self.instances[own].blend_of(&armature.slots[attachment.slot]),
                    );
                    self.instances[own].inner.insert(at, next);
                    self.add(inner, blend, depth + 1, known)
                        .map(|(reach, count)| (reaches[at].then(reach), count))?
                }
                (_, &Shown::Mesh(mesh, _)) => (reaches[at], armature.meshes[mesh].triangles.len()),
                _ => (reaches[at], 1),
            };
            (all, quads[attachment.slot]) = (all.max(reach), quads[attachment.slot].max(count));
        }
        Ok((all, quads.iter().sum()))
    }

    /// The index of the outermost armature.
    #[inline]
    pub fn index(&self) -> usize {
        self.instances[0].armature
    }

    #[inline]
    pub fn armature(&self) -> &Armature {
        &self.library.armatures[self.index()]
    }

    #[inline]
    pub fn is_nested(&self) -> bool {
        self.instances.len() > 1
    }

    /// Whether it has an instance of that armature of `library`.
    pub fn shows(&self, library: &Arc<Library>, armature: usize) -> bool {
        Arc::ptr_eq(&self.library, library)
            && self.instances.iter().any(|it| it.armature == armature)
    }

    fn armatures(&self) -> impl Iterator<Item = &Armature> + Clone {
        self.instances.iter().map(|it| &self.library.armatures[it.armature])
    }

    pub fn bone_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.armatures().flat_map(|it| &it.bones).map(|it| &*it.name)
    }

    pub fn slot_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.armatures().flat_map(|it| &it.slots).map(|it| &*it.name)
    }

    /// The place of `name` among `names`, which are those of some `kind` of part.
    pub fn find<'a>(
        &self,
        kind: &str,
        name: &str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize, Error> {
        let missing = || {
            Error::not_found(
                format!("the armature {:?} has no {kind}", self.armature().name),
                name,
                names.clone(),
            )
        };
        names.clone().position(|it| it == name).ok_or_else(missing)
    }

    pub fn position_of_bone(&self, name: &str) -> Option<usize> {
        self.bone_names().position(|it| it == name)
    }

    pub fn bone(&self, name: &str) -> Result<usize, Error> {
        self.find("bone", name, self.bone_names())
    }

    /// The instance that has one of the rig's slots, with its armature.
    #[inline]
    pub(super) fn owner_of(&self, slot: usize) -> (&Instance, &Armature) {
        let instance =
            &self.instances[self.instances.partition_point(|it| it.first_slot <= slot) - 1];
        (instance, &self.library.armatures[instance.armature])
    }

    /// The attachments that a slot can show, with their names. Those of `skin` come first.
    pub fn attachments_of(
        &self,
        slot: usize,
        skin: usize,
    ) -> impl Iterator<Item = (usize, &str)> + Clone {
        let (instance, armature) = self.owner_of(slot);
        let (skins, skin) =
            (&armature.slots[slot - instance.first_slot].choices, self.skin_in(instance, skin));
        let in_order = skins.iter().filter(move |it| it.0 == skin).chain(skins);
        in_order
            .flat_map(|it| it.1.iter().flatten())
            .map(|&at| (at, &*armature.attachments[at].name))
    }

    /// A nested armature wears the skin of the same name as the outermost's, if it has one.
    #[inline]
    pub(super) fn skin_in(&self, instance: &Instance, skin: usize) -> usize {
        if skin == 0 || instance.armature == self.index() {
            return skin;
        }
        let name = &self.armature().skins[skin];
        self.library.armatures[instance.armature]
            .skins
            .iter()
            .position(|it| it == name)
            .unwrap_or(0)
    }
}
