//! Properties that few nodes have. They are kept in a map, so that other nodes do not pay for them.

use std::sync::Arc;

use glam::Vec2;

use super::flags::{Dirty, NodeFlags};
use crate::{Blend, Effect, Light, Material, Occluder, Rect, Sprite};

/// The camera mask of a node that neither has nor inherits one.
pub const DEFAULT_CAMERA_MASK: u32 = 1;

/// One node's rare properties. Shapes are in the node's own space.
#[derive(Clone, Debug, PartialEq)]
pub struct Extras {
    /// The rectangle that cuts its subtree.
    pub clip: Option<Rect>,
    /// The sprite whose alpha multiplies its subtree.
    pub mask: Option<Sprite>,
    /// The shader for its own drawable, and for its subtree if that inherits it.
    pub material: Option<Material>,
    /// How its own drawable blends. It is never `Add`, for which there is [`NodeFlags::ADDITIVE`].
    pub blend: Blend,
    /// The light that it gives.
    pub light: Option<Arc<Light>>,
    /// The polygon whose shadow it casts.
    pub occluder: Option<Occluder>,
    /// If its solid tiles cast shadows: how far light reaches into them.
    pub tile_shadows: Option<f32>,
    /// Whether lights apply to its subtree. With `None` it inherits that from its parent.
    pub lit: Option<bool>,
    /// How fast its subtree scrolls on each axis, relative to its parent.
    pub parallax: Vec2,
    /// False if picking skips its subtree.
    pub pickable: bool,
    /// The bits by which cameras choose its subtree. With `None` it inherits them from its parent.
    pub camera_mask: Option<u32>,
    /// The effects of its layer, if it has one.
    pub layer: Option<Arc<[Effect]>>,
    /// The effects of its backdrop. The list is never empty.
    pub backdrop: Option<Arc<[Effect]>>,
}

pub(super) static NO_EXTRAS: Extras = Extras {
    clip: None,
    mask: None,
    material: None,
    blend: Blend::Normal,
    light: None,
    occluder: None,
    tile_shadows: None,
    lit: None,
    parallax: Vec2::ONE,
    pickable: true,
    camera_mask: None,
    layer: None,
    backdrop: None,
};

impl Default for Extras {
    fn default() -> Self {
        NO_EXTRAS.clone()
    }
}

impl Extras {
    pub(super) fn set_blend(&mut self, blend: Blend) {
        self.blend = if blend == Blend::Add { Blend::Normal } else { blend };
    }

    pub(super) fn set_backdrop(&mut self, effects: impl IntoIterator<Item = Effect>) {
        self.backdrop = Some(Arc::from_iter(effects)).filter(|all| !all.is_empty());
    }

    /// Those of its layer and of its backdrop.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.layer.iter().chain(&self.backdrop).flat_map(|all| &**all)
    }

    /// Whether it has a layer, and whether it has a backdrop.
    pub fn pictures(&self) -> [bool; 2] {
        [self.layer.is_some(), self.backdrop.is_some()]
    }

    /// Its clip and the bounds of its mask.
    pub(super) fn windows(&self) -> impl Iterator<Item = Rect> {
        self.clip.into_iter().chain(self.mask.as_ref().map(Sprite::bounds))
    }

    pub(super) fn is_finite(&self) -> bool {
        self.windows().all(|area| area.size().is_finite())
            && self.parallax.is_finite()
            && self.tile_shadows.is_none_or(f32::is_finite)
            && self.light.as_deref().is_none_or(Light::is_finite)
            && self.material.as_ref().is_none_or(Material::is_finite)
            && self.effects().all(Effect::is_finite)
    }

    /// The further work that is needed when a property appears or disappears.
    pub(super) fn implied_changes(&self, before: &Self) -> Dirty {
        let mut changes = Dirty::empty();
        // A renderer gives a whole subtree its innermost clip and parallax when it builds it.
        let inherited = NodeFlags::CLIPS | NodeFlags::PARALLAX;
        changes.set(Dirty::SUBTREE, (self.flags() ^ before.flags()).intersects(inherited));
        if self.pictures() != before.pictures() {
            changes |= Dirty::SUBTREE;
        }
        let [now, earlier] = [self, before].map(|it| it.material.as_ref());
        // Quads are trimmed to their image's visible part only when they have no material, and a material's
        // parameters are found through its node's palette entry.
        if now.map(Material::padding) != earlier.map(Material::padding) {
            changes |= Dirty::GEOMETRY | Dirty::COLOR;
        }
        let keeps_shader = now.zip(earlier).is_some_and(|(now, earlier)| now.is_like(earlier));
        if !keeps_shader && now.into_iter().chain(earlier).any(Material::inherited) {
            changes |= Dirty::SUBTREE;
        }
        changes
    }

    pub(super) fn flags(&self) -> NodeFlags {
        let mut flags = NodeFlags::empty();
        flags.set(NodeFlags::CLIPS, self.clip.is_some() || self.mask.is_some());
        flags.set(NodeFlags::SPLITS_DRAW, self.material.is_some() || self.blend != Blend::Normal);
        flags.set(
            NodeFlags::LIGHTING,
            self.light.is_some() || self.occluder.is_some() || self.tile_shadows.is_some(),
        );
        let passes_material = self.material.as_ref().is_some_and(Material::inherited);
        let passes = [self.lit.is_some(), self.camera_mask.is_some(), passes_material];
        flags
            .set(NodeFlags::PASSES_DOWN, passes.contains(&true) || self.pictures().contains(&true));
        flags.set(NodeFlags::PARALLAX, self.parallax != Vec2::ONE);
        flags.set(NodeFlags::UNPICKABLE, !self.pickable);
        flags
    }
}
