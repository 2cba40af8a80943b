//! Base64, and the compression formats that assets use inside it.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};

use crate::Error;

/// Decodes base64. Blank space is skipped and padding is optional.
pub fn base64(text: &str) -> Result<Vec<u8>, Error> {
    let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    STANDARD_PAD_INDIFFERENT
        .decode(digits)
        .map_err(|error| Error::Damaged(format!("the base64 is broken: {error}")))
}

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Whether `bytes` start with a gzip or a zlib header.
pub fn is_deflated(bytes: &[u8]) -> bool {
    let is_zlib =
        |&header: &[u8; 2]| header[0] & 0x8f == 8 && u16::from_be_bytes(header).is_multiple_of(31);
    is_gzip(bytes) || bytes.first_chunk().is_some_and(is_zlib)
}

/// Unpacks gzip or zlib to at most `limit` bytes.
pub fn inflate(bytes: &[u8], limit: usize) -> Result<Vec<u8>, Error> {
    if is_gzip(bytes) {
        read_bounded(GzDecoder::new(bytes), "gzip", limit)
    } else {
        read_bounded(ZlibDecoder::new(bytes), "zlib", limit)
    }
}

/// Unpacks Zstandard to at most `limit` bytes.
#[cfg(feature = "maps")]
pub fn unzstd(bytes: &[u8], limit: usize) -> Result<Vec<u8>, Error> {
    // The decoder fills its window before it yields a byte, so the window is bounded too. Encoders
    // that do not know their input's size ask for up to 8 MiB.
    let window = limit.saturating_mul(2).clamp(8 << 20, 128 << 20) as u64;
    let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(bytes, window)
        .map_err(|error| Error::Damaged(format!("the zstd data is broken: {error}")))?;
    read_bounded(decoder, "zstd", limit)
}

fn read_bounded(decoder: impl Read, method: &str, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match decoder.take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length <= limit => Ok(bytes),
        Ok(_) => Err(Error::Damaged(format!("the {method} data unpacks to over {limit} bytes"))),
        Err(error) => Err(Error::Damaged(format!("the {method} data is broken: {error}"))),
    }
}
