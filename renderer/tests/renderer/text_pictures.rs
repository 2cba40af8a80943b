//! Text on the target.

use hitofude::{Color, Font, GlyphEffect, NineSlice, Node, Picture, Span, Target, Text};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted};

fn count(picture: &Picture, color: Color) -> usize {
    picture.rgba().as_chunks().0.iter().filter(|&&pixel| pixel == color.to_array()).count()
}

fn drawn(node: Node, width: u32, height: u32) -> Picture {
    let mut canvas = Canvas::new(width, height);
    canvas.add(node);
    canvas.draw()
}

#[test]
fn text_is_as_sharp_at_any_scale_as_text_of_that_size() {
    let label = |size: f32| Node::new(Text::new("攻撃 Go", size).with_anchor([0.0, 0.0]));
    let mut canvas = Canvas::new(160, 64);
    let node = canvas.add(label(16.0));
    let texture = canvas.renderer.create_texture([160, 64]).unwrap();
    let view = texture.create_view(&Default::default());
    for (window, node_scale) in [(1.0, 1.0), (1.25, 1.0), (2.0, 1.0), (0.5, 1.0), (1.0, 2.5)] {
        let screen = canvas.size.as_vec2() / window;
        canvas.scene.node_mut(node).set_scale([node_scale; 2]);
        let (camera, target) =
            (hitofude::Camera::new(screen), Target::new(&view).with_letterbox(screen));
        for _ in 0..10 {
            canvas.renderer.render(&mut canvas.scene, &camera, &target).unwrap();
        }
        let expected = drawn(label(16.0 * window * node_scale), 160, 64);
        assert_same(&canvas.renderer.read_texture(&texture).unwrap(), &expected, 2);
        assert!(count(&expected, Color::BLACK) < 160 * 64 - 50);
    }
}

#[test]
fn a_label_between_pixels_is_not_blurred() {
    let whole =
        drawn(Node::new(Text::new("Hill 丘", 15.0).with_anchor([0.0, 0.0])).at(3.0, 2.0), 70, 24);
    for (x, y) in [(3.3, 1.8), (2.5, 1.5)] {
        let between = Node::new(Text::new("Hill 丘", 15.0).with_anchor([0.0, 0.0])).at(x, y);
        assert_same(&drawn(between, 70, 24), &whole, 1);
    }
}

#[test]
fn outlines_lie_under_every_glyph_and_shadows_under_those() {
    let plain = Text::new("HH", 40.0);
    let dressed = plain.clone().with_outline(4.0, RED).with_shadow([0.0, 12.0], BLUE);
    let [plain, dressed] =
        [plain, dressed].map(|text| drawn(Node::new(text).at(48.0, 32.0), 96, 80));
    assert!(
        count(&plain, Color::WHITE) > 300
            && count(&dressed, Color::WHITE) == count(&plain, Color::WHITE)
    );
    let lowest =
        |color| (0..80).rfind(|&y| (0..96).any(|x| dressed.pixel(x, y) == Some(color))).unwrap();
    assert_eq!([lowest(RED), lowest(BLUE)], [4, 16].map(|below| lowest(Color::WHITE) + below));
}

#[test]
fn an_outline_does_not_show_through_a_faded_glyph() {
    let faded =
        Node::new(Text::new("■", 40.0).with_outline(3.0, RED)).at(24.0, 24.0).with_opacity(0.5);
    assert_pixel(&drawn(faded, 48, 48), [24, 24], Color::rgb(128, 128, 128), 1);
}

#[test]
fn two_hundred_labelled_buttons_are_one_draw_in_tree_order() {
    let mut canvas = Canvas::new(800, 240);
    let (panel, icon) = (image([6, 6], |_, _| BLUE), image([12, 12], |_, _| RED));
    let place = |index: u32| [20 + index % 20 * 40, 12 + index / 20 * 24];
    for [x, y] in (0..200).map(place) {
        let button =
            canvas.add(Node::new(NineSlice::new(&panel, [38.0, 22.0])).at(x as f32, y as f32));
        canvas.scene.add(button, Node::sprite(&icon).with_scale([2.5, 1.5]));
        canvas.scene.add(button, Node::new(Text::new("■", 10.0).with_color(GREEN)));
    }
    let picture = canvas.draw();
    for [x, y] in (0..200).map(place) {
        [(0, GREEN), (12, RED), (17, BLUE)]
            .into_iter()
            .for_each(|(by, color)| assert_pixel(&picture, [x + by, y], color, 0));
    }
    assert_eq!(canvas.stats.draw_calls, 1);
}

#[test]
fn the_last_of_20_000_glyphs_is_drawn() {
    let mut canvas = Canvas::new(20, 20);
    let text =
        Text::new("あ".repeat(19_999) + "■", 20.0).with_width(2000.0).with_anchor([1.0, 1.0]);
    canvas.add(Node::new(text).at(20.0, 22.0));
    canvas.camera.set_culling(hitofude::Culling::None);
    let picture = canvas.draw();
    [[6, 8], [10, 10], [14, 13]]
        .into_iter()
        .for_each(|at| assert_pixel(&picture, at, Color::WHITE, 0));
    assert_eq!((canvas.stats.draw_calls, canvas.stats.quads_drawn), (1, 20_000));
}

