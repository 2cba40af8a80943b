//! Each format's values from small files of our own, and what damage to those files does.

mod animations;
mod aseprite;
mod atlases;
mod damage;
mod emitters;
mod encodings;
mod fonts;
#[cfg(feature = "maps")]
mod layout;
#[cfg(feature = "maps")]
mod maps;
mod recognition;
mod samples;
mod skeletons;

use std::fmt::Debug;

use hitofude_formats::{Document, Error, Kind, Source, atlas, bmfont, emitter, map, skeleton};

/// Decodes and parses `bytes`, and gives the document to `read`.
fn with_document<T>(
    bytes: &[u8],
    read: impl FnOnce(&Document) -> Result<T, Error>,
) -> Result<T, Error> {
    read(&Source::new(bytes).parse()?)
}

fn recognise(bytes: &[u8]) -> Result<Kind, Error> {
    with_document(bytes, |document| Ok(document.kind()))
}

fn parse_atlas(bytes: &[u8]) -> Result<atlas::Atlas, Error> {
    with_document(bytes, atlas::read)
}

fn parse_skeleton(bytes: &[u8]) -> Result<skeleton::File, Error> {
    with_document(bytes, skeleton::read)
}

fn parse_font(bytes: &[u8]) -> Result<bmfont::Font, Error> {
    with_document(bytes, bmfont::read)
}

fn parse_emitter(bytes: &[u8]) -> Result<emitter::Emitter, Error> {
    with_document(bytes, emitter::read)
}

fn parse_map(bytes: &[u8], files: &mut dyn map::Files) -> Result<map::Map, Error> {
    with_document(bytes, |document| map::read(document, files))
}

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
