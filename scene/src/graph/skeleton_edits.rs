//! Editing a node's skeleton in place.

use glam::Vec2;

use super::edit::NodeMut;
use super::flags::Dirty;
use super::ids::NodeIndex;
use super::store::NodeStore;
use crate::{Drawable, Error, Image, Skeleton};

/// # Skeletons
/// Each of these holds whatever the clips say, until it is reset. If the node shows no skeleton, or that has nothing of the name,
/// the scene has a [`Warning`](crate::Warning). A name may be one in a nested armature.
impl NodeMut<'_> {
    /// Puts on one of the armature's [skins](crate::Armature::skins).
    pub fn set_skin(&mut self, name: &str) -> &mut Self {
        self.edit_skeleton(|it| it.set_skin(name))
    }

    /// Has a slot show one of its attachments, or with `None` nothing.
    pub fn set_slot_attachment(&mut self, slot: &str, attachment: Option<&str>) -> &mut Self {
        self.edit_skeleton(|it| it.set_attachment(slot, attachment))
    }

    /// Has a slot show `image` in place of the image of each of its attachments, at the same pivot and scale.
    pub fn set_slot_image(&mut self, slot: &str, image: &Image) -> &mut Self {
        let mut is_empty = false;
        self.edit_skeleton(|it| {
            it.edit_slot(slot, |it| it.image = Some(image.clone()))
                .map(|()| is_empty = !it.can_fill(slot))
        });
        if let Some(node) = self.live().filter(|_| is_empty) {
            self.store.advise(node, format!("the slot {slot:?} is empty in this skin, so its image has no place; choose an attachment for it"));
        }
        self
    }

    /// Gives a slot back to the clips, with its own images.
    pub fn reset_slot(&mut self, slot: &str) -> &mut Self {
        self.edit_skeleton(|it| it.edit_slot(slot, |it| (it.attachment, it.image) = (None, None)))
    }

    /// Turns a bone so that its x axis points at `point`, in the node's space.
    pub fn aim_bone(&mut self, bone: &str, point: impl Into<Vec2>) -> &mut Self {
        let point = point.into();
        match self.accept("bone's", "aim", point.is_finite()) {
            Some(_) => self.edit_skeleton(|it| it.edit_bone(bone, |it| it.aim = Some(point))),
            None => self,
        }
    }

    /// Moves a bone to `point`, in the node's space. If it is the target of a constraint, the limb reaches for it.
    pub fn place_bone(&mut self, bone: &str, point: impl Into<Vec2>) -> &mut Self {
        let point = point.into();
        match self.accept("bone's", "position", point.length().is_finite()) {
            Some(_) => self.edit_skeleton(|it| it.edit_bone(bone, |it| it.position = Some(point))),
            None => self,
        }
    }

    /// Gives a bone back to the clips.
    pub fn reset_bone(&mut self, bone: &str) -> &mut Self {
        self.edit_skeleton(|it| it.edit_bone(bone, |it| (it.position, it.aim) = (None, None)))
    }

    fn edit_skeleton(
        &mut self,
        edit: impl FnOnce(&mut Skeleton) -> Result<(), Error>,
    ) -> &mut Self {
        if let Some(node) = self.live() {
            match self.store.skeleton_mut(node).map(edit) {
                Some(Ok(())) => {}
                Some(Err(error)) => self.store.advise(node, error.to_string()),
                None => self.store.advise(node, "it shows no skeleton to edit".to_owned()),
            }
        }
        self
    }
}

impl NodeStore {
    #[inline]
    pub fn skeleton(&self, node: NodeIndex) -> Option<&Skeleton> {
        let Some(Drawable::Skeleton(skeleton)) = &self.drawables[node.row()] else { return None };
        Some(skeleton)
    }

    /// The skeleton of `node`, whose pose then counts as changed.
    #[inline]
    pub fn skeleton_mut(&mut self, node: NodeIndex) -> Option<&mut Skeleton> {
        self.skeleton(node)?;
        self.mark(node, Dirty::ADVANCED);
        let Some(Drawable::Skeleton(skeleton)) = &mut self.drawables[node.row()] else {
            return None;
        };
        Some(skeleton)
    }
}
