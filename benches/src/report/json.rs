//! Formats the results as JSON. The keys are part of the released interface.

use serde_json::{Value, json};

use super::{best_peer, hand_batched, megabytes, speed_up};
use crate::harness::{Comparison, Measurement};

/// Makes an entry for each of Hitofude's measurements, with the other candidates on that workload
/// under `others`.
pub(crate) fn json(comparisons: &[Comparison]) -> String {
    let groups = comparisons.iter().flat_map(|comparison| {
        comparison
            .chunk_by(|a, b| a.workload.name == b.workload.name)
            .map(move |group| (comparison, group))
    });
    let workloads = groups.map(|(comparison, measurements)| {
        let (own, mut entry) = (&measurements[0], describe(&measurements[0]));
        entry["name"] = json!(own.workload.name);
        entry["others"] = measurements[1..].iter().map(describe).collect();
        entry["speed_up"] = json!(speed_up(comparison, best_peer(comparison, None)));
        entry["speed_up_over_hand_batched"] = json!(speed_up(comparison, hand_batched(comparison)));
        entry["target"] = json!(own.workload.target);
        entry
    });
    format!("{:#}", json!({"workloads": workloads.collect::<Vec<_>>()}))
}

fn describe(measurement: &Measurement) -> Value {
    let (cpu, counts, whole) =
        (&measurement.cpu, measurement.cpu.ready.counts, measurement.whole.as_ref());
    json!({
        "engine": measurement.candidate.name(),
        "frames": cpu.frames,
        "cpu_ms": cpu.median,
        "cpu_p99_ms": cpu.p99,
        "cpu_worst_ms": cpu.worst,
        "cpu_mean_ms": cpu.mean,
        "processor_mean_ms": cpu.processor,
        "build_ms": cpu.ready.build_ms,
        "first_frame_ms": cpu.ready.first_frame_ms,
        "draw_calls": counts.draw_calls,
        "quads_drawn": counts.quads,
        "bytes_uploaded": counts.bytes,
        "nodes_visited": counts.nodes_visited,
        "resident_mb": megabytes(cpu.resident),
        "peak_memory_mb": megabytes(cpu.peak),
        "adapter": whole.map(|times| &times.ready.adapter),
        "whole_frame_ms": whole.map(|times| times.median),
        "picture_mismatch": measurement.mismatch,
    })
}
