//! What animations, actions and scrolling send, visit and draw.

use hitofude::motion::{Animation, delay, move_by};
use hitofude::{Emitter, Image, Node, Rect, Spread};

use crate::meter::{Meter, SCREEN};

#[test]
fn looping_sprites_send_only_the_clock_and_allocate_nothing() {
    let frames = [50, 150, 250].map(|it| Image::from_rgba("frame", [4, 4], vec![it; 64]).unwrap());
    let (mut meter, walk, mut ids) = (Meter::new(), Animation::new(&frames, 12.0), Vec::new());
    for at in 0..2000_u16 {
        let id = *ids
            .push_mut(meter.scene.add(meter.scene.root(), meter.dot([f32::from(at % 1000), 9.0])));
        // Equal animations share their frames on the GPU, and other actions do not get in the way.
        meter.scene.loop_animation(id, &Animation::new(&frames, 12.0));
        meter.scene.run(id, delay(99.0));
        meter.scene.advance(0.001);
    }
    assert!(meter.frame().bytes_uploaded < 2000 * 80);
    for _ in 0..20 {
        let allocations = allocation_counter::measure(|| {
            ids.iter().for_each(|&id| _ = meter.scene.loop_animation(id, &walk));
            meter.scene.advance(1.0 / 60.0);
        });
        let stats = meter.frame();
        assert_eq!(
            (allocations.count_total, stats.nodes_visited, stats.bytes_uploaded),
            (0, 0, 96)
        );
        assert_eq!((stats.draw_calls, stats.quads_drawn), (1, 2000));
    }
}

#[test]
fn actions_that_wait_and_move_in_turn_allocate_nothing() {
    let mut meter = Meter::new();
    for at in 0..100_u8 {
        let id = meter.scene.add(meter.scene.root(), meter.dot([9.0, 9.0]));
        meter.scene.run(id, delay(0.2).then(move_by(0.1, [f32::from(at), 0.0])).forever());
    }
    let mut play = || (0..60).for_each(|_| meter.scene.advance(1.0 / 60.0));
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn a_tall_world_draws_what_is_in_view() {
    let mut meter = Meter::new();
    (0..20_000_u16)
        .for_each(|at| _ = meter.scene.add(meter.scene.root(), meter.dot([9.0, f32::from(at)])));
    assert!((SCREEN.y as u64..900).contains(&meter.frame().quads_drawn));
}

#[test]
fn a_list_costs_the_rows_that_its_window_shows() {
    let mut meter = Meter::new();
    let window = Node::group().with_clip(Rect::new(0.0, 0.0, 200.0, 50.0)).at(100.0, 300.0);
    let window = meter.scene.add(meter.scene.root(), window);
    let list = meter.scene.add(window, Node::group());
    for at in 0..10_000_u16 {
        // Some rows have a clip of their own inside the window's.
        let row = meter.scene.add(list, meter.dot([9.0, f32::from(at) / 2.0]));
        meter.scene.node_mut(row).set_clip((at % 20 == 0).then_some(Rect::new(0.0, 0.0, 2.0, 2.0)));
    }
    for _ in 0..30 {
        meter.scene.node_mut(list).translate([0.0, -37.0]);
        assert!((100..250).contains(&meter.frame().quads_drawn));
    }
}

#[test]
fn an_emitter_sends_a_few_rows_however_many_particles_it_has() {
    for (speed, most_bytes) in [(0.0, 512), (2.0, 4096)] {
        let (mut meter, mut emitter) = (Meter::new(), Emitter::default());
        (emitter.capacity, emitter.rate, emitter.life) = (60_000, 50_000.0, Spread::new(0.9, 0.2));
        let node = meter.scene.add(meter.scene.root(), Node::new(emitter).at(100.0, 300.0));
        for frame in 0..400 {
            let allocations = allocation_counter::measure(|| {
                meter.scene.node_mut(node).translate([speed, 0.0]);
                meter.scene.advance(1.0 / 60.0);
            });
            let stats = meter.frame();
            if frame >= 200 {
                assert_eq!((allocations.count_total, stats.quads_uploaded), (0, 0));
                assert!(stats.bytes_uploaded <= most_bytes, "{stats:?}");
                assert!(stats.nodes_visited <= 2 && stats.quads_drawn >= 45_000, "{stats:?}");
            }
        }
    }
}

#[test]
fn swapping_an_image_for_one_of_its_size_sends_eight_bytes() {
    let images = [50, 150].map(|it| Image::from_rgba("card", [4, 4], vec![it; 64]).unwrap());
    let mut meter = Meter::new();
    let ids = [(); 1000].map(|()| meter.scene.add(meter.scene.root(), meter.dot([9.0, 9.0])));
    for frame in 0..6 {
        ids.iter().for_each(|&id| _ = meter.scene.node_mut(id).set_image(&images[frame % 2]));
        let stats = meter.frame();
        assert!(frame < 2 || stats.bytes_uploaded <= 8 * 1000 + 256, "{stats:?}");
    }
}

#[test]
fn a_hidden_menu_is_kept_until_keeping_it_would_cost() {
    let mut meter = Meter::new();
    let menu = meter.scene.add(meter.scene.root(), Node::group());
    let rows = [(); 100].map(|()| meter.scene.add(menu, Node::text("Item", 14.0).at(640.0, 360.0)));
    let show = |meter: &mut Meter, visible| {
        meter.scene.node_mut(menu).set_visible(visible);
        let stats = meter.frame();
        [stats.quads_uploaded, stats.quads_drawn + stats.quads_culled]
    };
    let frames = [true, false, true, false].map(|visible| show(&mut meter, visible));
    assert_eq!(frames, [[400, 400], [0, 0], [0, 400], [0, 0]]);
    meter.scene.node_mut(rows[0]).set_string("Items");
    assert_eq!([false, true].map(|visible| show(&mut meter, visible)), [[0, 0], [401, 401]]);

    show(&mut meter, false);
    let zoom = |step: u8| {
        meter.camera.set_zoom(1.0 + f32::from(step) / 20.0);
        meter.frame().quads_uploaded
    };
    assert!((1..60).map(zoom).sum::<u64>() <= 401);
}

#[test]
fn an_emitter_at_its_capacity_has_hardly_more_quads() {
    let (mut meter, mut emitter) = (Meter::new(), Emitter::default());
    (emitter.capacity, emitter.life) = (100, 1e6.into());
    meter.scene.add(meter.scene.root(), Node::new(emitter));
    meter.scene.advance(9.0);
    assert!((100..120).contains(&meter.frame().quads_drawn));
}
