//! The tree as a list, parents first, in which each subtree is a range.

use std::cell::RefCell;
use std::collections::HashMap;

use hitofude_scene::sync::{NodeIndex, SceneView, SiblingList};

/// An index into that list.
pub(super) type TreeIndex = usize;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub node: NodeIndex,
    /// The root is its own parent.
    pub parent: TreeIndex,
    /// The place after its subtree.
    pub end: TreeIndex,
    /// The drawables in its subtree, hidden and blank ones too.
    pub drawables: u32,
    /// Whether it moved or faded in this frame.
    pub is_animated: bool,
    sibling_index: u32,
}

pub(super) struct FlatTree<'a> {
    scene: SceneView<'a>,
    pub entries: Vec<Entry>,
    /// By node.
    places: Vec<TreeIndex>,
    /// The children of each parent that a path has gone through.
    siblings: RefCell<HashMap<Option<TreeIndex>, SiblingList>>,
}

impl<'a> FlatTree<'a> {
    pub fn new(scene: SceneView<'a>, animated: &[NodeIndex]) -> Self {
        let (mut entries, mut places) = (Vec::<Entry>::new(), vec![0; scene.rows()]);
        let mut next = Some(NodeIndex::ROOT);
        while let Some(node) = next {
            let previous = scene.previous_sibling(node).map(|it| entries[places[it.row()]]);
            places[node.row()] = entries.len();
            entries.push(Entry {
                node,
                parent: scene.parent(node).map_or(0, |parent| places[parent.row()]),
                end: entries.len() + 1,
                drawables: scene.drawable(node).is_some().into(),
                is_animated: false,
                sibling_index: previous.map_or(0, |previous| previous.sibling_index + 1),
            });
            next = scene.next_in_subtree(node, NodeIndex::ROOT, true);
        }
        animated.iter().for_each(|node| entries[places[node.row()]].is_animated = true);
        for place in (1..entries.len()).rev() {
            let Entry { parent, end, drawables, .. } = entries[place];
            entries[parent].end = entries[parent].end.max(end);
            entries[parent].drawables += drawables;
        }
        Self { scene, entries, places, siblings: RefCell::default() }
    }

    pub fn place_of(&self, node: NodeIndex) -> TreeIndex {
        self.places[node.row()]
    }

    /// The nodes in a subtree.
    pub fn size(&self, top: TreeIndex) -> usize {
        self.entries[top].end - top
    }

    pub fn children(&self, parent: TreeIndex) -> impl Iterator<Item = TreeIndex> {
        let within = move |place: TreeIndex| (place < self.entries[parent].end).then_some(place);
        std::iter::successors(within(parent + 1), move |&child| within(self.entries[child].end))
    }

    /// The deepest node that holds every place from `first` to `last`.
    pub fn common_ancestor(&self, mut first: TreeIndex, last: TreeIndex) -> TreeIndex {
        while self.entries[first].end <= last {
            first = self.entries[first].parent;
        }
        first
    }

    /// The paths of the first three of `places` that are not `top`.
    pub fn examples(&self, top: TreeIndex, places: impl Iterator<Item = TreeIndex>) -> Vec<String> {
        places.filter(|&place| place != top).take(3).map(|place| self.path(place)).collect()
    }

    /// As [`SceneView::path`], but without counting siblings each time.
    pub fn path(&self, place: TreeIndex) -> String {
        let above = |&at: &TreeIndex| (at > 0).then(|| self.entries[at].parent);
        let mut siblings = self.siblings.borrow_mut();
        let step = |at: TreeIndex| {
            let list = siblings.entry(above(&at)).or_insert_with_key(|parent| {
                self.scene.sibling_list(parent.map(|it| self.entries[it].node))
            });
            format!("/{}", self.scene.path_step(list, self.entries[at].sibling_index as usize))
        };
        let ancestors: Vec<_> = std::iter::successors(Some(place), above).collect();
        ancestors.into_iter().rev().map(step).collect()
    }
}
