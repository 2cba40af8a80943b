//! The plain data that every atlas format is read into.

use crate::syntax::fields::Fields;
use crate::{Error, limits};

/// One atlas file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    /// The images that hold the frames.
    pub pages: Vec<Page>,
    /// The frames, in the file's order.
    pub frames: Vec<Frame>,
    /// The named animations, from Aseprite or PixiJS.
    pub tags: Vec<Tag>,
    /// Other files of the same multipack, as written. They may link back to this one.
    pub related: Vec<String>,
    /// The scale that the file states, else 1.
    pub scale: f32,
    /// The named areas, from Aseprite.
    pub slices: Vec<Slice>,
    /// What was guessed or left out.
    pub warnings: Vec<String>,
    /// The frames of all the tags.
    pub(super) tag_frames: usize,
}

/// One image of an atlas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// The image as the file names it; empty if it names none.
    pub image: String,
    /// Whether the file says that the image's colours are already multiplied by their alpha.
    pub premultiplied: bool,
    /// Whether the file asks for nearest filtering when the image is magnified.
    pub nearest: bool,
    /// The image itself, if the file holds it.
    pub pixels: Option<Pixels>,
}

/// A picture that is in the atlas's own file.
#[derive(Clone, Debug, PartialEq)]
pub struct Pixels {
    /// Its width and height, which are not 0.
    pub size: [u32; 2],
    /// With straight alpha, in rows from the top.
    pub rgba: Vec<u8>,
}

/// A named area that may move from frame to frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    /// Its name.
    pub name: String,
    /// In order of their frames.
    pub keys: Vec<SliceKey>,
}

/// A slice's values from `frame` until its next key.
#[derive(Clone, Debug, PartialEq)]
pub struct SliceKey {
    /// An index into [`Atlas::frames`].
    pub frame: usize,
    /// Its left, top, width and height, in pixels from the untrimmed top left.
    pub area: [f32; 4],
    /// From the top left of `area`.
    pub pivot: Option<[f32; 2]>,
    /// The part that stretches, likewise.
    pub centre: Option<[f32; 4]>,
}

impl Slice {
    /// The key that applies to a frame.
    pub fn key_at(&self, frame: usize) -> Option<&SliceKey> {
        self.keys[..self.keys.partition_point(|key| key.frame <= frame)].last()
    }
}

/// How a frame is stored on its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Stored the way it is shown.
    Upright,
    /// Turned a quarter clockwise.
    Clockwise,
    /// Turned a quarter counter-clockwise.
    CounterClockwise,
}

/// A picture in an atlas.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// A libGDX or Spine region with `index` N ≥ 0 is `name_N`. Names may repeat.
    pub name: String,
    /// A valid index into [`Atlas::pages`].
    pub page: usize,
    /// The top left of the stored texels on the page.
    pub corner: [u32; 2],
    /// The trimmed size when upright. It may be 0.
    pub size: [u32; 2],
    /// How the frame is rotated on its page.
    pub turn: Turn,
    /// The trimmed picture's top left, in pixels from the untrimmed top left. It may be a half
    /// pixel.
    pub offset: [f32; 2],
    /// The untrimmed size.
    pub whole: [u32; 2],
    /// The pivot, as a fraction of `whole` from the top left.
    pub pivot: Option<[f32; 2]>,
    /// Nine-slice insets from the untrimmed edges: left, top, right, bottom.
    pub insets: Option<[f32; 4]>,
    /// How long it is shown in an animation.
    pub seconds: Option<f32>,
}

impl Frame {
    /// An upright, untrimmed frame.
    pub(super) fn plain(name: &str, page: usize, corner: [u32; 2], size: [u32; 2]) -> Self {
        Self {
            name: name.to_owned(),
            page,
            corner,
            size,
            turn: Turn::Upright,
            offset: [0.0; 2],
            whole: size,
            pivot: None,
            insets: None,
            seconds: None,
        }
    }

    /// Sets the untrimmed size, unless a side is 0, which packers write when they do not know it.
    pub(super) fn set_whole(&mut self, whole: [u32; 2]) {
        if !whole.contains(&0) {
            self.whole = whole;
        }
    }

    /// Sets the pivot from `point`, in pixels from the untrimmed top left.
    pub(super) fn set_pivot(&mut self, point: [f32; 2]) {
        self.pivot = Some([0, 1].map(|axis| point[axis] / self.whole[axis].max(1) as f32));
    }

    /// Sets the nine-slice insets from the rectangle that stretches, in pixels from the untrimmed
    /// top left.
    pub(super) fn set_centre(&mut self, [x, y, width, height]: [f32; 4]) {
        let [right, bottom] = self.whole.map(|side| side as f32);
        self.insets = Some([x, y, right - x - width, bottom - y - height].map(|n| n.max(0.0)));
    }
}

/// A named animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// The animation's name.
    pub name: String,
    /// Valid indices into [`Atlas::frames`], with its direction and its repeats applied. Never empty.
    pub frames: Vec<usize>,
}

impl Tag {
    pub(super) fn new(name: &str, frames: Vec<usize>) -> Self {
        Self { name: name.to_owned(), frames }
    }
}

impl Atlas {
    pub(super) fn push_tag(&mut self, tag: Tag) -> Result<(), Error> {
        self.tag_frames += tag.frames.len();
        self.tags.push(tag);
        limits::check(self.tag_frames, limits::TAG_FRAMES, "frames in tags")
    }

    pub(super) fn push(&mut self, frame: Frame) -> Result<(), Error> {
        limits::check(self.frames.len() + 1, limits::FRAMES, "frames")?;
        self.frames.push(frame);
        Ok(())
    }
}

/// Whether any of `tables` says that its page is premultiplied. TexturePacker writes the first
/// spelling in a plist, and Zwoptex the second.
pub(super) fn says_premultiplied(tables: [&impl Fields; 2]) -> Result<bool, Error> {
    for table in tables {
        if table.each_or(["premultiplyAlpha", "premultipliedAlpha"], false)?.contains(&true) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the stated scale, or 1 if there is none. Some packers write 0 to mean none.
pub(super) fn scale_or_one(scale: Option<f32>) -> f32 {
    scale.filter(|&scale| scale > 0.0).unwrap_or(1.0)
}
