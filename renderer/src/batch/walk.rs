//! Paint order as the tree defines it.

use hitofude_scene::raw::{Flags, NodeIndex, Rank, Tables};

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
    /// The shown children of one node, oldest first, and keys that sort them.
    siblings: Vec<NodeIndex>,
    keys: Vec<(u64, u32)>,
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

    /// Stacks the children and the drawable of `node`, front first. Subtrees with nothing to draw
    /// are passed over by their flag.
    fn open(&mut self, tables: &Tables, node: NodeIndex) {
        self.siblings.clear();
        self.keys.clear();
        for child in
            tables.children(node).filter(|&child| tables.flags(child).contains(Flags::SHOWN))
        {
            self.keys.push((Rank::of(tables, child).z_and_y, self.siblings.len() as u32));
            self.siblings.push(child);
        }
        self.keys.sort_unstable();
        let (behind, in_front) =
            self.keys.split_at(self.keys.partition_point(|key| key.0 < Rank::OWN.z_and_y));
        let enter = |key: &(u64, u32)| Step::Enter(self.siblings[key.1 as usize]);
        self.stack.extend(in_front.iter().rev().map(enter));
        if tables.flags(node).contains(Flags::DRAWS) {
            self.stack.push(Step::Draw(node));
        }
        self.stack.extend(behind.iter().rev().map(enter));
    }
}
