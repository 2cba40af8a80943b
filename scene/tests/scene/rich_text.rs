//! Spans, markup, reveals and effects, in code and in scene files.

use glam::Vec2;
use hitofude_scene::motion::reveal_to;
use hitofude_scene::{
    Align, Color, Drawable, Error, Font, GlyphEffect, Image, Markup, Node, Scene, Span, Text,
    TextStyle, VerticalAlign, limits,
};

use crate::folder::{Folder, assert_mentions, png, with_root};
use crate::marks::{areas, marks, painted};

const RED: Color = Color::rgb(255, 0, 0);

fn rich(spans: impl IntoIterator<Item = Span>) -> Text {
    Text::new("", 20.0).with_spans(spans).with_anchor([0.0, 0.0])
}

fn styled(string: &str, style: TextStyle) -> Span {
    Span::new(string).with_style(style)
}

fn icon() -> Image {
    Image::from_rgba("icon", [8, 4], vec![255; 128]).unwrap()
}

#[test]
fn a_colour_changes_nothing_else_even_within_a_kerned_pair() {
    let colored = rich([Span::new("A"), styled("V", TextStyle::new().with_color(RED))]);
    assert_eq!(areas(&colored), areas(&Text::new("AV", 20.0)));
    let colors: Vec<_> = marks(&colored).iter().map(|it| it.color).collect();
    assert_eq!(colors, [Color::WHITE, RED].map(Color::premultiplied));
}

#[test]
fn a_larger_span_shares_the_baseline_and_makes_only_its_own_line_taller() {
    let text =
        rich([Span::new("H"), styled("H", TextStyle::new().with_font_size(40.0)), "\nH".into()]);
    let feet: Vec<_> = marks(&text).iter().map(|it| it.ink().max.y).collect();
    assert_eq!((feet[0], text.size().y), (feet[1], 75.0));
}

#[test]
fn a_span_has_its_own_outline_and_lines() {
    let style =
        TextStyle::new().with_underline(true).with_strikethrough(true).with_outline(2.0, RED);
    let found = marks(&rich([Span::new("あ"), styled("ああ", style)]));
    let kinds: Vec<_> =
        found.iter().map(|it| (it.color == RED.premultiplied(), it.image.is_some())).collect();
    let [line, glyph] = [false, true];
    let outlines = [line, glyph, glyph, line].map(|it| (true, it));
    assert_eq!(
        kinds,
        [&outlines[..], &[line, glyph, glyph, glyph, line].map(|it| (false, it))].concat()
    );
    let (under, through, letter) = (found[4].area, found[8].area, found[6].ink());
    assert_eq!([under.min.x, under.max.x, through.min.x], [20.0, 60.0, 20.0]);
    assert!(under.min.y >= letter.max.y - 1.0 && letter.contains(through.center().with_x(30.0)));
}

#[test]
fn an_image_is_as_tall_as_the_font_wraps_like_a_word_and_is_listed() {
    let image = icon();
    let text =
        rich(["ああ".into(), Span::image(&image), "あ".into()]).with_color(RED).with_width(70.0);
    assert_eq!(text.lines().collect::<Vec<_>>(), ["ああ", "\u{fffc}あ"]);
    let mark = &marks(&text)[2];
    assert_eq!(
        (mark.area.size(), mark.area.min.x, mark.color.y),
        (Vec2::new(40.0, 20.0), 0.0, 1.0)
    );
    assert_eq!(
        rich([Span::image(&image).with_image_size([10.0, 90.0])]).size(),
        Vec2::new(10.0, 90.0)
    );

    let mut scene = Scene::new();
    scene.add(scene.root(), Node::new(text));
    assert_eq!(scene.images(), [image]);
}

