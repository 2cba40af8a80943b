//! Sparrow and Starling XML, and the JSON of DragonBones, which has the same fields.

use std::collections::HashMap;

use roxmltree::Node;

use super::data::{Atlas, Frame, Page, Turn, scale_or_one};
use crate::Error;
use crate::error::Context;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;
use crate::syntax::xml;

pub fn read(root: Node) -> Result<Atlas, Error> {
    // TexturePacker's generic XML has the same root element, and would read as an empty atlas.
    let has = |name| xml::children(root, name).next().is_some();
    if has("sprite") && !has("SubTexture") {
        let cause = "generic XML atlases are not supported; export it as JSON or Sparrow XML";
        return Err(Error::Unsupported(cause.to_owned()));
    }
    let mut atlas = empty_atlas(&root).at(|| xml::line(root))?;
    let mut pivots = HashMap::new();
    for node in xml::children(root, "SubTexture") {
        let name = node.attribute("name").unwrap_or_default();
        let place = || format!("{}: frame {}", xml::line(node), quote(name));
        let (mut frame, mut pivot) = frame(&node).at(place)?;
        // Adobe Animate ends the names of a symbol's frames with four digits, and writes the pivot
        // only on the first frame.
        let symbol = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if name.len() - symbol.len() >= 4 {
            let inherited = pivots.entry(&name[..name.len() - 4]).or_insert(None);
            pivot = pivot.or(*inherited);
            *inherited = pivot;
        }
        if let Some(pivot) = pivot {
            frame.set_pivot(pivot);
        }
        atlas.push(frame)?;
    }
    Ok(atlas)
}

pub fn read_json(file: &Value) -> Result<Atlas, Error> {
    let mut atlas = empty_atlas(file)?;
    for (index, entry) in file.list("SubTexture")?.iter().enumerate() {
        atlas.push(frame(entry).at(|| format!("frame {index}"))?.0)?;
    }
    Ok(atlas)
}

fn empty_atlas(root: &impl Fields) -> Result<Atlas, Error> {
    Ok(Atlas {
        pages: vec![Page { image: root.or("imagePath", String::new())?, ..Page::default() }],
        scale: scale_or_one(root.optional("scale")?),
        ..Atlas::default()
    })
}

/// Returns the frame, and its pivot in pixels if the element states one.
fn frame(node: &impl Fields) -> Result<(Frame, Option<[f32; 2]>), Error> {
    let [x, y, width, height] = node.required_each(["x", "y", "width", "height"])?;
    let (turn, size) = if node.or("rotated", false)? {
        (Turn::Clockwise, [height, width])
    } else {
        (Turn::Upright, [width, height])
    };
    let mut frame =
        Frame { turn, ..Frame::plain(&node.required::<String>("name")?, 0, [x, y], size) };
    frame.offset = node.each_or(["frameX", "frameY"], 0.0f32)?.map(|shift| 0.0 - shift);
    frame.set_whole(
        node.each_or(["frameWidth", "frameHeight"], 0_i64)?.map(|side| side.max(0) as u32),
    );
    let pivot = match (node.optional("pivotX")?, node.optional("pivotY")?) {
        (None, None) => None,
        (x, y) => Some([x, y].map(Option::unwrap_or_default)),
    };
    Ok((frame, pivot))
}
