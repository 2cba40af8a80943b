//! A camera that follows a node.

use glam::Vec2;

use super::time::non_negative;
use crate::{NodeId, Rect};

/// How a camera follows a node. Give it to [`Camera::set_follow`](crate::Camera::set_follow).
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::motion::Follow;
/// use hitofude::{Camera, Node, Rect, Scene};
///
/// let mut scene = Scene::new();
/// let hero = scene.add(scene.root(), Node::group().at(1990.0, 180.0));
/// let mut camera = Camera::new([640.0, 360.0]);
/// camera.set_follow(Follow::new(hero).with_limits(Rect::new(0.0, 0.0, 2000.0, 360.0)));
/// camera.advance(&scene, 1.0);
/// assert_eq!(camera.world_bounds().max.x, 2000.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Follow {
    pub(crate) node: NodeId,
    pub(crate) lag: f32,
    pub(crate) dead_zone: Vec2,
    pub(crate) limits: Option<Rect>,
}

impl Follow {
    /// Keeps the node's origin exactly in the middle. The camera stays put if the node is removed.
    pub fn new(node: NodeId) -> Self {
        Self { node, lag: 0.0, dead_zone: Vec2::ZERO, limits: None }
    }

    /// Makes the camera trail: in this many seconds it closes 63% of the gap, at any frame rate.
    #[must_use]
    pub fn with_lag(mut self, seconds: f32) -> Self {
        self.lag = non_negative(seconds);
        self
    }

    /// Lets the node roam a box of this size around the centre before the camera moves.
    #[must_use]
    pub fn with_dead_zone(mut self, size: impl Into<Vec2>) -> Self {
        self.dead_zone = size.into().to_array().map(non_negative).into();
        self
    }

    /// Keeps the view inside this part of the world, or centred on it where it is too small.
    #[must_use]
    pub fn with_limits(mut self, limits: Rect) -> Self {
        self.limits = Some(limits);
        self
    }
}
