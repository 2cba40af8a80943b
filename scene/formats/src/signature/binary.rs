//! Signatures of binary files.

use super::{Format, Refusal};
use crate::Error;

/// Formats with a magic number, none of which can open a JSON object.
pub fn by_magic(bytes: &[u8]) -> Result<Option<Format>, Refusal> {
    let at = |start, magic: &[u8]| bytes.get(start..).is_some_and(|rest| rest.starts_with(magic));
    let opens = |magics: &[&[u8]]| magics.iter().any(|magic| bytes.starts_with(magic));
    if opens(&[b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"])
        || at(0, b"RIFF") && at(8, b"WEBP")
    {
        return Ok(Some(Format::Image));
    }
    // The file's and the first frame's numbers. The file opens with its length, which is any bytes.
    if at(4, b"\xe0\xa5") && at(132, b"\xfa\xf1") {
        return Err(Refusal::AsepriteSource);
    }
    if opens(&[b"\0\x01\0\0", b"OTTO\0", b"true\0", b"ttcf\0"]) {
        return Ok(Some(Format::OutlineFont));
    }
    if matches!(bytes, [b'B', b'M', b'F', 0..=8, ..]) {
        return Ok(Some(Format::BinaryFont));
    }
    if opens(&[b"bplist0", b"bplist1"]) {
        return Ok(Some(Format::Plist));
    }
    let refusals: [(&[&[u8]], Refusal); 11] = [
        (&[b"PVR\x03", b"\x03RVP"], Refusal::Texture("PVR")),
        (&[b"CCZ!", b"CCZp"], Refusal::Texture("CCZ (compressed PVR)")),
        (&[b"\xabKTX"], Refusal::Texture("KTX")),
        (&[b"DDS |"], Refusal::Texture("DDS")),
        (&[b"PKM 10", b"PKM 20"], Refusal::Texture("PKM (ETC)")),
        (&[b"\x13\xab\xa1\x5c"], Refusal::Texture("ASTC")),
        (&[b"GIF87a", b"GIF89a"], Refusal::Picture("GIF")),
        (&[b"8BPS\0"], Refusal::Picture("Photoshop")),
        (&[b"wOFF", b"wOF2"], Refusal::Woff),
        (&[b"DBDT"], Refusal::Skeleton("DragonBones")),
        (&[b"\x1f\x8b"], Refusal::Gzip),
    ];
    refusals.into_iter().find(|(magics, _)| opens(magics)).map_or(Ok(None), |(_, why)| Err(why))
}

/// Formats with weaker marks, for a file that is no known text.
pub fn by_layout(bytes: &[u8]) -> Result<Format, Error> {
    let refusal = if bytes.get(44..48) == Some(b"PVR!") {
        Refusal::Texture("PVR")
    } else if bytes.starts_with(b"BM") && bytes.get(6..10) == Some(&[0; 4]) {
        Refusal::Picture("BMP")
    } else if is_spine(bytes) {
        Refusal::Skeleton("Spine")
    } else if is_cocos_studio(bytes) {
        Refusal::CocosStudio
    } else {
        return Ok(Format::Other);
    };
    Err(refusal.into())
}

/// Whether `length` bytes spell a version of so many numbers, such as `4.1.24`.
fn is_version(bytes: &[u8], length: usize, numbers: usize) -> bool {
    bytes.get(..length).is_some_and(|version| {
        let parts = version.split(|&byte| byte == b'.');
        parts.clone().count() == numbers
            && parts.into_iter().all(|part| !part.is_empty() && part.iter().all(u8::is_ascii_digit))
    })
}

/// A .skel opens with a hash, of eight bytes or as a string, and then the editor's version. A
/// string follows its length plus 1.
fn is_spine(bytes: &[u8]) -> bool {
    [8, usize::from(bytes.first().copied().unwrap_or(0))].into_iter().any(|start| {
        matches!(bytes.get(start..), Some([length @ 6..=8, rest @ ..])
            if is_version(rest, usize::from(*length) - 1, 3))
    })
}

/// A .csb is a FlatBuffer: it opens with the offset of its root table, and near one end holds the
/// editor's version after a 32-bit length.
fn is_cocos_studio(bytes: &[u8]) -> bool {
    const REACH: usize = 4096;
    let has_version = |part: &[u8]| {
        (0..part.len()).any(|start| {
            matches!(&part[start..], [length @ 7..=12, 0, 0, 0, rest @ ..]
                if is_version(rest, usize::from(*length), 4))
        })
    };
    matches!(bytes, [4..=64, 0, 0, 0, ..])
        && (has_version(&bytes[..bytes.len().min(REACH)])
            || has_version(&bytes[bytes.len().saturating_sub(REACH)..]))
}
