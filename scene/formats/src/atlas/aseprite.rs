//! The tags and slices that Aseprite adds to a JSON atlas's `meta`. They refer to frames by their
//! order in the file.

use super::data::{Frame, Tag};
use crate::error::Context;
use crate::syntax::fields::{Fields, missing};
use crate::syntax::text::quote;
use crate::syntax::tree::{RECTANGLE, Value};
use crate::{Error, limits};

pub fn tags(meta: &Value, frame_count: usize) -> Result<Vec<Tag>, Error> {
    let (mut tags, mut total) = (Vec::new(), 0);
    for (index, entry) in meta.list("frameTags")?.iter().enumerate() {
        let name: String = entry.required("name").at(|| format!("tag {index}"))?;
        let frames = cycle(entry, frame_count).at(|| format!("tag {}", quote(&name)))?;
        total += frames.len();
        limits::check(total, limits::TAG_FRAMES, "frames in tags")?;
        tags.push(Tag { name, frames });
    }
    Ok(tags)
}

fn cycle(tag: &Value, frame_count: usize) -> Result<Vec<usize>, Error> {
    let [from, to] = tag.required_each::<u32, 2>(["from", "to"])?.map(|index| index as usize);
    if from > to || to >= frame_count {
        return Err(Error::Damaged(format!(
            "it runs from frame {from} to {to}, but the atlas has {frame_count}, counted from 0"
        )));
    }
    // The return half of a ping-pong leaves out both ends, so that neither shows twice when the
    // cycle repeats.
    let (whole, inner) = (from..=to, from + 1..to);
    Ok(match tag.or("direction", "forward".to_owned())?.as_str() {
        "forward" => whole.collect(),
        "reverse" => whole.rev().collect(),
        "pingpong" => whole.chain(inner.rev()).collect(),
        "pingpong_reverse" => whole.rev().chain(inner).collect(),
        other => {
            return Err(Error::Damaged(format!(
                "`direction` is {}, but must be forward, reverse, pingpong or pingpong_reverse",
                quote(other)
            )));
        }
    })
}

/// A slice's values from `frame` until its next key, in pixels from the untrimmed top left.
struct Key {
    frame: usize,
    pivot: Option<[f32; 2]>,
    centre: Option<[f32; 4]>,
}

/// Sets the frames' pivots from the first slice that has any. It sets a nine-slice centre only if
/// exactly one slice has one, because several such slices mark separate panels in the picture.
pub fn apply_slices(meta: &Value, frames: &mut [Frame]) -> Result<(), Error> {
    let mut slices = Vec::new();
    for slice in meta.list("slices")? {
        let name = slice.or("name", String::new())?;
        slices.push(keys(slice).at(|| format!("slice {}", quote(&name)))?);
    }
    let pivoted = slices.iter().find(|keys| keys.iter().any(|key| key.pivot.is_some()));
    let mut centred = slices.iter().filter(|keys| keys.iter().any(|key| key.centre.is_some()));
    let centred = centred.next().filter(|_| centred.next().is_none());
    for (index, frame) in frames.iter_mut().enumerate() {
        if let Some(pivot) = pivoted.and_then(|keys| key_at(keys, index)?.pivot) {
            frame.set_pivot(pivot);
        }
        if let Some(centre) = centred.and_then(|keys| key_at(keys, index)?.centre) {
            frame.set_centre(centre);
        }
    }
    Ok(())
}

fn key_at(keys: &[Key], frame: usize) -> Option<&Key> {
    keys[..keys.partition_point(|key| key.frame <= frame)].last()
}

fn keys(slice: &Value) -> Result<Vec<Key>, Error> {
    let mut keys = Vec::new();
    for key in slice.list("keys")? {
        let [left, top]: [f32; 2] =
            key.parts("bounds", ["x", "y"])?.ok_or_else(|| missing("bounds"))?;
        keys.push(Key {
            frame: key.or("frame", 0u32)? as usize,
            pivot: key.parts::<f32, 2>("pivot", ["x", "y"])?.map(|[x, y]| [left + x, top + y]),
            centre: key
                .parts::<f32, 4>("center", RECTANGLE)?
                .map(|[x, y, w, h]| [left + x, top + y, w, h]),
        });
    }
    keys.sort_by_key(|key| key.frame);
    Ok(keys)
}
