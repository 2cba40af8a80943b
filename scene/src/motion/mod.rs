//! Change over time: actions, frame animations, clips and keyframe timelines.
//!
//! All of them move when the scene [advances](crate::Scene::advance), which a window does by itself.
//!
//! ```
//! # use hitofude_scene as hitofude;
//! use hitofude::motion::{Ease, fade_out, move_by, remove};
//! use hitofude::{Color, Node, Scene};
//!
//! let mut scene = Scene::new();
//! let coin = scene.add(scene.root(), Node::rect([8.0, 8.0], Color::WHITE));
//! scene.run(coin, move_by(0.3, [0.0, -40.0]).ease(Ease::BackOut).then(fade_out(0.2)).then(remove()));
//! scene.advance(0.4);
//! assert_eq!(scene.node(coin).unwrap().position().y, -40.0);
//! scene.advance(0.2);
//! assert!(!scene.contains(coin));
//! ```

mod action;
mod animation;
mod bone_followers;
mod clip;
mod clips;
mod ease;
mod follow;
mod keys;
mod offsets;
mod parameter;
mod player;
mod property;
mod runs;
mod scheduler;
mod state;
mod time;
mod timeline;
mod tween;

pub(crate) use action::Step;
pub use action::{
    Action, animate, backdrop_parameter_to, delay, fade_in, fade_out, fade_to, fill_to, flash,
    flash_to, layer_parameter_to, move_by, move_to, parallel, parameter_to, play, queue, remove,
    reveal_to, rotate_by, rotate_to, saturate_to, scale_to, scroll_by, sequence, tint_to, tween,
};
pub use animation::Animation;
pub use clip::{AnimationClip, Playback};
pub use clips::{Animator, ClipEvent};
pub use ease::Ease;
pub use follow::Follow;
pub(crate) use keys::Key;
pub use parameter::NamedValue;
pub use property::Property;
pub use runs::ActionId;
pub(crate) use state::Motion;
pub use timeline::Timeline;
