//! The `shooter` command, run as a user would.

use std::process::{Command, Output};

use hitofude::Picture;

fn shooter(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_shooter")).args(arguments).output().unwrap()
}

#[test]
fn a_bot_match_is_one_draw_call_and_ends_in_a_picture_of_both_santas() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("duel.png");
    let output = shooter(&["--bots", "--frames", "900", "--screenshot", path.to_str().unwrap()]);
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(report.contains("draw calls: 1 ") && !report.contains("score: 0 to 0"), "{report}");

    let picture = Picture::load(path).unwrap();
    let coat_pixels = |columns: std::ops::Range<u32>, channel: usize| {
        let pixels = columns.flat_map(|x| (120..540).map(move |y| (x, y)));
        let colors = pixels.map(|(x, y)| picture.pixel(x, y).unwrap().to_array());
        colors.filter(|color| color[channel] > 180 && color[2 - channel] < 90).count()
    };
    assert!(coat_pixels(40..120, 0) > 500 && coat_pixels(840..920, 2) > 500);
}

#[test]
fn a_screenshot_that_cannot_be_saved_is_an_error_that_names_it() {
    let output = shooter(&["--bots", "--frames", "1", "--screenshot", "no/such/folder.png"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no/such/folder.png"));
}
