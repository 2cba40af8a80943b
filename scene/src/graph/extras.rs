//! Properties that few nodes have. They are kept in a map, so that the rest do not pay for them.

use std::sync::Arc;

use glam::Vec2;

use super::tables::{Flags, NodeIndex, Tables};
use crate::{Blend, Light, Material, Occluder, Rect, Sprite};

/// One node's rare properties.
#[derive(Clone, Debug, PartialEq)]
pub struct Extras {
    /// In the node's space.
    pub clip: Option<Rect>,
    /// In the node's space.
    pub mask: Option<Sprite>,
    /// For its own drawable.
    pub material: Option<Material>,
    /// Never `Add`, which is a flag.
    pub blend: Blend,
    /// In the node's space.
    pub light: Option<Arc<Light>>,
    /// In the node's space.
    pub occluder: Option<Occluder>,
    /// `None` is as its parent.
    pub lit: Option<bool>,
    pub(crate) parallax: Vec2,
    /// What parallax added to the position when it was last drawn.
    pub(crate) shift: Vec2,
}

static NO_EXTRAS: Extras = Extras {
    clip: None,
    mask: None,
    material: None,
    blend: Blend::Normal,
    light: None,
    occluder: None,
    lit: None,
    parallax: Vec2::ONE,
    shift: Vec2::ZERO,
};

impl Default for Extras {
    fn default() -> Self {
        NO_EXTRAS.clone()
    }
}

impl Extras {
    pub(crate) fn set_blend(&mut self, blend: Blend) {
        self.blend = if blend == Blend::Add { Blend::Normal } else { blend };
    }

    pub(crate) fn is_finite(&self) -> bool {
        let mut areas = self.clip.into_iter().chain(self.mask.as_ref().map(Sprite::bounds));
        areas.all(|area| area.size().is_finite())
            && self.parallax.is_finite()
            && self.light.as_deref().is_none_or(Light::is_finite)
            && self.material.as_ref().is_none_or(Material::is_finite)
    }

    /// What else must be redone when a property comes or goes.
    pub(super) fn knock_on_changes(&self, before: &Self) -> Flags {
        let mut changes = Flags::empty();
        // Every quad below holds the index of its innermost clip.
        changes.set(Flags::PLACED, (self.flags() ^ before.flags()).contains(Flags::CLIPS));
        // A material's quads are not trimmed.
        changes.set(Flags::REDRAWN, self.material.is_some() != before.material.is_some());
        changes
    }

    fn flags(&self) -> Flags {
        let mut flags = Flags::empty();
        flags.set(Flags::CLIPS, self.clip.is_some() || self.mask.is_some());
        flags.set(Flags::STYLED, self.material.is_some() || self.blend != Blend::Normal);
        flags.set(Flags::OPTICS, self.light.is_some() || self.occluder.is_some());
        flags.set(Flags::SETS_LIT, self.lit.is_some());
        flags.set(Flags::PARALLAX, self.parallax != Vec2::ONE);
        flags
    }
}

impl Tables {
    /// The extras of `node`, which for most are the defaults.
    pub fn extras(&self, node: NodeIndex) -> &Extras {
        let any = self.flags(node).intersects(Flags::EXTRAS);
        any.then(|| self.extras.get(&node)).flatten().unwrap_or(&NO_EXTRAS)
    }

    pub(super) fn store_extras(&mut self, node: NodeIndex, mut extras: Extras) {
        let (own, flags) = (extras.flags(), &mut self.heads[node.row()].flags);
        *flags = (*flags - Flags::EXTRAS) | own;
        if own.contains(Flags::PARALLAX) {
            self.parallax.insert(node);
        } else {
            self.parallax.remove(&node);
            extras.shift = Vec2::ZERO;
        }
        match own.is_empty() {
            true => self.extras.remove(&node),
            false => self.extras.insert(node, extras),
        };
    }
}
