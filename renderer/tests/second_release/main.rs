//! What release 0.1.1 added to the promise. No later change may edit this folder: `.ci/run` checks its hashes.

#![allow(warnings, clippy::all, reason = "a later compiler's lints cannot be answered here")]

mod program;
mod scene_file;
#[rustfmt::skip]
mod signatures;
