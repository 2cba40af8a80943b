//! A run of frames.

use std::collections::VecDeque;
use std::fmt;

use super::worst_frames::WorstFrames;
use super::{Cost, Finding, Report, SlowFrame, Timings, Unit, text};
use crate::FrameStats;

/// Ten minutes at 60 frames a second.
const MAX_FRAMES: usize = 36_000;

/// The figures of a run of frames, and what was found in any of them. It prints as text for a
/// person to read.
///
/// Add each frame once: with its [`Report`] now and then, and else with its counters and costs. It keeps
/// the first and the last report, the latest 36,000 frames, the 8 slowest, and the costliest findings of each kind.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(super) first: Option<Report>,
    last: Option<Report>,
    pub(super) frames: VecDeque<(FrameStats, Timings)>,
    frame_count: u64,
    most_draw_calls: u64,
    findings: Vec<Finding>,
    worst: WorstFrames,
    /// In any report: on the CPU, and on the GPU.
    pub(super) most_memory: [u64; 2],
}

impl Recording {
    /// A recording of no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a frame that was only counted and timed.
    pub fn add_frame(&mut self, stats: FrameStats, timings: Timings) {
        self.count_frame((stats, timings), &[]);
    }

    /// The same with the frame's [costs](crate::Renderer::costs), which explain it if it was slow.
    pub fn add_frame_with_costs(&mut self, stats: FrameStats, timings: Timings, costs: &[Cost]) {
        self.count_frame((stats, timings), costs);
        self.add_findings(&Vec::from_iter(costs.iter().filter_map(Cost::finding)));
    }

    /// Adds a frame that was profiled.
    pub fn add_report(&mut self, report: Report) {
        self.count_frame((report.stats, report.timings), &report.costs);
        self.add_findings(&report.findings);
        let memory = report.total_memory();
        self.most_memory = [0, 1].map(|at| self.most_memory[at].max(memory[at]));
        self.first.get_or_insert_with(|| report.clone());
        self.last = Some(report);
    }

    fn count_frame(&mut self, frame: (FrameStats, Timings), costs: &[Cost]) {
        self.frames.drain(..usize::from(self.frames.len() == MAX_FRAMES));
        self.frames.push_back(frame);
        self.frame_count += 1;
        self.most_draw_calls = self.most_draw_calls.max(frame.0.draw_calls);
        self.worst.add(self.frame_count, frame, costs);
    }

    fn add_findings(&mut self, findings: &[Finding]) {
        // One frame may have several of a kind at a node, for different causes.
        let is_timed = |it: &Finding| it.unit == Unit::Microseconds;
        let same = |a: &Finding, b: &Finding| {
            (a.kind, &a.node, is_timed(a)) == (b.kind, &b.node, is_timed(b))
        };
        let outranks = |a: &Finding, b: &Finding| same(a, b) && Finding::by_cost(a, b).is_lt();
        let stays = |found: &&Finding| !self.findings.iter().any(|known| outranks(known, found));
        let best: Vec<_> = findings.iter().filter(stays).collect();
        if best.is_empty() {
            return;
        }
        self.findings.retain(|known| !best.iter().any(|found| same(known, found)));
        let joins = |found: &&Finding| best.iter().any(|best| same(best, found));
        self.findings.extend(findings.iter().filter(joins).cloned());
        Finding::rank(&mut self.findings);
    }

    /// The frames that took the CPU longest, with the slowest first.
    pub fn worst_frames(&self) -> &[SlowFrame] {
        &self.worst.0
    }

    /// The frames that were added.
    pub fn frame_count(&self) -> u64 {
        self.frame_count
    }

    /// The most draw calls in any of them.
    pub fn most_draw_calls(&self) -> u64 {
        self.most_draw_calls
    }

    /// The latest report.
    pub fn last_report(&self) -> Option<&Report> {
        self.last.as_ref()
    }

    /// What any report found, each at its costliest, in order of rank.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Drops the findings so far for which `keep` is false, such as those that a game has accepted.
    pub fn retain_findings(&mut self, keep: impl FnMut(&Finding) -> bool) {
        self.findings.retain(keep);
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends = [("first frame", &self.first), ("last frame", &self.last)];
        let ends: Vec<_> =
            ends.iter().filter_map(|(name, it)| Some((*name, it.as_ref()?))).collect();
        text::write(f, &ends, self.worst_frames(), &self.findings)
    }
}
