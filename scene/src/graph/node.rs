//! The description of a node that is about to be added.

use glam::Vec2;

use super::extras::Extras;
use super::flags::NodeFlags;
use super::ids::NodeIndex;
use super::store::NodeStore;
use super::transform::{LinearTransform, Modulate};
use crate::{Blend, Color, Drawable, Effect, Light, Material, Occluder, Rect, Rectangle, Sprite};

/// A node to pass to [`Scene::add`](crate::Scene::add).
///
/// Each method sets the property that [`NodeRef`](crate::NodeRef) describes.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Node, Scene};
///
/// let mut scene = Scene::new();
/// let shadow = Node::rect([40.0, 8.0], Color::BLACK).at(0.0, 20.0).with_opacity(0.4).with_z(-1);
/// let shadow = scene.add(scene.root(), shadow);
/// assert_eq!(scene.node(shadow).unwrap().z(), -1);
/// ```
#[derive(Clone, Debug)]
#[must_use = "a node does nothing until it is added to a scene"]
pub struct Node {
    pub(super) name: Option<Box<str>>,
    pub(super) position: Vec2,
    pub(super) linear: LinearTransform,
    pub(super) modulate: Modulate,
    pub(super) z: i32,
    pub(super) visible: bool,
    pub(super) y_sort: bool,
    pub(super) additive: bool,
    pub(super) drawable: Option<Drawable>,
    pub(super) extras: Option<Box<Extras>>,
}

impl Node {
    /// A node that shows nothing itself.
    #[inline]
    pub fn group() -> Self {
        Self {
            name: None,
            position: Vec2::ZERO,
            linear: LinearTransform::IDENTITY,
            modulate: Modulate::IDENTITY,
            z: 0,
            visible: true,
            y_sort: false,
            additive: false,
            drawable: None,
            extras: None,
        }
    }

    /// A node that shows `drawable`.
    #[inline]
    pub fn new(drawable: impl Into<Drawable>) -> Self {
        Self { drawable: Some(drawable.into()), ..Self::group() }
    }

    /// A node that shows an [`Image`](crate::Image) or a [`Sprite`].
    #[inline]
    pub fn sprite(sprite: impl Into<Sprite>) -> Self {
        Self::new(sprite.into())
    }

    /// A node that shows a filled rectangle, centred on it.
    pub fn rect(size: impl Into<Vec2>, color: Color) -> Self {
        Self::new(Rectangle::new(size, color))
    }

    /// A node that shows white [`Text`](crate::Text) in the bundled font, centred on it.
    #[cfg(feature = "text")]
    pub fn text(string: impl Into<String>, font_size: f32) -> Self {
        Self::new(crate::Text::new(string, font_size))
    }

