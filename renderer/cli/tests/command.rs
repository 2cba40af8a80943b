//! The `hitofude` command, run as a user would.

use std::fs;
use std::process::Command;

use hitofude::{Color, Picture};
use tempfile::TempDir;

const SCENE: &str = r##"{"version": 1, "size": [8, 4], "background": "#0000ff", "root": {"children": [
    {"position": [2, 2], "rect": {"size": [4, 4], "color": "#ff0000"}}]}}"##;

struct Run {
    code: Option<i32>,
    out: String,
    error: String,
}

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.json"), SCENE).unwrap();
    folder
}

/// A folder that also holds one of the sample scenes.
fn with_sample(name: &str) -> TempDir {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets").replace('\\', "/");
    let text = fs::read_to_string(format!("{assets}/scenes/{name}.json")).unwrap();
    let (folder, text) = (folder(), text.replace("../art", &format!("{assets}/art")));
    fs::write(folder.path().join(format!("{name}.json")), text).unwrap();
    folder
}

fn hitofude(folder: &TempDir, line: &str, environment: &[(&str, &str)]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitofude"));
    command
        .current_dir(folder)
        .args(line.split(' '))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    let output = command.envs(environment.iter().copied()).output().unwrap();
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, error }
}

#[test]
fn render_writes_the_picture() {
    let folder = folder();
    assert_eq!(hitofude(&folder, "render scene.json -o out.png", &[]).code, Some(0));
    let picture = Picture::load(folder.path().join("out.png")).unwrap();
    let pixels = [picture.pixel(3, 3), picture.pixel(4, 3), picture.pixel(8, 0)];
    assert_eq!(pixels, [Some(Color::rgb(255, 0, 0)), Some(Color::rgb(0, 0, 255)), None]);
}

#[test]
fn profile_prints_the_first_and_last_frames_counters() {
    let run = hitofude(&folder(), "profile scene.json --json", &[]);
    let report: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let (first, last) = (&report["first_frame"], &report["last_frame"]);
    assert!(report["nodes"] == 2 && report["adapter"].is_string() && report["findings"].is_array());
    assert!(
        first["draw_calls"] == 1 && first["nodes_visited"] == 2 && first["bytes_uploaded"] != 0
    );
    assert!(last["quads_drawn"] == 1 && last["nodes_visited"] == 0 && last["bytes_uploaded"] == 0);
    assert!(hitofude(&folder(), "profile scene.json", &[]).out.contains("draw calls"));
}

#[test]
fn the_battle_screen_is_one_draw_and_one_pass_at_any_moment() {
    let text = include_str!("../../../assets/scenes/battle.json");
    assert_eq!(text.matches("\"mask\":").count(), 20);
    let folder = with_sample("battle");
    for time in [0.0, 2.55, 7.9] {
        let run = hitofude(&folder, &format!("profile battle.json --json --time {time}"), &[]);
        let report: serde_json::Value = serde_json::from_str(&run.out).expect(&run.error);
        let frame = &report["first_frame"];
        assert!(
            frame["draw_calls"] == 1 && frame["render_passes"] == 1 && report["nodes"] == 1903,
            "{report}"
        );
    }
}

