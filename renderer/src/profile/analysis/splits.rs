//! The frame's draw calls, and the materials and blendings that made them more than one.

use hitofude_scene::sync::{MaterialData, NodeIndex};
use hitofude_scene::{Blend, Material};
use rustc_hash::FxHashMap;

use super::drawn_scene::DrawnScene;
use super::grouping::{Blame, Culprit};
use crate::cull::DrawList;
use crate::profile::DrawCall;
use crate::profile::causes::Cause;

/// A run of the list whose batch key is not the plain one.
struct Run<'a> {
    blend: Blend,
    material: Option<&'a Material>,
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
            let split = run
                .filter(|_| !draws.is_empty())
                .map(|run| list.split_before(parts.batch_keys, run).1);
            let node = self.tree.path(nodes.first().map_or(0, |&it| self.tree.place_of(it)));
            draws.push(DrawCall { node, split, quads: nodes.len() as u64 });
            nodes.dedup();
            if let Some(key) = run.and_then(|run| parts.batch_keys.get(list.runs()[run].batch_key))
            {
                let (blend, material) = (key.blend, key.material.as_ref());
                runs.push(Run { blend, material, nodes, calls: 0 });
            }
            if let Some(charged) = runs.last_mut() {
                charged.calls += u32::from(split.is_some());
            }
        }
        self.blame_runs(&runs, blame);
        draws
    }

    /// The first run of each material breaks the batch. Those after it set a state again.
    fn blame_runs(&self, runs: &[Run<'_>], blame: &mut Blame) {
        let mut by_shader = FxHashMap::<_, Vec<Vec<&Run<'_>>>>::default();
        let mut by_values = FxHashMap::default();
        for run in runs {
            let shader = (run.blend, run.material.map(Material::wgsl));
            let parameters = run.material.into_iter().flat_map(|material| {
                material.parameters().map(|(name, _)| name).zip(MaterialData(material).values())
            });
            let bits = parameters.map(|(name, it)| (name, (it + 0.0).to_array().map(f32::to_bits)));
            let sets = by_shader.entry(shader).or_default();
            let set = *by_values.entry((shader, bits.collect::<Vec<_>>())).or_insert(sets.len());
            sets.resize_with(sets.len().max(set + 1), Vec::new);
            sets[set].push(run);
        }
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
        for sets in by_shader.values() {
            let Some(material) = sets[0][0].material else {
                let cause = Cause::Blend(format!("{:?}", sets[0][0].blend).to_lowercase());
                sets[0].iter().for_each(|run| blame.add(cause.clone(), culprit(run, run.calls)));
                continue;
            };
            let shader = (material.name().to_owned(), self.tree.place_of(sets[0][0].nodes[0]));
            for (first, later) in sets.iter().filter_map(|equals| equals.split_first()) {
                blame.add(Cause::Material(shader.clone(), sets.len()), culprit(first, first.calls));
                let cause = match later.iter().all(|run| run.material == first.material) {
                    true => Cause::Scattered(shader.clone()),
                    false => Cause::Twins(shader.clone()),
                };
                later.iter().take(1).for_each(|_| blame.add(cause.clone(), culprit(first, 0)));
                later.iter().for_each(|run| blame.add(cause.clone(), culprit(run, run.calls)));
            }
        }
    }
}
