//! Finding where many layers lie on each other, and whose they are.
//!
//! Layers are counted at the centres of a grid. Neighbouring cells with many make a *spot*. The
//! deepest subtrees that make spots all by themselves are blamed, or else the one that draws most of a spot.

use std::collections::BTreeMap;

use super::drawn_scene::DrawnScene;
use super::flat_tree::TreeIndex;
use super::footprint::Footprint;
use super::grid::{Grid, running_totals};
use super::grouping::MAX_PARTS;
use crate::profile::Finding;
use crate::profile::causes::Cause;

/// A broad spot has this many layers, and is worth a finding if it shades the viewport so many times over.
const BROAD: u32 = 8;
const SCREENS: f64 = 2.0;

/// A deep spot has this many layers, and is worth a finding if it has so many pixels.
const DEEP: u32 = 20;
const DEEP_PIXELS: f64 = 512.0;

/// The most subtrees whose layers are counted.
const MAX_COUNTS: usize = 256;

/// The part of a spot that a subtree must draw, to be blamed for it.
const MOST: f64 = 2.0 / 3.0;

fn shadings(spot: &[usize], layers: &[u32]) -> u64 {
    spot.iter().map(|&cell| u64::from(layers[cell])).sum()
}

/// A subtree that makes spots by itself.
struct Stack<'a> {
    top: TreeIndex,
    footprints: &'a [(TreeIndex, Footprint)],
    /// Those of its spots.
    cells: Vec<usize>,
    most_layers: u32,
}

impl DrawnScene<'_> {
    pub(super) fn overdraw(&self, footprints: &[(TreeIndex, Footprint)]) -> Vec<Finding> {
        let (grid, mut counts) = (Grid::new(self.viewport), 0);
        let mut stack_of = |top: TreeIndex| {
            let [start, end] = [top, self.tree.entries[top].end]
                .map(|end| footprints.partition_point(|it| it.0 < end));
            let own = &footprints[start..end];
            let pixels = || own.iter().map(|(_, it)| it.area_in(self.viewport)).sum::<f64>();
            let least = (f64::from(DEEP) * DEEP_PIXELS).min(SCREENS * self.pixels()) / 2.0;
            if own.len() < BROAD as usize || counts == MAX_COUNTS || pixels() < least {
                return None;
            }
            counts += 1;
            self.stack(&grid, top, own)
        };
        let (mut open, mut findings) = (Vec::from_iter(stack_of(0)), Vec::new());
        while let Some(stack) = open.pop() {
            let parts = Vec::from_iter(
                self.tree.children(stack.top).filter_map(&mut stack_of).take(MAX_PARTS + 1),
            );
            match parts.len() {
                1..=MAX_PARTS => open.extend(parts),
                _ => findings.push(self.blame_stack(&grid, &stack)),
            }
        }
        findings
    }

    fn stack<'a>(
        &self,
        grid: &Grid,
        top: TreeIndex,
        footprints: &'a [(TreeIndex, Footprint)],
    ) -> Option<Stack<'a>> {
        let (layers, cell_pixels) = (grid.count_layers(footprints), f64::from(grid.cell).powi(2));
        let [mut broad, mut deep] = [BROAD, DEEP].map(|least| grid.spots(&layers, least));
        broad
            .retain(|spot| shadings(spot, &layers) as f64 * cell_pixels >= SCREENS * self.pixels());
        deep.retain(|spot| spot.len() as f64 * cell_pixels >= DEEP_PIXELS);
        let cells = Vec::from_iter(broad.into_iter().chain(deep).flatten());
        let most_layers = cells.iter().map(|&cell| layers[cell]).max()?;
        Some(Stack { top, footprints, cells, most_layers })
    }

    fn blame_stack(&self, grid: &Grid, stack: &Stack<'_>) -> Finding {
        let mut inside = vec![0; grid.len()];
        stack.cells.iter().for_each(|&cell| inside[cell] = 1);
        let (before, mut cells) =
            (Vec::from_iter(running_totals(inside)), BTreeMap::<TreeIndex, u64>::new());
        for (place, footprint) in stack.footprints {
            let covered =
                grid.rows(footprint).map(|it| u64::from(before[it.end] - before[it.start]));
            *cells.entry(*place).or_default() += covered.sum::<u64>();
        }
        cells.retain(|_, cells| *cells > 0);
        let top = self.main_subtree(&Vec::from_iter(cells.clone()));
        let within = |top: TreeIndex| cells.range(top..self.tree.entries[top].end).map(|it| *it.1);
        let mut children =
            Vec::from_iter(self.tree.children(top).filter(|&it| within(it).next().is_some()));
        children.sort_by_cached_key(|&child| std::cmp::Reverse(within(child).sum::<u64>()));
        let examples = self.tree.examples(top, children.into_iter());
        let (cause, cost) = (
            Cause::Layers(stack.most_layers),
            within(top).sum::<u64>() * (grid.cell as u64).pow(2),
        );
        Finding { examples, ..cause.finding(self.tree.path(top), within(top).count() as u64, cost) }
    }

    /// The deepest subtree that has most of the weight. The parts are in order of place.
    fn main_subtree(&self, parts: &[(TreeIndex, u64)]) -> TreeIndex {
        let mut before = vec![0];
        parts.iter().for_each(|(_, weight)| before.push(before[before.len() - 1] + weight));
        let range = |top: TreeIndex| {
            [top, self.tree.entries[top].end].map(|end| parts.partition_point(|it| it.0 < end))
        };
        let has_most = |top: &TreeIndex| {
            let [start, end] = range(*top);
            (before[end] - before[start]) as f64 >= MOST * before[parts.len()] as f64
        };
        let deeper = |&top: &TreeIndex| self.tree.children(top).find(has_most);
        std::iter::successors(Some(0), deeper).last().unwrap_or(0)
    }
}
