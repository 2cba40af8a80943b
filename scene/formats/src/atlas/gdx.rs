//! libGDX and Spine atlases, in the old syntax (`xy`, `size`, `orig`, `offset`) and the new one
//! (`bounds`, `offsets`).

use super::data::{Atlas, Frame, Page, Turn, scale_or_one};
use crate::Error;
use crate::error::Context;
use crate::syntax::fields::{Fields, Scalar};
use crate::syntax::text::{self, quote};

const PAGE_KEYS: [&str; 5] = ["format", "filter", "repeat", "pma", "scale"];
const REGION_KEYS: [&str; 10] =
    ["xy", "bounds", "size", "rotate", "orig", "offset", "offsets", "index", "split", "pad"];

/// A page or a region: a name, and the `key: value` lines below it.
struct Block<'a> {
    line: usize,
    name: &'a str,
    after_gap: bool,
    fields: Vec<(&'a str, &'a str)>,
}

pub fn read(text: &str) -> Result<Atlas, Error> {
    let mut atlas = Atlas { scale: 1.0, ..Atlas::default() };
    let mut open: Option<Block> = None;
    let mut after_gap = true;
    for (line, content) in text::lines(text) {
        if content.is_empty() {
            after_gap = true;
        } else if let Some(field) = field(content) {
            // Fields before the first page are a header that means nothing here.
            if let Some(block) = &mut open {
                block.fields.push(field);
                after_gap = false;
            }
        } else {
            let next = Block { line, name: content, after_gap, fields: Vec::new() };
            open.replace(next).map_or(Ok(()), |block| add(&mut atlas, &block))?;
            after_gap = false;
        }
    }
    open.map_or(Ok(()), |block| add(&mut atlas, &block))?;
    if atlas.pages.is_empty() {
        return Err(Error::Damaged("line 1: a page's file name must come first".to_owned()));
    }
    Ok(atlas)
}

/// Splits a `key: value` line. A name may hold a colon too, as `C:\ui.png` does, so an unknown key
/// counts only if its value is numbers, as a custom field's is.
fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':').map(|(key, value)| (key.trim(), value.trim()))?;
    let is_numbers = || value.split(',').all(|part| part.trim().parse::<f64>().is_ok());
    (PAGE_KEYS.contains(&key) || REGION_KEYS.contains(&key) || is_numbers()).then_some((key, value))
}

fn add(atlas: &mut Atlas, block: &Block) -> Result<(), Error> {
    let has = |key: &str| block.fields.scalar(key).is_some();
    let place = |kind| format!("line {}: {kind} {}", block.line, quote(block.name));
    // A blank line should come before each page, but edited files gain and lose them, so the keys
    // decide too.
    if !has("xy") && !has("bounds") && (block.after_gap || PAGE_KEYS.into_iter().any(has)) {
        if atlas.pages.is_empty() {
            atlas.scale = scale_or_one(block.fields.optional("scale").at(|| place("page"))?);
        }
        atlas.pages.push(page(block));
        return Ok(());
    }
    let page = atlas.pages.len().checked_sub(1);
    page.ok_or_else(|| Error::Damaged("a page's file name must come first".to_owned()))
        .and_then(|page| atlas.push(region(block, page)?))
        .at(|| place("region"))
}

fn page(block: &Block) -> Page {
    let last_word = |key| match block.fields.scalar(key) {
        Some(Scalar::Text(words)) => words.rsplit(',').next().map(str::trim),
        _ => None,
    };
    Page {
        image: block.name.to_owned(),
        premultiplied: last_word("pma") == Some("true"),
        // `filter` names the filter for shrinking, and then the one for magnifying.
        nearest: last_word("filter") == Some("Nearest"),
        pixels: None,
    }
}

fn region(block: &Block, page: usize) -> Result<Frame, Error> {
    let fields = &block.fields;
    let (corner, size) = match fields.optional("xy")? {
        Some(corner) => (corner, fields.required("size")?),
        None => fields
            .required("bounds")
            .map(|[x, y, width, height]: [u32; 4]| ([x, y], [width, height]))?,
    };
    let mut frame = Frame::plain(block.name, page, corner, size);
    if let index @ 0.. = fields.or("index", -1i64)? {
        frame.name = format!("{}_{index}", block.name);
    }
    frame.turn = match fields.scalar("rotate") {
        None | Some(Scalar::Text("false" | "0")) => Turn::Upright,
        Some(Scalar::Text("true" | "90")) => Turn::CounterClockwise,
        Some(Scalar::Text("270")) => Turn::Clockwise,
        Some(other) => {
            return Err(Error::Unsupported(format!(
                "a `rotate` of {} is not supported; pack it as rectangles, not polygons",
                quote(&other.read::<String>("rotate")?)
            )));
        }
    };
    let [left, bottom] = match fields.optional::<[f32; 4]>("offsets")? {
        Some([left, bottom, ..]) => {
            let [.., width, height] = fields.required::<[i64; 4]>("offsets")?;
            frame.set_whole([width, height].map(|side| side.max(0) as u32));
            [left, bottom]
        }
        None => {
            frame.set_whole(fields.or("orig", size)?);
            fields.or("offset", [0.0; 2])?
        }
    };
    let trimmed_away = [0, 1].map(|axis| frame.whole[axis] as f32 - size[axis] as f32);
    frame.offset = [left, trimmed_away[1] - bottom];
    // `split` is left, right, top and bottom, measured from the trimmed edges.
    frame.insets = fields.optional::<[f32; 4]>("split")?.map(|split| {
        [
            split[0] + left,
            split[2] + frame.offset[1],
            split[1] + trimmed_away[0] - left,
            split[3] + bottom,
        ]
        .map(|inset| inset.max(0.0))
    });
    Ok(frame)
}
