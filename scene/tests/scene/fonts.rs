//! Fallbacks, variable fonts, collections, colour glyphs, outlines, and the quirks of bitmap fonts.

use glam::Vec2;
use hitofude_scene::{Align, Color, Filter, Font, Rect, Text};

use crate::box_fonts::{BoxFont, BoxGlyph, EM};
use crate::folder::{Folder, assert_mentions, png};
use crate::marks::{areas, marks, painted};

const STEM: BoxGlyph = ('I', 40, [10, 0, 30, 70]);
const EMOJI: char = '\u{1f600}';

fn boxes(glyphs: &[BoxGlyph]) -> BoxFont {
    BoxFont::new(glyphs, [80, 20])
}

fn font(boxes: &BoxFont) -> Font {
    Font::decode("boxes.ttf", boxes.bytes()).unwrap()
}

/// The width of the first stem, and the distance to the second.
fn stems(text: Text) -> [f32; 2] {
    let found = marks(&text.with_string("II"));
    [found[0].ink().size().x, found[1].area.min.x - found[0].area.min.x]
}

#[test]
fn a_glyph_from_a_fallback_stands_on_the_baseline_and_does_not_move_it() {
    for metrics in [[80, 20], [150, 20], [80, 90]] {
        let snowman = font(&BoxFont::new(&[('☃', 40, [10, 0, 30, 40])], metrics));
        let both = font(&boxes(&[STEM])).with_fallback(&snowman).unwrap();
        for string in ["II", "I☃", "☃I\n"] {
            let feet = marks(&Text::in_font(&both, string, EM).with_line_height(1.2))
                .into_iter()
                .map(|it| it.ink().max.y);
            assert_eq!(feet.collect::<Vec<_>>(), [90.0; 2], "{string} with {metrics:?}");
        }
    }
}

#[test]
fn a_variable_font_has_the_glyphs_and_the_spacing_of_one_weight() {
    let variable = font(&boxes(&[STEM]).with_weight_axis(40));
    let text = |font: &Font| Text::in_font(font, "", EM);
    assert_eq!(variable.axes(), [("wght".to_owned(), 100.0..=900.0)]);
    assert_eq!(stems(text(&variable)), [20.0, 40.0]);
    assert_eq!(stems(text(&variable.with_axis("wght", 500.0).unwrap())), [40.0, 60.0]);
    assert_eq!(stems(text(&variable.with_axis("wght", 5e6).unwrap())), [60.0, 80.0]);
    assert_eq!(stems(text(&variable).with_weight(700)), [50.0, 70.0]);
    assert_mentions(&variable.with_axis("wdth", 1.0).unwrap_err(), &["boxes.ttf", "wdth", "wght"]);
    assert_mentions(&variable.with_axis("wght", f32::NAN).unwrap_err(), &["boxes.ttf", "NaN"]);
}

#[test]
fn a_font_with_no_weight_axis_is_thickened_only_if_it_is_much_too_light() {
    let text = Text::in_font(&font(&boxes(&[STEM])), "", EM);
    assert_eq!(stems(text.clone().with_weight(500)), [20.0, 40.0]);
    assert_eq!(stems(text.with_weight(900)), [28.0, 48.0]);
}

#[test]
fn a_collections_faces_and_a_fonts_axes_are_saved_and_loaded() {
    let folder = Folder::new();
    let faces = [boxes(&[STEM]), boxes(&[('I', 20, [0, 0, 10, 70])]).with_weight_axis(40)];
    let both = Font::load(folder.write("both.ttc", BoxFont::collection(&faces))).unwrap();
    assert_eq!(both.face_count(), 2);
    assert_mentions(&both.with_face(2).unwrap_err(), &["both.ttc", "face 2"]);
    let heavy = both.with_face(1).unwrap().with_axis("wght", 900.0).unwrap();
    let text = Text::in_font(&heavy.with_fallback(&both).unwrap(), "I", EM);
    assert_eq!(stems(text.clone()), [50.0, 60.0]);
    assert_eq!(stems(folder.reloaded(&text)), [50.0, 60.0]);
}

#[test]
fn colour_layers_have_straight_alpha_and_may_take_the_texts_colour() {
    let glyphs =
        [(EMOJI, 60, [0; 4]), ('\u{1f601}', 60, [0, 0, 60, 60]), ('\u{1f602}', 60, [0, 0, 20, 20])];
    let emoji = font(&boxes(&glyphs).with_color_layers([255, 200, 100, 128]));
    let text = Text::in_font(&emoji, EMOJI, EM).with_color(Color::rgba(0, 0, 255, 51));
    let [glyph] = &marks(&text)[..] else { panic!("an emoji is one rectangle") };
    assert_eq!(
        [[40.0, 50.0], [10.0, 80.0]].map(|at| glyph.texel(at)),
        [[128, 100, 50, 128], [0, 0, 255, 255]]
    );
    assert_eq!(glyph.color.to_array(), [0.2; 4]);

    let shadowed = marks(&text.with_shadow([0.0, 0.0], Color::BLACK));
    assert_eq!(shadowed[0].texel([40.0, 50.0]), [128; 4], "a shadow has only the shape");
}

