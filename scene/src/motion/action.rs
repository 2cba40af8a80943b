//! Describing actions.

use glam::Vec2;

use super::time::non_negative;
use super::{Animation, Ease, Playback, Property, offsets};
use crate::{Color, Parameter};

/// Something for a node to do over time. Start it with [`Scene::run`](crate::Scene::run).
///
/// A time that is negative or NaN counts as 0.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "an action does nothing until it is run"]
pub struct Action(pub(crate) Step);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    /// With `relative`, the property's value is what to add.
    Tween {
        property: Property,
        relative: bool,
        seconds: f32,
        /// `None` is linear, unless an action around it is eased.
        ease: Option<Ease>,
    },
    Delay(f32),
    Animate(Animation),
    /// With whether it is queued.
    Play(Box<Playback>, bool),
    Remove,
    Sequence(Vec<Action>),
    Parallel(Vec<Action>),
    /// `None` is for ever.
    Repeat(Box<Action>, Option<u32>),
}

impl Action {
    /// Eases each gradual change within it separately, except those that have an ease already.
    pub fn ease(mut self, ease: Ease) -> Self {
        let mut waiting = vec![&mut self];
        while let Some(action) = waiting.pop() {
            match &mut action.0 {
                Step::Tween { ease: own, .. } => *own = own.or(Some(ease)),
                Step::Sequence(parts) | Step::Parallel(parts) => waiting.extend(parts),
                Step::Repeat(action, _) => waiting.push(action),
                Step::Delay(_) | Step::Animate(_) | Step::Play(..) | Step::Remove => {}
            }
        }
        self
    }

    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        let mut parts = if let Step::Sequence(parts) = self.0 { parts } else { vec![self] };
        parts.push(next);
        sequence(parts)
    }

    /// This and `other` at once.
    pub fn with(self, other: Self) -> Self {
        let mut parts = if let Step::Parallel(parts) = self.0 { parts } else { vec![self] };
        parts.push(other);
        parallel(parts)
    }

    /// This, `times` times.
    pub fn repeat(self, times: u32) -> Self {
        Self(Step::Repeat(Box::new(self), Some(times)))
    }

    /// This, again and again.
    pub fn forever(self) -> Self {
        Self(Step::Repeat(Box::new(self), None))
    }

    /// The animation, if this does nothing but loop one.
    pub(super) fn looped_animation(&self) -> Option<&Animation> {
        let Step::Repeat(repeated, None) = &self.0 else { return None };
        let Step::Animate(animation) = &repeated.0 else { return None };
        Some(animation)
    }

    /// Whether any part of it shows an animation. It recurses as deep as actions nest.
    pub(super) fn shows_frames(&self) -> bool {
        match &self.0 {
            Step::Animate(_) => true,
            Step::Sequence(parts) | Step::Parallel(parts) => parts.iter().any(Self::shows_frames),
            Step::Repeat(action, _) => action.shows_frames(),
            Step::Tween { .. } | Step::Delay(_) | Step::Play(..) | Step::Remove => false,
        }
    }

    /// The [bits](offsets::bit) of the properties that it has a `_to` step for.
    pub(super) fn targets(&self) -> u8 {
        match &self.0 {
            &Step::Tween { property, relative: false, .. } => offsets::bit(property),
            Step::Sequence(parts) | Step::Parallel(parts) => {
                parts.iter().fold(0, |all, part| all | part.targets())
            }
            Step::Repeat(action, _) => action.targets(),
            Step::Tween { .. }
            | Step::Animate(_)
            | Step::Delay(_)
            | Step::Play(..)
            | Step::Remove => 0,
        }
    }
}

fn change(seconds: f32, property: Property, relative: bool) -> Action {
    Action(Step::Tween { property, relative, seconds: non_negative(seconds), ease: None })
}

/// Takes a property from whatever it is when this starts to the given value.
pub fn tween(seconds: f32, target: Property) -> Action {
    change(seconds, target, false)
}

/// Moves by an offset. It adds to other such actions and to edits of the position.
///
/// It adds to a [`move_to`] too, which then ends beside its target by what was added meanwhile. A timeline
/// sets the position outright, so to hop during one, move a child.
pub fn move_by(seconds: f32, offset: impl Into<Vec2>) -> Action {
    change(seconds, Property::Position(offset.into()), true)
}

/// Moves to a position.
pub fn move_to(seconds: f32, position: impl Into<Vec2>) -> Action {
    tween(seconds, Property::Position(position.into()))
}

