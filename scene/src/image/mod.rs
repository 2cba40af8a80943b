//! Images: decoded, premultiplied and shared.

mod canvas;
mod decode;
mod decoded;
mod maps;
mod picture;
mod repaint;
mod texels;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, Weak};

pub(crate) use decode::{decode, is_image, stated_size, unsupported_format};
pub(crate) use decoded::Decoded;
use glam::{UVec2, Vec2};
use hitofude_formats::atlas::Turn;
pub use picture::Picture;
pub(crate) use picture::check_size;
pub use texels::{TexelRows, dropped_images};

use self::canvas::Canvas;
use self::texels::Texels;
pub use crate::color::Texel;
use crate::storage::{Holder, Location};
use crate::{Error, Files, Rect};

/// Pixels for sprites to show. Cloning one is cheap, and any number of scenes can share it.
///
/// A renderer packs an image into its texture array when a sprite first shows it, and frees the
/// space once every clone is dropped. Two images are equal if one is a clone of the other.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # std::env::set_current_dir("../assets/art").unwrap();
/// use hitofude::{Image, Node, Scene};
///
/// let tree = Image::load("duel/tree.png")?;
/// let mut scene = Scene::new();
/// for x in [0.0, 100.0, 200.0] {
///     scene.add(scene.root(), Node::sprite(&tree).at(x, 0.0));
/// }
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone)]
pub struct Image(Arc<Pixels>);

/// A reference that does not keep an image's texels alive.
#[derive(Clone, Debug)]
pub struct WeakImage(Weak<Pixels>);

impl WeakImage {
    /// The image, unless its last clone has been dropped.
    pub fn upgrade(&self) -> Option<Image> {
        self.0.upgrade().map(Image)
    }

    /// Whether its last clone has been dropped.
    pub fn is_dropped(&self) -> bool {
        self.0.strong_count() == 0
    }

    /// Whether it refers to `image`.
    pub fn is(&self, image: &Image) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&image.0)
    }
}

struct Pixels {
    name: String,
    origin: Origin,
    size: UVec2,
    /// The corner and size of the part that `texels` holds. The rest is clear.
    stored: (UVec2, UVec2),
    texels: Texels,
    /// The texels that are not clear, with a margin of one. Empty for a clear image.
    trimmed: Rect,
    frame_info: FrameInfo,
    /// Its normal map and its emissive map.
    maps: Option<Box<[Option<Map>; 2]>>,
    /// Once its file has changed: an editable image whose texels are shown in place of its own.
    repainted: OnceLock<Image>,
}

impl Pixels {
    fn changing(name: &str, origin: Origin, size: UVec2, stored: UVec2, texels: Texels) -> Self {
        Self {
            name: name.to_owned(),
            origin,
            size,
            stored: (UVec2::ZERO, stored),
            texels,
            trimmed: Rect { min: Vec2::ZERO, max: size.as_vec2() },
            frame_info: FrameInfo::default(),
            maps: None,
            repainted: OnceLock::new(),
        }
    }
}

/// Where an image came from, which is how a scene file names it.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Memory,
    File(Location),
    /// The frame of the image's name.
    Atlas(Arc<AtlasIndex>),
    /// The texture inside this emitter file.
    Emitter(Location),
    /// It has no texels here: a renderer draws them.
    RenderTexture,
}

/// What each frame remembers of its atlas.
#[derive(Debug)]
pub(crate) struct AtlasIndex {
    pub file: Location,
    pub names: HashMap<String, usize>,
    /// Its frames and their copies with maps, to be repainted if its files change.
    frames: Mutex<Vec<WeakImage>>,
}

/// The normal map or the emissive map of an image.
#[derive(Clone)]
struct Map {
    /// It has the image's size.
    own: Image,
    /// What the application gave, which is a whole sheet for a frame of an atlas.
    given: Image,
}

/// What an atlas says about a frame, besides its texels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameInfo {
    pub pivot: Option<Vec2>,
    pub insets: Option<[f32; 4]>,
    /// Whether it is sampled as `Filter::Nearest` by default.
    pub nearest: bool,
    /// The part of the trim offset that is less than a texel.
    pub subtexel_offset: Vec2,
    pub cutout: Option<Cutout>,
}

/// Where the stored texels of a frame lay on its page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cutout {
    pub page_size: UVec2,
    pub corner: UVec2,
    /// When it is upright.
    pub size: UVec2,
    pub turn: Turn,
}

