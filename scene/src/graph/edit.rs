//! Editing a node. Each setter stores a value and records what kind of change it was.

use std::fmt;

use glam::Vec2;

use super::extras::Extras;
use super::flags::{Dirty, NodeFlags};
use super::ids::{NodeId, NodeIndex};
use super::ledger::Activity;
use super::node::stored_name;
use super::store::NodeStore;
use crate::{Blend, Color, Effect, Light, Material, Occluder, Rect, Sprite};

/// A node to edit, from [`Scene::node_mut`](crate::Scene::node_mut).
///
/// [`NodeRef`](crate::NodeRef) describes the properties. Setting one to the value it already has
/// costs nothing at the next frame.
pub struct NodeMut<'a> {
    pub(super) store: &'a mut NodeStore,
    pub(super) id: NodeId,
}

impl NodeStore {
    #[inline]
    pub fn node_mut(&mut self, id: NodeId) -> NodeMut<'_> {
        NodeMut { store: self, id }
    }
}

/// # Its properties
impl NodeMut<'_> {
    /// Sets the position, in the parent's space.
    #[inline]
    pub fn set_position(&mut self, position: impl Into<Vec2>) -> &mut Self {
        let position = position.into();
        self.move_to(|_| position)
    }

    /// Adds `offset` to the position.
    #[inline]
    pub fn translate(&mut self, offset: impl Into<Vec2>) -> &mut Self {
        let offset = offset.into();
        self.move_to(|position| position + offset)
    }

    /// Sets the clockwise rotation.
    #[inline(always)]
    pub fn set_rotation(&mut self, radians: f32) -> &mut Self {
        if let Some(node) = self.accept("rotation", radians, radians.is_finite())
            && update(&mut self.store.linears[node.row()].rotation, radians)
        {
            self.store.mark(node, Dirty::LINEAR);
        }
        self
    }

    /// Sets the scale on each axis.
    #[inline]
    pub fn set_scale(&mut self, scale: impl Into<Vec2>) -> &mut Self {
        let scale = scale.into();
        if let Some(node) = self.accept("scale", scale, scale.is_finite())
            && update(&mut self.store.linears[node.row()].scale, scale)
        {
            self.store.mark(node, Dirty::LINEAR);
        }
        self
    }

    /// Sets the skew angles.
    pub fn set_skew(&mut self, radians: impl Into<Vec2>) -> &mut Self {
        let skew = radians.into();
        if let Some(node) = self.accept("skew", skew, skew.is_finite())
            && update(&mut self.store.linears[node.row()].skew, skew)
        {
            self.store.mark(node, Dirty::LINEAR);
        }
        self
    }

    /// Sets the opacity, clamped to 0..=1. At 0 the subtree is not submitted at all.
    pub fn set_opacity(&mut self, opacity: f32) -> &mut Self {
        if let Some(node) = self.accept("opacity", opacity, !opacity.is_nan())
            && update(&mut self.store.modulates[node.row()].opacity, opacity.clamp(0.0, 1.0))
        {
            self.store.mark(node, Dirty::COLOR);
            self.store.refresh_shown(node);
        }
        self
    }

    /// Sets the tint.
    pub fn set_tint(&mut self, tint: Color) -> &mut Self {
        if let Some(node) = self.live()
            && update(&mut self.store.modulates[node.row()].tint, tint)
        {
            self.store.mark(node, Dirty::COLOR);
            self.store.refresh_shown(node);
        }
        self
    }

    /// Sets the flash. [`Color::TRANSPARENT`] ends it.
    pub fn set_flash(&mut self, flash: Color) -> &mut Self {
        if let Some(node) = self.live()
            && update(&mut self.store.modulates[node.row()].flash, flash)
        {
            self.store.mark(node, Dirty::COLOR);
        }
        self
    }

    /// Sets the saturation. A negative one counts as 0.
    pub fn set_saturation(&mut self, saturation: f32) -> &mut Self {
        if let Some(node) = self.accept("saturation", saturation, saturation.is_finite())
            && update(&mut self.store.modulates[node.row()].saturation, saturation.max(0.0))
        {
            self.store.mark(node, Dirty::COLOR);
        }
        self
    }

    /// Shows or hides the subtree.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        let timed = self.store.start_edit(Activity::Visibility, false);
        if let Some(node) = self.switch(NodeFlags::VISIBLE, visible) {
            if self.store.flags(node).contains(NodeFlags::SUBTREE_LIGHTING) {
                self.store.mark(node, Dirty::LIGHTING);
            }
            self.store.refresh_shown(node);
            self.teleport();
        }
        self.store.finish_edit(timed, self.id);
        self
    }

    /// Sets the order among siblings. The node keeps its age, which breaks ties.
    pub fn set_z(&mut self, z: i32) -> &mut Self {
        if let Some(node) = self.live()
            && update(&mut self.store.links[node.row()].z, z)
        {
            self.store.mark(node, Dirty::ORDER);
        }
        self
    }

    /// Sets whether children of equal z are ordered by their y.
    pub fn set_y_sort(&mut self, y_sort: bool) -> &mut Self {
        if let Some(node) = self.switch(NodeFlags::Y_SORTS, y_sort) {
            self.store.mark(node, Dirty::ORDER);
            let mut next = self.store.links[node.row()].first_child;
            while let Some(child) = next.get() {
                self.store.headers[child.row()].flags.set(NodeFlags::Y_SORTED, y_sort);
                next = self.store.links[child.row()].next;
            }
        }
        self
    }

    /// Sets how the node's own drawable blends, or its layer if it has one.
    pub fn set_blend(&mut self, blend: Blend) -> &mut Self {
        if let Some(node) = self.switch(NodeFlags::ADDITIVE, blend == Blend::Add) {
            self.store.mark(node, Dirty::GEOMETRY);
        }
        self.edit_extras("blending", Dirty::GEOMETRY, |extras| extras.set_blend(blend))
    }

    /// Sets or clears the clip.
    pub fn set_clip(&mut self, clip: impl Into<Option<Rect>>) -> &mut Self {
        let clip = clip.into();
        self.timed(Activity::Properties, |edit| {
            // Moving a clip's edges changes none of the node's flags.
            if let (Some(node), Some(clip)) = (edit.live(), clip.filter(|it| it.size().is_finite()))
                && let Some(Extras { clip: Some(own), .. }) = edit.store.extras.get_mut(&node)
            {
                if update(own, clip) {
                    edit.store.mark(node, Dirty::CLIP);
                }
                return edit;
            }
            edit.replace_extras("clip", Dirty::CLIP, |extras| extras.clip = clip)
        })
    }

    /// Sets or clears the mask.
    pub fn set_mask(&mut self, mask: impl Into<Option<Sprite>>) -> &mut Self {
        self.edit_extras("mask", Dirty::CLIP, |extras| extras.mask = mask.into())
    }

    /// Sets or clears the material. Changing only its parameters sends only those that differ.
    pub fn set_material(&mut self, material: impl Into<Option<Material>>) -> &mut Self {
        self.edit_extras("material's parameter", Dirty::MATERIAL, |extras| {
            extras.material = material.into()
        })
    }

    /// Gives the node a layer with these effects, or with `[]` one without any.
    pub fn set_layer(&mut self, effects: impl IntoIterator<Item = Effect>) -> &mut Self {
        self.edit_extras("effect's", Dirty::EFFECTS, |extras| {
            extras.layer = Some(effects.into_iter().collect())
        })
    }

    /// Takes the node's layer away, so that its subtree is drawn in place again.
    pub fn clear_layer(&mut self) -> &mut Self {
        self.edit_extras("effect's", Dirty::EFFECTS, |extras| extras.layer = None)
    }

    /// Sets the effects of the backdrop. With `[]` the node has no backdrop.
    pub fn set_backdrop(&mut self, effects: impl IntoIterator<Item = Effect>) -> &mut Self {
        self.edit_extras("effect's", Dirty::EFFECTS, |extras| extras.set_backdrop(effects));
        self.live().into_iter().for_each(|node| self.store.refresh_shown(node));
        self
    }

    /// Sets or clears the light. Changing only its colour, intensity, falloff or cone rebuilds no shadows.
    pub fn set_light(&mut self, light: impl Into<Option<Light>>) -> &mut Self {
        self.edit_extras("light's", Dirty::LIGHTING, |extras| {
            extras.light = light.into().map(Into::into)
        })
    }

    /// Sets or clears the occluder.
    pub fn set_occluder(&mut self, occluder: impl Into<Option<Occluder>>) -> &mut Self {
        self.edit_extras("occluder", Dirty::LIGHTING, |extras| extras.occluder = occluder.into())
    }

    /// Has the solid tiles of the node's layer cast shadows, with light reaching `rim` pixels into them. With `None` they cast none.
    pub fn set_tile_shadows(&mut self, rim: impl Into<Option<f32>>) -> &mut Self {
        let rim = rim.into().map(|rim| rim.clamp(0.0, f32::INFINITY));
        self.edit_extras("tile shadows", Dirty::LIGHTING, |extras| extras.tile_shadows = rim)
    }

    /// Sets whether the subtree is lit; with `None`, it inherits that from its parent. A change
    /// rewrites the subtree's vertices.
    pub fn set_lit(&mut self, lit: impl Into<Option<bool>>) -> &mut Self {
        self.edit_extras("lit", Dirty::SUBTREE, |extras| extras.lit = lit.into())
    }

    /// Sets the bits by which cameras choose the subtree; with `None`, it inherits them from its parent. A
    /// change rewrites the subtree's vertices.
    pub fn set_camera_mask(&mut self, mask: impl Into<Option<u32>>) -> &mut Self {
        self.edit_extras("camera mask", Dirty::SUBTREE, |extras| extras.camera_mask = mask.into())
    }

    /// Sets the parallax.
    pub fn set_parallax(&mut self, factor: impl Into<Vec2>) -> &mut Self {
        self.edit_extras("parallax", Dirty::TRANSLATION, |extras| extras.parallax = factor.into())
    }

    /// Sets whether picking can find the subtree.
    pub fn set_pickable(&mut self, pickable: bool) -> &mut Self {
        if let Some(node) = self.live().filter(|&node| self.store.extras(node).pickable != pickable)
        {
            self.store.store_extras(node, Extras { pickable, ..self.store.extras(node).clone() });
        }
        self
    }

    /// Sets the name. An empty name is no name.
    pub fn set_name(&mut self, name: impl Into<String>) -> &mut Self {
        if let Some(node) = self.live() {
            self.store.store_name(node, stored_name(name.into()));
        }
        self
    }

    #[inline]
    fn edit_extras(
        &mut self,
        property: &str,
        change: Dirty,
        edit: impl FnOnce(&mut Extras),
    ) -> &mut Self {
        self.timed(Activity::Properties, |node| node.replace_extras(property, change, edit))
    }

    fn replace_extras(
        &mut self,
        property: &str,
        change: Dirty,
        edit: impl FnOnce(&mut Extras),
    ) -> &mut Self {
        let Some(node) = self.live() else { return self };
        let before = self.store.extras(node);
        let mut after = before.clone();
        edit(&mut after);
        let mut change = change | after.implied_changes(before);
        // A material that is not inherited ends any inheritance from above.
        if after.material.is_some() != before.material.is_some()
            && self.store.inherits_material(node)
        {
            change |= Dirty::SUBTREE;
        }
        if after != *before && self.accept(property, "value", after.is_finite()).is_some() {
            self.store.store_extras(node, after);
            self.store.refresh_lighting(node);
            self.store.mark(node, change);
        }
        self
    }

    /// The hot path. It writes one 16-byte header, and lists the node if this is its first change.
    #[inline]
    fn move_to(&mut self, destination: impl FnOnce(Vec2) -> Vec2) -> &mut Self {
        let node = self.id.index;
        let Some(header) = self.store.headers.get_mut(node.row()) else { return self };
        let position = destination(header.position);
        // As one integer, both coordinates are compared and checked in one step.
        let [now, before] = [position, header.position].map(bytemuck::cast::<Vec2, u64>);
        if header.generation != self.id.generation || now == before {
            return self;
        }
        if !are_finite(now) {
            refuse(self.store, node, "position", position);
            return self;
        }
        let was_clean = header.dirty.is_empty();
        header.dirty |= Dirty::TRANSLATION;
        if header.flags.contains(NodeFlags::Y_SORTED) {
            // This is out of line, so that a move in an unsorted parent pays for one test only.
            std::hint::cold_path();
            if position.y != header.position.y {
                header.dirty |= Dirty::ORDER;
            }
        }
        header.position = position;
        if was_clean {
            self.store.changed.push(node);
        }
        self
    }

    /// The node's row, unless the handle is stale.
    #[inline]
    pub(super) fn live(&self) -> Option<NodeIndex> {
        self.store.index_of(self.id)
    }

    /// The node's row, unless the handle is stale or the value must be refused.
    #[inline]
    pub(super) fn accept(
        &mut self,
        property: &str,
        value: impl fmt::Display,
        finite: bool,
    ) -> Option<NodeIndex> {
        let node = self.live()?;
        if !finite {
            refuse(self.store, node, property, value);
        }
        finite.then_some(node)
    }

    /// Sets a flag, and gives the node's row if that changed it.
    fn switch(&mut self, flag: NodeFlags, on: bool) -> Option<NodeIndex> {
        let node = self.live().filter(|&node| self.store.flags(node).contains(flag) != on)?;
        self.store.headers[node.row()].flags.toggle(flag);
        Some(node)
    }
}

impl fmt::Debug for NodeMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NodeMut").field(&self.id).finish()
    }
}

/// Whether the two `f32` in `bits` are finite. Only an infinity or a NaN has an exponent of all
/// ones, so only there does adding 1 to the exponent carry into the sign bit.
#[inline]
fn are_finite(bits: u64) -> bool {
    ((bits & 0x7f80_0000_7f80_0000) + 0x0080_0000_0080_0000) & 0x8000_0000_8000_0000 == 0
}

/// Stores `value`, and says whether it differed.
#[inline]
fn update<T: PartialEq>(slot: &mut T, value: T) -> bool {
    let differs = *slot != value;
    *slot = value;
    differs
}

#[cold]
#[inline(never)]
fn refuse(store: &mut NodeStore, node: NodeIndex, property: &str, value: impl fmt::Display) {
    store.warn(node, format!("the {property} {value} is not finite and was ignored"));
}