/// Turns clockwise by an angle. It adds up as [`move_by`] does.
pub fn rotate_by(seconds: f32, radians: f32) -> Action {
    change(seconds, Property::Rotation(radians), true)
}

/// Turns to an angle, as a number and not by the shorter way: from 0 to 4π is two turns.
pub fn rotate_to(seconds: f32, radians: f32) -> Action {
    tween(seconds, Property::Rotation(radians))
}

/// Changes the scale.
pub fn scale_to(seconds: f32, scale: impl Into<Vec2>) -> Action {
    tween(seconds, Property::Scale(scale.into()))
}

/// Changes the opacity.
pub fn fade_to(seconds: f32, opacity: f32) -> Action {
    tween(seconds, Property::Opacity(opacity))
}

/// Fades to an opacity of 1.
pub fn fade_in(seconds: f32) -> Action {
    fade_to(seconds, 1.0)
}

/// Fades to an opacity of 0.
pub fn fade_out(seconds: f32) -> Action {
    fade_to(seconds, 0.0)
}

/// Changes the tint.
pub fn tint_to(seconds: f32, tint: Color) -> Action {
    tween(seconds, Property::Tint(tint))
}

/// Changes the [flash](crate::NodeRef::flash).
pub fn flash_to(seconds: f32, flash: Color) -> Action {
    tween(seconds, Property::Flash(flash))
}

/// Flashes in a colour at once, and fades that out.
pub fn flash(seconds: f32, color: Color) -> Action {
    flash_to(0.0, color).then(flash_to(seconds, Color::TRANSPARENT))
}

/// Changes the [saturation](crate::NodeRef::saturation).
pub fn saturate_to(seconds: f32, saturation: f32) -> Action {
    tween(seconds, Property::Saturation(saturation))
}

/// Changes the [amount](crate::NodeMut::set_fill_amount) of a sprite's fill or of an arc.
pub fn fill_to(seconds: f32, amount: f32) -> Action {
    tween(seconds, Property::Fill(amount))
}

/// Moves the tiles of a sprite that [repeats](crate::Sprite::with_repeat).
pub fn scroll_by(seconds: f32, texels: impl Into<Vec2>) -> Action {
    change(seconds, Property::Scroll(texels.into()), true)
}

/// Changes the parameter `name` of the node's own material.
pub fn parameter_to(seconds: f32, name: &str, value: impl Into<Parameter>) -> Action {
    tween(seconds, Property::material(name, value))
}

/// Changes the parameter `name` of the [effect](crate::Effect) at `index` in the node's layer.
pub fn layer_parameter_to(
    seconds: f32,
    index: usize,
    name: &str,
    value: impl Into<Parameter>,
) -> Action {
    tween(seconds, Property::layer(index, name, value))
}

/// The same in the node's backdrop.
pub fn backdrop_parameter_to(
    seconds: f32,
    index: usize,
    name: &str,
    value: impl Into<Parameter>,
) -> Action {
    tween(seconds, Property::backdrop(index, name, value))
}

/// Types a text out, from its present [reveal](crate::Text::with_reveal) to `share` of its page. At 1
/// all of it shows, and it has no reveal any more.
pub fn reveal_to(seconds: f32, share: f32) -> Action {
    tween(seconds, Property::Reveal(share))
}

/// Does nothing for a while.
pub fn delay(seconds: f32) -> Action {
    Action(Step::Delay(non_negative(seconds)))
}

/// Shows each frame of an animation once, and stays on the last.
pub fn animate(animation: &Animation) -> Action {
    Action(Step::Animate(animation.clone()))
}

/// Has the node [play](super::Animator::play) a clip. It takes no time, so follow it with a [`delay`] to wait for the clip.
pub fn play(playback: impl Into<Playback>) -> Action {
    Action(Step::Play(Box::new(playback.into()), false))
}

/// Has the node [queue](super::Animator::queue) a clip. It takes no time.
pub fn queue(playback: impl Into<Playback>) -> Action {
    Action(Step::Play(Box::new(playback.into()), true))
}

/// Removes the node and its subtree.
pub fn remove() -> Action {
    Action(Step::Remove)
}

/// One after another.
pub fn sequence(actions: impl IntoIterator<Item = Action>) -> Action {
    Action(Step::Sequence(actions.into_iter().collect()))
}

/// All at once, until the longest ends.
pub fn parallel(actions: impl IntoIterator<Item = Action>) -> Action {
    Action(Step::Parallel(actions.into_iter().collect()))
}
