use hitofude_scene::{Align, Font, Picture, Text};

use crate::folder::{Folder, assert_mentions};
use crate::marks::areas;

/// The left edge of each glyph.
fn glyphs(text: Text) -> Vec<f32> {
    areas(&text).iter().map(|area| area.min.x).collect()
}

#[test]
fn japanese_wraps_by_its_rules_at_every_width_and_a_latin_word_stays_whole() {
    const STORY: &str = "勇者は「ここで、Excaliburを抜く。」と言った。そして、「光よ」と叫んだ。";
    let folder = Folder::new();
    Picture::new([1, 1], vec![255; 4]).unwrap().save_png(folder.path("page.png")).unwrap();
    let description = "info size=20\ncommon lineHeight=20\npage id=0 file=page.png\n\
        char id=63 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=12 page=0\n";
    for font in [Font::bundled(), Font::load(folder.write("font.fnt", description)).unwrap()] {
        for width in (0..400_u16).step_by(3).map(f32::from) {
            let text = Text::in_font(&font, STORY, 20.0).with_width(width);
            let lines: Vec<_> = text.lines().collect();
            assert_eq!(lines.concat(), STORY);
            assert!(
                lines.len() > 1 && lines.iter().any(|line| line.contains("Excalibur")),
                "{lines:?}"
            );
            for line in lines {
                assert!(
                    !line.starts_with(['、', '。', '」']) && !line.ends_with('「'),
                    "{line} at {width}"
                );
                assert!(width < 120.0 || Text::in_font(&font, line, 20.0).size().x <= width + 0.1);
            }
        }
    }
}

#[test]
fn lines_are_measured_and_aligned() {
    let text = Text::new("ああああ\r\n\nああ", 20.0);
    assert_eq!((text.size().to_array(), text.lines().len()), ([80.0, 75.0], 3));
    for (align, shift) in [(Align::Left, 0.0), (Align::Center, 20.0), (Align::Right, 40.0)] {
        let edges = glyphs(text.clone().with_align(align));
        assert_eq!(edges[4] - edges[0], shift);
    }
    assert_eq!(text.with_width(100.0).with_line_height(2.0).size().to_array(), [100.0, 120.0]);
}

#[test]
fn text_is_shaped() {
    let width = |string| Text::new(string, 100.0).size().x;
    assert!(width("AV") < width("A") + width("V") - 1.0, "kerning");
    assert_eq!(glyphs(Text::new("か\u{3099}", 20.0)).len(), 1, "composition");
}

#[test]
fn a_character_that_a_font_lacks_comes_from_the_bundled_one() {
    // Emptying its character map leaves a font that has nothing but a box.
    let mut bytes = hitofude_assets::FONT.to_vec();
    let record = bytes.windows(4).position(|tag| tag == b"cmap").unwrap();
    let table = u32::from_be_bytes(bytes[record + 8..record + 12].try_into().unwrap()) as usize;
    bytes[table + 2..table + 4].fill(0);
    let bare = Font::decode("bare.otf", bytes).unwrap();
    assert!(bare.characters().is_empty());
    assert_eq!(glyphs(Text::in_font(&bare, "i攻i", 20.0)), glyphs(Text::new("i攻i", 20.0)));
}

#[test]
fn the_bundled_font_has_the_symbols_that_games_use() {
    let shape = |it: char| (glyphs(Text::new(it, 400.0)), Text::new(it, 400.0).size());
    for symbol in "＋％／～【】★☆○→♪♥ＨＰｱ×".chars() {
        assert_ne!(shape(symbol), shape('\u{10ffff}'), "{symbol}");
    }
}

#[test]
fn any_string_and_any_size_is_safe() {
    for string in [
        "",
        " ",
        "\0\t\u{7f}",
        "a\u{1c}א\u{2029}b\u{85}ب",
        "\u{202e}x\u{10ffff}",
        "\u{301}\u{200d}",
    ] {
        for size in [0.0, -1.0, 1e-30, 3.0, 1e30] {
            let text = Text::new(string, size)
                .with_width(size)
                .with_outline(1e9, hitofude_scene::Color::BLACK);
            assert!(glyphs(text).iter().all(|edge| edge.is_finite()), "{string:?} at {size}");
        }
    }
}

#[test]
fn a_damaged_font_is_refused_or_drawn_without_a_panic() {
    let (whole, mut rng) = (hitofude_assets::FONT, fastrand::Rng::with_seed(4));
    for length in (0..300).chain([whole.len() / 2, whole.len() - 8]) {
        assert_mentions(
            &Font::decode("cut.otf", whole[..length].to_vec()).unwrap_err(),
            &["cut.otf"],
        );
    }
    let mut drawn = 0;
    for _ in 0..400 {
        // The damage falls near the starts of tables, where their headers are.
        let mut bytes = whole.to_vec();
        for _ in 0..6 {
            let record = 12 + 16 * rng.usize(..usize::from(whole[5]));
            let table =
                u32::from_be_bytes(whole[record + 8..record + 12].try_into().unwrap()) as usize;
            bytes[(table + rng.usize(..60)).min(whole.len() - 1)] = rng.u8(..);
        }
        match Font::decode("hurt.otf", bytes) {
            Ok(font) => drawn += glyphs(Text::in_font(&font, "AV攻撃", 12.0)).len(),
            Err(error) => assert_mentions(&error, &["hurt.otf"]),
        }
    }
    assert!(drawn > 400);
}

#[test]
fn another_font_size_lays_the_text_out_again() {
    let small = Text::new("Snow 雪", 10.0);
    let size = small.size();
    assert!(small.with_font_size(30.0).size().abs_diff_eq(size * 3.0, 0.01));
}
