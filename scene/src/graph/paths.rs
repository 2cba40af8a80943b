//! Paths such as `/battle/hero`, which name nodes in messages and in look-ups.

use super::ids::NodeIndex;
use super::ledger::Activity;
use super::store::NodeStore;

impl NodeStore {
    /// The path of `node`, from which [`find`](Self::find) leads back to it.
    pub fn path(&self, node: NodeIndex) -> String {
        let steps: Vec<_> = self.ancestors(node).map(|level| self.step_to(level)).collect();
        steps.iter().rev().flat_map(|step| ["/", step]).collect()
    }

    /// The path that a scene file uses, which starts below the root. It writes an index as `#3`, so
    /// that a node which is later named `3` cannot take its place.
    pub(crate) fn path_below_root(&self, node: NodeIndex) -> String {
        let step = |level| match self.name(level) {
            Some(_) => self.step_to(level),
            None => format!("#{}", self.sibling_index(level)),
        };
        let levels = self.ancestors(node).filter(|&level| level != NodeIndex::ROOT);
        let mut steps: Vec<_> = levels.map(step).collect();
        steps.reverse();
        steps.join("/")
    }

    /// The paths below the root of the nodes that have a name.
    pub fn named_paths(&self) -> impl Iterator<Item = String> {
        let named = (0..).zip(&self.names).filter(|(_, name)| name.is_some());
        named.map(|(row, _)| self.path_below_root(NodeIndex(row)))
    }

    fn step_to(&self, node: NodeIndex) -> String {
        let parent = self.links[node.row()].parent.get();
        Walked { store: self, parent }.step_to(node, self.sibling_index(node))
    }

    /// Follows `path` from `start`, or from above the root if it begins with `/`.
    pub(crate) fn find(&self, start: NodeIndex, path: &str) -> Option<NodeIndex> {
        self.time_search(Activity::Finds, || self.follow(start, path))
    }

    fn follow(&self, start: NodeIndex, path: &str) -> Option<NodeIndex> {
        let mut steps = path.split('/').filter(|step| !step.is_empty());
        let pick = |parent, step| Walked { store: self, parent }.pick(step);
        let start = if path.starts_with('/') { pick(None, steps.next()?)? } else { start };
        steps.try_fold(start, |at, step| pick(Some(at), step))
    }

    /// The children of `parent`. `None` stands above the root, which is its only child.
    fn below(&self, parent: Option<NodeIndex>) -> impl Iterator<Item = NodeIndex> {
        let children = parent.into_iter().flat_map(|parent| self.children(parent));
        children.chain(parent.is_none().then_some(NodeIndex::ROOT))
    }

    fn sibling_index(&self, node: NodeIndex) -> usize {
        std::iter::successors(Some(node), |at| self.links[at.row()].previous.get()).count() - 1
    }
}

/// The children of one node, and the rules for one step of a path among them.
trait Siblings {
    fn store(&self) -> &NodeStore;
    fn at(&self, index: usize) -> Option<NodeIndex>;
    fn first_called(&self, name: &str) -> Option<NodeIndex>;

    /// The first sibling called `step`, or else the one at that index. `#3` is always an index,
    /// and `torch#3` is the sibling at that index if it is called `torch`.
    fn pick(&self, step: &str) -> Option<NodeIndex> {
        let by_index = |digits: &str| self.at(digits.parse().ok()?);
        let by_both = || {
            let (name, digits) = step.rsplit_once('#')?;
            by_index(digits).filter(|&node| self.store().name(node) == Some(name))
        };
        step.strip_prefix('#')
            .and_then(by_index)
            .or_else(|| self.first_called(step))
            .or_else(by_both)
            .or_else(|| by_index(step))
    }

    /// The shortest step that picks `node`: its name or its index if that is enough, or else both.
    fn step_to(&self, node: NodeIndex, index: usize) -> String {
        let finds = |step: &String| !step.contains('/') && self.pick(step) == Some(node);
        let name = self.store().name(node);
        let plain = name.map_or_else(|| index.to_string(), str::to_owned);
        let numbered = name.map(|name| format!("{name}#{index}"));
        [plain].into_iter().chain(numbered).find(finds).unwrap_or_else(|| format!("#{index}"))
    }
}

/// Siblings that are walked for each look-up.
struct Walked<'a> {
    store: &'a NodeStore,
    parent: Option<NodeIndex>,
}

impl Siblings for Walked<'_> {
    fn store(&self) -> &NodeStore {
        self.store
    }

    fn at(&self, index: usize) -> Option<NodeIndex> {
        self.store.below(self.parent).nth(index)
    }

    fn first_called(&self, name: &str) -> Option<NodeIndex> {
        self.store.below(self.parent).find(|&node| self.store.name(node) == Some(name))
    }
}

/// Siblings that are listed once, so that making the paths of many of them is not quadratic.
pub struct SiblingList {
    nodes: Vec<NodeIndex>,
    /// The siblings that have a name, sorted by it. Those with equal names keep their order.
    named: Vec<NodeIndex>,
}

impl SiblingList {
    /// The children of `parent`, or with `None` the root.
    pub(crate) fn new(store: &NodeStore, parent: Option<NodeIndex>) -> Self {
        let nodes = Vec::from_iter(store.below(parent));
        let mut named =
            Vec::from_iter(nodes.iter().copied().filter(|&it| store.name(it).is_some()));
        named.sort_by_cached_key(|&node| store.name(node));
        Self { nodes, named }
    }

    /// The last step in the path of the sibling at `index`.
    pub(crate) fn step(&self, store: &NodeStore, index: usize) -> String {
        Listed { store, list: self }.step_to(self.nodes[index], index)
    }
}

struct Listed<'a> {
    store: &'a NodeStore,
    list: &'a SiblingList,
}

impl Siblings for Listed<'_> {
    fn store(&self) -> &NodeStore {
        self.store
    }

    fn at(&self, index: usize) -> Option<NodeIndex> {
        self.list.nodes.get(index).copied()
    }

    fn first_called(&self, name: &str) -> Option<NodeIndex> {
        let first = self.list.named.partition_point(|&node| self.store.name(node) < Some(name));
        self.list.named.get(first).copied().filter(|&node| self.store.name(node) == Some(name))
    }
}
