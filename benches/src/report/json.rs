//! Results for programs.

use serde_json::{Value, json};

use super::{best_peer, hand_batched, megabytes, speed_up};
use crate::race::{Heat, Outcome};

/// An entry for each of Hitofude's outcomes, with whatever ran beside it under `others`.
pub(crate) fn json(heats: &[Heat]) -> String {
    let groups = heats.iter().flat_map(|heat| {
        heat.chunk_by(|a, b| a.workload.name == b.workload.name).map(move |group| (heat, group))
    });
    let workloads = groups.map(|(heat, outcomes)| {
        let (own, mut entry) = (&outcomes[0], describe(&outcomes[0]));
        entry["name"] = json!(own.workload.name);
        entry["others"] = outcomes[1..].iter().map(describe).collect();
        entry["speed_up"] = json!(speed_up(heat, best_peer(heat, None)));
        entry["speed_up_over_hand_batched"] = json!(speed_up(heat, hand_batched(heat)));
        entry["target"] = json!(own.workload.target);
        entry
    });
    format!("{:#}", json!({"workloads": workloads.collect::<Vec<_>>()}))
}

fn describe(outcome: &Outcome) -> Value {
    let (cpu, counts, whole) = (&outcome.cpu, outcome.cpu.ready.counts, outcome.whole.as_ref());
    json!({
        "engine": outcome.entrant.name(),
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
        "adapter": whole.map(|lap| &lap.ready.adapter),
        "whole_frame_ms": whole.map(|lap| lap.median),
        "picture_mismatch": outcome.mismatch,
    })
}
