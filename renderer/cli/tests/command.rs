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
    let folder = folder();
    let art = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/art").replace('\\', "/");
    fs::write(folder.path().join("battle.json"), text.replace("../art", &art)).unwrap();
    for time in [0.0, 2.55, 7.9] {
        let run = hitofude(&folder, &format!("profile battle.json --json --time {time}"), &[]);
        let report: serde_json::Value = serde_json::from_str(&run.out).expect(&run.error);
        let frame = &report["first_frame"];
        assert!(
            frame["draw_calls"] == 1 && frame["render_passes"] == 1 && report["nodes"] == 1994,
            "{report}"
        );
    }
}

#[test]
fn render_draws_a_later_moment_and_profile_names_splits() {
    let folder = folder();
    let moving = r#""name": "box", "blend": "screen", "actions": [{"move_by": [8, 0], "seconds": 2}], "position""#;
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
    assert!(hitofude(&folder, "profile scene.json", &[]).out.contains("split by blend at /0/box"));
    let run = hitofude(&folder, "render out.png -o out.png", &[]);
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
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    for line in ["paint scene.json", "render scene.json", "render scene.json -o scene.json"] {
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
