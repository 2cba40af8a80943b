//! What the benchmark workloads cost in draws, quads and bytes. Times are never asserted.

use hitofude::FrameStats;
use hitofude_benches::Engine;

/// The statistics of `count` frames of a workload, after its first draw and its first edit. A few
/// hundred frames include the renderer's periodic maintenance.
fn frames(name: &str, count: usize) -> Vec<FrameStats> {
    let _lock = crate::lock_engine();
    let mut engine =
        Engine::new((hitofude_workloads::find(name).unwrap().generate)(), false).unwrap();
    engine.draw().unwrap();
    let frame = |_| {
        engine.edit();
        engine.draw().unwrap()
    };
    let frames: Vec<_> = (0..=count).map(frame).skip(1).collect();
    assert!(frames.iter().all(|frame| (frame.draw_calls, frame.render_passes) == (1, 1)));
    frames
}

#[test]
fn moving_2000_rigs_uploads_2000_matrices_and_no_vertices() {
    for frame in frames("rigs", 300) {
        assert_eq!((frame.quads_uploaded, frame.nodes_visited), (0, 2000));
        assert!((2000..2010).contains(&frame.matrices_uploaded), "{frame:?}");
        assert!(frame.quads_drawn > 98_000 && frame.bytes_uploaded < 64_000, "{frame:?}");
    }
}

#[test]
fn a_churn_frame_uploads_at_most_1_mb_in_8_writes() {
    for frame in frames("churn", 300) {
        assert!(frame.bytes_uploaded <= 1_000_000 && frame.writes <= 8, "{frame:?}");
        assert_eq!((frame.quads_uploaded, frame.quads_drawn), (1000, 100_000));
    }
}

#[test]
fn a_still_scene_of_16_textures_uploads_nothing() {
    for frame in frames("interleaved", 300) {
        assert_eq!((frame.bytes_uploaded, frame.quads_drawn), (0, 10_000));
    }
}

#[test]
fn panning_over_a_million_sprites_touches_only_those_in_view() {
    for frame in frames("scroller", 300) {
        assert!(frame.nodes_visited == 0 && frame.bytes_uploaded < 4096, "{frame:?}");
        assert!((2000..2400).contains(&frame.quads_drawn), "{frame:?}");
    }
}

#[test]
fn motion_alone_never_uploads_vertices() {
    for (name, quads) in [
        ("battle", 480 + 120 * 9),
        ("bunnies", 100_000),
        ("rigs-all", 100_000),
        ("y-sort", 10_000),
        ("swarm", 100_000),
    ] {
        for frame in frames(name, 10) {
            assert_eq!((frame.quads_uploaded, frame.quads_drawn + frame.quads_culled), (0, quads));
            assert!(frame.quads_culled < quads / 50, "{name}: {frame:?}");
        }
    }
}

#[test]
fn playing_100_000_animations_sends_only_the_clock() {
    for frame in frames("animated", 300) {
        assert_eq!(
            (frame.nodes_visited, frame.bytes_uploaded, frame.quads_drawn),
            (0, 96, 100_000)
        );
    }
}

#[test]
fn moving_emitters_send_their_births_and_no_quads() {
    for frame in &frames("particles", 200)[100..] {
        assert!(frame.quads_uploaded < 1000 && frame.bytes_uploaded < 200_000, "{frame:?}");
        assert!(frame.quads_drawn > 100_000 && frame.nodes_visited < 2100, "{frame:?}");
    }
}

#[test]
fn a_game_writes_only_the_quads_of_what_is_new() {
    for frame in &frames("survivors", 100)[40..] {
        assert!(frame.quads_uploaded < 200 && frame.quads_drawn > 16_500, "{frame:?}");
    }
}

#[test]
fn a_digit_of_a_bitmap_font_that_changes_sends_8_bytes() {
    for frame in &frames("labels", 20)[1..] {
        assert!(frame.quads_uploaded == 0 && frame.bytes_uploaded < 81_000, "{frame:?}");
    }
}

#[test]
fn a_crowd_of_skeletons_shares_its_poses_and_sends_no_vertices() {
    for frame in &frames("skeletons", 200)[100..] {
        assert!(frame.quads_uploaded == 0 && frame.skeletons_posed == 0, "{frame:?}");
        assert!(frame.quads_drawn > 100_000 && frame.bytes_uploaded < 100_000, "{frame:?}");
    }
}

#[test]
fn a_pan_over_three_million_tiles_writes_only_its_edits_and_what_comes_into_view() {
    let frames = frames("tiles", 300);
    for frame in &frames {
        assert!(frame.quads_uploaded <= 100 + 64 * frame.tile_blocks_built, "{frame:?}");
        assert!((10_800..18_000).contains(&frame.quads_drawn), "{frame:?}");
    }
    assert!(frames.iter().map(|it| it.tile_blocks_built).sum::<u64>() < 4 * 300);
}
