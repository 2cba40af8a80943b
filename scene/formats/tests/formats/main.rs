//! Each format's values from small files of our own, and what damage to those files does.

mod atlases;
mod damage;
mod emitters;
mod fonts;
#[cfg(feature = "maps")]
mod layout;
#[cfg(feature = "maps")]
mod maps;
mod recognition;
mod samples;

use std::fmt::Debug;

use hitofude_formats::Error;

/// Asserts that it failed with a message that holds each of `words`.
#[track_caller]
fn assert_fault<T: Debug>(result: Result<T, Error>, words: &[&str]) {
    let message = result.expect_err("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

/// `text` with its first `from`, which it must have, replaced.
#[track_caller]
fn edit(text: &str, from: &str, to: &str) -> Vec<u8> {
    assert!(text.contains(from), "there is no {from:?} to replace");
    text.replacen(from, to, 1).into_bytes()
}
