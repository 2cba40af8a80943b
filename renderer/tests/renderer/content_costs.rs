//! What text, emitters and clips cost.

use hitofude::{Emitter, Node, Rect, Text, wgpu};

use crate::meter::Meter;

#[test]
fn animating_a_font_size_for_10_000_frames_keeps_memory_bounded() {
    let mut meter =
        Meter::with_limits(wgpu::Limits { max_texture_array_layers: 2, ..Default::default() });
    let label = meter.scene.add(meter.scene.root(), Node::group().at(600.0, 300.0));
    let mut play = |frames: std::ops::Range<u16>| {
        for frame in frames {
            let size = 70.0 + 60.0 * (f32::from(frame) * 0.013).sin();
            meter.scene.node_mut(label).set_drawable(Text::new("勝利 Win", size));
            assert_eq!(meter.frame().quads_drawn, 5);
        }
    };
    play(0..2000);
    // Keeping every glyph would take over 400 MB.
    let growth = allocation_counter::measure(|| play(2000..10_000)).bytes_max;
    assert!(growth < 8 << 20, "memory grew by {growth} bytes");
    assert_eq!(meter.scene.take_warnings(), []);
}

#[test]
fn a_zoom_rasterises_text_a_few_times_and_then_the_frames_are_idle() {
    let mut meter = Meter::new();
    let label = meter.scene.add(meter.scene.root(), Node::text("Zoom", 20.0).at(640.0, 360.0));
    meter.frame();
    let mut rewrites = 0;
    for frame in 1..=200_u8 {
        meter.camera.set_zoom(1.0 + f32::from(frame.min(150)) / 50.0);
        rewrites += meter.frame().quads_uploaded / 4;
    }
    assert!((3..=7).contains(&rewrites), "{rewrites}");
    assert_eq!(meter.frame().bytes_uploaded, 0);
    for turn in 0..50_u8 {
        meter
            .scene
            .node_mut(label)
            .translate([0.3, 0.0])
            .set_rotation(turn.into())
            .set_string("Zoom");
        assert_eq!(meter.frame().quads_uploaded, if turn == 0 { 4 } else { 0 });
    }
}

#[test]
fn an_emitter_out_of_sight_sends_nothing_until_the_camera_finds_it() {
    let mut meter = Meter::new();
    for x in [600.0, 9000.0] {
        meter.scene.add(meter.scene.root(), Node::new(Emitter::default()).at(x, 300.0));
    }
    for frame in 0..120 {
        meter.scene.advance(1.0 / 60.0);
        let stats = meter.frame();
        assert!(frame < 60 || (stats.quads_uploaded, stats.quads_drawn) == (0, 52), "{stats:?}");
    }
    meter.camera.set_center([9000.0, 300.0]);
    assert_eq!(meter.frame().quads_drawn, 52);
    assert_eq!(meter.frame().bytes_uploaded, 0);
}

#[test]
fn moving_or_resizing_a_clip_sends_no_vertices() {
    let mut meter = Meter::new();
    let list = meter
        .scene
        .add(meter.scene.root(), Node::group().with_clip(Rect::new(0.0, 0.0, 50.0, 50.0)));
    for _ in 0..100 {
        meter.scene.add(list, meter.dot([5.0, 5.0]));
    }
    meter.frame();
    meter.scene.node_mut(list).translate([4.0, 0.0]).set_clip(Rect::new(0.0, 0.0, 20.0, 50.0));
    let stats = meter.frame();
    assert_eq!((stats.quads_uploaded, stats.bytes_uploaded), (0, 8 + 40));
}

#[test]
fn zooming_far_into_text_rasterises_little_more_than_what_is_seen() {
    let mut meter = Meter::new();
    let kanji = |start: u32| {
        (start..start + 8).filter_map(|at| char::from_u32(0x4e00 + at)).collect::<String>()
    };
    for row in 0..100_u8 {
        let label =
            Node::new(Text::new(kanji(u32::from(row) * 8), 20.0)).at(640.0, f32::from(row) * 200.0);
        meter.scene.add(meter.scene.root(), label);
    }
    meter.camera.set_zoom(25.0).set_center([640.0, 0.0]);
    // All of them at that size would take a gigabyte.
    let first = meter.frame();
    assert!(first.bytes_uploaded < 20 << 20, "{first:?}");
    meter.camera.set_center([640.0, 4000.0]);
    assert_eq!(meter.frame().quads_uploaded, 8, "the label that came into sight");
}
