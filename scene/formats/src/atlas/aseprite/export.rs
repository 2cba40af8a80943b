//! What Aseprite adds to a JSON atlas: tags, slices and an inner padding.

use std::ops::Range;

use super::slices;
use super::tags::Stated;
use crate::Error;
use crate::atlas::data::{Atlas, Frame, Slice, SliceKey, Tag};
use crate::error::Context;
use crate::syntax::fields::{Fields, missing};
use crate::syntax::text::quote;
use crate::syntax::tree::{RECTANGLE, Value};

/// `entries` has the file's entry for each of the atlas's frames.
pub fn complete_export(meta: &Value, entries: &[&Value], atlas: &mut Atlas) -> Result<(), Error> {
    let app = meta.or("app", String::new())?.to_lowercase();
    if app.contains("aseprite") || app.contains("libresprite") {
        atlas
            .frames
            .iter_mut()
            .zip(entries)
            .for_each(|(frame, entry)| remove_padding(frame, entry));
    }
    let mut tags = Vec::new();
    for (index, entry) in meta.list("frameTags")?.iter().enumerate() {
        let name: String = entry.required("name").at(|| format!("tag {index}"))?;
        tags.push(tag(name.clone(), entry).at(|| format!("tag {}", quote(&name)))?);
    }
    add_tags(&tags, atlas)?;
    let mut slices = Vec::new();
    for entry in meta.list("slices")? {
        let name = entry.or("name", String::new())?;
        let keys = entry.list("keys").and_then(|keys| keys.iter().map(slice_key).collect());
        slices.push(Slice { keys: keys.at(|| format!("slice {}", quote(&name)))?, name });
    }
    slices::apply(slices, atlas);
    Ok(())
}

/// An inner padding is a part of `frame`, and not of `spriteSourceSize`.
fn remove_padding(frame: &mut Frame, entry: &Value) {
    let Ok(Some(art)) = entry.parts::<u32, 2>("spriteSourceSize", ["w", "h"]) else { return };
    let [across, down] = [0, 1].map(|axis| frame.size[axis].saturating_sub(art[axis]));
    if across > 0 && across == down && across % 2 == 0 {
        (frame.corner, frame.size) = (frame.corner.map(|it| it.saturating_add(across / 2)), art);
    }
}

fn tag(name: String, entry: &Value) -> Result<Stated, Error> {
    let [from, to] = entry.required_each::<u32, 2>(["from", "to"])?.map(|index| index as usize);
    let direction = entry.or("direction", "forward".to_owned())?;
    let Some(code) = ["forward", "reverse", "pingpong", "pingpong_reverse"]
        .iter()
        .position(|it| *it == direction)
    else {
        return Err(Error::Damaged(format!(
            "`direction` is {}, but must be forward, reverse, pingpong or pingpong_reverse",
            quote(&direction)
        )));
    };
    let repeat = entry.or("repeat", 0_u32)? as usize;
    Ok(Stated {
        name,
        frames: from..=to,
        is_reversed: code % 2 == 1,
        is_ping_pong: code > 1,
        repeat,
    })
}

fn slice_key(key: &Value) -> Result<SliceKey, Error> {
    Ok(SliceKey {
        frame: key.or("frame", 0u32)? as usize,
        area: key.get("bounds").ok_or_else(|| missing("bounds"))?.each_or(RECTANGLE, 0.0)?,
        pivot: key.parts("pivot", ["x", "y"])?,
        centre: key.parts("center", RECTANGLE)?,
    })
}

/// Frames that follow each other, and whose names differ only in their numbers. Aseprite names them
/// `title (layer) #tag 0.aseprite`, with a layer or a tag only if the sheet is split by those.
#[derive(Clone)]
struct Run {
    title: String,
    layer: Option<String>,
    tag: Option<String>,
    frames: Range<usize>,
}

