//! A recording as JSON.

use std::path::Path;
use std::time::Duration;

use hitofude_scene::{Error, sync};
use serde_json::{Map, Value, json};

use super::{Finding, Phase, Recording, Report, Timings};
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

fn finding(finding: &Finding) -> Value {
    json!({
        "kind": finding.kind.to_string(),
        "node": finding.node,
        "examples": finding.examples,
        "cost": finding.cost,
        "unit": finding.unit.to_string().replace(' ', "-"),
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
    let layers = report.layers.iter().map(|it| {
        json!({"node": it.node, "kind": it.kind, "passes": it.passes, "pixels": it.pixels, "kept_pixels": it.kept_pixels})
    });
    object.insert("layers".to_owned(), layers.collect());
    object.insert("layer_bytes".to_owned(), report.layer_bytes.into());
    object.into()
}
