//! Lines, boxes, directions, and the questions that a laid-out text answers.

use glam::Vec2;
use hitofude_scene::sync;
use hitofude_scene::{
    Align, Color, Font, GlyphEffect, Markup, Rect, Span, Text, TextStyle, VerticalAlign,
};

use crate::box_fonts::{BoxFont, EM};
use crate::marks::{areas, marks, painted};

/// Text in which every letter is 10 wide, and lines are 100 apart. Each of `abc-…אבג` has a height of its own.
fn text(string: &str) -> Text {
    let mut glyphs = vec![(' ', 10, [0; 4]), ('\u{301}', 0, [0; 4])];
    glyphs.extend("abc-…אבג".chars().zip(1..).map(|(it, height)| (it, 10, [1, 0, 9, height])));
    glyphs.extend(('ก'..='๎').map(|it| (it, 10, [1, 0, 9, 20])));
    glyphs.sort_unstable();
    let font = Font::decode("even.ttf", BoxFont::new(&glyphs, [80, 20]).bytes()).unwrap();
    Text::in_font(&font, string, EM).with_line_height(1.0).with_anchor([0.0, 0.0])
}

/// What each line shows, from left to right.
fn shown(text: &Text) -> Vec<String> {
    let mut inks: Vec<_> = marks(text).iter().map(|mark| mark.ink()).collect();
    inks.sort_by(|a, b| a.max.y.total_cmp(&b.max.y).then(a.min.x.total_cmp(&b.min.x)));
    let letter = |ink: &Rect| "abc-…אבג".chars().nth(ink.size().y as usize - 1).unwrap();
    inks.chunk_by(|a, b| a.max.y == b.max.y).map(|line| line.iter().map(letter).collect()).collect()
}

fn lines(text: &Text) -> Vec<&str> {
    text.lines().collect()
}

#[test]
fn thai_wraps_between_its_words() {
    let words = ["แมว", "ของ", "ฉัน", "ชอบ", "กิน", "ปลา"];
    assert_eq!(lines(&text(&words.concat()).with_width(45.0)), words);
}

#[test]
fn a_soft_hyphen_shows_only_where_the_line_breaks_and_only_if_it_fits() {
    let word = text("aa\u{ad}bb\u{ad}cc");
    assert_eq!(shown(&word), ["aabbcc"]);
    assert_eq!(shown(&word.clone().with_width(50.0)), ["aabb-", "cc"]);
    assert_eq!(shown(&word.with_width(45.0)), ["aa-", "bbcc"]);
}

#[test]
fn right_to_left_text_wraps_in_reading_order_and_each_line_is_reordered() {
    let mixed = text("אב abc cb גא").with_width(70.0);
    assert_eq!(lines(&mixed), ["אב abc", "cb גא"]);
    assert_eq!(shown(&mixed), ["abcבא", "אגcb"]);
    let left = |text: Text| marks(&text).iter().map(|it| it.ink().min.x).fold(f32::MAX, f32::min);
    let aligned = [Align::Left, Align::Start, Align::End]
        .map(|it| left(mixed.clone().with_max_lines(1).with_align(it)));
    assert_eq!(aligned, [1.0, 11.0, 1.0]);
    assert_eq!(left(text("abc").with_width(70.0).with_align(Align::End)), 41.0);
}

#[test]
fn lines_that_do_not_fit_go_to_later_pages() {
    let story = text("aa bb cc ab ca").with_width(25.0);
    for boxed in [story.clone().with_max_lines(2), story.clone().with_height(299.0)] {
        assert_eq!(boxed.page_count(), 3);
        let pages = [0, 1, 2, 9].map(|page| shown(&boxed.clone().with_page(page)).concat());
        assert_eq!(pages, ["aabb", "ccab", "ca", "ca"]);
    }
    assert_eq!(story.clone().with_height(0.0).page_count(), 5);
    assert_eq!(story.clone().with_height(story.size().y).page_count(), 1);
}

