//! Describes a scene as plain data, which any engine can build.

use crate::{Point, Script};

/// How a node is drawn. It shows one whole texture at its natural size, centred on the node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    /// The texture's index, which is below [`SceneSpec::textures`].
    pub texture: u8,
    /// Whether the sprite uses additive blending.
    pub additive: bool,
    /// Whether the sprite is a nine-slice, with a border of one pixel.
    pub sliced: bool,
}

/// One node, as it is before the script has run.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeSpec {
    /// The index of the parent, which is an earlier node. The root is its own parent.
    pub parent: u32,
    /// The position in the parent's space.
    pub position: Point,
    /// The rotation, clockwise in radians.
    pub rotation: f32,
    /// The node's sprite, or `None` for a group.
    pub appearance: Option<Appearance>,
}

/// A scene, and what happens to it each frame.
#[derive(Clone, Debug)]
pub struct SceneSpec {
    /// The nodes, with the root first. A node is painted over its parent and its earlier siblings.
    pub nodes: Vec<NodeSpec>,
    /// How many different textures there are.
    pub textures: u8,
    /// The width and height of every texture and sprite, in pixels.
    pub sprite_size: u32,
    /// Whether the root's children are painted in order of their y.
    pub y_sort: bool,
    /// The edits that are made each frame.
    pub script: Script,
}

impl SceneSpec {
    pub(crate) fn new(textures: u8) -> Self {
        let nodes = vec![NodeSpec::default()];
        Self { nodes, textures, sprite_size: 4, y_sort: false, script: Script::Still }
    }

    pub(crate) fn add(
        &mut self,
        parent: u32,
        position: Point,
        appearance: Option<Appearance>,
    ) -> u32 {
        self.nodes.push(NodeSpec { parent, position, rotation: 0.0, appearance });
        self.nodes.len() as u32 - 1
    }

    pub(crate) fn add_sprite(&mut self, parent: u32, position: Point, texture: usize) -> u32 {
        let texture = (texture % usize::from(self.textures)) as u8;
        self.add(parent, position, Some(Appearance { texture, ..Appearance::default() }))
    }

    /// The translucent colour that fills a texture, as RGBA with straight alpha.
    pub fn color(texture: u8) -> [u8; 4] {
        let (hue, shade) = (texture % 16, texture / 16);
        [80 + hue * 11, 250 - hue * 13, 60 + hue % 4 * 60 - shade * 8, 160]
    }

    /// The indices of each node's children, in paint order.
    pub fn children(&self) -> Vec<Vec<u32>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in (0..).zip(&self.nodes).skip(1) {
            children[node.parent as usize].push(index);
        }
        children
    }

    /// The index of every node from back to front, ignoring [`y_sort`](Self::y_sort).
    pub fn paint_order(&self) -> Vec<u32> {
        let (children, mut order, mut stack) = (self.children(), Vec::new(), vec![0]);
        while let Some(node) = stack.pop() {
            order.push(node);
            stack.extend(children[node as usize].iter().rev());
        }
        order
    }

    /// For each node, whether it or any of its descendants has a sprite.
    pub fn drawable_subtrees(&self) -> Vec<bool> {
        let mut draws: Vec<_> = self.nodes.iter().map(|node| node.appearance.is_some()).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            draws[node.parent as usize] |= draws[index];
        }
        draws
    }
}
