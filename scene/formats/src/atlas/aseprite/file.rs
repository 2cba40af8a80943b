//! `.aseprite` files. Each frame becomes a page of its own, and is named by its index.

use std::collections::HashMap;

use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::slice::{self, SliceChunk};
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection};
use aseprite_loader::binary::header::parse_header;

use super::flatten::Painter;
use super::slices;
use super::tags::Stated;
use crate::atlas::data::{Atlas, Frame, Page, Slice, SliceKey, Tag};
use crate::error::Context;
use crate::syntax::text::quote;
use crate::{Error, limits};

/// The types of the chunks that are read. The others hold nothing that shows.
const OLD_PALETTES: [u16; 2] = [0x0004, 0x0011];
const PALETTE: u16 = 0x2019;
const PARSED: [u16; 5] = [0x2004, 0x2005, 0x2018, 0x2022, 0x2023];

/// What has been read so far.
struct Sprite<'a> {
    painter: Painter<'a>,
    has_new_palette: bool,
    /// By frame and layer.
    cels: HashMap<[u16; 2], CelChunk<'a>>,
    tags: Vec<Stated>,
    slices: Vec<Slice>,
}

pub fn read(bytes: &[u8]) -> Result<Atlas, Error> {
    let (mut rest, header) = parse_header(bytes).map_err(|_| broken("its header"))?;
    let size = [header.width, header.height].map(u32::from);
    if header.color_depth.pixel_size().is_none() || size.contains(&0) {
        return Err(broken("its size or its colour depth"));
    }
    let pixels = (size[0] as usize * size[1] as usize).saturating_mul(header.frames.into());
    limits::check(pixels, limits::PAINTED_PIXELS, "pixels in all the frames and cels")?;
    let mut atlas = Atlas { scale: 1.0, ..Atlas::default() };
    if header.pixel_width != header.pixel_height && header.pixel_width.min(header.pixel_height) > 0
    {
        atlas.warnings.push(format!(
            "its pixels are {}:{}, and are drawn square; scale the node",
            header.pixel_width, header.pixel_height
        ));
    }
    let (frames, (cels, tags, slices)) = (header.frames, Default::default());
    let mut sprite =
        Sprite { painter: Painter::new(header), has_new_palette: false, cels, tags, slices };
    for index in 0..frames {
        let mut read = || {
            let (frame, chunks) = take_part(&mut rest, 16)?.split_at(16);
            let layers = sprite.add_chunks(index, chunks)?;
            Ok((
                word(frame, 8)?,
                sprite.painter.paint(with_sources(&sprite.cels, index, &layers)?)?,
            ))
        };
        let (milliseconds, pixels) = read().at(|| format!("frame {index}"))?;
        let seconds = (milliseconds > 0).then(|| f32::from(milliseconds) / 1000.0);
        atlas.push(Frame {
            seconds,
            ..Frame::plain(&index.to_string(), index.into(), [0; 2], size)
        })?;
        atlas.pages.push(Page { pixels: Some(pixels), ..Page::default() });
    }
    for tag in &sprite.tags {
        if *tag.frames.end() >= atlas.frames.len() {
            return Err(Error::Damaged(format!(
                "tag {}: it reaches beyond the last frame",
                quote(&tag.name)
            )));
        }
        atlas.push_tag(Tag::new(&tag.name, tag.play(tag.frames.clone())?))?;
    }
    slices::apply(sprite.slices, &mut atlas);
    Ok(atlas)
}

fn broken(what: &str) -> Error {
    Error::Damaged(format!("{what} is cut short or broken"))
}

fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Result<[u8; N], Error> {
    bytes.get(at..).and_then(|rest| rest.first_chunk()).copied().ok_or_else(|| broken("it"))
}

fn word(bytes: &[u8], at: usize) -> Result<u16, Error> {
    bytes_at(bytes, at).map(u16::from_le_bytes)
}

/// Splits off a frame or a chunk, which starts with its own length and has at least `least` bytes.
fn take_part<'a>(rest: &mut &'a [u8], least: usize) -> Result<&'a [u8], Error> {
    let length = u32::from_le_bytes(bytes_at(rest, 0)?) as usize;
    rest.split_off(..length).filter(|_| length >= least).ok_or_else(|| broken("it"))
}