#[test]
fn render_draws_a_later_moment_and_profile_names_splits() {
    let folder = folder();
    let moving = r#""name": "box", "blend": "screen", "material": {"wgsl": "fn material(in: Fragment) -> vec4f { return in.color; }"}, "actions": [{"move_by": [8, 0], "seconds": 2}], "position""#;
    let scene = SCENE
        .replace("\"position\"", moving)
        .replace("\"root\": {", r#""root": {"rect": {"size": [1, 1]}, "#);
    fs::write(folder.path().join("scene.json"), scene).unwrap();
    assert_eq!(hitofude(&folder, "render scene.json -o out.png --time 1", &[]).code, Some(0));
    let picture = Picture::load(folder.path().join("out.png")).unwrap();
    assert_eq!(
        [picture.pixel(3, 3), picture.pixel(4, 3)],
        [Some(Color::rgb(0, 0, 255)), Some(Color::rgb(255, 0, 255))]
    );
    assert!(
        hitofude(&folder, "profile scene.json", &[])
            .out
            .contains("1 quad from /0/box, split by material")
    );
    let run = hitofude(&folder, "render out.png -o out.png", &[]);
    assert!(run.code == Some(1) && run.error.contains("name another output"), "{}", run.error);
}

#[test]
fn the_slow_festival_has_every_kind_of_finding_and_the_mended_one_none_that_costs() {
    let profile = |name: &str| {
        let line = format!("profile {name}.json --json --max-draw-calls 1");
        let run = hitofude(&with_sample(name), &line, &[]);
        let report: serde_json::Value = serde_json::from_str(&run.out).expect(&run.error);
        let gist =
            |it: &serde_json::Value| format!("{} {} {}", it["kind"], it["node"], it["absorbed"]);
        let findings = report["findings"].as_array().unwrap().iter().map(gist);
        (run.code, Vec::from_iter(findings.map(|it| it.replace('"', "").replace("/festival/", ""))))
    };
    let expected = [
        "overdraw fog false",
        "invisible-sprite hud/flash false",
        "transparent-area hud/border false",
        "extra-pass portal false",
        "redundant-state lanterns false",
        "batch-break lanterns/0/paper false",
        "offscreen credits false",
        "layout-nodes anchors true",
        "layout-nodes parade true",
        "offscreen parade true",
        "empty-draw hud/hint true",
        "invisible-sprite hud/cursor true",
    ];
    let (code, findings) = profile("festival-slow");
    assert!(code == Some(3) && findings.len() == expected.len(), "{findings:#?}");
    assert!(expected.iter().all(|it| findings.contains(&it.to_string())), "{findings:#?}");
    let (code, findings) = profile("festival");
    assert!(code == Some(0) && findings.iter().all(|it| it.ends_with("true")), "{findings:#?}");
}

#[test]
fn profile_saves_pictures_and_keeps_names_as_text() {
    let folder = folder();
    let named =
        r#"{"name": "<script>&\u001b[2J", "opacity": 0, "rect": {"size": [1, 1]}}, {"position""#;
    fs::write(folder.path().join("scene.json"), SCENE.replace("{\"position\"", named)).unwrap();
    let run = hitofude(&folder, "profile scene.json --heatmap heat.png --html page.html", &[]);
    assert!(run.out.contains(r"invisible-sprite at /0/<script>&\u{1b}[2J"), "{}", run.out);
    let heat = Picture::load(folder.path().join("heat.png")).unwrap();
    let layers = [1, 0].map(|layers| Some(hitofude::profile::Diagram::Overdraw.color(layers)));
    assert_eq!([heat.pixel(3, 3), heat.pixel(4, 3)], layers);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("/0/&lt;script&gt;&amp;") && !page.contains("<script"));
    assert_eq!(
        [page.matches("src=").count(), page.matches("src=\"data:image/png").count()],
        [2, 2]
    );
    let run = hitofude(&folder, "profile heat.png --heatmap heat.png", &[]);
    assert!(run.code == Some(1) && run.error.contains("name another output"), "{}", run.error);
}

#[test]
fn bad_input_exits_with_1_and_leaves_the_output_alone() {
    let folder = folder();
    fs::write(folder.path().join("bad.json"), SCENE.replace("color", "colour")).unwrap();
    fs::write(folder.path().join("out.png"), "precious").unwrap();
    let run = hitofude(&folder, "render bad.json -o out.png", &[]);
    assert_eq!(run.code, Some(1));
    assert!(
        ["bad.json", "line 2", "`colour`"].iter().all(|part| run.error.contains(part)),
        "{}",
        run.error
    );
    assert_eq!(fs::read_to_string(folder.path().join("out.png")).unwrap(), "precious");
    let run = hitofude(&folder, "render scene.json -o gone/out.png", &[]);
    assert!(run.code == Some(1) && run.error.contains("gone/out.png"), "{}", run.error);
    assert_eq!(run.error.matches("os error").count(), 1, "{}", run.error);
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    for line in [
        "paint scene.json",
        "render scene.json",
        "render scene.json -o scene.json",
        "profile scene.json --html scene.json",
    ] {
        assert_eq!(hitofude(&folder(), line, &[]).code, Some(2), "{line}");
    }
}

