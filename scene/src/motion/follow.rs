//! A camera that follows a node.

use glam::Vec2;

use crate::{Camera, NodeId, Rect, Scene};

/// How a camera follows a node. Give it to [`Camera::set_follow`].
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
        self.lag = super::action::sane(seconds);
        self
    }

    /// Lets the node roam a box of this size around the centre before the camera moves.
    #[must_use]
    pub fn with_dead_zone(mut self, size: impl Into<Vec2>) -> Self {
        self.dead_zone = size.into().to_array().map(super::action::sane).into();
        self
    }

    /// Keeps the view inside this part of the world, or centred on it where it is too small.
    #[must_use]
    pub fn with_limits(mut self, limits: Rect) -> Self {
        self.limits = Some(limits);
        self
    }
}

impl Camera {
    /// Moves towards the node that it follows, if any. A window does this for its cameras; with
    /// infinite `seconds` the camera jumps there.
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        let Some((follow, node)) = self.follow().and_then(|it| Some((it, scene.node(it.node)?)))
        else {
            return;
        };
        let (target, reach) = (node.local_to_world(Vec2::ZERO), follow.dead_zone / 2.0);
        let wanted = self.center().max(target - reach).min(target + reach);
        let kept = if follow.lag > 0.0 { (-seconds.max(0.0) / follow.lag).exp() } else { 0.0 };
        let mut center = wanted + (self.center() - wanted) * kept;
        if let Some(limits) = follow.limits {
            let play = ((limits.size() - self.world_bounds().size()) / 2.0).max(Vec2::ZERO);
            center = center.max(limits.center() - play).min(limits.center() + play);
        }
        if center.is_finite() {
            self.set_center(center);
        }
    }
}
