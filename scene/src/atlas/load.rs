//! Loading an atlas with its pages and its other files, and cutting out its frames.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{UVec2, Vec2};
use hitofude_formats::atlas::{self as format, Turn};
use hitofude_formats::{Document, Kind, animations};

use super::frames::{Atlas, Tag};
use crate::image::{self, AtlasIndex, Cutout, FrameInfo, Origin};
use crate::motion::Animation;
use crate::reader::{self, Reader, needed_by};
use crate::{Error, Files, Image};

/// The most files in one multipack.
const MAX_FILES: usize = 1024;

impl Atlas {
    /// Loads an atlas and its pages, with the other files of its multipack. The format is recognised
    /// by content: TexturePacker, Phaser, Aseprite or DragonBones JSON, an `.aseprite` file, cocos2d plist, libGDX, Spine or Sparrow.
    /// A cocos2d animation plist gives the frames of the sheets that it names, with its animations as tags.
    ///
    /// # Errors
    /// If it or a page is missing, damaged, unsupported or over the [limits](crate::limits).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_animations_from(files, path, [])
    }

    /// Loads a cocos2d animation plist that names no sheets, over the frames of `sheets`. The result has those frames, and the
    /// animations as its tags.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if none of its frames is found.
    pub fn load_animations<'a>(
        path: impl AsRef<Path>,
        sheets: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, Error> {
        Self::load_animations_from(&Files::disk(), path, sheets)
    }

    /// As [`load_animations`](Self::load_animations), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load_animations`](Self::load_animations).
    pub fn load_animations_from<'a>(
        files: &Files,
        path: impl AsRef<Path>,
        sheets: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let atlas = Self::read(&path, &Vec::from_iter(sheets), &mut reader)?;
        Ok(Self { warnings: reader.warnings, ..atlas })
    }

    /// A file of animations takes from `earlier` the frames that its own sheets lack.
    pub(crate) fn read(path: &Path, earlier: &[&Self], reader: &mut Reader) -> Result<Self, Error> {
        reader.read_document(path, |path, document, reader| match document.kind() {
            Kind::Animations => Self::from_animations(path, document, earlier, reader),
            _ => Self::from_document(path, document, reader),
        })
    }

    pub(crate) fn from_document(
        path: &Path,
        document: &Document,
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        let mut files = multipack(path, document, reader)?;
        let (mut names, mut tags, mut repeats) = (HashMap::new(), Vec::new(), HashMap::new());
        let mut slices = Vec::new();
        for (path, file) in &mut files {
            let first = names.len();
            file.warnings.iter().for_each(|warning| reader.warn(path, warning));
            slices.extend(
                file.slices.drain(..).map(|slice| (first..first + file.frames.len(), slice)),
            );
            for frame in &mut file.frames {
                if file.pages[frame.page].pixels.is_some() {
                    frame.name = format!(
                        "{}_{}",
                        path.file_stem().unwrap_or_default().display(),
                        frame.name
                    );
                }
                let stated = frame.name.clone();
                while names.contains_key(&frame.name) {
                    let count: &mut u32 = repeats.entry(stated.clone()).or_insert(1);
                    *count += 1;
                    frame.name = format!("{stated}#{count}");
                }
                if frame.name != stated && stated.contains(char::REPLACEMENT_CHARACTER) {
                    reader
                        .warn(path, format!("several frames read as {stated:?}; using the first"));
                }
                names.insert(frame.name.clone(), names.len());
            }
            file.tags.iter_mut().flat_map(|tag| &mut tag.frames).for_each(|at| *at += first);
            tags.extend(file.tags.drain(..).map(|it| Tag {
                name: it.name,
                frames: it.frames,
                ..Tag::default()
            }));
        }
        let index = Arc::new(AtlasIndex::new(reader.locate(path), names));
        let mut frames = Vec::new();
        for (path, file) in &mut files {
            let (mut pages, is_single) = (Vec::new(), file.pages.len() == 1);
            for page in &mut file.pages {
                if let Some(pixels) = page.pixels.take() {
                    pages.push(Image::from_rgba(
                        &path.display().to_string(),
                        pixels.size,
                        pixels.rgba,
                    )?);
                    continue;
                }
                // With several pages, the atlas's own name would be the wrong picture for most.
                let found = reader.find(path, &page.image, is_single)?;
                let image = if page.premultiplied {
                    premultiplied(&found, reader)
                } else {
                    reader.image(&found)
                };
                pages.push(image.map_err(needed_by(path))?);
            }
            for frame in &file.frames {
                let (page, nearest) = (&pages[frame.page], file.pages[frame.page].nearest);
                let image = cut_out(frame, page, nearest, &index, path, reader)?;
                frames.push((image, frame.seconds.unwrap_or(Animation::FRAME_SECONDS)));
            }
        }
        let (name, scale) = (path.display().to_string(), files[0].1.scale);
        let pages = files.iter().map(|(_, file)| file.pages.len()).sum();
        Ok(Self { name, index, frames, tags, slices, pages, scale, warnings: Vec::new() })
    }

    /// Reads a cocos2d animation plist, with the sheets that it names.
    pub(crate) fn from_animations(
        path: &Path,
        document: &Document,
        earlier: &[&Self],
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        let file = animations::read(document).map_err(|error| Error::format(path, error))?;
        file.warnings.iter().for_each(|warning| reader.warn(path, warning));
        let mut sheets = Vec::new();
        for written in BTreeSet::from_iter(&file.sheets) {
            let found = reader.find(path, written, false)?;
            sheets
                .push(reader.read_document(&found, Self::from_document).map_err(needed_by(path))?);
        }
        let (mut names, mut frames) = (HashMap::new(), Vec::new());
        for frame in sheets.iter().chain(earlier.iter().copied()).flat_map(|sheet| &sheet.frames) {
            names.entry(frame.0.name().to_owned()).or_insert_with(|| {
                frames.push(frame.clone());
                frames.len() - 1
            });
        }
        let (mut tags, mut missing) = (Vec::new(), None);
        for (name, steps) in file.animations {
            let (mut tag, mut time) = (Tag { name, ..Tag::default() }, 0.0);
            for step in steps {
                let Some(&frame) = names.get(&step.frame) else {
                    reader.warn(
                        path,
                        format!("no sheet has the frame {:?}, so it is left out", step.frame),
                    );
                    missing.get_or_insert(step.frame);
                    continue;
                };
                tag.events.extend(step.events.into_iter().map(|event| (time, event)));
                tag.frames.push(frame);
                tag.seconds.push(step.seconds);
                time += step.seconds.max(0.0);
            }
            tags.extend((!tag.frames.is_empty()).then_some(tag));
        }
        if let Some(frame) = missing.filter(|_| tags.is_empty()) {
            let advice =
                "list its sheets before it in `atlases`, or give them to `Atlas::load_animations`";
            return Err(Error::asset(
                path,
                format!("none of its frames was found, such as {frame:?}; {advice}"),
            ));
        }
        let (name, index) =
            (path.display().to_string(), Arc::new(AtlasIndex::new(reader.locate(path), names)));
        let pages = sheets.iter().chain(earlier.iter().copied()).map(|sheet| sheet.pages).sum();
        Ok(Self {
            name,
            index,
            frames,
            tags,
            slices: Vec::new(),
            pages,
            scale: 1.0,
            warnings: Vec::new(),
        })
    }
}

