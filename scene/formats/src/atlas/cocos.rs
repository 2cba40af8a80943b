//! cocos2d sprite-frame plists, formats 0 to 3.

use super::data::{Atlas, Frame, Page, Turn, says_premultiplied, scale_or_one};
use super::polygons;
use crate::Error;
use crate::error::Context;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;

pub fn read(file: &Value) -> Result<Atlas, Error> {
    let Some(Value::Table(entries)) = file.get("frames") else {
        return Err(Error::Damaged("`frames` must be a <dict>".to_owned()));
    };
    let metadata = file.get("metadata").unwrap_or(&Value::Null);
    if let format @ 4.. = metadata.or("format", 0u32)? {
        let cause = format!("plist atlas format {format} is not supported; export format 0 to 3");
        return Err(Error::Unsupported(cause));
    }
    let scale = scale_or_one(metadata.optional("scale")?);
    let target = metadata.get("target").unwrap_or(&Value::Null);
    let page = Page {
        image: image(metadata, target)?,
        premultiplied: says_premultiplied([metadata, target])?,
        ..Page::default()
    };
    let mut atlas = Atlas { pages: vec![page], scale, ..Atlas::default() };
    let mut outlines = Vec::new();
    for (name, entry) in entries {
        add(&mut atlas, name, entry).at(|| format!("frame {}", quote(name)))?;
        outlines.resize(atlas.frames.len(), entry.get("verticesUV").or(entry.get("vertices")));
    }
    polygons::check(&atlas.frames, &outlines)?;
    Ok(atlas)
}

fn image(metadata: &Value, target: &Value) -> Result<String, Error> {
    for key in ["textureFileName", "realTextureFileName"] {
        if let Some(name) = metadata.optional::<String>(key)?.filter(|name| !name.is_empty()) {
            return Ok(name);
        }
    }
    // Zwoptex keeps the name in two parts.
    let stem = target.or("textureFileName", String::new())?;
    let extension = target.or("textureFileExtension", String::new())?;
    Ok(if stem.is_empty() || stem.ends_with(&extension) { stem } else { stem + &extension })
}

fn add(atlas: &mut Atlas, name: &str, entry: &Value) -> Result<(), Error> {
    let nameless = frame(entry)?;
    atlas.push(Frame { name: name.to_owned(), ..nameless.clone() })?;
    for alias in entry.list("aliases")? {
        atlas.push(Frame { name: alias.as_scalar().read("aliases")?, ..nameless.clone() })?;
    }
    Ok(())
}

/// Reads a frame according to the keys that it has, since the stated format may be missing or
/// wrong.
fn frame(entry: &Value) -> Result<Frame, Error> {
    let ([x, y, width, height], shift, whole): ([u32; 4], Option<[f32; 2]>, Option<[u32; 2]>) =
        if let Some([x, y, width, height]) = entry.optional::<[u32; 4]>("textureRect")? {
            // For a rotated frame, Zwoptex writes the size on the page here, and TexturePacker the upright one.
            let upright =
                entry.optional::<[u32; 2]>("spriteSize")?.filter(|&size| size == [height, width]);
            let [width, height] = upright.unwrap_or([width, height]);
            (
                [x, y, width, height],
                entry.optional("spriteOffset")?,
                entry.optional("spriteSourceSize")?,
            )
        } else if entry.get("x").is_some() || entry.get("width").is_some() {
            // Old tools write the original size with either sign.
            let whole = entry.each_or(["originalWidth", "originalHeight"], 0i64)?;
            (
                entry.required_each(["x", "y", "width", "height"])?,
                Some(entry.each_or(["offsetX", "offsetY"], 0.0)?),
                Some(whole.map(|side| side.unsigned_abs() as u32)),
            )
        } else {
            (entry.required("frame")?, entry.optional("offset")?, entry.optional("sourceSize")?)
        };
    let mut frame = Frame::plain("", 0, [x, y], [width, height]);
    if entry.or("rotated", false)? || entry.or("textureRotated", false)? {
        frame.turn = Turn::Clockwise;
    }
    frame.set_whole(whole.unwrap_or_default());
    // The file's offset runs from the untrimmed centre to the trimmed centre. Both it and the
    // anchor have y up.
    let [right, up] = shift.unwrap_or_default();
    let trimmed_away =
        [0, 1].map(|axis| (frame.whole[axis] as f32 - frame.size[axis] as f32) / 2.0);
    frame.offset = [trimmed_away[0] + right, trimmed_away[1] - up];
    frame.pivot = entry.optional::<[f32; 2]>("anchor")?.map(|[x, y]| [x, 1.0 - y]);
    Ok(frame)
}
