//! Baking: a still node's transform, expressed in the space of an ancestor's palette entry.

use glam::{Affine2, Vec4};
use hitofude_scene::Rect;
use hitofude_scene::sync::{LinearTransform, NodeIndex, SceneView};

use super::palette::{LocalBox, Palette};
use crate::bounds::enclose;
use crate::layout::MatrixIndex;

/// A node's space, as a palette entry and the product of the still nodes between that entry and the
/// node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub matrix: MatrixIndex,
    pub transform: Affine2,
    /// Premultiplied.
    pub tint: Vec4,
}

impl Space {
    pub const WORLD: Self = Self::of_entry(Palette::WORLD);

    const fn of_entry(matrix: MatrixIndex) -> Self {
        Self { matrix, transform: Affine2::IDENTITY, tint: Vec4::ONE }
    }

    /// A box around an area of this space.
    pub fn enclose(&self, area: Rect) -> LocalBox {
        LocalBox::new(self.matrix, enclose(self.transform, area))
    }

    /// Makes `entry` a child of this space, which must be the space of its node's parent.
    pub(super) fn link(&self, scene: SceneView<'_>, palette: &mut Palette, entry: MatrixIndex) {
        palette.link(scene, entry, self.matrix, (self.transform, self.tint));
    }

    /// The space of the still child `node`. A linear transform that is the identity costs no product.
    #[inline(always)]
    fn enter(mut self, scene: SceneView<'_>, node: NodeIndex) -> Self {
        self.transform.translation += self.transform.matrix2 * scene.position(node);
        let linear = scene.linear(node);
        if *linear != LinearTransform::IDENTITY {
            self.transform.matrix2 *= linear.matrix();
        }
        self.tint *= scene.modulate(node);
        self
    }
}

/// Works out spaces. It remembers the path to the latest parent, so that siblings and cousins share
/// the products.
#[derive(Debug, Default)]
pub(crate) struct SpaceCache {
    /// A node that has an entry, or else the root, and then one descendant for each level below it.
    path: Vec<(NodeIndex, Space)>,
    climbed: Vec<NodeIndex>,
}

impl SpaceCache {
    /// Call this when a transform has changed, or a node has gained or lost an entry.
    pub fn clear(&mut self) {
        self.path.clear();
    }

    /// The space that the drawable and the children of `node` are in.
    #[inline(always)]
    pub fn inside(&mut self, scene: SceneView<'_>, palette: &Palette, node: NodeIndex) -> Space {
        match palette.entry_of(node) {
            Some(entry) => Space::of_entry(entry),
            None => self.around(scene, palette, node).enter(scene, node),
        }
    }

    /// The space of the parent of `node`.
    #[inline(always)]
    pub fn around(&mut self, scene: SceneView<'_>, palette: &Palette, node: NodeIndex) -> Space {
        let parent = scene.parent(node).unwrap_or(NodeIndex::NONE);
        match self.path.last() {
            Some(&(known, space)) if known == parent => space,
            _ => self.climb(scene, palette, parent),
        }
    }

    /// Goes up to a known space, then multiplies back down. It never needs an inverse, so a scale
    /// of 0 is harmless. The climb is short, since a deep tree has an entry every 64 levels.
    fn climb(&mut self, scene: SceneView<'_>, palette: &Palette, node: NodeIndex) -> Space {
        let mut start = None;
        for at in scene.ancestors(node) {
            if let Some(entry) = palette.entry_of(at) {
                self.path.clear();
                self.path.push((at, Space::of_entry(entry)));
            }
            start = self.path.iter().rposition(|&(known, _)| known == at);
            if start.is_some() {
                break;
            }
            self.climbed.push(at);
        }
        self.path.truncate(start.map_or(0, |known| known + 1));
        let mut space = self.path.last().map_or(Space::WORLD, |&(_, space)| space);
        while let Some(at) = self.climbed.pop() {
            space = space.enter(scene, at);
            self.path.push((at, space));
        }
        space
    }
}