#[test]
fn a_sweep_gradient_turns_anticlockwise() {
    let glyphs = [(EMOJI, 60, [0; 4]), ('\u{1f601}', 60, [0, 0, 60, 60])];
    let emoji = font(&boxes(&glyphs).with_sweep([30, 30], [[0, 0, 0, 255], [240, 0, 0, 255]]));
    let glyph = &marks(&Text::in_font(&emoji, EMOJI, EM))[0];
    for (point, red) in [([30.0, 35.0], 60), ([2.0, 63.0], 120), ([30.0, 90.0], 180)] {
        assert!(glyph.texel(point)[0].abs_diff(red) <= 3, "{:?} at {point:?}", glyph.texel(point));
    }
}

#[test]
fn an_emoji_prefers_a_font_with_colours_unless_it_asks_to_be_text() {
    let glyphs = |first| {
        [(first, 60, [0; 4]), ('\u{1f601}', 60, [0, 0, 60, 60]), ('\u{1f602}', 9, [0, 0, 9, 9])]
    };
    for (first, plain_width) in [('❤', 20.0), (EMOJI, 60.0)] {
        let plain = font(&boxes(&[(first, 40, STEM.2)]));
        let both =
            plain.with_fallback(&font(&boxes(&glyphs(first)).with_color_layers([9; 4]))).unwrap();
        let width = |selector| {
            marks(&Text::in_font(&both, format!("{first}{selector}"), EM))[0].ink().size().x
        };
        assert_eq!(["", "\u{fe0e}", "\u{fe0f}"].map(width), [plain_width, 20.0, 60.0]);
    }
}

/// A font of size 16 with these more keys, in which each of `ids` shows the whole page.
fn bitmap_font(
    folder: &Folder,
    [info, common]: [&str; 2],
    ids: &[u32],
    page: ([u32; 2], Vec<u8>),
) -> Font {
    let [width, height] = page.0;
    folder.write("page.png", png(page.0, page.1));
    let head = format!(
        "info size=16 {info}\ncommon lineHeight=16 base=12 {common}\npage id=0 file=page.png\n"
    );
    let glyph =
        |id| format!("char id={id} x=0 y=0 width={width} height={height} xadvance=7 chnl=4\n");
    Font::load(folder.write("font.fnt", head + &ids.iter().map(glyph).collect::<String>())).unwrap()
}

fn dot() -> ([u32; 2], Vec<u8>) {
    ([2, 2], vec![255; 16])
}

#[test]
fn an_outline_covers_all_within_its_width_however_small_the_glyph() {
    let folder = Folder::new();
    let dots = [
        (font(&boxes(&[('.', 10, [0, 0, 2, 2])])), EM),
        (bitmap_font(&folder, ["", ""], &[46], dot()), 16.0),
        (bitmap_font(&folder, ["", ""], &[46], dot()).with_filter(Filter::Nearest), 16.0),
    ];
    for (font, size) in dots {
        let found = marks(&Text::in_font(&font, ".", size).with_outline(7.0, Color::BLACK));
        let center = found[1].area.center();
        for offset in (0..576_u16).map(|at| Vec2::new((at % 24).into(), (at / 24).into()) - 11.5) {
            let (alpha, distance) =
                (found[0].texel(center + offset)[3], (offset.abs() - 1.0).max(Vec2::ZERO).length());
            assert!(distance > 6.2 || alpha == 255, "{alpha} at {offset} in {font:?}");
            assert!(distance < 7.8 || alpha == 0, "{alpha} at {offset} in {font:?}");
        }
    }
}

#[test]
fn a_centred_line_of_a_pixel_font_lies_on_whole_pixels() {
    let pixels = font(&boxes(&[('I', 5, [0, 0, 1, 7])]));
    let text = Text::in_font(&pixels, "III", EM).with_width(40.0);
    for glyph in marks(&text.with_align(Align::Center)) {
        assert_eq!((glyph.ink().size().x, glyph.texel(glyph.area.center())), (1.0, [255; 4]));
    }
}

