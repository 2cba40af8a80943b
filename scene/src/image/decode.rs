//! Decodes image files into pixels, within the limits.

use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use hitofude_formats::describe_bytes;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use tiff::tags::{ExtraSamples, Tag};

use super::decoded::Decoded;
use super::picture::{Picture, check_size};
use crate::{Error, Files, limits};

const SUPPORTED: &str = "use PNG, JPEG, WebP or TIFF";

impl Picture {
    /// Loads an image file. Premultiplied alpha is made straight, and a colour that was above its alpha
    /// gets the least alpha that can carry it.
    ///
    /// # Errors
    /// As [`Image::load`](crate::Image::load).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with the file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(&path.display().to_string(), &files.read(path)?)
    }

    /// Decodes the bytes of an image file. `name` appears in messages.
    ///
    /// # Errors
    /// As [`Image::decode`](crate::Image::decode).
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        decode(name, bytes).map(Decoded::into_picture)
    }
}

/// Whether `bytes` start like a PNG, JPEG, WebP or TIFF file.
pub(crate) fn is_image(bytes: &[u8]) -> bool {
    use ImageFormat::{Jpeg, Png, Tiff, WebP};
    matches!(image::guess_format(bytes), Ok(Png | Jpeg | WebP | Tiff))
}

/// Returns the message for a file that starts like an image in a format that cannot be decoded.
pub(crate) fn unsupported_format(bytes: &[u8]) -> Option<String> {
    let format = image::guess_format(bytes).ok().filter(|format| !format.reading_enabled())?;
    Some(format!("{} images are not supported; {SUPPORTED}", label(format)))
}

fn label(format: ImageFormat) -> String {
    format!("{format:?}").to_uppercase()
}

/// Decodes the bytes of an image file. `name` is only used in an error's message.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Decoded, Error> {
    let refuse = |cause: String| Error::Image { name: name.to_owned(), cause };
    if let Some(cause) = unsupported_format(bytes) {
        return Err(refuse(cause));
    }
    let format = image::guess_format(bytes).map_err(|_| match bytes {
        [_, _, _, _, 0xe0, 0xa5, ..] => {
            refuse("it is an Aseprite file, which loads as an atlas".to_owned())
        }
        _ => refuse(format!("not a known image format: {}; {SUPPORTED}", describe_bytes(bytes))),
    })?;
    if format == ImageFormat::Png && bytes.get(12..16) == Some(b"CgBI") {
        return Err(refuse(
            "Apple's CgBI images are not supported; use the original PNG".to_owned(),
        ));
    }
    let label = label(format);
    let damaged = |error: ImageError| match error {
        ImageError::Limits(_) => refuse(format!("the {label} image is too large to decode")),
        ImageError::Unsupported(cause) => refuse(cause.to_string()),
        cause => refuse(format!("the {label} image is damaged or cut short ({cause})")),
    };

    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut budget = Limits::default();
    // Allow the largest image at 16 bytes a pixel, which a TIFF of floats needs.
    budget.max_alloc = Some(limits::IMAGE_PIXELS * 16);
    reader.limits(budget);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    check_size(name, decoder.dimensions().into())?;
    if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        return Err(refuse("the JPEG image is cut short".to_owned()));
    }
    let orientation = decoder.orientation();
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    // A photo's Exif data may say that it is stored on its side; art tools show it upright.
    if let Ok(orientation) = orientation {
        decoded.apply_orientation(orientation);
    }
    let rgba = decoded.into_rgba8();
    let stored = Picture::checked(name, rgba.dimensions().into(), rgba.into_raw())?;
    Ok(Decoded {
        stored,
        premultiplied: format == ImageFormat::Tiff && has_associated_alpha(bytes),
    })
}

/// Whether a TIFF's colours are already multiplied by its alpha, which `image` does not report.
fn has_associated_alpha(bytes: &[u8]) -> bool {
    let extra_samples = tiff::decoder::Decoder::new(Cursor::new(bytes))
        .and_then(|mut decoder| decoder.get_tag_u16_vec(Tag::ExtraSamples));
    extra_samples.is_ok_and(|kinds| kinds.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16()))
}

/// Reads the size from an image file's header. Returns `None` if loading it will fail anyway.
pub(crate) fn stated_size(bytes: &[u8]) -> Option<UVec2> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    let size = reader.into_dimensions().ok()?.into();
    check_size("", size).is_ok().then_some(size)
}

/// Whether an end marker follows the first scan. The decoder would fill a missing end with grey.
fn jpeg_ends(bytes: &[u8]) -> bool {
    // Segments are skipped by length, since a thumbnail inside one has markers of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, kind, high, low, ..] = *rest {
        let length = match kind {
            0xda => break,
            0xff => 1,
            _ => 2 + usize::from(u16::from_be_bytes([high, low])),
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == [0xff, 0xd9])
}
