//! Runs the `shooter` command as a user would. Every server is on loopback.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use hitofude::Picture;
use tempfile::TempDir;

/// A command in which a bot plays with no window, and writes its files to `folder`.
fn shooter(folder: &TempDir, picture: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shooter"));
    command
        .current_dir(folder)
        .args(["--bots", "--state", "state", "--screenshot", picture])
        .args(arguments);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn report(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn error_output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

/// A real `shooter-server` process, which is killed when this is dropped.
struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(state: &Path, bind: &str) -> Self {
        let name = format!("shooter-server{}", std::env::consts::EXE_SUFFIX);
        let mut process =
            Command::new(Path::new(env!("CARGO_BIN_EXE_shooter")).with_file_name(name))
                .args(["--bind", bind, "--state"])
                .arg(state)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("`cargo test --workspace` builds the server");
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { process, address: line.trim().trim_start_matches("Join at ").to_owned() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn a_bot_match_is_one_draw_call_and_ends_in_a_picture_of_both_santas() {
    let folder = TempDir::new().unwrap();
    let report = report(shooter(&folder, "duel.png", &["--frames", "900"]).output().unwrap());
    assert!(report.contains("draw calls: 1 ") && !report.contains("score: 0 to 0"), "{report}");

    let picture = Picture::load(folder.path().join("duel.png")).unwrap();
    let coat_pixels = |columns: std::ops::Range<u32>, channel: usize| {
        let pixels = columns.flat_map(|x| (120..540).map(move |y| (x, y)));
        let colors = pixels.map(|(x, y)| picture.pixel(x, y).unwrap().to_array());
        colors.filter(|color| color[channel] > 180 && color[2 - channel] < 90).count()
    };
    assert!(coat_pixels(40..120, 0) > 500 && coat_pixels(840..920, 2) > 500);
}

#[test]
fn snowfield_and_its_hud_are_one_draw_call() {
    let folder = TempDir::new().unwrap();
    let report = report(shooter(&folder, "field.png", &["--mode", "snowfield"]).output().unwrap());
    assert!(report.contains("draw calls: 1 ") && report.matches(" to ").count() == 4, "{report}");
}

#[test]
fn a_screenshot_that_cannot_be_saved_is_an_error_that_names_it() {
    let (folder, path) = (TempDir::new().unwrap(), "no/such/folder.png");
    assert!(error_output(&mut shooter(&folder, path, &["--frames", "1"])).contains(path));
}

#[test]
fn two_processes_play_a_duel_on_a_real_server_to_equal_scores() {
    let folder = TempDir::new().unwrap();
    let server = Server::start(&folder.path().join("server"), "127.0.0.1:0");
    let players = [("a.png", "0"), ("b.png", "5")].map(|(picture, loss)| {
        let arguments =
            ["--connect", &server.address, "--frames", "12000", "--rtt", "60", "--loss", loss];
        shooter(&folder, picture, &arguments).spawn().unwrap()
    });
    let reports = players.map(|player| report(player.wait_with_output().unwrap()));
    let [first, second] = reports.each_ref().map(|report| report.lines().next().unwrap());
    assert!(first == second && first.contains("100"), "{reports:?}");
}

#[test]
fn a_server_is_trusted_on_first_use_and_refused_when_its_key_changes() {
    let folder = TempDir::new().unwrap();
    let server = Server::start(&folder.path().join("first"), "127.0.0.1:0");
    let (place, fingerprint) =
        server.address.split_once('#').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let join = |picture| shooter(&folder, picture, &["--connect", &place, "--frames", "120"]);
    let players = ["a.png", "b.png"].map(|picture| join(picture).spawn().unwrap());
    // The first to finish ends the other's match, so only one need succeed.
    assert!(players.map(|mut player| player.wait().unwrap().success()).contains(&true));
    drop(server);

    let _another = Server::start(&folder.path().join("second"), &place);
    let message = error_output(&mut join("c.png"));
    assert!(
        message.contains("not the server that was expected") && message.contains(&fingerprint),
        "{message}"
    );
}

#[test]
fn a_run_is_recorded_frame_by_frame() {
    let folder = TempDir::new().unwrap();
    report(
        shooter(&folder, "a.png", &["--frames", "5", "--profile", "run.json"]).output().unwrap(),
    );
    let run: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("run.json")).unwrap()).unwrap();
    let frames = run["frames"].as_array().unwrap();
    assert!(
        frames.len() == 5 && frames.iter().all(|it| it["draw_calls"] == 1 && it["cpu_ms"].as_f64().is_some_and(|ms| ms > 0.0))
    );
    assert!(run["findings"].is_array() && run["last_frame"]["draws"][0]["node"].is_string());
    assert!(
        error_output(&mut shooter(&folder, "a.png", &["--profile", "gone/run.json"]))
            .contains("gone/run.json")
    );
}

fn play_back(folder: &TempDir, file: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shooter"));
    command
        .current_dir(folder)
        .args(["--replay", file])
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

#[test]
fn a_ricochet_match_is_saved_and_plays_back_to_the_same_hash() {
    let folder = TempDir::new().unwrap();
    let options = ["--mode", "ricochet", "--frames", "1000", "--record", "a.replay"];
    let played = report(shooter(&folder, "a.png", &options).output().unwrap());
    let result = played.lines().next().unwrap();
    assert!(played.contains("draw calls: 1 ") && !result.contains("100 to 100"), "{played}");
    assert!(
        report(play_back(&folder, "a.replay").output().unwrap())
            .starts_with(&format!("{result}, as saved"))
    );
    report(play_back(&folder, "a.replay").args(["--screenshot", "b.png"]).output().unwrap());
    assert!(Picture::load(folder.path().join("b.png")).is_ok());

    let mut bytes = std::fs::read(folder.path().join("a.replay")).unwrap();
    for (at, cause) in [(500, "damaged"), (0, "not a Ricochet replay")] {
        bytes[at] ^= 1;
        std::fs::write(folder.path().join("bad.replay"), &bytes).unwrap();
        let message = error_output(&mut play_back(&folder, "bad.replay"));
        assert!(message.contains("bad.replay") && message.contains(cause), "{message}");
    }
    assert!(error_output(&mut play_back(&folder, "gone.replay")).contains("gone.replay"));
}

#[test]
fn snowfield_sends_under_50_kb_in_a_frame_of_play() {
    let folder = TempDir::new().unwrap();
    let arguments =
        ["--mode", "snowfield", "--lights", "low", "--frames", "120", "--profile", "run.json"];
    report(shooter(&folder, "a.png", &arguments).output().unwrap());
    let run: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("run.json")).unwrap()).unwrap();
    let bytes = run["frames"].as_array().unwrap()[60..]
        .iter()
        .map(|it| it["bytes_uploaded"].as_u64().unwrap());
    let mean = bytes.sum::<u64>() / 60;
    assert!((1..50_000).contains(&mean), "{mean} B");
}