impl Cutout {
    #[inline]
    pub fn on_page(self, at: UVec2) -> UVec2 {
        self.corner.saturating_add(match self.turn {
            Turn::Upright => at,
            Turn::Clockwise => UVec2::new(self.size.y - 1 - at.y, at.x),
            Turn::CounterClockwise => UVec2::new(at.y, self.size.x - 1 - at.x),
        })
    }
}

impl Image {
    /// Loads a PNG, JPEG, WebP or TIFF file, recognised by its content.
    ///
    /// # Errors
    /// If the file is missing, damaged, in another format or over the [limits](crate::limits).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with the file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_file(path, files.storage().locate(path), &files.read(path)?)
    }

    /// Decodes the `bytes` that were read from `file`, which the caller named as `path`.
    pub(crate) fn from_file(path: &Path, file: Location, bytes: &[u8]) -> Result<Self, Error> {
        let name = path.display().to_string();
        let decoded = decode::decode(&name, bytes)?;
        Ok(Self::from_decoded(name, Origin::File(file), decoded))
    }

    /// Decodes the bytes of an image file, such as those from `include_bytes!`.
    /// `name` appears in messages.
    ///
    /// # Errors
    /// If the bytes are damaged, in an unsupported format or over the [limits](crate::limits).
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::from_decoded(name.to_owned(), Origin::Memory, decode::decode(name, bytes)?))
    }

    /// Makes an image from sRGB pixels with straight alpha: 4 bytes each, rows from the top.
    /// `name` appears in messages.
    ///
    /// # Errors
    /// If the size is 0, over the [limits](crate::limits) or does not match `rgba`.
    pub fn from_rgba(name: &str, size: impl Into<UVec2>, rgba: Vec<u8>) -> Result<Self, Error> {
        let stored = Picture::checked(name, size.into(), rgba)?;
        Ok(Self::from_decoded(
            name.to_owned(),
            Origin::Memory,
            Decoded { stored, premultiplied: false },
        ))
    }

    /// As [`from_rgba`](Self::from_rgba), for colours that are already multiplied by their alpha. They
    /// are kept exactly, so a colour above its alpha adds light.
    ///
    /// # Errors
    /// As [`from_rgba`](Self::from_rgba).
    pub fn from_premultiplied_rgba(
        name: &str,
        size: impl Into<UVec2>,
        rgba: Vec<u8>,
    ) -> Result<Self, Error> {
        let stored = Picture::checked(name, size.into(), rgba)?;
        Ok(Self::from_decoded(
            name.to_owned(),
            Origin::Memory,
            Decoded { stored, premultiplied: true },
        ))
    }

    /// Width and height in pixels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// The path it was loaded from as given, its name in its atlas, or the name it was made with.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The absolute path of its file, if it was loaded from one on the disk.
    pub fn path(&self) -> Option<&Path> {
        match &self.0.origin {
            Origin::File(Location { path, holder: Holder::Disk }) => Some(path),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn trimmed(&self) -> Rect {
        self.current().0.trimmed
    }

    /// Whether a clone of it exists.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// The same for all clones, and different from that of any other image while a weak reference
    /// to this one lives.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn downgrade(&self) -> WeakImage {
        WeakImage(Arc::downgrade(&self.0))
    }

    #[inline]
    pub(crate) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    #[inline]
    pub(crate) fn pivot(&self) -> Option<Vec2> {
        self.0.frame_info.pivot
    }

    #[inline]
    pub(crate) fn prefers_nearest(&self) -> bool {
        self.0.frame_info.nearest
    }

    /// Whether a sprite would lay out and sample the two alike, and neither is clear.
    #[inline]
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let layout =
            |it: &Self| (it.size(), it.pivot(), it.subtexel_offset(), it.prefers_nearest());
        layout(self) == layout(other) && !self.trimmed().is_empty() && !other.trimmed().is_empty()
    }

    pub(crate) fn insets(&self) -> Option<[f32; 4]> {
        self.0.frame_info.insets
    }

    #[inline]
    pub(crate) fn subtexel_offset(&self) -> Vec2 {
        self.0.frame_info.subtexel_offset
    }

    #[inline]
    pub(crate) fn area(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.0.size.as_vec2() }
    }

    /// Premultiplied; clear outside the image.
    #[inline]
    pub(crate) fn texel(&self, at: UVec2) -> Texel {
        self.read(|rows| rows.get(at))
    }

    /// Lends out the texels. An editable image is locked meanwhile.
    #[inline]
    pub(crate) fn read<T>(&self, read: impl FnOnce(TexelRows<'_>) -> T) -> T {
        let Pixels { stored: (corner, size), ref texels, .. } = *self.current().0;
        match texels {
            Texels::Fixed(bytes) => read(TexelRows { corner, size, texels: bytes.as_chunks().0 }),
            Texels::Editable(it) => read(TexelRows { corner, size, texels: &it.read().texels }),
            Texels::OnGpu => read(TexelRows { corner, size, texels: &[] }),
        }
    }

    /// As [`Canvas::write`], if the image is editable.
    pub(crate) fn write(
        &self,
        rectangle: (UVec2, UVec2),
        source: &[Texel],
        copy: impl Fn(&mut [Texel], &[Texel]),
    ) {
        if let Texels::Editable(canvas) = &self.0.texels {
            canvas.write(rectangle, source, copy);
        }
    }

    pub(crate) fn changes_since(&self, known: u64, changed: impl FnMut(UVec2, UVec2)) -> u64 {
        match &self.current().0.texels {
            Texels::Editable(canvas) => canvas.read().changes_since(known, changed),
            _ => known,
        }
    }

    #[inline]
    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self.0.texels, Texels::Fixed(_))
    }

    #[inline]
    pub(crate) fn is_on_gpu(&self) -> bool {
        matches!(self.0.texels, Texels::OnGpu)
    }

    /// Whether the texel that holds `point` has any alpha. An image on the GPU counts as solid.
    pub(crate) fn is_solid_at(&self, point: Vec2) -> bool {
        self.area().contains(point) && (self.is_on_gpu() || self.texel(point.as_uvec2())[3] > 0)
    }

    /// An image whose texels a renderer provides. The caller has checked `size`.
    pub(crate) fn on_gpu(name: &str, origin: Origin, size: UVec2) -> Self {
        Self(Arc::new(Pixels::changing(name, origin, size, UVec2::ZERO, Texels::OnGpu)))
    }

    /// It takes its pivot, insets and filter from the image that it is `like`.
    pub(crate) fn editable(
        name: &str,
        size: UVec2,
        texels: Vec<Texel>,
        like: Option<&Self>,
    ) -> Self {
        let texels = Texels::Editable(Box::new(Canvas::new(size, texels)));
        let frame_info = like.map(|it| it.0.frame_info).unwrap_or_default();
        Self(Arc::new(Pixels {
            frame_info,
            ..Pixels::changing(name, Origin::Memory, size, size, texels)
        }))
    }

    pub(crate) fn from_decoded(name: String, origin: Origin, decoded: Decoded) -> Self {
        let (size, texels) = (decoded.size(), decoded.into_texels());
        Self::assemble(name, origin, size, (UVec2::ZERO, size), texels, FrameInfo::default())
    }

    /// An image of `size` whose `stored` corner and size hold premultiplied texels from `texel`.
    /// The caller has checked `size`.
    pub(crate) fn from_fn(
        name: String,
        origin: Origin,
        size: UVec2,
        stored: (UVec2, UVec2),
        frame_info: FrameInfo,
        texel: impl Fn(UVec2) -> Texel,
    ) -> Self {
        let places = (0..stored.1.y).flat_map(|y| (0..stored.1.x).map(move |x| UVec2::new(x, y)));
        Self::assemble(name, origin, size, stored, places.flat_map(texel).collect(), frame_info)
    }

    /// An image with no file that is stored whole, from premultiplied texels.
    pub(crate) fn generated(name: &str, size: UVec2, texel: impl Fn(UVec2) -> Texel) -> Self {
        Self::from_fn(
            name.to_owned(),
            Origin::Memory,
            size,
            (UVec2::ZERO, size),
            FrameInfo::default(),
            texel,
        )
    }

    /// The same from the bytes of all its texels, in rows from the top.
    pub(crate) fn from_texels(name: &str, size: UVec2, texels: Vec<u8>) -> Self {
        let (name, stored) = (name.to_owned(), (UVec2::ZERO, size));
        Self::assemble(name, Origin::Memory, size, stored, texels, FrameInfo::default())
    }

    fn assemble(
        name: String,
        origin: Origin,
        size: UVec2,
        stored: (UVec2, UVec2),
        texels: Vec<u8>,
        frame_info: FrameInfo,
    ) -> Self {
        let rows = TexelRows { corner: stored.0, size: stored.1, texels: texels.as_chunks().0 };
        let (trimmed, texels) = (rows.visible_area(size), Texels::Fixed(texels));
        Self(Arc::new(Pixels {
            name,
            origin,
            size,
            stored,
            texels,
            trimmed,
            frame_info,
            maps: None,
            repainted: OnceLock::new(),
        }))
        .registered()
    }
}

impl PartialEq for Image {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Image {}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:?}, {}×{})", self.0.name, self.0.size.x, self.0.size.y)
    }
}
