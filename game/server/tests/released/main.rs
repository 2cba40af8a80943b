//! What release 0.1.0 promised. No later change may edit this folder: `.ci/run` checks its hashes.

#![allow(warnings, clippy::all, reason = "a later compiler's lints cannot be answered here")]

use std::process::Command;

#[test]
fn the_server_keeps_its_flags() {
    // Every flag before the last is read, and then it prints its help and stops.
    let line = "--bind 127.0.0.1:0 --max-players 2 --state state --help";
    let output = Command::new(env!("CARGO_BIN_EXE_shooter-server")).args(line.split(' ')).output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
}
