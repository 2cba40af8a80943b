//! A frame costs what changed in it.

use fastrand::Rng;
use hitofude::{Color, Culling, Image, Node, NodeId, Vec2, wgpu};

use crate::meter::{Meter, SCREEN};

/// Dots at random under the root, over this many screens across and down.
fn scatter(meter: &mut Meter, count: usize, screens: [f32; 2]) -> Vec<NodeId> {
    let mut rng = Rng::with_seed(1);
    let mut add = |_| {
        let dot = meter.dot(Vec2::new(rng.f32(), rng.f32()) * SCREEN * Vec2::from(screens));
        meter.scene.add(meter.scene.root(), dot)
    };
    (0..count).map(&mut add).collect()
}

#[test]
fn an_idle_frame_reads_no_node_and_uploads_nothing() {
    let mut meter = Meter::new();
    let dots = scatter(&mut meter, 20_000, [3.0, 1.0]);
    meter.frame();
    meter.scene.node_mut(dots[7]).translate([1.0, 0.0]);
    let busy = meter.frame();
    // Long enough for upkeep to fall due.
    for _ in 0..600 {
        let same = meter.scene.node(dots[7]).unwrap().position();
        meter.scene.node_mut(dots[7]).set_position(same).set_opacity(1.0).set_z(0);
        let idle = meter.frame();
        assert_eq!((idle.nodes_visited, idle.bytes_uploaded, idle.writes), (0, 0, 0));
        assert_eq!((idle.draw_calls, idle.quads_drawn), (1, busy.quads_drawn));
    }
}

#[test]
fn replacing_one_sprite_among_100_000_uploads_under_64_kb() {
    for y_sort in [false, true] {
        let (mut meter, mut rng) = (Meter::new(), Rng::with_seed(2));
        meter.scene.node_mut(meter.scene.root()).set_y_sort(y_sort);
        let mut dots = scatter(&mut meter, 100_000, [1.0, 1.0]);
        meter.frame();
        for _ in 0..200 {
            meter.scene.remove(dots.swap_remove(rng.usize(..dots.len())));
            let dot = meter.dot(SCREEN * rng.f32()).with_z(rng.i32(-1..2));
            dots.push(meter.scene.add(meter.scene.root(), dot));
            let stats = meter.frame();
            assert!(stats.bytes_uploaded < 64_000, "{stats:?}");
            assert_eq!((stats.quads_uploaded, stats.quads_drawn), (1, 100_000));
        }
    }
}

#[test]
fn a_shuffled_world_draws_at_most_three_times_what_is_visible() {
    for (y_sort, culling, screens) in [
        (false, Culling::X, [100.0, 1.0]),
        (true, Culling::X, [100.0, 1.0]),
        (false, Culling::Both, [10.0, 10.0]),
    ] {
        let mut meter = Meter::new();
        meter.camera.set_culling(culling);
        meter.scene.node_mut(meter.scene.root()).set_y_sort(y_sort);
        let dots = scatter(&mut meter, 100_000, screens);
        for frame in 0..40_u8 {
            meter.camera.set_center(SCREEN * 0.5 + Vec2::X * f32::from(frame) * 211.0);
            // In the second half they all move, too.
            for &dot in dots.iter().filter(|_| frame >= 20) {
                meter.scene.node_mut(dot).translate([0.5, 0.0]);
            }
            let stats = meter.frame();
            let in_view = |&&dot: &&NodeId| {
                meter.camera.world_bounds().contains(meter.scene.node(dot).unwrap().position())
            };
            let visible = dots.iter().filter(in_view).count() as u64;
            assert!(
                visible > 800 && (visible..=3 * visible).contains(&stats.quads_drawn),
                "{stats:?}"
            );
            assert_eq!(stats.quads_drawn + stats.quads_culled, 100_000);
        }
    }
}

