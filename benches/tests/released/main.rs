//! What release 0.1.0 promised. No later change may edit this folder: `.ci/run` checks its hashes.

#![allow(warnings, clippy::all, reason = "a later compiler's lints cannot be answered here")]

use std::process::Command;

fn run(line: &str) -> Vec<u8> {
    let program = env!("CARGO_BIN_EXE_hitofude-benches");
    let output = Command::new(program).args(line.split(' ')).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    output.stdout
}

#[test]
fn the_benchmarks_keep_their_json_keys() {
    let printed = run("battle --floor --cpu-only --frames 1 --json");
    let report: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    let workload = &report["workloads"][0];
    for key in ["name", "others", "speed_up", "speed_up_over_hand_batched", "target"] {
        assert!(workload.get(key).is_some(), "{key}");
    }
    let keys = "engine frames cpu_ms cpu_p99_ms cpu_worst_ms cpu_mean_ms processor_mean_ms build_ms
        first_frame_ms draw_calls quads_drawn bytes_uploaded nodes_visited resident_mb peak_memory_mb
        adapter whole_frame_ms picture_mismatch";
    for key in keys.split_whitespace() {
        assert!(workload.get(key).is_some() && workload["others"][0].get(key).is_some(), "{key}");
    }
}

#[test]
fn the_benchmarks_keep_their_flags() {
    // Each flag is read, and then it prints its help and stops.
    for flags in
        ["--peers --chart a.png", "--ladder", "--scaling", "--shadows", "--shadow-methods a.png"]
    {
        assert!(!run(&format!("{flags} --help")).is_empty());
    }
}
