//! A recording as JSON.

use std::path::Path;
use std::time::Duration;

use hitofude_scene::{Error, sync};
use serde_json::{Map, Value, json};

use super::{Cost, Finding, Phase, Recording, Report, SlowFrame, Timings, Unit};
use crate::FrameStats;

impl Recording {
    /// One JSON object. `docs/profiling.md` lists its keys.
    pub fn to_json(&self) -> String {
        let last = self.last_report();
        let atlas = last.map(|Report { atlas, .. }| {
            json!({"images": atlas.images, "layers": atlas.layers, "bytes": atlas.bytes, "used_share": atlas.used_share})
        });
        let summary = json!({
            "adapter": last.map(|report| &report.adapter),
            "nodes": last.map(|report| report.nodes.total),
            "shader": last.map(|report| &report.shader),
            "atlas": atlas,
            "findings": Value::from_iter(self.findings().iter().map(finding)),
            "first_frame": self.first.as_ref().map(report),
            "last_frame": last.map(report),
            "frame_count": self.frame_count(),
            "most_draw_calls": self.most_draw_calls(),
            "most_memory": {"cpu_bytes": self.most_memory[0], "gpu_bytes": self.most_memory[1]},
            "worst_frames": Value::from_iter(self.worst_frames().iter().map(slow_frame)),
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
        sync::write_file(path.as_ref(), self.to_json().as_bytes())
    }
}

fn milliseconds(time: Duration) -> Value {
    Value::from(time.as_nanos() as f64 / 1e6)
}

fn costs(costs: &[Cost]) -> Value {
    Value::from_iter(costs.iter().map(|it| {
        json!({"kind": it.kind.to_string(), "node": it.node, "ms": milliseconds(it.time), "bytes": it.bytes, "message": it.message()})
    }))
}

fn slow_frame(slow: &SlowFrame) -> Value {
    let mut object = frame(slow.stats.named(), &slow.timings);
    object.insert("number".to_owned(), slow.number.into());
    object.insert("costs".to_owned(), costs(&slow.costs));
    object.into()
}

fn finding(finding: &Finding) -> Value {
    let (cost, unit) = match finding.unit {
        Unit::Microseconds => (json!(finding.cost as f64 / 1e3), "ms".to_owned()),
        unit => (json!(finding.cost), unit.to_string().replace(' ', "-")),
    };
    json!({
        "kind": finding.kind.to_string(),
        "node": finding.node,
        "examples": finding.examples,
        "cost": cost,
        "unit": unit,
        "ms": finding.time.map(milliseconds),
        "absorbed": finding.absorbed,
        "message": finding.message,
        "remedy": finding.remedy,
    })
}

fn frame(counts: Vec<(&str, u64)>, timings: &Timings) -> Map<String, Value> {
    let phases = Phase::ALL.iter().map(|it| (it.to_string(), milliseconds(timings.phase(*it))));
    let times = [
        ("cpu_ms", milliseconds(timings.cpu())),
        ("scene_ms", milliseconds(timings.scene())),
        ("application_ms", timings.application().map(milliseconds).into()),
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
    let layers = report.layers.iter().map(|it| {
        json!({"node": it.node, "kind": it.kind, "passes": it.passes, "pixels": it.pixels, "kept_pixels": it.kept_pixels})
    });
    object.insert("layers".to_owned(), layers.collect());
    object.insert("layer_bytes".to_owned(), report.layer_bytes.into());
    object.insert("costs".to_owned(), costs(&report.costs));
    let memory = report
        .memory
        .iter()
        .map(|it| json!({"owner": it.owner, "cpu_bytes": it.cpu_bytes, "gpu_bytes": it.gpu_bytes}));
    object.insert("memory".to_owned(), memory.collect());
    object.into()
}
