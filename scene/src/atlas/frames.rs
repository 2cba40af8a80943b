//! An atlas as a set of named images and animations.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hitofude_formats::atlas as format;
use hitofude_formats::encoding::lossy_name;

use crate::image::AtlasIndex;
use crate::motion::{Animation, AnimationClip};
use crate::{Error, Image, Rect};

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
    pub(super) name: String,
    pub(super) index: Arc<AtlasIndex>,
    /// With their seconds.
    pub(super) frames: Vec<(Image, f32)>,
    pub(super) tags: Vec<Tag>,
    /// Each with the frames of its file.
    pub(super) slices: Vec<(Range<usize>, format::Slice)>,
    pub(super) pages: usize,
    pub(super) scale: f32,
    pub(super) warnings: Vec<String>,
}

/// A named animation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tag {
    pub name: String,
    pub frames: Vec<usize>,
    /// The seconds of each of those. It is empty if they have their own.
    pub seconds: Vec<f32>,
    /// Each has its time.
    pub events: Vec<(f32, String)>,
}

impl Atlas {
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
            Some(tag) if !tag.seconds.is_empty() => {
                return Ok(Animation::timed(
                    tag.frames
                        .iter()
                        .map(|&at| &self.frames[at].0)
                        .zip(tag.seconds.iter().copied()),
                ));
            }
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

    /// The same [animation](Self::animation) as a clip of that name, with any events that its file has.
    ///
    /// # Errors
    /// If there is no such animation.
    pub fn clip(&self, name: &str) -> Result<AnimationClip, Error> {
        let clip = AnimationClip::new(name).with_frames("", &self.animation(name)?);
        let events =
            self.tags.iter().find(|tag| tag.name == name).into_iter().flat_map(|tag| &tag.events);
        Ok(events.fold(clip, |clip, (time, event)| clip.with_event(*time, event)))
    }

    /// Where an Aseprite slice lies in one of the atlas's frames, in texels from its top left. It is `None` if that has no such slice.
    pub fn slice(&self, name: &str, frame: &Image) -> Option<Rect> {
        let index = *self.index.names.get(frame.name())?;
        let (frames, slice) = self
            .slices
            .iter()
            .find(|(frames, slice)| slice.name == name && frames.contains(&index))?;
        let [x, y, width, height] = slice.key_at(index - frames.start)?.area;
        Some(Rect::new(x, y, width, height)).filter(|it| !it.is_empty())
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

    pub(crate) fn index(&self) -> &Arc<AtlasIndex> {
        &self.index
    }
}
