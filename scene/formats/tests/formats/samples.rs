//! The fixtures, and the binary ones that are built here.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use hitofude_formats::Error;
use hitofude_formats::map::Files;

pub const HASH: &str = include_str!("fixtures/hash.json");
pub const PHASER: &str = include_str!("fixtures/phaser.json");
pub const ASEPRITE: &str = include_str!("fixtures/aseprite.json");
pub const COCOS: &str = include_str!("fixtures/atlas.plist");
pub const OLD_GDX: &str = include_str!("fixtures/old.atlas");
pub const NEW_GDX: &str = include_str!("fixtures/new.atlas");
pub const SPARROW: &str = include_str!("fixtures/sparrow.xml");
pub const ATLASES: [&str; 7] = [HASH, PHASER, ASEPRITE, COCOS, OLD_GDX, NEW_GDX, SPARROW];
pub const PUPPET: &str = include_str!("fixtures/puppet_ske.json");
pub const ANIMATIONS: &str = include_str!("fixtures/animations.plist");
pub const TEXT_FONT: &str = include_str!("fixtures/text.fnt");
pub const XML_FONT: &str = include_str!("fixtures/xml.fnt");
pub const EMITTER: &str = include_str!("fixtures/emitter.plist");
pub const LEVEL: &str = include_str!("fixtures/level.tmx");
pub const TILESET: &str = include_str!("fixtures/ground.tsx");
pub const TEMPLATE: &str = include_str!("fixtures/chest.tx");

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[cfg(feature = "maps")]
pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// The text as other systems and editors save it.
pub fn encodings(text: &str) -> [Vec<u8>; 6] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\n {text}\0").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
    ]
}

pub fn binary_plist(xml: &str) -> Vec<u8> {
    let xml = xml.replace("<real></real>", "<real>0</real>");
    let mut bytes = Vec::new();
    plist::Value::from_reader_xml(xml.as_bytes()).unwrap().to_writer_binary(&mut bytes).unwrap();
    bytes
}

/// The same font as [`TEXT_FONT`].
pub fn binary_font() -> Vec<u8> {
    let shorts = |values: &[i16]| values.iter().flat_map(|n| n.to_le_bytes()).collect::<Vec<u8>>();
    let glyph = |id: i32, fields: [i16; 7], page, channels| {
        [&id.to_le_bytes()[..], &shorts(&fields), &[page, channels]].concat()
    };
    let glyphs = [
        glyph(34, [1, 2, 3, 4, -1, 5, 6], 1, 4),
        glyph(26085, [8, 0, 9, 9, 0, 0, 10], 0, 15),
        glyph(-1, [20, 0, 5, 5, 0, 0, 5], 0, 8),
    ];
    let blocks = [
        shorts(&[-12, 0, 0, 0, 0, 0, 0, 65]),
        [shorts(&[14, 11, 64, 64, 2]), vec![1, 0, 0, 0, 0]].concat(),
        b"my font.png\0b.png\0".to_vec(),
        glyphs.concat(),
        shorts(&[34, 0, 26085, 0, -2]),
    ];
    let mut bytes = b"BMF\x03".to_vec();
    for (kind, block) in (1..).zip(blocks) {
        bytes.push(kind);
        bytes.extend((block.len() as u32).to_le_bytes());
        bytes.extend(block);
    }
    bytes
}

/// [`EMITTER`] with more keys, which override its own.
pub fn emitter_with(keys: &[(&str, &str)]) -> Vec<u8> {
    let keys = keys.iter().map(|(key, value)| format!("<key>{key}</key><string>{value}</string>"));
    crate::edit(EMITTER, "<dict>", &format!("<dict>{}", keys.collect::<String>()))
}

/// The files around [`LEVEL`]. An image's name is its size, as in `64x32.png`.
pub struct Folder {
    pub tileset: Vec<u8>,
    pub template: Vec<u8>,
}

impl Default for Folder {
    fn default() -> Self {
        Self { tileset: TILESET.into(), template: TEMPLATE.into() }
    }
}

impl Files for Folder {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        match path {
            "sets/ground.tsx" => Ok(self.tileset.clone()),
            "parts/chest.tx" => Ok(self.template.clone()),
            _ => Err(Error::Linked(format!("{path} is missing"), None)),
        }
    }

    fn image_size(&mut self, path: &str) -> Result<[u32; 2], Error> {
        let size = || {
            let (width, height) = path.rsplit('/').next()?.strip_suffix(".png")?.split_once('x')?;
            Some([width.parse().ok()?, height.parse().ok()?])
        };
        size().ok_or_else(|| Error::Linked(format!("{path} is missing"), None))
    }

    fn warn(&mut self, _: &str, _: &str) {}
}

