use glam::Vec2;
use hitofude_scene::sync::{self, PrimitiveSink, TexturedRect, Triangle};
use hitofude_scene::{
    Burst, Color, Drawable, Emitter, Filter, Image, Node, NodeId, Orbit, Particles, Scene, Spread,
};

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
fn a_stream_goes_on_when_its_last_particle_dies_as_the_next_is_born() {
    for (life, frames, capacity) in
        [(1.0, 60, 1), (0.5, 30, 1), (0.5, 7, 9), (0.25, 60, 2), (2.0, 16, 1)]
    {
        let (mut scene, node) =
            started(|it| (it.life, it.rate, it.capacity) = (life.into(), 1.0 / life, capacity));
        let mut advance = |frames_to_play| {
            (0..frames_to_play).for_each(|_| scene.advance(life / frames as f32));
            particles(&scene, node).count()
        };
        // Each count is taken in the middle of a life.
        let counts = [frames / 2, frames, frames, frames, frames].map(&mut advance);
        assert_eq!(counts, [1; 5], "a life of {life} s in {frames} frames");
    }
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

/// Each particle's image, filter, transform to the world and premultiplied colour.
#[derive(Default)]
struct Drawn(Vec<(String, Filter, glam::Affine2, glam::Vec4)>);

impl PrimitiveSink for Drawn {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        self.0.push((
            rect.image.unwrap().name().to_owned(),
            rect.filter.unwrap_or_default(),
            rect.transform.unwrap(),
            rect.color,
        ));
    }

    fn triangle(&mut self, _: Triangle<'_>) {
        panic!("a particle is a rectangle");
    }
}

fn drawn(scene: &Scene, node: NodeId) -> Vec<(String, Filter, glam::Affine2, glam::Vec4)> {
    let (node, mut sink) = (scene.node(node).unwrap(), Drawn::default());
    sync::primitives(node.drawable().unwrap(), &mut Default::default(), 1.0, &mut sink);
    sink.0.iter_mut().for_each(|particle| particle.2 = node.world_matrix() * particle.2);
    sink.0
}

#[test]
fn particles_in_flight_ignore_what_their_ancestors_do_unless_they_have_no_trail() {
    for trails in [true, false] {
        let [still, swung] = [false, true].map(|swings| {
            let (mut scene, node) = started(|it| {
                (it.trails, it.duration, it.gravity) = (trails, Some(0.1), Vec2::Y * 90.0)
            });
            scene.advance(0.2);
            for step in 0..20_u8 {
                if swings {
                    let (root, step) = (scene.root(), f32::from(step));
                    // It is flat for a moment, as when a character turns round.
                    scene
                        .node_mut(root)
                        .set_rotation(step)
                        .set_scale([2.0 - step / 4.0, 1.5])
                        .translate([3.0, 1.0]);
                }
                scene.advance(0.02);
            }
            drawn(&scene, node)
        });
        assert!(still.len() > 3 && still.len() == swung.len());
        assert_eq!(
            still
                .iter()
                .zip(&swung)
                .all(|(a, b)| a.2.translation.abs_diff_eq(b.2.translation, 0.01)),
            trails
        );
    }
}

#[test]
fn bursts_come_on_time_at_any_frame_rate_and_within_the_capacity() {
    for frames in [1_u8, 7, 240] {
        let (mut scene, node) = started(|it| {
            (it.rate, it.life, it.capacity, it.duration) = (0.0, 99.0.into(), 100, Some(2.5));
            it.bursts =
                vec![Burst::new(0.0, 30), Burst::new(0.5, 4).with_every(0.25), Burst::new(9.0, 1)];
        });
        for expected in [38, 54, 62, 62] {
            (0..frames).for_each(|_| scene.advance(0.99 / f32::from(frames)));
            assert_eq!(particles(&scene, node).count(), expected);
        }
        scene.node_mut(node).emit(u32::MAX).emit(1);
        scene.advance(0.01);
        assert_eq!(particles(&scene, node).count(), 100);
    }
    for count in [0, u32::MAX] {
        let (mut scene, node) =
            started(|it| it.bursts = vec![Burst::new(0.0, count).with_every(1e-30)]);
        scene.advance(5.0);
        assert!(particles(&scene, node).count() <= 1000);
    }
}

