use hitofude_formats::bmfont::{Channel, Font, Glyph};

use crate::samples::*;
use crate::{assert_fault, edit, parse_font as parse};

#[test]
fn the_three_notations_give_one_font_whatever_their_counts_and_page_ids() {
    let glyph = |character, page, region, offset, advance, channel| Glyph {
        character,
        page,
        region,
        offset,
        advance,
        channel,
    };
    let expected = Font {
        base: 11.0,
        channels: [Channel::Glyph; 4],
        size: 12.0,
        line_height: 14.0,
        pages: vec!["my font.png".to_owned(), "b.png".to_owned()],
        glyphs: vec![
            glyph(Some('"'), 1, [1, 2, 3, 4], [-1.0, 5.0], 6.0, Some(0)),
            glyph(Some('日'), 0, [8, 0, 9, 9], [0.0; 2], 10.0, None),
            glyph(None, 0, [20, 0, 5, 5], [0.0; 2], 5.0, Some(3)),
        ],
        kerning: vec![('"', '日', -2.0)],
        warning: None,
    };
    let others = [binary_font(), TEXT_FONT.replace('\n', "\r").into_bytes()];
    for bytes in [TEXT_FONT, XML_FONT].into_iter().flat_map(encodings).chain(others) {
        assert_eq!(parse(&bytes).unwrap(), expected);
    }
}

#[test]
fn only_a_packed_font_has_channels() {
    let font = parse(&edit(TEXT_FONT, "packed=1", "packed=0")).unwrap();
    assert!(font.glyphs.iter().all(|glyph| glyph.channel.is_none()));
}

#[test]
fn the_size_and_the_line_height_stand_in_for_each_other() {
    assert_eq!(parse(&edit(TEXT_FONT, "size=-12", "")).unwrap().size, 14.0);
    assert_eq!(parse(&edit(TEXT_FONT, "Height=14", "Height=0")).unwrap().line_height, 12.0);
}

#[test]
fn a_face_in_a_legacy_code_page_does_no_harm() {
    let mut bytes = TEXT_FONT.as_bytes().to_vec();
    bytes[11..13].copy_from_slice(&[0x96, 0xbe]);
    assert_eq!(parse(&bytes).unwrap(), parse(TEXT_FONT.as_bytes()).unwrap());
}

#[test]
fn a_fault_names_its_place_and_cause() {
    assert_fault(parse(&edit(TEXT_FONT, "width=9", "width=wide")), &["line 7", "`width`", "wide"]);
    assert_fault(parse(&edit(TEXT_FONT, "page=1", "page=5")), &["char 34", "no page 5"]);
    assert_fault(parse(&edit(XML_FONT, " x=\"8\"", "")), &["line 8", "`x` is missing"]);
    assert_fault(parse(&binary_font()[..90]), &["chars block", "cut short"]);
    assert_fault(parse(b"BMF\x02"), &["version 3"]);
    assert_fault(parse(&edit(XML_FONT, "</font>", "<distanceField/></font>")), &["distance-field"]);
}