#[test]
fn layout_nodes_are_not_visited_and_blank_drawables_are_not_submitted() {
    let mut meter = Meter::new();
    let (root, middle) = (meter.scene.root(), SCREEN / 2.0);
    let layout =
        (0..2000).fold(root, |parent, _| meter.scene.add(parent, Node::group().at(1.0, 1.0)));
    let clear = Image::from_rgba("clear", [4, 4], vec![0; 64]).unwrap();
    for blank in [
        meter.dot(middle).with_opacity(0.0),
        meter.dot(middle).with_tint(Color::TRANSPARENT),
        meter.dot(middle).with_visible(false),
        Node::sprite(clear),
        Node::rect([0.0, 9.0], Color::WHITE),
        Node::rect([9.0, 9.0], Color::TRANSPARENT),
    ] {
        meter.scene.add(root, blank);
    }
    let empty = meter.frame();
    assert_eq!((empty.draw_calls, empty.quads_uploaded, empty.nodes_visited), (0, 0, 0));
    meter.scene.add(root, meter.dot(middle));
    meter.scene.node_mut(layout).translate([1.0, 0.0]);
    let stats = meter.frame();
    assert_eq!((stats.draw_calls, stats.quads_drawn, stats.nodes_visited), (1, 1, 2));
}

#[test]
fn endless_spawning_and_removing_keeps_memory_flat() {
    let (mut meter, mut rng) = (Meter::new(), Rng::with_seed(3));
    let mut live = std::collections::VecDeque::new();
    let mut play = |frames: u32| {
        for _ in 0..frames {
            // Each squad has an image of its own, so texture space must be reused too.
            let image = Image::from_rgba("squad", [120, 120], vec![255; 57_600]).unwrap();
            let squad =
                meter.scene.add(meter.scene.root(), Node::sprite(image).with_z(rng.i32(0..9)));
            for _ in 0..40 {
                meter.scene.add(squad, meter.dot([rng.f32() * 9000.0, 9.0]).named("shot"));
            }
            live.push_back(squad);
            if live.len() > 50 {
                meter.scene.remove(live.swap_remove_back(rng.usize(..live.len())).unwrap());
            }
            for &squad in &live {
                meter.scene.node_mut(squad).translate([1.0, 0.0]);
            }
            meter.frame();
        }
    };
    play(1500);
    // 200,000 more nodes and 5,000 more images: a leak of one byte a node would show.
    let growth = allocation_counter::measure(|| play(5000)).bytes_current;
    assert!(growth < 100_000, "memory grew by {growth} bytes");
}

#[test]
fn an_image_beyond_the_devices_room_is_named_and_the_rest_is_drawn() {
    let mut meter = Meter::with_limits(wgpu::Limits {
        max_texture_array_layers: 2,
        max_texture_dimension_2d: 2048,
        ..Default::default()
    });
    let mural = Image::from_rgba("mural.png", [4096, 2048], vec![255; 4096 * 2048 * 4]).unwrap();
    meter.scene.add(meter.scene.root(), Node::sprite(mural).named("wall"));
    meter.scene.add(meter.scene.root(), meter.dot([9.0, 9.0]));
    assert_eq!(meter.frame().quads_drawn, 1);
    let warnings = meter.scene.take_warnings();
    assert!(
        warnings[0].node == "/0/wall" && warnings[0].message.contains("mural.png"),
        "{warnings:?}"
    );
}

#[test]
fn a_scene_beyond_the_devices_buffers_is_an_error_and_can_be_drawn_once_smaller() {
    // The first is given up part of the way through, and the second at the end.
    for (limits, count, cause) in [
        (
            wgpu::Limits { max_texture_dimension_2d: 2048, ..Default::default() },
            1_100_000,
            "1048576 quads",
        ),
        (
            wgpu::Limits { max_buffer_size: 1 << 20, ..Default::default() },
            20_000,
            "9361 quads in one camera's view",
        ),
    ] {
        let mut meter = Meter::with_limits(limits);
        let dots = scatter(&mut meter, count, [1.0, 1.0]);
        let error = meter.try_frame().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        dots[1000..].iter().for_each(|&dot| assert!(meter.scene.remove(dot)));
        assert_eq!(meter.frame().quads_drawn, 1000);
    }
}

#[test]
fn a_camera_that_cannot_be_drawn_with_is_an_error() {
    let mut meter = Meter::new();
    meter.camera.set_zoom(0.0);
    assert!(meter.try_frame().unwrap_err().to_string().contains("zoom 0"));
    meter.camera.set_zoom(1.0).set_center([f32::NAN, 0.0]);
    assert!(meter.try_frame().unwrap_err().to_string().contains("center"));
}
