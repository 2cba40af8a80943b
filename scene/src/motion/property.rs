//! The properties that can be animated, as numbers to blend.

use glam::{Vec2, Vec4};

use super::parameter::NamedValue;
use crate::graph::{NodeFlags, NodeIndex, NodeStore, Owner};
use crate::{Color, Drawable, NodeMut, Parameter, Rect};

/// A property of a node, with a value for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// In the parent's space.
    Position(Vec2),
    /// Clockwise radians. It is blended as a number, so it may make several turns.
    Rotation(f32),
    /// The factor on each axis.
    Scale(Vec2),
    /// From 0 to 1.
    Opacity(f32),
    /// Blended channel by channel.
    Tint(Color),
    /// It switches on arrival.
    Visible(bool),
    /// The clipping rectangle.
    Clip(Rect),
    /// The share of a text's graphemes that are [shown](crate::Text::with_reveal), from 0 to 1.
    Reveal(f32),
    /// Blended with premultiplied alpha, so that fading one in or out keeps its colour.
    Flash(Color),
    /// 0 is grey and 1 is unchanged.
    Saturation(f32),
    /// The [amount](NodeMut::set_fill_amount) of a sprite's fill or of an arc, from 0 to 1.
    Fill(f32),
    /// The [scroll](crate::Sprite::with_scroll) of a sprite that repeats.
    Scroll(Vec2),
    /// A parameter of its material or of one of its effects. A colour is blended with premultiplied alpha.
    Parameter(NamedValue),
}

impl Property {
    /// The parameter `name` of the node's own material.
    pub fn material(name: &str, value: impl Into<Parameter>) -> Self {
        Self::Parameter(NamedValue::new(Owner::Material, name, value.into()))
    }

    /// The parameter `name` of the effect at `index` in the node's layer.
    pub fn layer(index: usize, name: &str, value: impl Into<Parameter>) -> Self {
        Self::Parameter(NamedValue::new(Owner::effect(index, Owner::Layer), name, value.into()))
    }

    /// The same in the node's backdrop.
    pub fn backdrop(index: usize, name: &str, value: impl Into<Parameter>) -> Self {
        Self::Parameter(NamedValue::new(Owner::effect(index, Owner::Backdrop), name, value.into()))
    }

    #[inline(always)]
    pub(super) fn numbers(self) -> Vec4 {
        match self {
            Self::Position(vector) | Self::Scale(vector) | Self::Scroll(vector) => {
                vector.extend(0.0).extend(0.0)
            }
            Self::Rotation(number)
            | Self::Opacity(number)
            | Self::Reveal(number)
            | Self::Saturation(number)
            | Self::Fill(number) => Vec4::X * number,
            Self::Tint(color) => color.to_array().map(f32::from).into(),
            Self::Flash(color) => color.premultiplied(),
            Self::Visible(visible) => Vec4::X * f32::from(u8::from(visible)),
            Self::Clip(Rect { min, max }) => Vec4::new(min.x, min.y, max.x, max.y),
            Self::Parameter(named) => named.numbers(),
        }
    }

    /// The node's present value of this property.
    #[inline(always)]
    pub(super) fn read(self, nodes: &NodeStore, node: NodeIndex) -> Vec4 {
        let present = match self {
            Self::Position(_) => Self::Position(nodes.header(node).position()),
            Self::Rotation(_) => Self::Rotation(nodes.linear(node).rotation),
            Self::Scale(_) => Self::Scale(nodes.linear(node).scale),
            Self::Opacity(_) => Self::Opacity(nodes.modulate(node).opacity),
            Self::Tint(_) => Self::Tint(nodes.modulate(node).tint),
            Self::Visible(_) => Self::Visible(nodes.flags(node).contains(NodeFlags::VISIBLE)),
            Self::Clip(target) => Self::Clip(nodes.extras(node).clip.unwrap_or(target)),
            Self::Reveal(_) => Self::Reveal(revealed_share(nodes.drawable(node))),
            Self::Flash(_) => Self::Flash(nodes.modulate(node).flash),
            Self::Saturation(_) => Self::Saturation(nodes.modulate(node).saturation),
            Self::Fill(_) => Self::Fill(filled_share(nodes.drawable(node))),
            Self::Scroll(_) => Self::Scroll(match nodes.drawable(node) {
                Some(Drawable::Sprite(sprite)) => sprite.scroll(),
                _ => Vec2::ZERO,
            }),
            Self::Parameter(named) => return named.read(nodes, node),
        };
        present.numbers()
    }

    /// The value that lies `progress` of the way from `from` to this one; exact at both ends.
    #[inline(always)]
    pub(super) fn approached_from(self, from: Vec4, progress: f32) -> Vec4 {
        match self {
            _ if progress == 1.0 => self.numbers(),
            Self::Visible(_) => from,
            _ => from + (self.numbers() - from) * progress,
        }
    }

    /// Sets this property of the node to `numbers`.
    #[inline(always)]
    pub(super) fn write(self, numbers: Vec4, mut node: NodeMut<'_>) {
        let [x, y, z, w] = numbers.to_array();
        match self {
            Self::Position(_) => node.set_position([x, y]),
            Self::Rotation(_) => node.set_rotation(x),
            Self::Scale(_) => node.set_scale([x, y]),
            Self::Opacity(_) => node.set_opacity(x),
            Self::Tint(_) => {
                node.set_tint(Color::from_array([x, y, z, w].map(|channel| channel.round() as u8)))
            }
            Self::Visible(_) => node.set_visible(x > 0.0),
            Self::Clip(_) => node.set_clip(Rect { min: Vec2::new(x, y), max: Vec2::new(z, w) }),
            Self::Reveal(_) => node.reveal_share(x),
            Self::Flash(_) => node.set_flash(Color::from_premultiplied(numbers)),
            Self::Saturation(_) => node.set_saturation(x),
            Self::Fill(_) => node.set_fill_amount(x),
            Self::Scroll(_) => node.wrap_scroll(Vec2::new(x, y)),
            Self::Parameter(named) => {
                named.write(numbers, &mut node);
                &mut node
            }
        };
    }
}

fn revealed_share(drawable: Option<&Drawable>) -> f32 {
    let Some(Drawable::Text(text)) = drawable else { return 1.0 };
    text.reveal().map_or(1.0, |count| (count as f32 / text.grapheme_count().max(1) as f32).min(1.0))
}

fn filled_share(drawable: Option<&Drawable>) -> f32 {
    match drawable {
        Some(Drawable::Sprite(sprite)) => sprite.fill().map_or(1.0, |(_, amount)| amount),
        Some(Drawable::Shape(shape)) => shape
            .angles()
            .map_or(1.0, |[from, to]| ((to - from).abs() / std::f32::consts::TAU).min(1.0)),
        _ => 1.0,
    }
}
