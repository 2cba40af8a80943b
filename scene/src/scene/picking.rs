//! Finding the nodes under a point or in a rectangle, of the world or of the screen.

use glam::Vec2;

use super::camera::Camera;
use super::state::Scene;
use crate::graph::{Polygon, Probe};
use crate::{NodeId, Rect};

/// # Picking
impl Scene {
    /// The frontmost node that shows something at a point of the world.
    ///
    /// Sprites and tiles count where their texel has any alpha, meshes and ropes inside their triangles,
    /// shapes on their fill and their stroke, and rectangles, nine-slices, repeating sprites and texts
    /// anywhere in their bounds. Particles and trails never do, nor does
    /// whatever is hidden, faded out, clipped or masked away, or not [pickable](crate::NodeRef::pickable).
    /// It may visit every shown node.
    ///
    /// A node with a parallax is found where the main camera last drew it. When several cameras
    /// draw the scene, the main one is that with the largest viewport. [`Camera::pick`] asks
    /// through any camera.
    pub fn pick(&self, point: impl Into<Vec2>) -> Option<NodeId> {
        self.pick_all(point).next()
    }

    /// Every node that [`pick`](Self::pick) would consider a hit, from front to back.
    pub fn pick_all(&self, point: impl Into<Vec2>) -> impl Iterator<Item = NodeId> {
        self.nodes.pick_all(Some(point.into()), self.main_camera_center)
    }

    /// Every node whose drawable's bounds share some area with a rectangle of the world, from front to back.
    ///
    /// The bounds turn with their node, and clear texels count, those of masks too. The other rules are
    /// those of [`pick`](Self::pick).
    pub fn pick_in(&self, area: Rect) -> impl Iterator<Item = NodeId> {
        self.nodes.pick_all(Polygon::of(area, |corner| corner), self.main_camera_center)
    }
}

/// # Picking
impl Camera {
    /// The frontmost node that this camera shows at a point of the screen, by the rules of
    /// [`Scene::pick`]. It is `None` outside the viewport, and skips what the camera's mask leaves out.
    ///
    /// ```
    /// # use hitofude_scene as hitofude;
    /// use hitofude::{Camera, Color, Node, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let button = Node::rect([40.0, 20.0], Color::WHITE).with_parallax([0.0, 0.0]);
    /// let button = scene.add(scene.root(), button);
    /// let camera = Camera::new([640.0, 360.0]).with_center([5000.0, 0.0]);
    /// assert_eq!(camera.pick(&scene, [320.0, 180.0]), Some(button));
    /// ```
    pub fn pick(&self, scene: &Scene, point: impl Into<Vec2>) -> Option<NodeId> {
        self.pick_all(scene, point).next()
    }

    /// Every node that [`pick`](Self::pick) would consider a hit, from front to back.
    pub fn pick_all<'a, P: Into<Vec2>>(
        &self,
        scene: &'a Scene,
        point: P,
    ) -> impl Iterator<Item = NodeId> + use<'a, P> {
        let point = Some(point.into()).filter(|&point| self.viewport().contains(point));
        self.pick_under(scene, point.map(|point| self.screen_to_world(point)))
    }

    /// Every node that this camera shows in a rectangle of the screen, by the rules of [`Scene::pick_in`].
    pub fn pick_in<'a>(
        &self,
        scene: &'a Scene,
        area: Rect,
    ) -> impl Iterator<Item = NodeId> + use<'a> {
        let polygon =
            Polygon::of(area.intersection(self.viewport()), |corner| self.screen_to_world(corner));
        self.pick_under(scene, polygon)
    }

    fn pick_under<'a, P: Probe>(
        &self,
        scene: &'a Scene,
        probe: Option<P>,
    ) -> impl Iterator<Item = NodeId> + use<'a, P> {
        let (nodes, mask) = (&scene.nodes, self.mask());
        let is_seen = move |id: &NodeId| {
            nodes.index_of(*id).is_some_and(|it| nodes.camera_mask(it) & mask != 0)
        };
        nodes.pick_all(probe, Some(self.view_center())).filter(is_seen)
    }
}
