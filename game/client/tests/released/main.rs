//! What release 0.1.0 promised. No later change may edit this folder: `.ci/run` checks its hashes.

#![allow(warnings, clippy::all, reason = "a later compiler's lints cannot be answered here")]

use std::process::Command;

#[test]
fn a_version_1_replay_plays_to_its_hash() {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_shooter"))
        .args(["--replay", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/version-1.replay")])
        .args(["--frames", "1", "--screenshot", "first.png", "--state", "state"])
        .current_dir(&folder)
        .output()
        .unwrap();
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{errors}");
    assert!(printed.contains("5a50343fd13cb84f"), "{printed}");
}

#[test]
fn the_game_keeps_its_flags() {
    // Every flag before the last is read, and then it prints its help and stops.
    let line = "--connect 127.0.0.1:1 --mode snowfield --name A --lights low --bind 127.0.0.1:0
        --rtt 1 --jitter 1 --loss 1 --bots --record a.replay --profile a.json --seed 1 --help";
    let output = Command::new(env!("CARGO_BIN_EXE_shooter")).args(line.split_whitespace()).output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
}
