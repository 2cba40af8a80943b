//! A run of frames, and its JSON.

use std::collections::VecDeque;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use hitofude_scene::{Error, raw};
use serde_json::{Map, Value, json};

use super::{Finding, Phase, Report, Timings, text};
use crate::FrameStats;

/// Ten minutes at 60 frames a second.
const MAX_FRAMES: usize = 36_000;

/// The figures of a run of frames, and what was found in any of them. It prints as text for a
/// person to read.
///
/// Add each frame once: with its [`Report`] now and then, and else with only its counters. It keeps
/// the first and the last report, the latest 36,000 frames and the costliest findings of each kind.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    first: Option<Report>,
    last: Option<Report>,
    frames: VecDeque<(FrameStats, Timings)>,
    frame_count: u64,
    most_draw_calls: u64,
    findings: Vec<Finding>,
}

impl Recording {
    /// A recording of no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a frame that was only counted and timed.
    pub fn add_frame(&mut self, stats: FrameStats, timings: Timings) {
        self.frames.drain(..usize::from(self.frames.len() == MAX_FRAMES));
        self.frames.push_back((stats, timings));
        self.frame_count += 1;
        self.most_draw_calls = self.most_draw_calls.max(stats.draw_calls);
    }

    /// Adds a frame that was profiled.
    pub fn add_report(&mut self, report: Report) {
        self.add_frame(report.stats, report.timings);
        // One report may have several of a kind at a node, for different causes.
        let same = |a: &Finding, b: &Finding| a.kind == b.kind && a.node == b.node;
        let outranks = |a: &Finding, b: &Finding| same(a, b) && Finding::by_rank(a, b).is_lt();
        let stays = |found: &&Finding| !self.findings.iter().any(|known| outranks(known, found));
        let best: Vec<_> = report.findings.iter().filter(stays).collect();
        self.findings.retain(|known| !best.iter().any(|found| same(known, found)));
        let joins = |found: &&Finding| best.iter().any(|best| same(best, found));
        self.findings.extend(report.findings.iter().filter(joins).cloned());
        Finding::rank(&mut self.findings);
        self.first.get_or_insert_with(|| report.clone());
        self.last = Some(report);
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

    /// One JSON object. `docs/profiling.md` lists its keys.
    pub fn to_json(&self) -> String {
        let last = self.last.as_ref();
        let atlas = last.map(|Report { atlas, .. }| {
            json!({"images": atlas.images, "layers": atlas.layers, "bytes": atlas.bytes, "used_share": atlas.used_share})
        });
        let summary = json!({
            "adapter": last.map(|report| &report.adapter),
            "nodes": last.map(|report| report.nodes.total),
            "atlas": atlas,
            "findings": Value::from_iter(self.findings.iter().map(finding)),
            "first_frame": self.first.as_ref().map(report),
            "last_frame": last.map(report),
            "frame_count": self.frame_count,
            "most_draw_calls": self.most_draw_calls,
        });
        // There may be thousands of frames, so each is one line.
        let line = |(stats, timings): &(FrameStats, Timings)| {
            format!("\n    {}", Value::from(frame(stats.named(), timings)))
        };
        let frames = self.frames.iter().map(line).collect::<Vec<_>>().join(",");
        let summary = format!("{summary:#}");
        format!(
            "{},\n  \"frames\": [{frames}\n  ]\n}}\n",
            summary.strip_suffix("\n}").unwrap_or(&summary)
        )
    }

    /// Writes [`to_json`](Self::to_json) to a file.
    ///
    /// # Errors
    /// If it cannot be written. An existing file is then left as it was.
    pub fn save_json(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        raw::write_file(path.as_ref(), self.to_json().as_bytes())
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends = [("first frame", &self.first), ("last frame", &self.last)];
        let ends: Vec<_> =
            ends.iter().filter_map(|(name, it)| Some((*name, it.as_ref()?))).collect();
        text::write(f, &ends, &self.findings)
    }
}

fn finding(finding: &Finding) -> Value {
    json!({
        "kind": finding.kind.to_string(),
        "node": finding.node,
        "examples": finding.examples,
        "cost": finding.cost,
        "unit": finding.unit.to_string(),
        "absorbed": finding.absorbed,
        "message": finding.message,
        "remedy": finding.remedy,
    })
}

fn frame(counts: Vec<(&str, u64)>, timings: &Timings) -> Map<String, Value> {
    let milliseconds = |time: Duration| Value::from(time.as_nanos() as f64 / 1e6);
    let phases = Phase::ALL.iter().map(|it| (it.to_string(), milliseconds(timings.phase(*it))));
    let times = [
        ("cpu_ms", milliseconds(timings.cpu())),
        ("phase_ms", Value::from_iter(phases)),
        ("gpu_lights_ms", timings.gpu_lights().map(milliseconds).into()),
        ("gpu_ms", timings.gpu().map(milliseconds).into()),
    ];
    let counts = counts.into_iter().map(|(key, count)| (key, count.into()));
    counts.chain(times).map(|(key, value)| (key.to_owned(), value)).collect()
}

fn report(report: &Report) -> Value {
    let draws = report.draws.iter().map(|draw| {
        json!({"node": draw.node, "split": draw.split.map(|it| it.to_string()), "quads": draw.quads})
    });
    let mut object = frame(report.counts(), &report.timings);
    object.insert("overdraw".to_owned(), report.overdraw.into());
    object.insert("draws".to_owned(), draws.collect());
    object.into()
}