/// Each cel of a frame, with the one that has its pixels.
fn with_sources<'a, 'b>(
    cels: &'a HashMap<[u16; 2], CelChunk<'b>>,
    frame: u16,
    layers: &[u16],
) -> Result<Vec<(&'a CelChunk<'b>, &'a CelChunk<'b>)>, Error> {
    let with_source = |&layer: &u16| {
        let cel = &cels[&[frame, layer]];
        let CelContent::LinkedCel { frame_position } = cel.content else { return Ok((cel, cel)) };
        let source = cels.get(&[frame_position, layer]);
        Ok((
            cel,
            source.ok_or_else(|| {
                Error::Damaged(format!("a cel is linked to frame {frame_position}, which has none"))
            })?,
        ))
    };
    layers.iter().map(with_source).collect()
}

impl<'a> Sprite<'a> {
    /// Returns the layers that have a cel in this frame.
    fn add_chunks(&mut self, frame: u16, mut chunks: &'a [u8]) -> Result<Vec<u16>, Error> {
        let mut layers = Vec::new();
        while !chunks.is_empty() {
            let chunk = take_part(&mut chunks, 6)?;
            match word(chunk, 4)? {
                PALETTE => self.add_palette(&chunk[6..])?,
                kind if OLD_PALETTES.contains(&kind) && !self.has_new_palette => self
                    .add_old_palette(&chunk[6..], if kind == OLD_PALETTES[0] { 255 } else { 63 })?,
                kind if PARSED.contains(&kind) => match parse_chunk(chunk)
                    .map_err(|_| broken(&format!("a chunk of the type {kind:#06x}")))?
                    .1
                {
                    Chunk::Layer(layer) => self.painter.add_layer(&layer)?,
                    Chunk::Cel(cel) => {
                        layers.push(cel.layer_index);
                        self.cels.insert([frame, cel.layer_index], cel);
                    }
                    Chunk::Tags(chunk) => self.tags.extend(chunk.tags.iter().map(stated)),
                    Chunk::Slice(chunk) => self.slices.push(read_slice(&chunk)),
                    Chunk::Tileset(tileset) => {
                        self.painter.tilesets.push(tileset);
                        limits::check(
                            self.painter.tilesets.len(),
                            limits::LINKED_FILES,
                            "tilesets",
                        )?;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        Ok(layers)
    }

    /// The parser would refuse a palette of over 256 colours, and one that changes only some.
    fn add_palette(&mut self, chunk: &[u8]) -> Result<(), Error> {
        let [first, last] =
            [bytes_at(chunk, 4)?, bytes_at(chunk, 8)?].map(|it| u32::from_le_bytes(it) as usize);
        let mut at = 20;
        for color in self.painter.palette.iter_mut().take(last.saturating_add(1)).skip(first) {
            *color = bytes_at(chunk, at + 2)?;
            let is_named = word(chunk, at)? & 1 == 1;
            at += 6 + if is_named { 2 + usize::from(word(chunk, at + 6)?) } else { 0 };
        }
        self.has_new_palette = true;
        Ok(())
    }

    /// It is runs of colours whose channels go up to `most`. Each run starts with a number to skip and its length.
    fn add_old_palette(&mut self, chunk: &[u8], most: u16) -> Result<(), Error> {
        let (mut index, mut at) = (0, 2);
        for _ in 0..word(chunk, 0)? {
            let [skipped, count] = bytes_at(chunk, at)?;
            (index, at) = (index + usize::from(skipped), at + 2);
            for _ in 0..=count.wrapping_sub(1) {
                let [red, green, blue] =
                    bytes_at(chunk, at)?.map(|it| (u16::from(it) * 255 / most) as u8);
                self.painter.palette[index % 256] = [red, green, blue, 255];
                (index, at) = (index + 1, at + 3);
            }
        }
        Ok(())
    }
}

fn stated(tag: &tags::Tag) -> Stated {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    Stated {
        name: tag.name.to_owned(),
        frames: usize::from(*tag.frames.start())..=usize::from(*tag.frames.end()),
        is_reversed: matches!(tag.animation_direction, Reverse | PingPongReverse),
        is_ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
        repeat: tag.animation_repeat.into(),
    }
}

fn read_slice(chunk: &SliceChunk) -> Slice {
    let key = |key: &slice::SliceKey| SliceKey {
        frame: key.frame_number as usize,
        area: [key.x as f32, key.y as f32, key.width as f32, key.height as f32],
        pivot: key.pivot.as_ref().map(|it| [it.x as f32, it.y as f32]),
        centre: key
            .nine_patch
            .as_ref()
            .map(|it| [it.x as f32, it.y as f32, it.width as f32, it.height as f32]),
    };
    Slice { name: chunk.name.to_owned(), keys: chunk.slice_keys.iter().map(key).collect() }
}
