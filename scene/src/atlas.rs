//! Atlas files as sets of named images.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{UVec2, Vec2};
use hitofude_formats::Document;
use hitofude_formats::atlas::{self as format, Turn};
use hitofude_formats::encoding::lossy_name;

use crate::image::{self, AtlasIndex, Cutout, FrameInfo, Origin};
use crate::motion::Animation;
use crate::reader::{self, Reader, needed_by};
use crate::{Error, Files, Image};

/// The most files in one multipack.
const MAX_FILES: usize = 1024;

/// The frames of an atlas file.
///
/// Each frame is an [`Image`] of its own, upright and at its untrimmed size, so anything that takes
/// an image takes a frame. It carries the atlas's pivot, nine-slice insets and filter.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # std::env::set_current_dir("../assets/art").unwrap();
/// use hitofude::motion::animate;
/// use hitofude::{Atlas, Node, Scene};
///
/// let atlas = Atlas::load("battle/sheet.atlas")?;
/// let mut scene = Scene::new();
/// let fire = scene.add(scene.root(), Node::sprite(atlas.frame("flame_0")?));
/// scene.run(fire, animate(&atlas.animation("flame")?).forever());
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Atlas {
    name: String,
    index: Arc<AtlasIndex>,
    /// With their seconds.
    frames: Vec<(Image, f32)>,
    tags: Vec<format::Tag>,
    pages: usize,
    scale: f32,
    warnings: Vec<String>,
}

impl Atlas {
    /// Loads an atlas and its pages, with the other files of its multipack. The format is recognised
    /// by content: TexturePacker, Phaser or Aseprite JSON, cocos2d plist, libGDX, Spine or Sparrow.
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
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let atlas = Self::read(&path, &mut reader)?;
        Ok(Self { warnings: reader.warnings, ..atlas })
    }

    /// The frame of this name. Where a name repeats, the later ones are `name#2`, `name#3` and so on.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn frame(&self, name: &str) -> Result<Image, Error> {
        self.get(name).or_else(|| self.get(&lossy_name(name)?)).cloned().ok_or_else(|| {
            Error::not_found(
                format!("{} has no frame", self.name),
                name,
                self.frames().map(Image::name),
            )
        })
    }

    /// Every frame, in the file's order. [`Image::name`] gives its name.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &Image> {
        self.frames.iter().map(|(image, _)| image)
    }

    /// The animation with this tag. Failing that, the frames that are named `name` and then a number,
    /// such as `walk_1.png`, in the order of those numbers. Frames with no stated time last 0.1 s.
    ///
    /// # Errors
    /// If there is neither.
    pub fn animation(&self, name: &str) -> Result<Animation, Error> {
        let indices = match self.tags.iter().find(|tag| tag.name == name) {
            Some(tag) => tag.frames.clone(),
            None => {
                let number = |image: &Image| {
                    let rest =
                        image.name().strip_prefix(name)?.trim_start_matches(['_', '-', ' ', '/']);
                    rest.split('.').next()?.parse::<u64>().ok()
                };
                let numbered =
                    self.frames().enumerate().filter_map(|(at, image)| Some((number(image)?, at)));
                let mut numbered: Vec<_> = numbered.collect();
                numbered.sort_unstable();
                numbered.into_iter().map(|(_, at)| at).collect()
            }
        };
        if indices.is_empty()
            && let Some(Ok(animation)) = lossy_name(name).map(|lossy| self.animation(&lossy))
        {
            return Ok(animation);
        }
        match indices.is_empty() {
            true => Err(Error::not_found(
                format!("{} has no animation", self.name),
                name,
                self.animation_names(),
            )),
            false => Ok(Animation::timed(indices.into_iter().map(|at| self.frames[at].clone()))),
        }
    }

    /// A copy in which every frame has a [normal map](Image::with_normal_map). `sheet` is laid out as the
    /// atlas's page is.
    ///
    /// # Errors
    /// If the atlas has several pages, or `sheet` has another size.
    pub fn with_normal_map(&self, sheet: &Image) -> Result<Self, Error> {
        self.with_frames(|frame| frame.with_normal_map(sheet))
    }

    /// The same for an [emissive map](Image::with_emissive_map).
    ///
    /// # Errors
    /// As [`with_normal_map`](Self::with_normal_map).
    pub fn with_emissive_map(&self, sheet: &Image) -> Result<Self, Error> {
        self.with_frames(|frame| frame.with_emissive_map(sheet))
    }

    fn with_frames(&self, change: impl Fn(&Image) -> Result<Image, Error>) -> Result<Self, Error> {
        if self.pages > 1 {
            let cause = "it has several pages, so give each frame the sheet of its own page";
            return Err(Error::asset(Path::new(&self.name), cause));
        }
        let frames = self.frames.iter().map(|(frame, seconds)| Ok((change(frame)?, *seconds)));
        Ok(Self { frames: frames.collect::<Result<_, Error>>()?, ..self.clone() })
    }

    /// The names of the tagged animations.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(|tag| &*tag.name)
    }

    /// The scale that the file states. It is not applied.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// What had to be guessed, such as a page whose stated name is stale.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The tags, and the names of numbered frames without their numbers.
    pub(crate) fn animation_names(&self) -> impl Iterator<Item = &str> {
        let stems = self.frames().filter_map(|frame| {
            let stem = frame.name().split('.').next()?;
            let word = stem.trim_end_matches(|it: char| it.is_ascii_digit());
            (word != stem).then(|| word.trim_end_matches(['_', '-', ' ', '/']))
        });
        self.tags().chain(stems)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Image> {
        self.index.names.get(name).map(|&at| &self.frames[at].0)
    }

    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        reader.read_document(path, Self::from_document)
    }

    pub(crate) fn from_document(
        path: &Path,
        document: &Document,
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        let mut files = multipack(path, document, reader)?;
        let (mut names, mut tags, mut repeats) = (HashMap::new(), Vec::new(), HashMap::new());
        for (_, file) in &mut files {
            let first = names.len();
            for frame in &mut file.frames {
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
            tags.append(&mut file.tags);
        }
        let index = Arc::new(AtlasIndex { file: reader.locate(path), names });
        let mut frames = Vec::new();
        for (path, file) in &files {
            let mut pages = Vec::new();
            for page in &file.pages {
                // With several pages, the atlas's own name would be the wrong picture for most.
                let found = reader.find(path, &page.image, file.pages.len() == 1)?;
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
        Ok(Self { name, index, frames, tags, pages, scale, warnings: Vec::new() })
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
