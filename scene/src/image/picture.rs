//! Pixels in main memory, and the limits on their size.

use std::fmt;
use std::path::Path;

use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::{Color, Error, disk, limits};

/// Pixels in main memory: sRGB with straight alpha, 4 bytes each, rows from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    size: UVec2,
    rgba: Vec<u8>,
}

impl Picture {
    /// Wraps `rgba`.
    ///
    /// # Errors
    /// If the size is 0, over the [limits](crate::limits) or does not match `rgba`.
    pub fn new(size: impl Into<UVec2>, rgba: Vec<u8>) -> Result<Self, Error> {
        Self::checked("picture", size.into(), rgba)
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The pixel in column `x` of row `y`; `None` outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.size.x && y < self.size.y)
            .then(|| Color::from_array(self.rgba.as_chunks().0[(y * self.size.x + x) as usize]))
    }

    /// All the bytes.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// All the bytes, without a copy.
    pub fn into_rgba(self) -> Vec<u8> {
        self.rgba
    }

    /// Writes a PNG file.
    ///
    /// # Errors
    /// If it cannot be written. An existing file is then left as it was.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        disk::write(path.as_ref(), &self.png(path.as_ref())?)
    }

    /// Encodes a PNG file. `path` is only used in an error's message.
    pub(crate) fn png(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(&self.rgba, self.size.x, self.size.y, ExtendedColorType::Rgba8)
            .map_err(|cause| Error::Image {
                name: path.display().to_string(),
                cause: cause.to_string(),
            })?;
        Ok(png)
    }

    pub(super) fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.rgba.as_chunks_mut().0
    }

    /// Like [`new`](Self::new), with the image's `name` for an error's message.
    pub(super) fn checked(name: &str, size: UVec2, rgba: Vec<u8>) -> Result<Self, Error> {
        check_size(name, size)?;
        let needed = size.x as usize * size.y as usize * 4;
        if rgba.len() != needed {
            let cause =
                format!("{}×{} pixels need {needed} bytes, not {}", size.x, size.y, rgba.len());
            return Err(Error::Image { name: name.to_owned(), cause });
        }
        Ok(Self { size, rgba })
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}×{})", self.size.x, self.size.y)
    }
}

/// Fails if an image of `size` would be empty or over the limits.
pub(crate) fn check_size(name: &str, size: UVec2) -> Result<(), Error> {
    let pixels = u64::from(size.x) * u64::from(size.y);
    let problem = if pixels == 0 {
        "which is empty".to_owned()
    } else if size.max_element() > limits::IMAGE_SIDE || pixels > limits::IMAGE_PIXELS {
        format!(
            "over the limit of {} a side and {} in all",
            limits::IMAGE_SIDE,
            limits::IMAGE_PIXELS
        )
    } else {
        return Ok(());
    };
    let cause = format!("the image is {}×{} pixels, {problem}", size.x, size.y);
    Err(Error::Image { name: name.to_owned(), cause })
}
