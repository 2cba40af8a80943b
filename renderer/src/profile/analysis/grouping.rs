//! Gathering the nodes that share a cause into a few findings, one for each subtree.

use std::collections::BTreeMap;

use super::flat_tree::{FlatTree, TreeIndex};
use crate::profile::Finding;
use crate::profile::causes::Cause;

/// A node with more children at fault than this is one finding.
pub(super) const MAX_PARTS: usize = 8;

/// The most findings of one cause, and the most subtrees that are opened to get them.
const MAX_GROUPS: usize = 12;
const MAX_OPENINGS: usize = 64;

/// One node's part in a cause.
#[derive(Clone, Copy, Debug)]
pub(super) struct Culprit {
    pub place: TreeIndex,
    /// In the cause's unit.
    pub cost: f64,
    /// A group of nodes gets a finding once their weights add up to 1.
    pub weight: f64,
    /// The drawables that it stands for.
    pub drawables: u32,
}

#[derive(Default)]
pub(super) struct Blame(BTreeMap<Cause, Vec<Culprit>>);

impl Blame {
    pub fn add(&mut self, cause: Cause, culprit: Culprit) {
        self.0.entry(cause).or_default().push(culprit);
    }

    pub fn findings(self, tree: &FlatTree<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (cause, mut culprits) in self.0 {
            culprits.sort_by_key(|culprit| culprit.place);
            culprits.dedup_by(|later, kept| {
                let same = later.place == kept.place;
                if same {
                    (kept.cost, kept.weight) = (kept.cost + later.cost, kept.weight + later.weight);
                }
                same
            });
            let groups =
                if cause.is_indivisible() { vec![culprits] } else { divide(&culprits, tree) };
            findings.extend(groups.into_iter().filter_map(|group| finding(&cause, group, tree)));
        }
        findings
    }
}

/// The finding for a group, which is in tree order; `None` if it is not worth one.
fn finding(cause: &Cause, mut group: Vec<Culprit>, tree: &FlatTree<'_>) -> Option<Finding> {
    let top = tree.common_ancestor(group.first()?.place, group.last()?.place);
    let cost: f64 = group.iter().map(|culprit| culprit.cost).sum();
    let finding = cause.finding(tree.path(top), group.len() as u64, cost.round() as u64);
    group.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    let examples = tree.examples(top, group.iter().map(|culprit| culprit.place));
    is_worthy(&group).then_some(Finding { examples, ..finding })
}

fn is_worthy(group: &[Culprit]) -> bool {
    // The threshold is just under 1, because a sum such as 200 × (1/200) may be rounded down.
    group.iter().map(|culprit| culprit.weight).sum::<f64>() > 0.999_999
}

/// Splits the culprits by subtree, from the root down, while each part still deserves a finding.
/// The parts that do not are put together in the last group.
fn divide(culprits: &[Culprit], tree: &FlatTree<'_>) -> Vec<Vec<Culprit>> {
    let (mut open, mut groups, mut rest) = (vec![culprits], Vec::new(), Vec::new());
    let mut openings = 0;
    while let Some(group) = open.pop() {
        let (worthy, slight): (Vec<_>, Vec<_>) = match openings < MAX_OPENINGS {
            true => parts(group, tree).into_iter().partition(|part| is_worthy(part)),
            false => Default::default(),
        };
        let is_leaf = |part: &&[Culprit]| part.len() == 1 && tree.size(part[0].place) == 1;
        let is_crowd = worthy.len() > MAX_PARTS || worthy.len() > 2 && worthy.iter().all(is_leaf);
        if worthy.is_empty() || is_crowd || groups.len() + open.len() + worthy.len() >= MAX_GROUPS {
            groups.push(group.to_vec());
        } else {
            openings += 1;
            open.extend(worthy.into_iter().rev());
            rest.extend(slight.into_iter().flatten());
        }
    }
    rest.sort_by_key(|culprit: &Culprit| culprit.place);
    groups.push(rest);
    groups
}

/// The culprits in each child of the node that holds them all. There are no parts if that node is
/// at fault itself, or all its drawables are.
fn parts<'a>(mut group: &'a [Culprit], tree: &FlatTree<'_>) -> Vec<&'a [Culprit]> {
    let [first, .., last] = group else { return Vec::new() };
    let top = tree.common_ancestor(first.place, last.place);
    let at_fault: u32 = group.iter().map(|culprit| culprit.drawables).sum();
    if first.place == top || at_fault >= tree.entries[top].drawables {
        return Vec::new();
    }
    let ends = tree.children(top).map(|child| tree.entries[child].end);
    let parts =
        ends.filter_map(|end| group.split_off(..group.partition_point(|it| it.place < end)));
    parts.filter(|part| !part.is_empty()).collect()
}