#[test]
fn frames_and_curves_follow_a_particles_life() {
    let frames =
        ["puff", "cloud"].map(|name| Image::from_rgba(name, [1, 1], vec![255; 4]).unwrap());
    let (mut scene, node) = started(|it| {
        (it.rate, it.frames, it.filter) = (0.0, frames.to_vec(), Some(Filter::Nearest));
        (it.size_curve, it.end_color) = (vec![(0.5, 2.0), (0.0, 0.0)], it.start_color);
        it.color_curve = vec![(0.5, Color::WHITE), (1.0, Color::rgba(255, 0, 0, 0))];
    });
    scene.node_mut(node).set_emitting(false).emit(1);
    for (seconds, name, side, color) in
        [(0.25, "puff", 16.0, [1.0; 4]), (0.5, "cloud", 32.0, [0.5, 0.25, 0.25, 0.5])]
    {
        scene.advance(seconds);
        let [(image, filter, transform, found)] = &drawn(&scene, node)[..] else {
            panic!("not one particle")
        };
        assert_eq!((image.as_str(), *filter), (name, Filter::Nearest));
        assert!(
            (transform.x_axis.length() - side).abs() < 1e-3
                && found.abs_diff_eq(color.into(), 1e-3)
        );
    }
    assert_eq!(scene.images(), frames);

    let (mut scene, node) = started(|it| {
        (it.frames, it.random_frame, it.duration) = (frames.to_vec(), true, Some(0.4))
    });
    let [early, late] = [0.4, 0.5].map(|seconds| {
        scene.advance(seconds);
        Vec::from_iter(drawn(&scene, node).into_iter().map(|it| it.0))
    });
    assert!(
        early == late && early.contains(&"puff".to_owned()) && early.contains(&"cloud".to_owned())
    );
}

#[test]
fn a_file_keeps_bursts_frames_and_curves_and_refuses_bad_ones() {
    let folder = crate::folder::Folder::new();
    let load = |keys: &str| {
        folder.load(crate::folder::with_root(&format!(r#"{{"particles": {{{keys}}}}}"#)))
    };
    let keys = r##""frames": [{"image": "art/dot.png"}, {"image": "art/dot.png"}], "random_frame": true, "filter": "linear",
        "bursts": [{"count": 5}, {"time": 1, "count": 2, "every": 0.5}],
        "size_curve": [{"at": 0.5, "factor": 2}], "color_curve": [{"at": 1, "color": "#ff000080"}]"##;
    let file = folder.load(folder.saved(&load(keys).unwrap())).unwrap();
    let emitter = particles(&file.scene, file.scene.root()).emitter();
    assert_eq!(
        (emitter.frames.len(), emitter.random_frame, emitter.filter),
        (2, true, Some(Filter::Linear))
    );
    assert_eq!(emitter.bursts, [Burst::new(0.0, 5), Burst::new(1.0, 2).with_every(0.5)]);
    assert_eq!(emitter.size_curve, [(0.5, 2.0)]);
    assert_eq!(emitter.color_curve, [(1.0, Color::rgba(255, 0, 0, 128))]);
    for (keys, cause) in [
        (r#""size_curve": [{"at": 50, "factor": 2}]"#.to_owned(), "from 0 to 1"),
        (r#""bursts": [{"time": 1}]"#.to_owned(), "count"),
        (format!(r#""bursts": [{}]"#, [r#"{"count": 1}"#; 65].join(",")), "the most is 64"),
    ] {
        crate::folder::assert_mentions(&load(&keys).unwrap_err(), &[cause]);
    }
}

#[test]
fn alpha_dims_a_plists_added_light_only_if_its_blend_pair_says_so() {
    let folder = crate::folder::Folder::new();
    for (source, destination, alpha) in
        [(1, 1, 1.0), (772, 1, 1.0), (1, 769, 1.0), (770, 1, 0.25), (1, 771, 0.25)]
    {
        let plist = format!(
            "<plist><dict><key>maxParticles</key><integer>9</integer><key>particleLifespan</key><real>1</real>
            <key>startColorAlpha</key><real>0.25</real><key>blendFuncSource</key><integer>{source}</integer>
            <key>blendFuncDestination</key><integer>{destination}</integer></dict></plist>"
        );
        assert_eq!(
            Emitter::load(folder.write("pair.plist", plist)).unwrap().start_color.mean.w,
            alpha
        );
    }
}

#[test]
fn an_explosion_comes_from_where_its_node_is_and_can_be_set_off_again() {
    let (mut scene, node) =
        started(|it| (it.rate, it.speed, it.bursts) = (0.0, 0.0.into(), vec![Burst::new(0.0, 5)]));
    for round in 0..4_u8 {
        let (place, mut sparks) = (Vec2::splat(f32::from(round) * 100.0), scene.node_mut(node));
        sparks.set_position(place);
        _ = if round < 2 { sparks.set_emitting(true) } else { sparks.emit(5) };
        // In the last round the node is flat while the particles are born.
        sparks.set_scale([f32::from(round < 3); 2]);
        scene.advance(0.1);
        scene.node_mut(node).set_scale([2.0, 2.0]);
        scene.advance(0.1);
        let sparks = drawn(&scene, node);
        assert!(
            sparks.len() == 5 && sparks.iter().all(|it| it.2.translation.abs_diff_eq(place, 1e-3))
        );
        assert_eq!(sparks[0].2.x_axis.length(), 32.0);
        scene.advance(1.0);
        assert!(particles(&scene, node).is_finished());
    }
}