#[test]
fn an_ellipsis_ends_a_page_that_is_cut_short_and_a_line_that_is_too_wide() {
    let boxed =
        |string, width| text(string).with_width(width).with_max_lines(2).with_ellipsis(true);
    assert_eq!(shown(&boxed("aa bb cc", 30.0)), ["aa", "bb…"]);
    assert_eq!(shown(&boxed("aaa bbb ccc", 30.0)), ["aaa", "bb…"]);
    assert_eq!(shown(&boxed("abcabc a", 40.0)), ["abc…", "a"]);
    assert_eq!(shown(&boxed("aaa bbb", 30.0)), ["aaa", "bbb"]);
    assert_eq!(shown(&boxed("אבגאב", 30.0)), ["…בא"]);
    assert_eq!(shown(&boxed("a\n\nb", 30.0)), ["a", "…"]);
    assert_eq!(shown(&boxed("a bbbbbb", 50.0).with_max_lines(1)), ["abb…"]);
    assert_eq!(shown(&boxed("a\nb\n", 30.0)), ["a", "b"]);

    let large = Span::new("cc").with_style(TextStyle::new().with_font_size(300.0));
    let cut = boxed("", 40.0).with_spans([Span::new("aaaa"), large]);
    assert_eq!((shown(&cut), cut.size().y), (vec!["aaa…".to_owned()], 100.0));
}

#[test]
fn a_long_word_breaks_between_graphemes_only_when_asked() {
    let word = text("a bbb\u{301}cc").with_width(20.0);
    assert_eq!(lines(&word), ["a", "bbb\u{301}cc"]);
    assert_eq!(lines(&word.with_break_words(true)), ["a", "bb", "b\u{301}c", "c"]);
}

#[test]
fn text_shrinks_to_the_largest_size_that_fits() {
    let name = text("aaaa bbb").with_width(40.0).with_shrink_to_fit(20.0);
    assert_eq!(name.fitted_font_size(), 100.0);
    assert_eq!(name.clone().with_max_lines(1).fitted_font_size(), 50.0);
    assert_eq!(name.clone().with_height(150.0).fitted_font_size(), 75.0);
    let cramped = name.with_width(4.0).with_break_words(true);
    assert_eq!((cramped.fitted_font_size(), lines(&cramped)), (20.0, vec!["aa", "aa", "bb", "b"]));
}

#[test]
fn lines_are_aligned_within_the_height_and_letters_are_spaced() {
    let foot =
        |align| marks(&text("a").with_height(300.0).with_vertical_align(align))[0].ink().max.y;
    assert_eq!(
        [VerticalAlign::Top, VerticalAlign::Center, VerticalAlign::Bottom].map(foot),
        [80.0, 180.0, 280.0]
    );
    for string in ["abc", "אבג"] {
        let spaced = text(string).with_letter_spacing(5.0);
        let lefts: Vec<_> = marks(&spaced).iter().map(|it| it.ink().min.x).collect();
        assert_eq!((spaced.size().x, lefts), (40.0, vec![1.0, 16.0, 31.0]));
    }
    assert_eq!(text("a\tb").size().x, 90.0);
}

#[test]
fn each_caret_leads_back_to_its_index() {
    for (string, xs) in
        [("ab c\u{301}a\nb", vec![0, 10, 20, 0, 10, 20, 0, 10]), ("אבג", vec![30, 20, 10, 0])]
    {
        let field = text(string).with_width(30.0);
        let starts = string
            .char_indices()
            .filter(|it| it.1 != '\u{301}')
            .map(|it| it.0)
            .chain([string.len()]);
        let carets: Vec<_> = starts.map(|index| (index, field.caret(index))).collect();
        assert_eq!(
            carets.iter().map(|it| it.1.min.x.round() as i32).collect::<Vec<_>>(),
            xs,
            "{string}"
        );
        for (index, caret) in carets {
            assert_eq!((field.index_at(caret.center()), caret.size().y), (index, 100.0));
        }
    }
    let field = text("ab cc").with_width(30.0).with_anchor([1.0, 1.0]);
    assert_eq!(
        [[-900.0, -900.0], [900.0, -150.0], [900.0, 900.0]].map(|it| field.index_at(it)),
        [0, 2, 5]
    );
    assert_eq!(field.caret(usize::MAX).max, Vec2::new(-10.0, 0.0));
    assert_eq!(text("").caret(0), Rect::new(0.0, 0.0, 0.0, 100.0));
}

#[test]
fn a_caret_can_stand_inside_a_ligature() {
    let word = Text::new("fit", 100.0).with_anchor([0.0, 0.0]);
    let xs = [0, 1, 2, 3].map(|index| word.caret(index).min.x);
    assert!(xs.is_sorted_by(|a, b| a + 15.0 < *b), "{xs:?}");
}

