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
