//! A scene as plain data.

use crate::{Point, Script};

/// What a node shows: one whole texture at its own size, centred on the node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    /// Below [`SceneSpec::textures`].
    pub texture: u8,
    /// It adds light.
    pub additive: bool,
    /// It is a nine-slice with a border of one pixel.
    pub sliced: bool,
}

/// One node, before any edit.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeSpec {
    /// An earlier node. The root's is itself.
    pub parent: u32,
    /// In the parent's space.
    pub position: Point,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// `None` for a group.
    pub appearance: Option<Appearance>,
}

/// A scene, and what happens to it each frame.
#[derive(Clone, Debug)]
pub struct SceneSpec {
    /// The root first. A node is painted over its parent and its earlier siblings.
    pub nodes: Vec<NodeSpec>,
    /// How many different textures there are.
    pub textures: u8,
    /// The width and height of every texture and sprite, in pixels.
    pub sprite_size: u32,
    /// The root's children are painted in the order of their y.
    pub y_sort: bool,
    /// The edits.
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

    /// The one translucent colour of a texture, with straight alpha.
    pub fn color(texture: u8) -> [u8; 4] {
        [80 + texture * 11, 250 - texture * 13, 60 + texture % 4 * 60, 160]
    }

    /// The children of each node, oldest first.
    pub fn children(&self) -> Vec<Vec<u32>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in (0..).zip(&self.nodes).skip(1) {
            children[node.parent as usize].push(index);
        }
        children
    }

    /// Every node, back to front, leaving [`y_sort`](Self::y_sort) aside.
    pub fn paint_order(&self) -> Vec<u32> {
        let (children, mut order, mut stack) = (self.children(), Vec::new(), vec![0]);
        while let Some(node) = stack.pop() {
            order.push(node);
            stack.extend(children[node as usize].iter().rev());
        }
        order
    }

    /// For each node, whether it or anything below it has a look.
    pub fn drawable_subtrees(&self) -> Vec<bool> {
        let mut draws: Vec<_> = self.nodes.iter().map(|node| node.appearance.is_some()).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            draws[node.parent as usize] |= draws[index];
        }
        draws
    }
}