/// Returns none unless every frame has such a name.
fn runs(frames: &[Frame]) -> Option<Vec<Run>> {
    fn stem(frame: &Frame) -> Option<&str> {
        let bare = [".aseprite", ".ase"].iter().find_map(|it| frame.name.strip_suffix(it))?;
        Some(
            bare.rsplit_once(' ')
                .filter(|(_, number)| number.parse::<u32>().is_ok())
                .map_or(bare, |it| it.0),
        )
    }
    let mut start = 0;
    let run = |same: &[Frame]| {
        let stem = stem(&same[0])?;
        let (rest, tag) =
            stem.rsplit_once(" #").map_or((stem, None), |(rest, tag)| (rest, Some(tag)));
        let parts = rest.strip_suffix(')').and_then(|it| it.split_once(" ("));
        let (title, layer) = parts.map_or((rest, None), |(title, layer)| (title, Some(layer)));
        start += same.len();
        Some(Run {
            title: title.to_owned(),
            layer: layer.map(Into::into),
            tag: tag.map(Into::into),
            frames: start - same.len()..start,
        })
    };
    frames.chunk_by(|a, b| stem(a) == stem(b)).map(run).collect()
}

/// A tag counts the frames of its own file from 0, wherever those lie in the sheet, and does not say which file that
/// is. But the tags come file by file, and each file's in the order that they start in.
fn add_tags(tags: &[Stated], atlas: &mut Atlas) -> Result<(), Error> {
    let whole =
        [Run { title: String::new(), layer: None, tag: None, frames: 0..atlas.frames.len() }];
    let runs = runs(&atlas.frames)
        .filter(|runs| runs.len() > 1 && runs.len().saturating_mul(tags.len()) < 1 << 24);
    let files =
        Vec::from_iter(runs.as_deref().unwrap_or(&whole).chunk_by(|a, b| a.title == b.title));
    let (mut file, mut before, mut is_guessed) = (0, None::<&Stated>, false);
    for tag in tags {
        let (from, to) = (*tag.frames.start(), *tag.frames.end());
        let frames_in = |run: &Run| match &run.tag {
            Some(own) => (tag.name == *own
                || tag.name.contains(own) && tag.name.contains(&run.title))
            .then(|| run.frames.start..=run.frames.end - 1),
            None => (from <= to && to < run.frames.len())
                .then(|| run.frames.start + from..=run.frames.start + to),
        };
        let fits = |&at: &usize| files[at].iter().any(|run| frames_in(run).is_some());
        let goes_back =
            before.is_some_and(|it| (from, !to) <= (*it.frames.start(), !*it.frames.end()));
        let named = (file..files.len())
            .filter(fits)
            .filter(|&at| tag.name.starts_with(&files[at][0].title));
        let named = named.max_by_key(|&at| files[at][0].title.len());
        let next =
            named.or_else(|| (file + usize::from(goes_back)..files.len()).chain([file]).find(fits));
        let own = next.map_or(&whole[..], |at| files[at]);
        is_guessed |= named.is_none() && own[0].tag.is_none();
        (file, before) = (next.unwrap_or(file), Some(tag));

        let mut played = own.iter().filter_map(|run| Some((run, frames_in(run)?))).peekable();
        let Some((_, first)) = played.peek().cloned() else {
            let cause = format!(
                "it runs from frame {from} to {to}, but the atlas has {}, counted from 0",
                atlas.frames.len()
            );
            return Err(Error::Damaged(format!("tag {}: {cause}", quote(&tag.name))));
        };
        atlas.push_tag(Tag::new(&tag.name, tag.play(first)?))?;
        for (run, frames) in played {
            if let Some(layer) = &run.layer {
                atlas.push_tag(Tag::new(&format!("{} ({layer})", tag.name), tag.play(frames)?))?;
            }
        }
    }
    if is_guessed && file + 1 < files.len() {
        let advice = "it is not clear which file each tag belongs to; export it with `--tagname-format {title}_{tag}`";
        atlas.warnings.push(advice.to_owned());
    }
    Ok(())
}
