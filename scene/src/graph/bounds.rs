//! The box around all that a subtree shows.

use glam::{Affine2, Vec2};

use super::flags::NodeFlags;
use super::ids::NodeIndex;
use super::store::NodeStore;
use crate::Rect;

impl NodeStore {
    /// A box in the world around the drawables at and below `top`, within the clips and masks there.
    /// The camera is centred on `camera`.
    pub fn subtree_bounds(&self, top: NodeIndex, camera: Option<Vec2>) -> Option<Rect> {
        let above =
            self.parent(top).map_or(Affine2::IDENTITY, |parent| self.world_matrix(parent, camera));
        let everywhere = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };
        let (mut stack, mut all) = (vec![(top, above, everywhere)], None::<Rect>);
        while let Some((node, above, window)) = stack.pop() {
            if !self.flags(node).contains(NodeFlags::SHOWN) {
                continue;
            }
            let world = above * self.apparent_matrix(node, camera);
            let in_world =
                |area: Rect| Rect::around(area.corners().map(|it| world.transform_point2(it)));
            if self.extras(node).windows().any(Rect::is_empty) {
                continue;
            }
            let window = self.extras(node).windows().map(in_world).fold(window, Rect::intersection);
            let drawable =
                self.drawable(node).filter(|_| self.flags(node).contains(NodeFlags::DRAWS));
            let own = drawable.map(|it| in_world(it.bounds())).filter(|it| it.size().is_finite());
            let own = own.map(|it| it.intersection(window)).filter(|it| !it.is_empty());
            all = all.into_iter().chain(own).reduce(Rect::union);
            stack.extend(self.children(node).map(|child| (child, world, window)));
        }
        all
    }
}