#[test]
fn ruby_is_centred_above_its_base_which_makes_room_and_stays_on_one_line() {
    for (reading, width) in [("あ", 40.0), ("ああああ", 40.0), ("ああああああ", 60.0)] {
        let text = rich([Span::new("口口").with_ruby(reading)]);
        let found = areas(&text);
        let [base, ruby] = [&found[..2], &found[2..]].map(|it| it[0].union(it[it.len() - 1]));
        assert_eq!((text.size().x, found.len()), (width, 2 + reading.chars().count()));
        assert!((ruby.center().x - base.center().x).abs() <= 1.0, "{ruby:?} {base:?}");
        assert!(ruby.min.y >= -1.0 && ruby.max.y <= base.min.y + 2.0, "{ruby:?} {base:?}");
        assert_eq!(text.with_width(1.0).with_break_words(true).lines().count(), 1);
    }
    let height =
        |reading| rich([Span::new("口").with_ruby(reading)]).with_line_height(2.0).size().y;
    assert!((height("あ") - height("")).abs() < 1e-3, "a line height of 2 has room for it");
}

#[test]
fn a_reveal_shows_whole_graphemes_where_they_will_stay() {
    let text =
        rich(["か\u{3099} ".into(), Span::new("口口").with_ruby("ああ"), Span::image(&icon())]);
    let all = areas(&text);
    assert_eq!(text.grapheme_count(), 5);
    for (count, shown) in [0, 1, 1, 3, 5, 6, 6].into_iter().enumerate() {
        let partly = text.clone().with_reveal(count);
        assert!(areas(&partly).iter().all(|it| all.contains(it)) && partly.size() == text.size());
        assert_eq!((areas(&partly).len(), painted(&partly).all.len()), (shown, 6), "{count}");
    }
}

#[test]
fn the_typewriter_action_ends_with_no_reveal() {
    let mut scene = Scene::new();
    let node = scene.add(scene.root(), Node::new(Text::new("0123456789", 9.0).with_reveal(2)));
    scene.run(node, reveal_to(2.0, 1.0));
    let reveals = [(); 4].map(|()| {
        scene.advance(0.5);
        let Some(Drawable::Text(text)) = scene.node(node).unwrap().drawable() else { panic!() };
        text.reveal()
    });
    assert_eq!(reveals, [Some(4), Some(6), Some(8), None]);
}

#[test]
fn an_effect_moves_scales_and_tints_one_grapheme() {
    let text = rich(["口".into(), Span::new("口").with_tag("big"), "口".into()]);
    let lively =
        text.clone().with_glyph_effects(|at, span| match (at, span.unwrap().has_tag("big")) {
            (0, _) => GlyphEffect::NONE.with_offset([3.0, -4.0]).with_color(RED),
            (_, true) => GlyphEffect::NONE.with_scale(3.0),
            _ => GlyphEffect::NONE.with_scale(f32::NAN),
        });
    let (before, after) = (marks(&text), marks(&lively));
    assert_eq!(
        (after[0].area.min - before[0].area.min, after[0].color),
        (Vec2::new(3.0, -4.0), RED.premultiplied())
    );
    assert!(after[1].area.center().distance(before[1].area.center()) < 5.0);
    let texels = after[1].image.as_ref().unwrap().size().x as f32;
    assert!(
        after[1].area.size().x > 2.5 * before[1].ink().size().x && texels >= after[1].area.size().x
    );
    assert_eq!((after[2].area, lively.size()), (before[2].area, text.size()));
}

#[test]
fn the_span_under_a_point_is_found_once_it_is_revealed() {
    let text = rich(["ああ".into(), Span::new("店").with_link("shop")]).with_width(45.0);
    let link = |text: &Text, point: [f32; 2]| {
        text.span_at(point).map(|it| it.link().unwrap_or("none").to_owned())
    };
    let found = [[30.0, 10.0], [10.0, 30.0], [30.0, 30.0], [10.0, -1.0]].map(|it| link(&text, it));
    assert_eq!(found.each_ref().map(Option::as_deref), [Some("none"), Some("shop"), None, None]);
    assert_eq!(link(&text.with_reveal(2), [10.0, 30.0]), None);
}

