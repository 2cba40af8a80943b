//! What text costs when it changes, moves out of sight or is scaled.

use hitofude::motion::{move_by, scale_to};
use hitofude::{Color, GlyphEffect, Node, NodeId, Text};

use crate::meter::Meter;

fn add(meter: &mut Meter, text: Text, position: [f32; 2]) -> NodeId {
    meter.scene.add(meter.scene.root(), Node::new(text).with_position(position))
}

#[test]
fn a_counter_a_typewriter_and_an_effect_rewrite_only_the_glyphs_that_differ() {
    let mut meter = Meter::new();
    let counter =
        add(&mut meter, Text::new("Score 1230", 20.0).with_anchor([0.0, 0.0]), [9.0, 9.0]);
    let story =
        Text::new("雪の夜に、灯りがともる。".repeat(40), 20.0).with_width(600.0).with_reveal(7);
    let story = add(&mut meter, story, [600.0, 300.0]);
    meter.frame();
    meter.scene.node_mut(counter).set_string("Score 1231");
    assert_eq!(meter.frame().quads_uploaded, 1);
    meter.scene.node_mut(story).set_reveal(9);
    assert_eq!(meter.frame().quads_uploaded, 2);
    for expected in [1, 0] {
        let lift = |at| if at == 3 { -2.0 } else { 0.0 };
        meter
            .scene
            .node_mut(story)
            .set_glyph_effects(|at, _| GlyphEffect::NONE.with_offset([0.0, lift(at)]));
        assert_eq!(meter.frame().quads_uploaded, expected);
    }
}

#[test]
fn a_label_that_changes_out_of_sight_costs_nothing_until_a_camera_finds_it() {
    let mut meter = Meter::new();
    let label = add(&mut meter, Text::new("0", 20.0), [9000.0, 300.0]);
    meter.frame();
    for value in 100..200 {
        meter.scene.node_mut(label).set_string(format!("攻撃 {value}"));
        let frame = meter.frame();
        assert_eq!((frame.quads_uploaded, frame.glyphs_rasterised), (0, 0));
    }
    meter.camera.set_center([9000.0, 300.0]);
    assert_eq!(meter.frame().quads_drawn, 5);
}

#[test]
fn labels_out_of_sight_sit_out_a_zoom_and_catch_up_a_few_at_a_time() {
    let mut meter = Meter::new();
    (0..200_u8).for_each(|at| _ = add(&mut meter, Text::new("ab", 12.0), [9000.0, at.into()]));
    meter.frame();
    for step in 1..20_u8 {
        meter.camera.set_zoom(1.0 + f32::from(step) / 10.0);
        assert_eq!(meter.frame().quads_uploaded, 0);
    }
    let pan = |step: u8| {
        meter.camera.set_center([step.into(), 0.0]);
        meter.frame().quads_uploaded
    };
    let written: Vec<_> = (0..100).map(pan).collect();
    assert_eq!((written.iter().sum(), written.iter().max()), (400_u64, Some(&64)));
}

#[test]
fn numbers_that_pop_to_any_size_share_a_few_glyphs() {
    let (mut meter, mut rng) = (Meter::new(), fastrand::Rng::with_seed(1));
    let mut play = |frames| {
        let frame = |_| {
            let text =
                Text::new(rng.u32(100..999).to_string(), 32.0).with_outline(2.0, Color::BLACK);
            let node = meter
                .scene
                .add(meter.scene.root(), Node::new(text).at(600.0, 300.0).with_scale([0.3; 2]));
            let pop = scale_to(0.25, [1.0 + rng.f32(); 2]).then(move_by(0.6, [0.0, -40.0]));
            meter.scene.run(node, pop.then(hitofude::motion::remove()));
            meter.scene.advance(1.0 / 60.0);
            meter.frame().glyphs_rasterised
        };
        (0..frames).map(frame).sum::<u64>()
    };
    assert!(play(200) > 100);
    assert!(play(200) < 10);

    // A label that was expected to pop, and did not, is exact in its second frame.
    meter.scene.advance(1.0);
    let still = Node::text("Still", 20.0).at(99.0, 99.0).with_scale([1.3; 2]);
    meter.scene.add(meter.scene.root(), still);
    assert_eq!([(); 3].map(|()| meter.frame().glyphs_rasterised > 0), [true, true, false]);
}

#[test]
fn a_large_title_gets_its_glyphs_over_several_frames_and_then_the_frames_are_idle() {
    let mut meter = Meter::new();
    let title = add(
        &mut meter,
        Text::new("ABCDEFGHIJKLMNOP", 96.0).with_outline(4.0, Color::BLACK),
        [640.0, 360.0],
    );
    meter.frame();
    for step in 1..=80_u8 {
        meter.scene.node_mut(title).set_scale([1.0 + f32::from(step.min(40)) / 20.0; 2]);
        let frame = meter.frame();
        assert!(
            frame.bytes_uploaded < 2 << 20 && frame.quads_drawn + frame.quads_culled == 32,
            "{frame:?}"
        );
    }
    assert_eq!(meter.frame().bytes_uploaded, 0);
}

#[test]
fn a_missing_glyph_gives_one_warning_with_its_character_and_its_node() {
    let mut meter = Meter::new();
    let name =
        meter.scene.add(meter.scene.root(), Node::text("", 20.0).named("name").at(99.0, 99.0));
    let mut warnings = Vec::new();
    for string in ["한 한", "a한", "한\nb"] {
        meter.scene.node_mut(name).set_string(string);
        meter.frame();
        warnings.extend(meter.scene.take_warnings().iter().map(ToString::to_string));
    }
    assert_eq!(warnings, ["/0/name: its font has no glyph for '한' (U+D55C)"]);
}

#[test]
fn the_profiler_counts_a_label_that_waits_out_of_sight_as_off_screen() {
    let mut meter = Meter::new();
    add(&mut meter, Text::new("雪".repeat(100), 100.0).with_width(500.0), [9000.0, 0.0]);
    let findings = meter.report().findings;
    let found = findings.iter().find(|it| it.kind == hitofude::profile::FindingKind::Offscreen);
    assert_eq!(found.map(|it| (it.cost, it.absorbed)), Some((100, true)), "{findings:?}");
}
