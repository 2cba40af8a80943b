//! Text that is not plain UTF-8 is read with a warning whenever a letter may have been lost.

use hitofude_formats::encoding::{asset_text, decode, lossy_name};

use crate::parse_font;
use crate::samples::binary_font;

#[test]
fn a_byte_order_mark_and_a_terminator_need_no_warning() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{feff}é日".encode_utf16().flat_map(unit).collect();
    let files: [Vec<u8>; 4] = [
        "\u{feff}é日".into(),
        "é日\x1a\0".into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in files {
        assert_eq!(asset_text(&bytes), ("é日".into(), None));
    }
}

#[test]
fn invalid_bytes_are_replaced_and_nuls_are_dropped_with_a_warning() {
    let cases: [(&[u8], &str, &str); 5] = [
        (b"\xff\xfea\0\n", "a", "not UTF-8"),
        (b"h\xe9ros", "h\u{fffd}ros", "not UTF-8"),
        (b"a\0b\0", "ab", "UTF-16"),
        (b"\0a\0b", "ab", "UTF-16"),
        // This is "aあ" in UTF-16, whose bytes happen to be valid UTF-8.
        (b"a\0\x42\x30", "aB0", "misread"),
    ];
    for (bytes, expected, cause) in cases {
        let (text, warning) = asset_text(bytes);
        assert_eq!(text, expected);
        assert!(warning.unwrap().contains(cause), "{warning:?}");
    }
}

#[test]
fn a_lossy_name_is_what_a_file_in_latin_1_gives() {
    for (name, bytes) in
        [("héros", &b"h\xe9ros"[..]), ("été°", b"\xe9t\xe9\xb0"), ("café’s", b"caf\xe9\x92s")]
    {
        assert_eq!(lossy_name(name).unwrap(), decode(bytes).0);
    }
    assert_eq!([lossy_name("hero"), lossy_name("h\u{fffd}ros")], [None, None]);
}

#[test]
fn a_binary_font_warns_of_a_page_name_that_is_not_utf_8() {
    let mut bytes = binary_font();
    let at = bytes.windows(5).position(|name| name == b"b.png").unwrap();
    bytes[at] = 0xe9;
    let font = parse_font(&bytes).unwrap();
    assert_eq!(font.pages[1], "\u{fffd}.png");
    assert!(font.warning.unwrap().contains("not UTF-8"));
}
