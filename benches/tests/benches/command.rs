//! Tests that the harness runs its workers, and that they draw the same pictures.

use std::process::Command;

use serde_json::Value;

fn workloads(arguments: &[&str]) -> Vec<Value> {
    let program = env!("CARGO_BIN_EXE_hitofude-benches");
    let output = Command::new(program).args(["--json", "--frames", "1"]).args(arguments).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut report: Value = serde_json::from_slice(&output.stdout).unwrap();
    serde_json::from_value(report["workloads"].take()).unwrap()
}

#[test]
fn the_floor_draws_the_same_picture_as_the_engine() {
    for workload in workloads(&["--floor", "battle", "y-sort"]) {
        assert!(workload["draw_calls"] == 1 && workload["adapter"].is_string(), "{workload}");
        assert!(workload["others"][0]["picture_mismatch"].as_f64().unwrap() < 0.002, "{workload}");
    }
}

#[test]
fn each_rung_saves_what_it_should_and_draws_the_same_picture() {
    let [whole, aside] = &workloads(&["--ladder"])[..] else { panic!("two workloads") };
    let counts = |workload: &Value, key: &str| -> Vec<u64> {
        let rungs = workload["others"].as_array().unwrap();
        assert!(rungs.iter().all(|rung| rung["picture_mismatch"].as_f64().unwrap() < 0.002));
        rungs.iter().map(|rung| rung[key].as_u64().unwrap()).collect()
    };
    assert_eq!(counts(whole, "nodes_visited"), [2000, 1000, 1000, 1000, 1000]);
    assert_eq!(counts(whole, "draw_calls"), [600, 600, 600, 600, 20]);
    let draws = counts(aside, "draw_calls");
    assert!((250..350).contains(&draws[3]) && draws[4] == draws[3].div_ceil(30), "{draws:?}");
    assert!(whole["nodes_visited"] == 100 && whole["draw_calls"] == 1, "{whole}");
}
