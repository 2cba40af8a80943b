//! TexturePacker's JSON, as a hash or an array, with what Phaser and PixiJS add to it.

use std::collections::HashMap;

use super::data::{Atlas, Frame, Page, Tag, Turn, says_premultiplied, scale_or_one};
use super::{aseprite, polygons};
use crate::Error;
use crate::error::Context;
use crate::syntax::fields::{Fields, missing};
use crate::syntax::text::quote;
use crate::syntax::tree::{RECTANGLE, Value};

pub fn read(file: &Value) -> Result<Atlas, Error> {
    let meta = file.get("meta").unwrap_or(&Value::Null);
    // Each page has a table that names its image, and one that holds its frames.
    let pages: Vec<(&Value, &Value)> = match (file.get("frames"), file.list("textures")?) {
        (Some(_), _) => vec![(meta, file)],
        (None, []) => {
            return Err(Error::Unsupported("not an atlas: no `frames` or `textures`".to_owned()));
        }
        (None, textures) => textures.iter().map(|texture| (texture, texture)).collect(),
    };
    let scale = scale_or_one(pages[0].0.optional("scale")?.or(meta.optional("scale")?));
    let mut atlas = Atlas { scale, ..Atlas::default() };
    let mut all_entries = Vec::new();
    for (page, (header, body)) in pages.into_iter().enumerate() {
        atlas.pages.push(Page {
            image: header.or("image", String::new())?,
            premultiplied: says_premultiplied([header, meta])?,
            ..Page::default()
        });
        for (name, entry) in entries(body).at(|| format!("page {page}"))? {
            atlas.push(frame(&name, page, entry).at(|| format!("frame {}", quote(&name)))?)?;
            all_entries.push(entry);
        }
    }
    let outlines =
        all_entries.iter().map(|entry| entry.get("verticesUV").or(entry.get("vertices")));
    polygons::check(&atlas.frames, &Vec::from_iter(outlines))?;
    atlas.related = meta.scalars("related_multi_packs")?;
    aseprite::complete_export(meta, &all_entries, &mut atlas)?;
    add_animations(file, &mut atlas)?;
    Ok(atlas)
}

fn entries(body: &Value) -> Result<Vec<(String, &Value)>, Error> {
    match body.get("frames").ok_or_else(|| missing("frames"))? {
        Value::Table(entries) => Ok(entries.iter().map(|(name, e)| (name.clone(), e)).collect()),
        Value::List(entries) => (0..)
            .zip(entries)
            .map(|(index, e)| Ok((e.required("filename").at(|| format!("frame {index}"))?, e)))
            .collect(),
        _ => Err(Error::Damaged("`frames` must be an object or a list".to_owned())),
    }
}

fn frame(name: &str, page: usize, entry: &Value) -> Result<Frame, Error> {
    let [x, y, width, height] = entry.parts("frame", RECTANGLE)?.ok_or_else(|| missing("frame"))?;
    let mut frame = Frame::plain(name, page, [x, y], [width, height]);
    if entry.or("rotated", false)? {
        frame.turn = Turn::Clockwise;
    }
    frame.offset = entry.parts("spriteSourceSize", ["x", "y"])?.unwrap_or_default();
    frame.set_whole(entry.parts("sourceSize", ["w", "h"])?.unwrap_or_default());
    frame.pivot = entry.parts("anchor", ["x", "y"])?.or(entry.parts("pivot", ["x", "y"])?);
    if let Some(borders) = entry.parts::<f32, 4>("borders", ["left", "top", "right", "bottom"])? {
        frame.insets = Some(borders.map(|border| border.max(0.0)));
    } else if let Some(centre) = entry.parts("scale9Borders", RECTANGLE)? {
        frame.set_centre(centre);
    }
    let milliseconds = entry.optional::<f32>("duration")?;
    frame.seconds = milliseconds.map(|time| time / 1000.0).filter(|&time| time > 0.0);
    Ok(frame)
}

/// Adds a tag for each of PixiJS's `animations`, which list their frames by name.
fn add_animations(file: &Value, atlas: &mut Atlas) -> Result<(), Error> {
    let Some(Value::Table(animations)) = file.get("animations") else { return Ok(()) };
    let indices: HashMap<&str, usize> =
        atlas.frames.iter().enumerate().rev().map(|(i, frame)| (&*frame.name, i)).collect();
    let mut tags = Vec::new();
    'animations: for (name, members) in animations {
        let damaged = |cause: &str| Error::Damaged(format!("animation {}: {cause}", quote(name)));
        let Value::List(members) = members else { return Err(damaged("it must be a list")) };
        let mut frames = Vec::new();
        for member in members {
            let Value::Text(member) = member else { return Err(damaged("it must list names")) };
            match indices.get(member.as_str()) {
                Some(&index) => frames.push(index),
                // The frame may be in another file of the multipack. A tag cannot refer to that, so
                // the whole animation is left out.
                None if !atlas.related.is_empty() => continue 'animations,
                None => return Err(damaged(&format!("there is no frame {}", quote(member)))),
            }
        }
        tags.extend((!frames.is_empty()).then(|| Tag::new(name, frames)));
    }
    tags.into_iter().try_for_each(|tag| atlas.push_tag(tag))
}
