//! Paths such as `/battle/hero`, which name nodes in messages and in look-ups.

use super::tables::{NodeIndex, Tables};

impl Tables {
    /// The path of `node`: each level's name, or its index among its siblings.
    pub fn path(&self, node: NodeIndex) -> String {
        let lineage: Vec<_> = self.lineage(node).collect();
        let mut path = String::new();
        for &level in lineage.iter().rev() {
            path.push('/');
            match &self.names[level.row()] {
                Some(name) => path.push_str(name),
                None => path.push_str(&self.sibling_index(level).to_string()),
            }
        }
        path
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

    /// The first sibling called `step`, else the one at that index.
    fn pick<I: Iterator<Item = NodeIndex>>(
        &self,
        siblings: impl Fn() -> I,
        step: &str,
    ) -> Option<NodeIndex> {
        siblings()
            .find(|node| self.names[node.row()].as_deref() == Some(step))
            .or_else(|| siblings().nth(step.parse().ok()?))
    }

    fn sibling_index(&self, node: NodeIndex) -> usize {
        std::iter::successors(Some(node), |at| self.links[at.row()].previous.get()).count() - 1
    }
}