    /// Sets the name. An empty name is no name.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = stored_name(name.into());
        self
    }

    /// Sets the position from two numbers.
    #[inline]
    pub fn at(self, x: f32, y: f32) -> Self {
        self.with_position([x, y])
    }

    /// Sets the position, in the parent's space.
    #[inline]
    pub fn with_position(mut self, position: impl Into<Vec2>) -> Self {
        self.position = position.into();
        self
    }

    /// Sets the clockwise rotation.
    pub fn with_rotation(mut self, radians: f32) -> Self {
        self.linear.rotation = radians;
        self
    }

    /// Sets the scale on each axis.
    pub fn with_scale(mut self, scale: impl Into<Vec2>) -> Self {
        self.linear.scale = scale.into();
        self
    }

    /// Sets the skew angles.
    pub fn with_skew(mut self, radians: impl Into<Vec2>) -> Self {
        self.linear.skew = radians.into();
        self
    }

    /// Sets the order among siblings.
    pub fn with_z(mut self, z: i32) -> Self {
        self.z = z;
        self
    }

    /// Sets the opacity, clamped to 0..=1.
    pub fn with_opacity(mut self, opacity: f32) -> Self {
        self.modulate.opacity = opacity.clamp(0.0, 1.0);
        self
    }

    /// Sets the tint.
    pub fn with_tint(mut self, tint: Color) -> Self {
        self.modulate.tint = tint;
        self
    }

    /// Sets the flash.
    pub fn with_flash(mut self, flash: Color) -> Self {
        self.modulate.flash = flash;
        self
    }

    /// Sets the saturation. A negative one counts as 0.
    pub fn with_saturation(mut self, saturation: f32) -> Self {
        self.modulate.saturation = saturation.clamp(0.0, f32::INFINITY);
        self
    }

    /// Shows or hides the subtree.
    pub fn with_visible(mut self, visible: bool) -> Self {
        self.visible = visible;
        self
    }

    /// Sets whether children of equal z are ordered by their y.
    pub fn with_y_sort(mut self, y_sort: bool) -> Self {
        self.y_sort = y_sort;
        self
    }

    /// Sets how the node's own drawable blends, or its layer if it has one.
    pub fn with_blend(mut self, blend: Blend) -> Self {
        self.additive = blend == Blend::Add;
        if self.extras.is_some() || !matches!(blend, Blend::Normal | Blend::Add) {
            self.extras.get_or_insert_default().set_blend(blend);
        }
        self
    }

    /// Cuts the node and its subtree to a rectangle of its own space.
    pub fn with_clip(mut self, clip: Rect) -> Self {
        self.extras.get_or_insert_default().clip = Some(clip);
        self
    }

    /// Multiplies the node and its subtree by the alpha of an [`Image`](crate::Image) or a [`Sprite`].
    pub fn with_mask(mut self, mask: impl Into<Sprite>) -> Self {
        self.extras.get_or_insert_default().mask = Some(mask.into());
        self
    }

    /// Colours the node's own drawable with a shader, and its subtree too if the material is
    /// [inherited](Material::with_inherited).
    pub fn with_material(mut self, material: Material) -> Self {
        self.extras.get_or_insert_default().material = Some(material);
        self
    }

    /// Draws the node and its subtree on a picture of their own, and applies `effects` to that in order. With
    /// `[]` the subtree still fades, tints and blends as one.
    pub fn with_layer(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.extras.get_or_insert_default().layer = Some(effects.into_iter().collect());
        self
    }

    /// Applies `effects` to what is drawn behind the node, and shows that within its drawable.
    pub fn with_backdrop(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.extras.get_or_insert_default().set_backdrop(effects);
        self
    }

    /// Makes the node shine.
    pub fn with_light(mut self, light: Light) -> Self {
        self.extras.get_or_insert_default().light = Some(light.into());
        self
    }

    /// Makes the node cast a shadow.
    pub fn with_occluder(mut self, occluder: Occluder) -> Self {
        self.extras.get_or_insert_default().occluder = Some(occluder);
        self
    }

    /// Has the solid tiles of the node's layer cast shadows, with light reaching `rim` pixels into them.
    pub fn with_tile_shadows(mut self, rim: f32) -> Self {
        self.extras.get_or_insert_default().tile_shadows = Some(rim.clamp(0.0, f32::INFINITY));
        self
    }

    /// Sets whether the subtree is lit. Pass false for a HUD.
    pub fn with_lit(mut self, lit: bool) -> Self {
        self.extras.get_or_insert_default().lit = Some(lit);
        self
    }

    /// Sets whether picking can find the subtree. Pass false for a cursor or a weather effect.
    pub fn with_pickable(mut self, pickable: bool) -> Self {
        self.extras.get_or_insert_default().pickable = pickable;
        self
    }

    /// Sets the bits by which cameras choose the subtree.
    pub fn with_camera_mask(mut self, mask: u32) -> Self {
        self.extras.get_or_insert_default().camera_mask = Some(mask);
        self
    }

    /// Sets how fast the subtree scrolls on each axis: 1 with the world, 0 not at all.
    pub fn with_parallax(mut self, factor: impl Into<Vec2>) -> Self {
        self.extras.get_or_insert_default().parallax = factor.into();
        self
    }

    #[inline]
    pub(super) fn is_finite(&self) -> bool {
        self.position.is_finite()
            && self.linear.rotation.is_finite()
            && self.linear.scale.is_finite()
            && self.linear.skew.is_finite()
            && (self.modulate.opacity + self.modulate.saturation).is_finite()
            && self.drawable.as_ref().is_none_or(Drawable::is_finite)
            && self.extras.as_ref().is_none_or(|extras| extras.is_finite())
    }
}

impl NodeStore {
    /// A description of a node as it is now, without its children. An emitter or a trail starts afresh.
    pub fn to_node(&self, node: NodeIndex) -> Node {
        let flags = self.flags(node);
        Node {
            name: self.name(node).map(Into::into),
            position: self.header(node).position,
            linear: *self.linear(node),
            modulate: *self.modulate(node),
            z: self.z(node),
            visible: flags.contains(NodeFlags::VISIBLE),
            y_sort: flags.contains(NodeFlags::Y_SORTS),
            additive: flags.contains(NodeFlags::ADDITIVE),
            drawable: self.drawable(node).map(|drawable| match drawable {
                Drawable::Particles(particles) => particles.rewound().into(),
                Drawable::Rope(rope) => {
                    let mut rope = rope.clone();
                    rope.clear_trail();
                    rope.into()
                }
                other => other.clone(),
            }),
            extras: flags.intersects(NodeFlags::EXTRAS).then(|| self.extras(node).clone().into()),
        }
    }
}

pub(super) fn stored_name(name: String) -> Option<Box<str>> {
    (!name.is_empty()).then(|| name.into())
}
