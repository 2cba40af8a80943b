//! What lights cost, and their limits.

use hitofude::{Color, Light, LightQuality, LightShape, Node, NodeId, Occluder, Vec2};

use crate::meter::Meter;

fn lamp(range: f32) -> Light {
    Light::new(LightShape::Disc(8.0), range)
}

fn block(x: f32, y: f32) -> Node {
    Node::group().at(x, y).with_occluder(Occluder::rect([20.0, 20.0]).unwrap())
}

fn add(meter: &mut Meter, node: Node) -> NodeId {
    meter.scene.add(meter.scene.root(), node)
}

/// Maps built and passes.
fn work(meter: &mut Meter) -> [u64; 2] {
    let stats = meter.frame();
    [stats.light_maps_built, stats.light_passes]
}

#[test]
fn a_map_is_built_again_only_when_something_near_it_changes() {
    let mut meter = Meter::new();
    let [left, _, unseen] = [200.0, 1000.0, 5000.0]
        .map(|x| add(&mut meter, Node::group().at(x, 300.0).with_light(lamp(150.0))));
    let [near, between, far] = [250.0, 600.0, 5050.0].map(|x| add(&mut meter, block(x, 300.0)));
    let dot = meter.dot([200.0, 300.0]);
    let dot = add(&mut meter, dot);
    assert_eq!(work(&mut meter), [2, 1]);
    let idle = meter.frame();
    assert_eq!([idle.lights_drawn, idle.light_passes, idle.bytes_uploaded], [2, 0, 0]);
    for node in [unseen, between, far, dot] {
        meter.scene.node_mut(node).translate([1.0, 1.0]);
    }
    assert_eq!(work(&mut meter), [0, 0]);
    meter.scene.node_mut(left).set_light(lamp(150.0).with_intensity(0.5));
    assert_eq!(work(&mut meter), [0, 1]);
    meter.camera.set_center([700.0, 380.0]);
    assert_eq!(work(&mut meter), [0, 1]);
    meter.scene.node_mut(near).set_rotation(1.0);
    assert_eq!(work(&mut meter), [1, 1]);
    meter.scene.remove(near);
    assert_eq!(work(&mut meter), [1, 1]);
    meter.camera.set_center([-5000.0, 0.0]);
    assert_eq!(work(&mut meter), [0, 0]);
    assert!(meter.report().findings.is_empty());
}

#[test]
fn an_occluder_in_range_costs_nothing_if_its_shadow_cannot_be_seen() {
    let mut meter = Meter::new();
    add(&mut meter, Node::group().at(200.0, 300.0).with_light(lamp(1e6)));
    let blocks =
        Vec::from_iter((0..20_000).map(|at| add(&mut meter, block(5000.0 + at as f32, 0.0))));
    assert_eq!(work(&mut meter), [1, 1]);
    meter.scene.node_mut(blocks[0]).translate([1.0, 0.0]);
    assert_eq!(work(&mut meter), [0, 0]);
    assert!(meter.scene.take_warnings().is_empty() && meter.report().findings.is_empty());
}

#[test]
fn a_still_with_many_samples_is_split_among_submissions() {
    let mut meter = Meter::new();
    add(&mut meter, Node::group().at(640.0, 360.0).with_light(lamp(900.0).with_samples(1500)));
    add(&mut meter, block(700.0, 400.0));
    assert!((3..20).contains(&meter.frame().light_passes));
}

#[test]
fn lights_that_come_and_go_leave_nothing_behind() {
    let mut meter = Meter::new();
    add(&mut meter, block(700.0, 400.0));
    let mut flash = |count: u32| {
        allocation_counter::measure(|| {
            for at in 0..count {
                let node = Node::group()
                    .at(600.0, at as f32 % 700.0)
                    .with_light(lamp(200.0).with_samples(1 + at % 32));
                let node = add(&mut meter, node);
                meter.frame();
                meter.scene.remove(node);
            }
        })
    };
    flash(200);
    assert!(flash(1000).bytes_current < 1 << 19);
}

