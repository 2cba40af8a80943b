//! Tests that the harness runs its workers, and that they draw the same pictures.

use std::process::Command;

use serde_json::Value;

fn run(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitofude-benches"));
    let output =
        command.args(["--frames", "1"]).args(arguments).env_remove("DISPLAY").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn workloads(arguments: &[&str]) -> Vec<Value> {
    let mut report: Value = serde_json::from_str(&run(&[&["--json"], arguments].concat())).unwrap();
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

#[cfg(target_os = "linux")]
#[test]
fn the_shaders_of_plain_sprites_cost_little_more_than_bare_ones() {
    let report: Value = serde_json::from_str(&run(&["--shader-stats", "--json"])).unwrap();
    let pipelines = report["pipelines"].as_array().unwrap();
    let variants = hitofude_shaders::all().map(|program| program.variants().count());
    assert_eq!(pipelines.len(), variants.sum::<usize>());
    let sprites = pipelines.iter().find(|pipeline| pipeline["name"] == "sprites").unwrap();
    let cost = |pipeline: &Value, stage| pipeline[stage]["cost"].as_f64().unwrap();
    assert!(cost(sprites, "vertex") <= 2.0 * cost(&report["bare"], "vertex"), "{sprites}");
    assert!(cost(sprites, "fragment") <= 1.3 * cost(&report["bare"], "fragment"), "{sprites}");
    assert!(cost(sprites, "compute") > 0.0);
}

#[test]
fn the_report_has_every_part_and_says_which_peers_are_missing() {
    let report = run(&["--report", "battle"]);
    let parts =
        ["Adapter: ", "Driver: ", "at 60 Hz", "GPU time", "Whole frame, median", "bevy was not"];
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

#[test]
fn every_case_of_looks_is_one_draw() {
    let table = run(&["--looks", "--cpu-only"]);
    let rows = table.lines().filter(|row| row.contains("00 "));
    assert_eq!(Vec::from_iter(rows.map(|row| row.split('|').nth(2).unwrap().trim())), ["1"; 12]);
}

#[test]
fn every_case_of_layers_is_one_draw() {
    let table = run(&["--layers", "--cpu-only"]);
    let draws = table.lines().filter_map(|row| row.split('|').nth(2)?.trim().parse::<u32>().ok());
    assert_eq!(Vec::from_iter(draws), [1; 11]);
}
