//! What release 0.1.0 promised. No later change may edit this folder: `.ci/run` checks its hashes.

#![allow(warnings, clippy::all, reason = "a later compiler's lints cannot be answered here")]

use std::process::Command;

use serde_json::Value;

const SCENE: &str = r#"{"version": 1, "size": [8, 8], "root": {"children": [
    {"name": "dot", "rect": {"size": [4, 4]}},
    {"name": "shade", "blend": "multiply", "rect": {"size": [4, 4]}},
    {"name": "glow", "rect": {"size": [4, 4]},
     "material": {"wgsl": "fn material(in: Fragment) -> vec4f { return in.color * in.color; }"}}]}}"#;

const COUNTERS: &str = "bytes_uploaded cpu_ms draw_calls gpu_lights_ms gpu_ms light_maps_built
    light_passes lights_drawn matrices_uploaded nodes_visited phase_ms quads_culled quads_drawn
    quads_uploaded render_passes state_changes writes";

#[test]
fn the_command_keeps_its_flags_exit_codes_and_json_keys() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.json"), SCENE).unwrap();
    let run = |line: &str, code| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitofude"));
        let output = command.args(line.split(' ')).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}: {output:?}");
        output.stdout
    };
    run("view a.json --help", 0);
    run("render gone.json -o out.png", 1);
    run("render a.json --output out.png --time 0.5", 0);
    let flags = "--heatmap heat.png --html out.html --max-draw-calls 1 --frames 3 --time 1 --json";
    let report: Value =
        serde_json::from_slice(&run(&format!("profile a.json {flags}"), 3)).unwrap();
    assert!(["out.png", "heat.png", "out.html"].iter().all(|it| folder.path().join(it).is_file()));

    let of_a_report = "overdraw nodes_skipped_as_identity nodes_skipped_by_flag nodes_with_matrix";
    for (place, keys) in [
        ("", "adapter nodes frame_count most_draw_calls"),
        ("/atlas", "bytes images layers used_share"),
        ("/findings/0", "absorbed cost examples kind message node remedy unit"),
        ("/frames/1", COUNTERS),
        ("/frames/1/phase_ms", "cull draw lights matrices order quads upload"),
        ("/first_frame", COUNTERS),
        ("/first_frame", of_a_report),
        ("/last_frame", COUNTERS),
        ("/last_frame", of_a_report),
        ("/last_frame/draws/1", "node quads split"),
    ] {
        for key in keys.split_whitespace() {
            assert!(report.pointer(&format!("{place}/{key}")).is_some(), "{place}/{key}");
        }
    }
    // The number of draws may fall, so the blending need not split the draw. The material does.
    let draws = report["last_frame"]["draws"].as_array().unwrap();
    let splits = Vec::from_iter(draws[1..].iter().map(|draw| draw["split"].as_str().unwrap()));
    assert!(splits == ["blend", "material"] || splits == ["material"], "{splits:?}");
    let findings = report["findings"].as_array().unwrap();
    for node in ["/0/glow", "/0/shade"].into_iter().take(splits.len()) {
        let expected = ["batch-break", node, "draw-calls"].map(Some);
        let is_it = |it: &Value| ["kind", "node", "unit"].map(|key| it[key].as_str()) == expected;
        assert!(findings.iter().any(is_it), "{node}");
    }
}