#[test]
fn a_number_is_shaped_alike_before_and_after_its_font_has_a_table_of_digits() {
    let number = |value: u32| areas(&Text::new(format!("{value} {value}%"), 20.0));
    let before = [1_170, 74_711].map(number);
    (0..2000).for_each(|value| _ = Text::new(value.to_string(), 20.0).size());
    assert_eq!([1_170, 74_711].map(number), before);
}

fn random_string(rng: &mut fastrand::Rng) -> String {
    let parts = [
        "a", "fi", "AV", "10", " ", "攻", "。", "אב", "\n", "\t", "\u{ad}", "\u{301}", "\u{202e}",
        "😀", "\u{200d}", "ก", "-",
    ];
    (0..rng.usize(..9)).map(|_| parts[rng.usize(..parts.len())]).collect()
}

#[test]
fn a_short_label_is_drawn_as_its_layout_would_be() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let label = Text::new(random_string(&mut rng), 16.0).with_outline(1.0, Color::BLACK);
        let [short, laid_out] =
            [label.clone(), label.clone().with_reveal(99)].map(|it| painted(&it).all);
        assert_eq!(short.len(), laid_out.len(), "{label:?}");
        assert!(
            short.iter().zip(laid_out).all(|(a, b)| a.area.min.abs_diff_eq(b.area.min, 1e-3)),
            "{label:?}"
        );
    }
}

#[test]
fn any_settings_give_marks_within_both_bounds_and_answers_within_the_string() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let mut span = || {
            let style =
                TextStyle::new().with_font_size(rng.u8(..14).into()).with_underline(rng.bool());
            let ruby = if rng.u8(..3) == 0 { random_string(&mut rng) } else { String::new() };
            Span::new(random_string(&mut rng)).with_style(style).with_ruby(ruby)
        };
        let spans = [span(), span(), span()];
        let mut text =
            Text::new(random_string(&mut rng), 8.0).with_anchor([rng.f32() * 3.0 - 1.0, rng.f32()]);
        for _ in 0..5 {
            let (number, count) = (f32::from(rng.i8(-3..60)), rng.usize(..4));
            text = match rng.u8(..12) {
                0 | 1 => text.with_spans(spans.clone()),
                2 | 3 => text.with_width(number),
                4 => text.with_height(number).with_vertical_align(VerticalAlign::Bottom),
                5 => text.with_max_lines(count).with_page(count),
                6 => text.with_ellipsis(true),
                7 => text.with_shrink_to_fit(number / 10.0).with_break_words(true),
                8 => text.with_letter_spacing(number / 4.0 - 2.0),
                9 => text.with_align(Align::End).with_line_height(number / 20.0),
                10 => {
                    text.with_outline(number, Color::BLACK).with_shadow([number, 0.0], Color::BLACK)
                }
                _ => text.with_glyph_effects(|_, _| {
                    GlyphEffect::NONE.with_offset([0.0, number]).with_scale(2.0)
                }),
            };
        }
        for mark in painted(&text).all.iter().filter(|it| !it.area.is_empty()) {
            for bounds in [sync::rough_bounds(&text), sync::close_bounds(&text)] {
                assert_eq!(bounds.union(mark.area), bounds, "{text:?}");
            }
        }
        let point = Vec2::new(rng.f32(), rng.f32()) * 80.0 - 40.0;
        assert!(text.string().is_char_boundary(text.index_at(point)), "{text:?}");
        assert!(text.caret(rng.usize(..30)).min.is_finite() && text.lines().len() > 0, "{text:?}");
    }
}

#[test]
fn a_click_past_a_wrapped_line_keeps_the_caret_on_it() {
    let field = Text::new("雪の夜に灯り", 20.0).with_width(65.0).with_anchor([0.0, 0.0]);
    assert_eq!(field.caret(field.index_at([64.0, 5.0])).min, Vec2::new(40.0, 0.0));
}

#[test]
fn ruby_has_its_own_directions() {
    let spans = [Span::new("   ").with_ruby("אב ab")];
    let tall = text("").with_font_size(2.0 * EM).with_spans(spans);
    assert_eq!(shown(&tall), ["abבא"]);
}

#[test]
fn a_value_keeps_to_its_own_direction_and_adds_no_graphemes() {
    let filled = |source, value| {
        text("").with_spans(Markup::new().parse(source, &[("who", value)]).unwrap())
    };
    assert_eq!(shown(&filled("{who} אב", "ab")), ["באab"]);
    assert_eq!(shown(&filled("{who} abc", "a\n\u{202e}b")), ["a", "babc"]);
    assert_eq!(filled("{who}a", "אב").grapheme_count(), 3);
}
