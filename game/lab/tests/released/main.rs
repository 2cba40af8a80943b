//! What release 0.1.0 promised. No later change may edit this folder: `.ci/run` checks its hashes.

#![allow(warnings, clippy::all, reason = "a later compiler's lints cannot be answered here")]

use std::process::Command;

#[test]
fn the_lab_keeps_its_flags_and_json_keys() {
    for (line, keys) in [
        (
            "link --mode duel --rtt 20 --jitter 1 --loss 1 --seconds 5 --seed 1 --no-lag-compensation",
            "corrected_share down_bytes_per_s extrapolated_share hit_agreement hits_decided hits_seen
             late_inputs phantom_hit_share rounds scores_agree shots up_bytes_per_s view_delay_ticks",
        ),
        (
            "link --mode ricochet --seconds 8 --diverge-at 2",
            "desyncs down_bytes_per_s input_delay_ticks last_hash rounds scores_agree stalled_share
             ticks up_bytes_per_s divergence_reported_s",
        ),
        (
            "load --duels 1 --seconds 1",
            "core_share corrected_share duels late_tick_share players_at_end snapshots ticks worst_tick_ms",
        ),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shooter-lab"));
        let output = command.args(line.split(' ')).arg("--json").output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        let figures: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        for key in keys.split_whitespace() {
            assert!(figures.get(key).is_some(), "{line}: {key}");
        }
    }
}
