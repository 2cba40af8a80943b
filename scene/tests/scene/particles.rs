use glam::Vec2;
use hitofude_scene::{Drawable, Emitter, Node, NodeId, Orbit, Particles, Scene, Spread};

fn started(change: impl FnOnce(&mut Emitter)) -> (Scene, NodeId) {
    let (mut scene, mut emitter) = (Scene::new(), Emitter::default());
    change(&mut emitter);
    let node = scene.add(scene.root(), Node::new(emitter));
    (scene, node)
}

fn particles(scene: &Scene, node: NodeId) -> &Particles {
    let Some(Drawable::Particles(particles)) = scene.node(node).unwrap().drawable() else {
        panic!("no particles")
    };
    particles
}

#[test]
fn the_seed_decides_the_particles() {
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let (mut scene, node) = started(|emitter| emitter.seed = seed);
        scene.advance(0.7);
        scene.node(node).unwrap().drawable().unwrap().bounds()
    });
    assert!(first == again && first != other);
}

#[test]
fn the_rate_capacity_and_duration_are_kept_at_any_frame_rate() {
    for frames in [1_u8, 30, 240] {
        let (mut scene, node) =
            started(|it| (it.life, it.duration, it.capacity) = (3.0.into(), Some(2.0), 80));
        for expected in [50, 80, 80, 30, 0] {
            (0..frames).for_each(|_| scene.advance(0.995 / f32::from(frames)));
            assert!(
                particles(&scene, node).count().abs_diff(expected) <= 1,
                "{}",
                particles(&scene, node).count()
            );
        }
        assert!(particles(&scene, node).is_finished());
        scene.node_mut(node).set_emitting(true);
        scene.advance(0.19);
        scene.node_mut(node).set_emitting(false);
        scene.advance(1.0);
        assert_eq!(particles(&scene, node).count(), 10);
    }
}

#[test]
fn a_parallax_shift_leaves_no_trail() {
    let [still, panned] = [0.0, 50.0].map(|speed| {
        let (mut scene, node) = started(|_| {});
        scene.node_mut(node).set_parallax([0.0, 0.0]);
        for frame in 0..30_u8 {
            let camera = Vec2::X * speed * f32::from(frame);
            hitofude_scene::sync::finish_frame(&mut scene, std::iter::empty(), Some(camera));
            scene.advance(0.02);
        }
        scene.node(node).unwrap().drawable().unwrap().bounds()
    });
    assert_eq!(still, panned);
}

#[test]
fn an_orbit_turns_clockwise_while_its_radius_changes() {
    let (mut scene, node) = started(|it| {
        let mut orbit = Orbit::new(100.0, std::f32::consts::FRAC_PI_2);
        orbit.end_radius = Some(0.0.into());
        (it.orbit, it.capacity, it.angle, it.life) = (Some(orbit), 1, 0.0.into(), 4.0.into());
    });
    scene.advance(1.0);
    let center = scene.node(node).unwrap().drawable().unwrap().bounds().center();
    assert!(center.abs_diff_eq(Vec2::new(0.0, 75.0), 0.01), "{center}");
}

#[test]
fn extreme_settings_and_times_neither_hang_nor_overflow() {
    for value in [0.0, -1.0, 1e-30, 1e30] {
        let (mut scene, node) = started(|it| {
            (it.rate, it.gravity, it.life) = (value, Vec2::splat(value), Spread::new(value, value));
            (it.speed, it.radial, it.start_size, it.start_spin) =
                (value.into(), value.into(), value.into(), value.into());
        });
        [0.01, 1e9, 1e30].into_iter().for_each(|seconds| scene.advance(seconds));
        assert!(scene.node(node).unwrap().drawable().unwrap().bounds().size().is_finite());
        assert!(particles(&scene, node).count() <= 1000);
    }
}

#[test]
fn a_flattened_and_turned_parent_does_not_fling_the_trail() {
    let mut scene = Scene::new();
    let flat = Node::group().with_rotation(0.7).with_scale([1.0, 0.0]);
    let parent = scene.add(scene.root(), flat);
    let node = scene.add(parent, Node::new(Emitter::default()));
    for frame in 0..30_u8 {
        scene.node_mut(parent).translate([3.0, 1.0]);
        scene.node_mut(node).set_rotation(f32::from(frame) * 0.37);
        scene.advance(0.02);
    }
    let bounds = scene.node(node).unwrap().drawable().unwrap().bounds();
    assert!(bounds.size().max_element() < 1000.0, "{bounds:?}");
}

#[test]
fn a_copy_of_a_spent_burst_bursts_again() {
    let (mut template, burst) = started(|emitter| emitter.duration = Some(0.1));
    template.advance(5.0);
    assert!(particles(&template, burst).is_finished());
    let mut scene = Scene::new();
    let copy = scene.add_copy(scene.root(), template.node(burst).unwrap());
    scene.advance(0.5);
    assert!(particles(&scene, copy).count() >= 5);
}

#[test]
fn an_emitter_tells_of_a_texture_that_was_guessed() {
    let folder = crate::folder::Folder::new();
    let load = |texture: &str| {
        let plist = format!(
            "<plist><dict><key>maxParticles</key><integer>9</integer><key>particleLifespan</key><real>1</real>
            <key>textureFileName</key><string>{texture}</string></dict></plist>"
        );
        Emitter::load(folder.write("art/dot.plist", plist)).unwrap()
    };
    assert!(load("dot.png").warnings().is_empty());
    crate::folder::assert_mentions(
        &load("gone.png").warnings()[0],
        &["dot.plist", "gone.png", "dot.png"],
    );
}
