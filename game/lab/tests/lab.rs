//! Checks in short runs the targets that `docs/networking.md` measures in long ones.

use std::process::Command;

use serde_json::Value;

const WORSE_LINK: &str = "--rtt 300 --jitter 30 --loss 5 --burst 4";

fn lab(arguments: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shooter-lab"));
    let output = command.args(arguments.split(' ')).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn both_modes_meet_their_targets_on_the_bad_link() {
    for (mode, seconds, down) in [("duel", 150, 7000.0), ("snowfield", 130, 12_000.0)] {
        let metrics = lab(&format!("link --mode {mode} --seconds {seconds}"));
        let at = |key: &str| metrics[key].as_f64().unwrap();
        assert!(at("hits_seen") > 150.0 && at("rounds") > 0.0, "{metrics}");
        assert!(at("corrected_share") <= 0.01 && at("extrapolated_share") <= 0.005, "{metrics}");
        assert!(at("hit_agreement") >= 0.99 && at("phantom_hit_share") <= 0.01, "{metrics}");
        assert!(at("down_bytes_per_s") <= down && at("up_bytes_per_s") <= 8000.0, "{metrics}");
        assert_eq!(metrics["scores_agree"], true);

        let without = lab(&format!("link --mode {mode} --seconds 60 --no-lag-compensation"));
        assert!(
            without["hit_agreement"].as_f64().unwrap() <= at("hit_agreement") - 0.2,
            "{without}"
        );
    }
}

#[test]
fn a_thrower_still_hits_what_he_sees_a_little_past_the_cap() {
    let metrics = lab("link --rtt 220 --seconds 120");
    assert!(metrics["phantom_hit_share"].as_f64().unwrap() <= 0.02, "{metrics}");
}

#[test]
fn a_clean_link_needs_no_corrections_and_a_seed_repeats() {
    for mode in ["duel", "snowfield"] {
        let arguments = format!("link --mode {mode} --seconds 15 --jitter 0 --loss 0");
        let metrics = lab(&arguments);
        assert!(
            metrics["corrected_share"] == 0.0 && metrics["extrapolated_share"] == 0.0,
            "{metrics}"
        );
    }
    assert_eq!(lab("link --seconds 20 --seed 7"), lab("link --seconds 20 --seed 7"));
}

#[test]
fn a_load_run_seats_everyone_and_stops_by_itself() {
    let metrics = lab("load --duels 3 --seconds 3");
    assert!(metrics["duels"] == 3 && metrics["players_at_end"] == 6, "{metrics}");
}

#[test]
fn both_modes_meet_their_targets_on_the_worse_link() {
    for mode in ["duel", "snowfield"] {
        let metrics = lab(&format!("link --mode {mode} --seconds 150 {WORSE_LINK}"));
        let at = |key: &str| metrics[key].as_f64().unwrap();
        assert!(
            at("hit_agreement") >= 0.97
                && at("phantom_hit_share") <= 0.03
                && at("corrected_share") <= 0.01,
            "{metrics}"
        );
    }
}

#[test]
fn every_seed_connects_under_heavy_loss_and_on_a_very_slow_link() {
    for link in ["--loss 30", "--rtt 900"] {
        assert_eq!(lab(&format!("connect {link}"))["connected"], 100);
    }
}

#[test]
fn ricochet_meets_its_targets_and_reports_a_divergence() {
    for (options, delay, stalled) in
        [("--seed 1", 2.0, 0.001), (WORSE_LINK, 8.0, 0.01), ("--lockstep", 13.0, 0.01)]
    {
        let metrics = lab(&format!("link --mode ricochet --seconds 120 {options}"));
        let at = |key: &str| metrics[key].as_f64().unwrap();
        assert!(
            at("desyncs") == 0.0
                && at("stalled_share") <= stalled
                && at("input_delay_ticks") <= delay,
            "{metrics}"
        );
        assert!(at("down_bytes_per_s") <= 7000.0 && at("up_bytes_per_s") <= 8000.0, "{metrics}");
        assert!(at("rounds") >= 1.0 && metrics["scores_agree"] == true, "{metrics}");
    }
    let injected = lab("link --mode ricochet --diverge-at 8");
    assert!(
        injected["desyncs"] == 1 && injected["divergence_reported_s"].as_f64().unwrap() <= 2.0,
        "{injected}"
    );
}
