//! Paint order as the tree defines it.

use hitofude_scene::sync::{NodeFlags, NodeIndex, SceneView, SortKey};

use super::sort::{Sibling, Sorter};

#[derive(Clone, Copy, Debug)]
enum Step {
    Enter(NodeIndex),
    Draw(NodeIndex),
}

/// Walks the shown part of a subtree. Its lists keep their capacity between walks.
#[derive(Debug, Default)]
pub(crate) struct Walker {
    /// Every node reached, parents first.
    entered: Vec<NodeIndex>,
    /// Those that have a drawable, back to front.
    drawn: Vec<NodeIndex>,
    stack: Vec<Step>,
    /// The shown children of one node.
    siblings: Vec<Sibling>,
    sorter: Sorter,
}

impl Walker {
    /// Returns the shown nodes at and below `top` with parents first, and those among them that have
    /// a drawable from back to front.
    #[inline]
    pub fn walk<'a>(
        &'a mut self,
        scene: SceneView<'_>,
        top: &'a NodeIndex,
    ) -> (&'a [NodeIndex], &'a [NodeIndex]) {
        if scene.shown_children(*top) == 0 {
            return (std::slice::from_ref(top), std::slice::from_ref(top));
        }
        self.fill_lists(scene, *top);
        (&self.entered, &self.drawn)
    }

    fn fill_lists(&mut self, scene: SceneView<'_>, top: NodeIndex) {
        self.entered.clear();
        self.drawn.clear();
        self.stack.push(Step::Enter(top));
        while let Some(step) = self.stack.pop() {
            match step {
                Step::Draw(node) => self.drawn.push(node),
                Step::Enter(node) => {
                    self.entered.push(node);
                    match scene.shown_children(node) {
                        0 => self.drawn.push(node),
                        _ => self.open(scene, node),
                    }
                }
            }
        }
    }

    /// Pushes the shown children and the drawable of `node` on the stack, front first. If all those
    /// children are leaves, they go straight to the lists.
    fn open(&mut self, scene: SceneView<'_>, node: NodeIndex) {
        let mut all_leaves = true;
        self.siblings.clear();
        for child in
            scene.children(node).filter(|&child| scene.flags(child).contains(NodeFlags::SHOWN))
        {
            self.siblings.push(Sibling { key: scene.sort_key(child).z_and_y, node: child });
            all_leaves &= scene.shown_children(child) == 0;
        }
        self.sorter.sort(&mut self.siblings);
        let behind = self.siblings.partition_point(|sibling| sibling.key < SortKey::OWN.z_and_y);
        let (behind, in_front) = self.siblings.split_at(behind);
        let own = scene.flags(node).contains(NodeFlags::DRAWS).then_some(node);
        if all_leaves {
            self.entered.extend(self.siblings.iter().map(|sibling| sibling.node));
            self.drawn.extend(behind.iter().map(|sibling| sibling.node).chain(own));
            self.drawn.extend(in_front.iter().map(|sibling| sibling.node));
        } else {
            let enter = |sibling: &Sibling| Step::Enter(sibling.node);
            self.stack.extend(in_front.iter().rev().map(enter).chain(own.map(Step::Draw)));
            self.stack.extend(behind.iter().rev().map(enter));
        }
    }
}