#[test]
fn markup_gives_the_spans_that_code_would() {
    let (image, new) = (icon(), TextStyle::new);
    let markup = Markup::new()
        .with_style("item", new().with_color(RED).with_font_size(9.0))
        .with_image("key", &image);
    let source = "a[[{{}}]][b][item]b[size=30]c[/size][img=key][/item][/][ruby={kana}]{who}[/ruby]\
        [link=\"a b\"][u][s][i][outline=2 #ff0000][ weight = 300 ][color=#ff0000]d[/][/][/][/][/][/][/]";
    let item = new().with_weight(700).with_font_size(9.0);
    let last = new()
        .with_underline(true)
        .with_strikethrough(true)
        .with_italic(true)
        .with_outline(2.0, RED);
    let expected = [
        Span::new("a[{}]"),
        styled("b", item.clone().with_color(RED)).with_tag("item"),
        styled("c", item.clone().with_color(RED).with_font_size(30.0)).with_tag("item"),
        Span::image(&image).with_style(item.with_color(RED)).with_tag("item"),
        Span::new("蓮").with_ruby("れん"),
        styled("d", last.with_weight(300).with_color(RED)).with_link("a b"),
    ];
    assert_eq!(markup.parse(source, &[("who", "蓮"), ("kana", "れん")]).unwrap(), expected);
}

#[test]
fn a_value_or_a_plain_string_cannot_open_a_tag() {
    for name in ["[b]x", "[/b]", "{who}", "[[", "]", "[img=key]", "\u{fffc}"] {
        let spans = Markup::new().parse("[b]{who}[/b]", &[("who", name)]).unwrap();
        assert_eq!(spans, [styled(name, TextStyle::new().with_weight(700))]);
        let plain = rich(spans).with_string(name);
        assert!(plain.string() == name && plain.spans().is_empty());
    }
    let spans = Markup::new().parse("{who} 12 ab", &[("who", "\u{2069}\u{202e}x")]).unwrap();
    let text = rich(spans);
    let [one, a] = ['1', 'a'].map(|it| text.caret(text.string().find(it).unwrap()).min.x);
    assert!(0.0 < one && one < a, "a name's direction stays within it");
}

#[test]
fn bad_markup_is_refused_with_its_place() {
    let markup = Markup::new().with_style("item", TextStyle::new()).with_image("key", &icon());
    let deep = "[b]".repeat(33);
    for (source, place, cause) in [
        ("あい[b]う", [1, 3], "never closed"),
        ("a\r\nb[itme]", [2, 2], "did you mean \"item\""),
        ("[b][i][/b]", [1, 7], "before [i] is closed"),
        ("a[/]", [1, 2], "closes nothing"),
        ("a [b c", [1, 3], "[[ to show"),
        ("{who", [1, 1], "{{ to show"),
        ("{whom}", [1, 1], "did you mean \"who\""),
        ("[img=kye]", [1, 1], "did you mean \"key\""),
        ("[color=red]", [1, 1], "#rrggbb"),
        ("[size=NaN]", [1, 1], "needs a number"),
        ("[size]", [1, 1], "needs a value"),
        ("[b=1]", [1, 1], "takes no value"),
        ("[ruby=a][b]", [1, 9], "inside [ruby]"),
        (&deep, [1, 97], "32 tags"),
    ] {
        let error = markup.parse(source, &[("who", "")]).unwrap_err();
        assert!(
            matches!(error, Error::Markup { line, column, .. } if [line, column] == place),
            "{error}"
        );
        assert_mentions(&error, &[cause]);
    }
    let long = "x".repeat(limits::TEXT_BYTES / 2);
    assert_mentions(
        &markup.parse("{a}{a}{a}", &[("a", &long)]).unwrap_err(),
        &["column 7", "bytes"],
    );
}