#[test]
fn invisible_characters_have_no_ink_and_no_width_in_any_font() {
    let folder = Folder::new();
    let bitmap = bitmap_font(&folder, ["", ""], &[63, 73, 0xad], dot());
    for font in [bitmap, font(&boxes(&[STEM])), Font::bundled()] {
        for unseen in
            "\u{ad}\u{200b}\u{200c}\u{200d}\u{200e}\u{2060}\u{fe0f}\u{feff}\u{e0041}".chars()
        {
            let text = Text::in_font(&font, format!("I{unseen}I"), 16.0);
            assert_eq!(
                areas(&text),
                areas(&text.clone().with_string("II")),
                "{unseen:?} in {font:?}"
            );
            assert!(painted(&text).missing.is_empty());
        }
    }
}

#[test]
fn a_bitmap_fonts_channels_are_read_as_it_says() {
    let (clear, half, black, white) = ([0; 4], [0, 0, 0, 129], [0, 0, 0, 255], [255; 4]);
    let each = |texel: fn(u8) -> [u8; 4]| [0, 64, 127, 255].map(texel);
    let apart = [[0, 0, 0, 255], [0, 129, 0, 255], [0, 255, 0, 255], [255, 255, 0, 255]];
    for (common, page) in [
        ("packed=1 redChnl=2", each(|value| [value, 9, 9, 9])),
        ("alphaChnl=2 redChnl=4 greenChnl=4 blueChnl=4", each(|value| [255, 255, 255, value])),
        ("alphaChnl=2", each(|value| [value, value, value, 255])),
        ("alphaChnl=4 redChnl=0 greenChnl=1 blueChnl=3", apart),
    ] {
        let font =
            bitmap_font(&Folder::new(), ["outline=1", common], &[73], ([4, 1], page.concat()));
        let glyph = &marks(&Text::in_font(&font, "I", 16.0))[0];
        assert_eq!(
            [0.5, 1.5, 2.5, 3.5].map(|x| glyph.texel([x, 0.5])),
            [clear, half, black, white],
            "{common}"
        );
    }
}

#[test]
fn a_bitmap_fonts_ids_are_in_its_character_set() {
    let characters = |info, ids: &[u32]| {
        let font = bitmap_font(&Folder::new(), [info, ""], ids, dot());
        (String::from_iter(font.characters()), font.warnings().len())
    };
    assert_eq!(characters("charset=\"ANSI\" unicode=0", &[65, 128, 233]), ("Aé€".to_owned(), 0));
    assert_eq!(characters("charset=\"RUSSIAN\" unicode=0", &[65, 223]), ("AЯ".to_owned(), 0));
    assert_eq!(characters("charset=\"238\" unicode=0", &[163]), ("Ł".to_owned(), 0));
    assert_eq!(characters("charset=\"RUSSIAN\" unicode=0", &[223, 0x42f]), ("ßЯ".to_owned(), 0));
    assert_eq!(characters("charset=\"\" unicode=0", &[223]), ("ß".to_owned(), 0));
    assert_eq!(characters("charset=\"OEM\" unicode=0", &[223]), ("ß".to_owned(), 1));
}

#[test]
fn damaged_variable_and_colour_fonts_are_refused_or_drawn_without_a_panic() {
    let glyphs = [('A', 60, [0; 4]), ('B', 60, [0, 0, 60, 60]), ('C', 60, [0, 0, 20, 20])];
    let whole = [
        boxes(&glyphs).with_weight_axis(40).with_color_layers([200; 4]).bytes(),
        BoxFont::collection(&[boxes(&glyphs).with_sweep([30, 30], [[9; 4], [200; 4]])]),
    ];
    let (mut rng, mut drawn) = (fastrand::Rng::with_seed(5), 0);
    for mut bytes in whole.iter().cycle().take(3000).cloned() {
        for at in [(); 2].map(|()| rng.usize(..bytes.len())) {
            bytes[at] = rng.u8(..);
        }
        if let Ok(font) = Font::decode("hurt.ttf", bytes) {
            let text =
                Text::in_font(&font, "AB", 6.0).with_weight(800).with_outline(1.0, Color::BLACK);
            drawn += areas(&text).iter().filter(|it: &&Rect| it.min.is_finite()).count();
        }
    }
    assert!(drawn > 6000, "{drawn}");
}

#[cfg(feature = "system-fonts")]
#[test]
fn the_systems_fonts_are_used_only_when_asked_for() {
    // The packages that the tests install include DejaVu, which has Armenian.
    let missing = |font: &Font| painted(&Text::in_font(font, "Aա", 16.0)).missing;
    assert_eq!(missing(&Font::bundled()), ['ա']);
    let with_system = Font::bundled().with_system_fallback().unwrap();
    assert!(missing(&with_system).is_empty(), "no installed font has Armenian");
    assert!(
        painted(&Folder::new().reloaded(&Text::in_font(&with_system, "ա", 16.0)))
            .missing
            .is_empty()
    );
}