/// A map of 2 × 2 cells of 16 × 8. Tiles 1 to 4 are that size, and 5 to 8 are 16 × 24.
#[cfg(feature = "maps")]
pub fn map_with(attributes: &str, body: &str) -> String {
    format!(
        r#"<map {attributes} width="2" height="2" tilewidth="16" tileheight="8">
        <tileset firstgid="1" name="flat" tilewidth="16" tileheight="8"><image source="32x16.png"/></tileset>
        <tileset firstgid="5" tilewidth="16" tileheight="24"><image source="64x24.png"/></tileset>
        {body}</map>"#
    )
}

/// A layer whose data is base64.
#[cfg(feature = "maps")]
pub fn packed_layer(compression: &str, bytes: &[u8]) -> String {
    let data = base64(bytes);
    format!(r#"<layer><data encoding="base64" compression="{compression}"> {data} </data></layer>"#)
}

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&it| (it as u16).to_le_bytes()).collect()
}

/// A binary skeleton with one bone that moves to (4, 2), and one triangle.
pub fn binary_skeleton() -> Vec<u8> {
    let floats = |numbers: &[f32]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
    let arrays = [
        words(&[3, 1, 0, -1, 0, 1, 2, 0]),
        floats(&[0.0, 0.0, 8.0, 0.0, 0.0, 4.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0]),
        Vec::new(),
        floats(&[0.0, 0.0, 4.0, 2.0]),
        words(&[0, 1, 10, 0]),
        words(&[100, 0, 2, 0, 0, 0, 2]),
    ];
    let spans =
        Vec::from_iter((0..6).flat_map(|at| [arrays[..at].concat().len(), arrays[at].len()]));
    let header = format!(
        r#"{{"version":"5.5","offset":{spans:?},"armature":[{{"bone":[{{"name":"root"}}],"slot":[{{"name":"s","parent":"root"}}],
        "skin":[{{"slot":[{{"name":"s","display":[{{"type":"mesh","name":"red","offset":0}}]}}]}}],
        "animation":[{{"name":"go","duration":10,"offset":[0,0,0],"bone":{{"root":[11,0]}}}}]}}]}}"#
    );
    [
        b"DBDT\0\0\0\x02",
        &(header.len() as u32).to_le_bytes()[..],
        header.as_bytes(),
        &arrays.concat(),
    ]
    .concat()
}

/// An Aseprite file of three frames of 2 × 1. Over an orange layer lie a hidden one, and a grey pixel that has the blend `mode`.
/// The second frame links to the first one's orange, and the third is empty. A tag plays three passes of a ping-pong.
pub fn aseprite_file(mode: i32) -> Vec<u8> {
    let sized = |bytes: Vec<u8>| [&(bytes.len() as u32 + 4).to_le_bytes()[..], &bytes].concat();
    let chunk = |kind, parts: &[&[u8]]| sized([words(&[kind]), parts.concat()].concat());
    let layer = |flags, mode| chunk(0x2004, &[&words(&[flags, 0, 0, 0, 0, mode, 255, 0, 1]), b"L"]);
    let cel = |layer, x, kind, rest: &[u8]| {
        chunk(0x2005, &[&words(&[layer, x, 0]), &[255], &words(&[kind, 0]), &[0; 5], rest])
    };
    let frame = |milliseconds, chunks: &[Vec<u8>]| {
        let count = chunks.len() as i32;
        sized([words(&[0xF1FA, count, milliseconds, 0, count, 0]), chunks.concat()].concat())
    };
    let first = [
        layer(1, 0),
        layer(0, 0),
        layer(1, mode),
        chunk(
            0x2018,
            &[&words(&[1, 0, 0, 0, 0, 0, 2]), &[2], &words(&[3, 0, 0, 0, 0, 0, 2]), b"go"],
        ),
        chunk(
            0x2022,
            &[
                &words(&[1, 0, 2, 0, 0, 0, 3]),
                b"box",
                &words(&[1, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0]),
            ],
        ),
        cel(0, 0, 2, &[words(&[2, 1]), zlib(&[200, 100, 0, 255].repeat(2))].concat()),
        cel(1, 0, 0, &[words(&[1, 1]), vec![255; 4]].concat()),
        cel(2, 1, 0, &[words(&[1, 1]), vec![128, 128, 128, 255]].concat()),
    ];
    let mut header = words(&[0xA5E0, 3, 2, 1, 32, 1, 0]);
    header.resize(124, 0);
    sized(
        [header, frame(50, &first), frame(200, &[cel(0, 0, 1, &words(&[0]))]), frame(100, &[])]
            .concat(),
    )
}