#[test]
fn a_light_past_a_limit_is_left_out_with_a_warning_and_the_rest_are_drawn() {
    let ring = |count: u16| {
        Occluder::new(
            (0..count).map(|at| Vec2::from_angle(f32::from(at) * 6.0 / f32::from(count)) * 50.0),
        )
    };
    let cases = [
        (lamp(90.0).with_samples(4097), None, "`samples` 4097 is not from 1 to 4096"),
        (lamp(-1.0), None, "`range` -1 is negative"),
        (lamp(f32::NAN), None, "not finite"),
        (Light::new(LightShape::Points(Vec::new()), 9.0), None, "`points` needs from 1"),
        (Light::new(LightShape::Disc(1e30), 9.0), None, "overflows"),
        (lamp(90.0), ring(16_000).ok(), "over 30000 edges"),
    ];
    for (light, occluder, cause) in cases {
        let mut meter = Meter::new();
        add(&mut meter, Node::group().at(900.0, 300.0).with_light(lamp(90.0)));
        add(&mut meter, Node::group().named("lamp").at(99.0, 99.0).with_light(light));
        for occluder in occluder.iter().chain(&occluder) {
            add(&mut meter, Node::group().at(99.0, 99.0).with_occluder(occluder.clone()));
        }
        assert_eq!(meter.frame().lights_drawn, 1);
        let warnings = meter.scene.take_warnings();
        assert!(
            matches!(&warnings[..], [it] if it.node == "/0/lamp" && it.message.contains(cause)),
            "{warnings:?}"
        );
    }
    assert!(ring(2).is_err() && ring(30_001).is_err());

    let mut meter = Meter::new();
    (0..12).for_each(|_| {
        _ = add(
            &mut meter,
            Node::rect([1.0; 2], Color::WHITE).with_light(lamp(9000.0).with_samples(4096)),
        )
    });
    assert_eq!(meter.frame().light_passes, 0);
    assert!(meter.scene.take_warnings()[0].message.contains("use fewer samples"));
    let mut quality = LightQuality::LOW;
    quality.smoothing = 0;
    meter.camera.set_light_quality(quality);
    assert!(
        meter.try_frame().unwrap_err().to_string().contains("`smoothing` 0 is not from 1 to 4")
    );
}

#[test]
fn what_lies_behind_a_cone_costs_nothing() {
    let mut meter = Meter::new();
    let spot = Node::group().with_light(lamp(500.0).with_cone(0.5, 0.0));
    add(&mut meter, spot.clone().at(600.0, 300.0));
    add(&mut meter, spot.at(-100.0, 300.0).with_rotation(3.0));
    let behind = add(&mut meter, block(500.0, 300.0));
    assert_eq!(meter.frame().lights_drawn, 1);
    meter.scene.node_mut(behind).translate([1.0, 0.0]);
    assert_eq!(work(&mut meter), [0, 0]);
}

#[test]
fn a_map_may_fill_the_heap_and_one_that_did_not_fit_comes_back() {
    let (mut meter, mut quality) = (Meter::new(), LightQuality::EXACT);
    quality.bins = Some(4096);
    meter.camera.set_light_quality(quality);
    // Beside a concave occluder that is lit inside, each sample has bins of its own.
    let dart = Occluder::new([[0.0, 0.0], [9.0, 4.0], [0.0, 8.0], [3.0, 4.0]]).unwrap();
    add(&mut meter, Node::group().at(140.0, 99.0).with_occluder(dart.with_lit_inside(true)));
    let large = |samples| lamp(50.0).with_samples(samples);
    let first = add(&mut meter, Node::group().at(99.0, 99.0).with_light(large(2100)));
    meter.frame();
    meter.scene.node_mut(first).set_light(large(2200));
    add(&mut meter, Node::group().named("second").at(99.0, 99.0).with_light(large(2000)));
    assert_eq!(meter.frame().lights_drawn, 1);
    assert!(
        matches!(&meter.scene.take_warnings()[..], [it] if it.node == "/0/second" && it.message.contains("256 MiB"))
    );
    meter.scene.remove(first);
    assert_eq!(meter.frame().lights_drawn, 1);
}

#[test]
fn the_samples_of_a_small_light_share_one_map() {
    let [few, many] = [4, 256].map(|samples| {
        let mut meter = Meter::new();
        (0..12_u8).for_each(|at| _ = add(&mut meter, block(400.0 + f32::from(at) * 40.0, 400.0)));
        let light = lamp(300.0).with_samples(samples);
        let light = add(&mut meter, Node::group().at(640.0, 300.0).with_light(light));
        meter.frame();
        meter.scene.node_mut(light).translate([1.0, 0.0]);
        meter.frame().bytes_uploaded
    });
    assert!(few.max(many) < 16 << 10, "{few} and {many} bytes");
}
