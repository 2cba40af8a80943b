//! The measurements that the parts of the view share, in pixels.

use hitofude::{Node, NodeId, Scene, Vec2};
use hitofude_shooter_sim::rules;

/// The design resolution, which is scaled to fit the window.
pub const SCREEN: Vec2 = Vec2::from_array(rules::SCREEN.to_pixels());

/// The y at which the sky meets the ground.
pub const HORIZON: f32 = 170.0;

/// The distance from the centre of a Santa's hit box down to his soles, about which his body leans.
pub const FEET: f32 = 48.0;

/// Adds a node in front of all others that stays still on the screen. Its origin is the screen's top left.
pub fn screen_layer(scene: &mut Scene, name: &str) -> NodeId {
    scene.add(
        scene.root(),
        Node::group().named(name).with_parallax([0.0; 2]).with_position(-SCREEN / 2.0),
    )
}