#[test]
fn with_no_adapter_it_says_what_to_install() {
    let run =
        hitofude(&folder(), "render scene.json -o out.png", &[("WGPU_ADAPTER_NAME", "abacus")]);
    assert!(
        run.code == Some(1) && run.error.contains("no usable graphics adapter"),
        "{}",
        run.error
    );
    assert!(!cfg!(target_os = "linux") || run.error.contains("mesa-vulkan-drivers"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_view_says_so() {
    let run = hitofude(&folder(), "view scene.json", &[]);
    assert!(run.code == Some(1) && run.error.contains("DISPLAY"), "{}", run.error);
}

#[test]
fn a_missing_glyph_is_a_warning_and_the_picture_is_still_written() {
    let folder = folder();
    let scene =
        r#"{"version": 1, "size": [8, 8], "root": {"text": {"string": "한글", "font_size": 9}}}"#;
    fs::write(folder.path().join("name.json"), scene).unwrap();
    let run = hitofude(&folder, "render name.json -o out.png", &[]);
    assert_eq!((run.code, run.error.matches("warning: name.json: node").count()), (Some(0), 2));
    assert!(run.error.contains("U+D55C") && folder.path().join("out.png").is_file());
}

#[test]
fn budgets_and_a_comparison_name_what_is_over() {
    let folder = with_sample("festival-slow");
    let slow = hitofude(
        &folder,
        "profile festival-slow.json --json --max-passes 1 --max-quads 9 --max-bytes 9 --max-memory 9",
        &[],
    );
    assert_eq!(slow.code, Some(3));
    for words in ["2 passes, over the limit of 1", "quads, over", "bytes, over", "on the GPU, over"]
    {
        assert!(slow.error.contains(words), "{}", slow.error);
    }
    let clean = hitofude(
        &folder,
        "profile scene.json --json --max-passes 1 --max-bytes 0 --trace trace.json",
        &[],
    );
    assert_eq!(clean.code, Some(0), "{}", clean.error);
    let trace: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("trace.json")).unwrap()).unwrap();
    assert!(
        ["render", "cull"].iter().all(|name| trace
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == *name))
    );

    fs::write(
        folder.path().join("slow.json"),
        format!("\u{feff}{}", slow.out.replace('\n', "\r\n")),
    )
    .unwrap();
    fs::write(folder.path().join("clean.json"), clean.out).unwrap();
    let better =
        hitofude(&folder, "compare slow.json clean.json --max-growth 0 --max-draw-calls 1", &[]);
    assert!(
        better.code == Some(0) && better.out.contains("Gone: overdraw at /festival/fog"),
        "{}",
        better.error
    );
    let worse = hitofude(&folder, "compare clean.json slow.json --max-growth 10", &[]);
    assert!(
        worse.code == Some(3) && worse.error.contains("mean draw_calls has grown from 1.0 to 14.0")
    );
    let wrong = hitofude(&folder, "compare clean.json scene.json", &[]);
    assert!(wrong.code == Some(1) && wrong.error.contains("scene.json: it is not a profile"));

    let outside = hitofude(&folder, "profile scene.json --pixel 900,1 --trace clean.json", &[]);
    assert!(outside.code == Some(1) && outside.error.contains("has no pixel at 900,1"));
    assert_eq!(hitofude(&folder, "compare clean.json clean.json", &[]).code, Some(0));
    let unsaved = hitofude(&folder, "profile scene.json --trace absent/trace.json", &[]);
    assert!(unsaved.code == Some(1) && unsaved.error.contains("trace.json"), "{}", unsaved.error);

    let pixel = hitofude(&folder, "profile scene.json --pixel 1,1", &[]);
    assert_eq!(pixel.out, "#ff0000 after /0/0\n    a rectangle, position (2, 2)\n");
}
