//! Paths such as `/battle/hero`, which name nodes in messages and in look-ups.

use super::tables::{NodeIndex, Tables};

impl Tables {
    /// The path of `node`: each level's name, or its index among its siblings.
    pub fn path(&self, node: NodeIndex) -> String {
        let lineage: Vec<_> = self.lineage(node).collect();
        let mut path = String::new();
        for &level in lineage.iter().rev() {
            path.push('/');
            match self.name(level) {
                Some(name) => path.push_str(name),
                None => path.push_str(&self.sibling_index(level).to_string()),
            }
        }
        path
    }

    /// A path from below the root that finds `node` even where names repeat or look like numbers.
    pub(crate) fn sure_path(&self, node: NodeIndex) -> String {
        let step = |level: NodeIndex| {
            let parent = self.links[level.row()].parent.get()?;
            let is_sure =
                |name: &&str| !name.contains('/') && self.find(parent, name) == Some(level);
            let name = self.name(level).filter(is_sure);
            Some(name.map_or_else(|| format!("#{}", self.sibling_index(level)), str::to_owned))
        };
        let mut steps: Vec<_> = self.lineage(node).filter_map(step).collect();
        steps.reverse();
        steps.join("/")
    }

    /// Follows `path` from `start`, or from above the root if it begins with `/`.
    pub(crate) fn find(&self, start: NodeIndex, path: &str) -> Option<NodeIndex> {
        let mut steps = path.split('/').filter(|step| !step.is_empty());
        let start = match path.starts_with('/') {
            true => self.pick(|| std::iter::once(NodeIndex::ROOT), steps.next()?)?,
            false => start,
        };
        steps.try_fold(start, |at, step| self.pick(|| self.children(at), step))
    }

    /// The first sibling called `step`, else the one at that index. `#3` is always an index.
    fn pick<I: Iterator<Item = NodeIndex>>(
        &self,
        siblings: impl Fn() -> I,
        step: &str,
    ) -> Option<NodeIndex> {
        let by_index = |digits: &str| siblings().nth(digits.parse().ok()?);
        let by_name = || siblings().find(|node| self.name(*node) == Some(step));
        step.strip_prefix('#').and_then(by_index).or_else(by_name).or_else(|| by_index(step))
    }

    fn sibling_index(&self, node: NodeIndex) -> usize {
        std::iter::successors(Some(node), |at| self.links[at.row()].previous.get()).count() - 1
    }
}