/// The atlas at `path`, and then those that it links to, each once.
fn multipack(
    path: &Path,
    document: &Document,
    reader: &mut Reader,
) -> Result<Vec<(PathBuf, format::Atlas)>, Error> {
    let (mut waiting, mut seen) = (VecDeque::from([path.to_owned()]), HashSet::new());
    let read = |path: &Path, document: &Document, _: &mut Reader| {
        format::read(document).map_err(|error| Error::format(path, error))
    };
    let mut files = Vec::new();
    while let Some(path) = waiting.pop_front() {
        if !seen.insert(reader.locate(&path)) {
            continue;
        }
        let file = match files.is_empty() {
            true => read(&path, document, reader)?,
            false => reader.read_document(&path, read)?,
        };
        if seen.len().max(file.related.len()) > MAX_FILES {
            return Err(Error::asset(&path, format!("its multipack has over {MAX_FILES} files")));
        }
        for written in &file.related {
            match reader.find(&path, written, false) {
                Ok(related) => waiting.push_back(related),
                Err(_) => {
                    seen.insert(reader.locate(&reader::beside(&path, written)));
                    reader.warn(&path, format!("{written:?}, of the same multipack, was not found"))
                }
            }
        }
        files.push((path, file));
    }
    Ok(files)
}

/// Loads a page that its atlas says is premultiplied, whatever the image file says.
fn premultiplied(page: &Path, reader: &mut Reader) -> Result<Image, Error> {
    let mut decoded = reader.decode(page)?;
    decoded.premultiplied = true;
    Ok(Image::from_decoded(page.display().to_string(), Origin::Memory, decoded))
}

fn cut_out(
    frame: &format::Frame,
    page: &Image,
    nearest: bool,
    index: &Arc<AtlasIndex>,
    path: &Path,
    reader: &mut Reader,
) -> Result<Image, Error> {
    let (corner, size, offset) =
        (UVec2::from(frame.corner), UVec2::from(frame.size), Vec2::from(frame.offset));
    let whole = UVec2::from(frame.whole).max(size).max(UVec2::ONE);
    image::check_size(&format!("frame {:?}", frame.name), whole).map_err(needed_by(path))?;
    reader.count_pixels(path, size)?;
    let on_page = if frame.turn == Turn::Upright { size } else { UVec2::new(size.y, size.x) };
    if corner.saturating_add(on_page).cmpgt(page.size()).any() {
        reader.warn(path, format!("the frame {:?} reaches beyond {}", frame.name, page.name()));
    }
    let place = offset.as_uvec2().min(whole - size);
    let cutout = Cutout { page_size: page.size(), corner, size, turn: frame.turn };
    let frame_info = FrameInfo {
        pivot: frame.pivot.map(Vec2::from),
        insets: frame.insets,
        nearest,
        subtexel_offset: offset - place.as_vec2(),
        cutout: Some(cutout),
    };
    let origin = Origin::Atlas(Arc::clone(index));
    Ok(Image::from_fn(frame.name.clone(), origin, whole, (place, size), frame_info, |at| {
        page.texel(cutout.on_page(at))
    }))
}
