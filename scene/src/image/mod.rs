//! Images: decoded, premultiplied and shared.

mod decode;
mod mipmap;
pub(crate) mod packing;
mod picture;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
pub use picture::Picture;

use crate::{Error, Rect, disk};

/// Pixels for sprites to show. Cloning one is cheap, and any number of scenes can share it.
///
/// A renderer packs an image into its texture array when a sprite first shows it, and reuses the
/// space once every clone is dropped. Two images are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Image(Arc<Pixels>);

struct Pixels {
    name: String,
    /// Absolute, so that a scene can be saved to any folder.
    path: Option<PathBuf>,
    size: UVec2,
    /// Premultiplied RGBA, rows from the top. Kept to rebuild the GPU side after a lost device.
    texels: Vec<u8>,
    /// The only texels that can affect a picture at any mip level. Empty for a clear image.
    trimmed: Rect,
}

impl Image {
    /// Loads a PNG, JPEG, WebP or TIFF file, recognised by its content.
    ///
    /// # Errors
    /// If the file is missing, damaged, in another format or over the [limits](crate::limits).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let picture = decode::decode(&name, &disk::read(path)?)?;
        let absolute =
            disk::locate(path).map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        Ok(Self::premultiplying(name, Some(absolute), picture))
    }

    /// Decodes the bytes of an image file, such as those from `include_bytes!`.
    /// `name` appears in messages.
    ///
    /// # Errors
    /// If the bytes are damaged, in an unsupported format or over the [limits](crate::limits).
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::premultiplying(name.to_owned(), None, decode::decode(name, bytes)?))
    }

    /// Makes an image from sRGB pixels with straight alpha: 4 bytes each, rows from the top.
    /// `name` appears in messages.
    ///
    /// # Errors
    /// If the size is 0, over the [limits](crate::limits) or does not match `rgba`.
    pub fn from_rgba(name: &str, size: impl Into<UVec2>, rgba: Vec<u8>) -> Result<Self, Error> {
        Ok(Self::premultiplying(name.to_owned(), None, Picture::checked(name, size.into(), rgba)?))
    }

    /// Width and height in pixels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// The path it was loaded from as given, or the name it was made with.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The absolute path of its file, if it was loaded from one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    #[inline]
    pub(crate) fn trimmed(&self) -> Rect {
        self.0.trimmed
    }

    fn premultiplying(name: String, path: Option<PathBuf>, picture: Picture) -> Self {
        let size = picture.size();
        let mut texels = picture.into_rgba();
        for texel in texels.as_chunks_mut::<4>().0.iter_mut().filter(|texel| texel[3] != 255) {
            let alpha = u32::from(texel[3]);
            for channel in &mut texel[..3] {
                *channel = ((u32::from(*channel) * alpha + 127) / 255) as u8;
            }
        }
        let trimmed = mipmap::reach(texels.as_chunks().0, size);
        Self(Arc::new(Pixels { name, path, size, texels, trimmed }))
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
