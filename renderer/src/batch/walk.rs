//! Paint order as the tree defines it.

use hitofude_scene::raw::{Flags, NodeIndex, Rank, Tables};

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
    pub entered: Vec<NodeIndex>,
    /// Those that have a drawable, back to front.
    pub drawn: Vec<NodeIndex>,
    stack: Vec<Step>,
    /// The shown children of one node.
    siblings: Vec<Sibling>,
    sorter: Sorter,
}

impl Walker {
    #[inline]
    pub fn walk(&mut self, tables: &Tables, top: NodeIndex) {
        self.entered.clear();
        self.drawn.clear();
        self.stack.push(Step::Enter(top));
        while let Some(step) = self.stack.pop() {
            match step {
                Step::Draw(node) => self.drawn.push(node),
                Step::Enter(node) => {
                    self.entered.push(node);
                    match tables.links[node.row()].shown_children {
                        0 => self.drawn.push(node),
                        _ => self.open(tables, node),
                    }
                }
            }
        }
    }

    /// Stacks the children and the drawable of `node`, front first; a row of leaves needs no stack.
    /// Subtrees with nothing to draw are passed over by their flag.
    fn open(&mut self, tables: &Tables, node: NodeIndex) {
        let mut all_leaves = true;
        self.siblings.clear();
        for child in
            tables.children(node).filter(|&child| tables.flags(child).contains(Flags::SHOWN))
        {
            self.siblings.push(Sibling { key: Rank::of(tables, child).z_and_y, node: child });
            all_leaves &= tables.links[child.row()].shown_children == 0;
        }
        self.sorter.sort(&mut self.siblings);
        let behind = self.siblings.partition_point(|sibling| sibling.key < Rank::OWN.z_and_y);
        let (behind, in_front) = self.siblings.split_at(behind);
        let own = tables.flags(node).contains(Flags::DRAWS).then_some(node);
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
