//! The binary notation, version 3: blocks of a type byte, a 32-bit length and little-endian fields.

use super::builder::{CharRecord, FontBuilder};
use super::data::Channel;
use crate::error::Context;
use crate::{Error, encoding};

pub fn read(bytes: &[u8], builder: &mut FontBuilder) -> Result<(), Error> {
    let Some(mut rest) = bytes.strip_prefix(b"BMF\x03") else {
        let cause = "only version 3 of binary BMFont is supported; export the font as text";
        return Err(Error::Unsupported(cause.to_owned()));
    };
    while let Some((&kind, after)) = rest.split_first() {
        let start = bytes.len() - rest.len();
        let place = || {
            let names = ["unknown", "info", "common", "pages", "chars", "kerning"];
            format!(
                "the {} block at byte {start}",
                names.get(usize::from(kind)).unwrap_or(&names[0])
            )
        };
        let split = after.split_first_chunk().and_then(|(&length, after)| {
            after.split_at_checked(u32::from_le_bytes(length) as usize)
        });
        let body;
        (body, rest) = split.ok_or_else(cut_short).at(place)?;
        read_block(kind, body, builder).at(place)?;
    }
    Ok(())
}

fn read_block(kind: u8, body: &[u8], builder: &mut FontBuilder) -> Result<(), Error> {
    match kind {
        1 => {
            builder.size = signed(body.first_chunk::<2>().ok_or_else(cut_short)?, 0);
            if let Some(info) = body.first_chunk::<14>() {
                builder.lacks_outline = info[13] == 0;
                // The `unicode` flag is bit 1, counted from either end.
                if info[2] & 0x42 == 0 {
                    builder.charset = info[3].to_string();
                }
            }
        }
        2 => {
            let common = body.first_chunk::<11>().ok_or_else(cut_short)?;
            builder.line_height = unsigned(common, 0) as f32;
            // The format puts the `packed` flag in bit 7, and writers count bits from either end.
            builder.packed = common[10] & 0x81 != 0;
            builder.base = Some(unsigned(common, 2) as f32);
            if let Some(&[alpha, red, green, blue]) = body[11..].first_chunk() {
                builder.channels =
                    [red, green, blue, alpha].map(|it| Channel::from_code(it.into()));
            }
        }
        3 => {
            let names = body.split(|&byte| byte == 0).filter(|name| !name.is_empty());
            // A glyph's page is one byte, so only 256 pages can be used.
            builder.pages.clear();
            for (id, name) in (0..256).zip(names) {
                let (name, has_invalid_bytes) = encoding::decode(name);
                builder.pages.insert(id, name.into_owned());
                if has_invalid_bytes {
                    builder.warning = Some(encoding::INVALID_BYTES);
                }
            }
        }
        4 => {
            for record in records::<20>(body)? {
                builder.add_char(&CharRecord {
                    id: id(record, 0),
                    region: [4, 6, 8, 10].map(|start| unsigned(record, start)),
                    offset: [12, 14].map(|start| signed(record, start)),
                    advance: signed(record, 16),
                    page: record[18].into(),
                    channels: record[19].into(),
                })?;
            }
        }
        5 => {
            for record in records::<10>(body)? {
                builder.add_kerning(id(record, 0), id(record, 4), signed(record, 8));
            }
        }
        _ => {}
    }
    Ok(())
}

fn cut_short() -> Error {
    Error::Damaged("it is cut short".to_owned())
}

fn records<const N: usize>(body: &[u8]) -> Result<&[[u8; N]], Error> {
    match body.as_chunks() {
        (records, []) => Ok(records),
        _ => Err(cut_short()),
    }
}

fn unsigned(record: &[u8], start: usize) -> u32 {
    u16::from_le_bytes([record[start], record[start + 1]]).into()
}

fn signed(record: &[u8], start: usize) -> f32 {
    i16::from_le_bytes([record[start], record[start + 1]]).into()
}

fn id(record: &[u8], start: usize) -> u32 {
    unsigned(record, start) | unsigned(record, start + 2) << 16
}
