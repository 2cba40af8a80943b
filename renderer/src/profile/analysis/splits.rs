//! The frame's draw calls, and the materials and blendings that made them more than one.

use hitofude_scene::sync::NodeIndex;
use rustc_hash::FxHashMap;

use super::drawn_scene::DrawnScene;
use super::grouping::{Blame, Culprit};
use crate::cull::{DrawList, Subject};
use crate::profile::DrawCall;
use crate::profile::causes::Cause;
use crate::retained::BatchKey;

/// A run of the list whose batch key is not the plain one.
struct Run<'a> {
    key: &'a BatchKey,
    /// Its nodes, in paint order.
    nodes: Vec<NodeIndex>,
    /// The calls that it adds: its own unless it is first, and the one that resumes after it.
    calls: u32,
}

impl DrawnScene<'_> {
    pub(super) fn draws(&self, blame: &mut Blame) -> Vec<DrawCall> {
        let (list, parts) = (self.list, self.parts);
        let (mut draws, mut runs) = (Vec::new(), Vec::<Run<'_>>::new());
        let starts = || list.runs().iter().map(|run| run.start as usize);
        let first = usize::from(!self.params.draws_background);
        let ranges = [first].into_iter().chain(starts()).zip(starts().chain([list.pages().len()]));
        for (index, (start, end)) in ranges.enumerate() {
            if start == end || self.params.scissor.is_none() {
                continue;
            }
            let mut nodes: Vec<_> = DrawList::quads_in(parts, &list.pages()[start..end])
                .map(|id| parts.quads.node(id))
                .collect();
            let run = index.checked_sub(1);
            // A run may hold only the pictures of layers.
            nodes.extend(run.filter(|_| nodes.is_empty()).map(|run| list.runs()[run].node));
            let split = run
                .filter(|_| !draws.is_empty())
                .map(|run| list.split_before(parts.batch_keys, run).1);
            let node = self.tree.path(nodes.first().map_or(0, |&it| self.tree.place_of(it)));
            let quads = list.quads_before(end as u32) - list.quads_before(start.max(1) as u32);
            draws.push(DrawCall { node, split, quads: quads.into() });
            nodes.dedup();
            if let Some(key) = run.and_then(|run| parts.batch_keys.get(list.runs()[run].batch_key))
            {
                runs.push(Run { key, nodes, calls: 0 });
            }
            if let Some(charged) = runs.last_mut() {
                charged.calls += u32::from(split.is_some());
            }
        }
        self.blame_runs(&runs, blame);
        if self.pictures.iter().any(|it| it.subject == Subject::Camera) {
            // Those calls went to the camera's picture, which takes one to show.
            return vec![DrawCall {
                node: self.tree.path(0),
                split: None,
                quads: list.quad_count(),
            }];
        }
        draws
    }

    /// The first run of each material breaks the batch. Those after it set a state again.
    fn blame_runs(&self, runs: &[Run<'_>], blame: &mut Blame) {
        let mut by_key = FxHashMap::<_, Vec<&Run<'_>>>::default();
        runs.iter().for_each(|run| by_key.entry(run.key).or_default().push(run));
        let culprit = |run: &Run<'_>, calls: u32| {
            let places = || run.nodes.iter().map(|&node| self.tree.place_of(node));
            let place =
                self.tree.common_ancestor(places().min().unwrap_or(0), places().max().unwrap_or(0));
            Culprit {
                place,
                cost: calls.into(),
                weight: calls.into(),
                drawables: run.nodes.len() as u32,
            }
        };
        for (key, runs) in by_key {
            let (first, later) = (runs[0], &runs[1..]);
            let Some(material) =
                key.material.as_ref().and(self.parts.material_of(self.scene, first.nodes[0]))
            else {
                let cause = Cause::Blend(format!("{:?}", key.blend).to_lowercase());
                runs.iter().for_each(|run| blame.add(cause.clone(), culprit(run, run.calls)));
                continue;
            };
            let shader = (material.name().to_owned(), self.tree.place_of(first.nodes[0]));
            blame.add(Cause::Material(shader.clone()), culprit(first, first.calls));
            let cause = Cause::Scattered(shader);
            later.iter().take(1).for_each(|_| blame.add(cause.clone(), culprit(first, 0)));
            later.iter().for_each(|run| blame.add(cause.clone(), culprit(run, run.calls)));
        }
    }
}