#[test]
fn every_setting_survives_saving() {
    let folder = Folder::new();
    let image = Image::load(folder.write("icon.png", png([2, 1], vec![255; 8]))).unwrap();
    let font = Font::load(folder.write("font.otf", hitofude_assets::SYMBOLS)).unwrap();
    let style = TextStyle::new()
        .with_font(&Font::bundled())
        .with_font_size(9.0)
        .with_weight(700)
        .with_italic(true);
    let style =
        style.with_color(RED).with_outline(1.0, RED).with_underline(true).with_strikethrough(true);
    let spans = [
        styled("[b]★ one two three four", style).with_link("a").with_tag("b"),
        Span::new("口").with_ruby("くち"),
        Span::image(&image).with_image_size([5.0, 6.0]),
    ];
    let text =
        Text::in_font(&font, "", 12.0).with_spans(spans).with_weight(300).with_align(Align::End);
    let text = text
        .with_width(60.0)
        .with_height(40.0)
        .with_max_lines(2)
        .with_vertical_align(VerticalAlign::Bottom);
    let text =
        text.with_ellipsis(true).with_shrink_to_fit(11.0).with_break_words(true).with_page(1);
    let effect = GlyphEffect::NONE.with_offset([1.0, 2.0]).with_scale(2.0).with_color(RED);
    let text = text.with_letter_spacing(0.5).with_reveal(20).with_glyph_effects(|_, _| effect);
    let loaded = folder.reloaded(&text);
    assert_eq!(format!("{loaded:?}"), format!("{text:?}"));
    assert_eq!(areas(&loaded), areas(&text));
}

#[test]
fn a_scene_file_reads_markup_and_names_the_place_of_a_fault_in_it() {
    let folder = Folder::new();
    folder.write("key.png", png([1, 1], vec![255; 4]));
    let load = |keys: &str| {
        folder
            .load(with_root(&format!(r#"{{"name": "talk", "text": {{"font_size": 9, {keys}}}}}"#)))
    };
    let file = load(
        r##""markup": {"string": "{who}: [item][img=key]key[/item]", "values": {"who": "[b]"},
            "styles": {"item": {"color": "#ff0000"}}, "images": {"key": {"image": "key.png"}}}"##,
    )
    .unwrap();
    let Some(Drawable::Text(text)) = file.scene.node(file.scene.root()).unwrap().drawable() else {
        panic!()
    };
    assert_eq!(
        (text.string(), marks(text).pop().unwrap().color),
        ("[b]: \u{fffc}key", RED.premultiplied())
    );

    for (keys, cause) in [
        (r#""markup": {"string": "a [b]"}"#, "line 1, column 3 of the markup"),
        (r#""string": "", "spans": []"#, "both `string` and `spans`"),
        (r#""spans": [{"ruby": "a"}]"#, "needs a `string`"),
        (r#""spans": [{"string": "a", "style": {"font_size": -1}}]"#, "`font_size` -1 is negative"),
        (r#""string": "", "max_lines": 0"#, "`max_lines` is 0"),
        (r#""string": "", "font": {"file": "key.png"}"#, "key.png"),
    ] {
        assert_mentions(&load(keys).unwrap_err(), &[cause]);
    }
}

#[test]
fn a_colour_shows_inside_what_would_be_a_ligature() {
    assert_eq!(marks(&Text::new("fi", 20.0)).len(), 1);
    let parted = marks(&rich([Span::new("f"), styled("i", TextStyle::new().with_color(RED))]));
    assert_eq!(parted[1].color, RED.premultiplied());
}

#[test]
fn the_glyphs_of_one_text_stay_within_their_budget_however_they_differ() {
    let outlined = |at: u8| styled("W", TextStyle::new().with_outline(150.0 + f32::from(at), RED));
    let kana = Text::new("あいうえおかきくけこさしすせそ", 500.0)
        .with_outline(250.0, RED)
        .with_shadow([1.0, 1.0], RED);
    for text in [rich((0..100).map(outlined)).with_font_size(500.0), kana] {
        let mut images: Vec<_> = marks(&text).into_iter().flat_map(|it| it.image).collect();
        images.dedup();
        let texels: u32 = images.iter().map(|it| it.size().element_product()).sum();
        assert!((4_000_000..17_000_000).contains(&texels), "{texels}");
    }
}