#[test]
fn after_3000_kanji_a_late_label_is_whole_and_an_early_one_intact() {
    let kanji: Vec<char> =
        Font::bundled().characters().into_iter().filter(|it| ('一'..='龥').contains(it)).collect();
    let label = |range: std::ops::Range<usize>, y| {
        Node::new(Text::new(kanji[range].iter().collect::<String>(), 40.0).with_anchor([0.0, 0.0]))
            .at(0.0, y)
    };
    let [mut busy, mut fresh] = [(); 2].map(|()| Canvas::new(400, 100));
    busy.add(label(0..10, 0.0));
    // Three sizes of each, which is more than the cache and the first texture layer hold.
    for (start, scale) in
        (0..3000).step_by(100).flat_map(|start| [1.0, 1.1, 1.2].map(|scale| (start, scale)))
    {
        let passing = busy.add(label(start..start + 100, 50.0).with_scale([scale; 2]));
        busy.draw();
        assert_eq!(busy.stats.quads_drawn + busy.stats.quads_culled, 110);
        busy.scene.remove(passing);
    }
    busy.add(label(2990..3000, 50.0));
    fresh.add(label(0..10, 0.0));
    fresh.add(label(2990..3000, 50.0));
    assert_same(&busy.draw(), &fresh.draw(), 0);
    assert!(count(&busy.draw(), Color::WHITE) > 2000);
}

#[test]
fn a_bitmap_font_is_exact_at_its_own_size_and_a_grey_page_is_alpha() {
    let folder = tempfile::tempdir().unwrap();
    let grey = |level: u8| Color::rgb(level, level, level);
    painted([4, 2], |x, _| grey([255, 128, 0, 255][x as usize]))
        .save_png(folder.path().join("page.png"))
        .unwrap();
    let description = "info size=2\ncommon lineHeight=2\npage id=0 file=\"page.png\"\n\
        char id=65 x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=4 page=0\n\
        char id=66 x=2 y=0 width=2 height=2 xoffset=1 yoffset=0 xadvance=3 page=0\n\
        kerning first=65 second=66 amount=-2\n";
    std::fs::write(folder.path().join("font.fnt"), description).unwrap();
    let text = Text::in_font(&Font::load(folder.path().join("font.fnt")).unwrap(), "AB", 2.0)
        .with_color(RED);
    let mut canvas = Canvas::new(6, 2);
    canvas.camera.set_background(BLUE);
    canvas.add(Node::new(text.with_anchor([0.0, 0.0])).at(0.3, 0.0));
    let expected = [RED, Color::rgb(128, 0, 127), BLUE, BLUE, RED, BLUE];
    assert_same(&canvas.draw(), &painted([6, 2], |x, _| expected[x as usize]), 1);
}

#[test]
fn a_label_that_was_edited_scaled_and_out_of_sight_comes_to_look_like_a_new_one() {
    let (mut canvas, mut rng) = (Canvas::new(160, 80), fastrand::Rng::with_seed(3));
    let text = Text::new("0", 18.0).with_outline(1.5, RED);
    let node = canvas.add(Node::new(text).at(80.0, 40.0));
    for round in 0..12 {
        for _ in 0..6 {
            let (mut label, count) = (canvas.scene.node_mut(node), rng.usize(..6));
            let effect = GlyphEffect::NONE.with_offset([0.0, 5.0]).with_color(GREEN);
            match rng.u8(..8) {
                0 => label.set_scale([0.5 + rng.f32(); 2]),
                1 => label.set_position([rng.choice([80.0, 80.0, 9000.0]).unwrap(), 40.0]),
                2 => label.set_reveal(rng.bool().then_some(count + 1)),
                3 => label.set_glyph_effects(
                    |at, _| if at == count { effect } else { GlyphEffect::NONE },
                ),
                4 => label.set_spans([
                    Span::new("雪").with_ruby("ゆき"),
                    Span::image(&image([3, 3], |_, _| BLUE)),
                ]),
                _ => label.set_string(format!("HP {}", rng.u32(95..130))),
            };
            canvas.draw();
        }
        canvas.scene.node_mut(node).set_position([80.0, 40.0]);
        (0..9).for_each(|_| _ = canvas.draw());
        let expected = drawn(canvas.scene.node(node).unwrap().to_node(), 160, 80);
        assert_same(&canvas.draw(), &expected, 0);
        assert!(count(&expected, Color::BLACK) < 160 * 80 - 10, "round {round}");
        assert_eq!(canvas.stats.draw_calls, 1);
    }
}

#[test]
fn text_in_a_zoom_stays_close_to_text_of_that_size() {
    let label =
        |scale: f32| Node::new(Text::new("攻撃 Go", 24.0)).at(100.0, 40.0).with_scale([scale; 2]);
    let ink =
        |picture: &Picture| picture.rgba().iter().step_by(4).map(|&it| f32::from(it)).sum::<f32>();
    let mut canvas = Canvas::new(200, 80);
    let node = canvas.add(label(0.4));
    for scale in (0..24_u8).map(|step| 0.4 + f32::from(step) * 0.07) {
        canvas.scene.node_mut(node).set_scale([scale; 2]);
        let (moving, still) = (canvas.draw(), drawn(label(scale), 200, 80));
        assert!((ink(&moving) / ink(&still) - 1.0).abs() < 0.05, "its weight changes at {scale}");
        let solid =
            |picture: &Picture| picture.rgba().iter().step_by(4).filter(|&&it| it > 160).count();
        assert!(scale < 0.8 || 10 * solid(&moving) > 7 * solid(&still), "it is blurred at {scale}");
    }
}
