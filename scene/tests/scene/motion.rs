use glam::Vec2;
use hitofude_scene::motion::{
    Action, Animation, Ease, Follow, Property, Timeline, animate, delay, fade_out, move_by,
    move_to, remove, rotate_by, rotate_to, scale_to, sequence, tint_to,
};
use hitofude_scene::{Camera, Color, Drawable, Image, Node, NodeId, Rect, Scene, Sprite};

use crate::folder::{Folder, assert_mentions};

fn running(action: Action) -> (Scene, NodeId) {
    let mut scene = Scene::new();
    let node = scene.add(scene.root(), Node::group().at(10.0, 0.0));
    scene.run(node, action);
    (scene, node)
}

#[test]
fn actions_reach_the_same_state_at_any_frame_rate() {
    let leap = move_by(0.3, [80.0, 0.0]).ease(Ease::BackOut).with(rotate_by(0.5, 1.0));
    let rest = scale_to(0.4, [3.0, 1.0]).with(tint_to(0.4, Color::BLACK)).with(fade_out(0.8));
    for frames in [1_u16, 7, 144] {
        let (mut scene, id) =
            running(leap.clone().repeat(2).then(delay(0.3)).then(rest.clone()).then(remove()));
        (0..frames).for_each(|_| scene.advance(1.5 / f32::from(frames)));
        let node = scene.node(id).unwrap();
        let state = [node.position().x, node.rotation(), node.scale().x, node.opacity()];
        assert!(
            glam::Vec4::from(state).abs_diff_eq([170.0, 2.0, 2.0, 0.75].into(), 1e-4),
            "{state:?}"
        );
        assert!(node.tint().to_array()[0].abs_diff(128) <= 1 && scene.has_actions(id));
        scene.advance(0.61);
        assert!(!scene.contains(id));
    }
}

#[test]
fn relative_moves_add_up_and_an_endless_sway_does_not_drift() {
    let (mut scene, id) = running(
        move_by(0.7, [0.0, 9.0]).then(move_by(0.7, [0.0, -9.0])).ease(Ease::SineInOut).repeat(500),
    );
    scene.run(id, move_by(1.0, [4.0, 0.0]));
    (0..50_000).for_each(|_| scene.advance(1.0 / 60.0));
    assert!(
        scene.node(id).unwrap().position().abs_diff_eq(Vec2::new(14.0, 0.0), 1e-4)
            && !scene.has_actions(id)
    );
}

#[test]
fn actions_that_take_no_time_never_hang() {
    for action in
        [sequence([]), delay(f32::NAN), delay(1e-30), move_to(0.0, [1.0, 1.0]).repeat(u32::MAX)]
    {
        let (mut scene, id) = running(action.forever().forever());
        [1e30, f32::NAN, -1.0, 0.01].into_iter().for_each(|seconds| scene.advance(seconds));
        assert!(scene.has_actions(id));
        scene.stop_actions(id);
        assert!(!scene.has_actions(id));
    }
}

#[test]
fn what_takes_no_time_happens_at_time_0_and_a_nine_slice_stays_one() {
    let image = Image::from_rgba("panel", [3, 3], vec![255; 36]).unwrap();
    let (mut scene, id) = running(fade_out(0.0).then(animate(&Animation::new([&image], 1.0))));
    scene.node_mut(id).set_drawable(hitofude_scene::NineSlice::new(&image, [9.0, 9.0]));
    scene.advance(0.0);
    let node = scene.node(id).unwrap();
    assert!(node.opacity() == 0.0 && matches!(node.drawable(), Some(Drawable::NineSlice(_))));
}

#[test]
fn eases_have_their_usual_values() {
    for (ease, time, expected) in [
        (Ease::Step, 0.99, 0.0),
        (Ease::QuadIn, 0.5, 0.25),
        (Ease::CubicOut, 0.5, 0.875),
        (Ease::SineInOut, 0.25, 0.1464),
        (Ease::ExpoIn, 0.9, 0.4995),
        (Ease::BackOut, 0.5, 1.0877),
        (Ease::BounceOut, 0.5, 0.7656),
        (Ease::BounceOut, 0.9, 0.9881),
        (Ease::ElasticOut, 0.15, 1.3529),
    ] {
        assert!((ease.apply(time) - expected).abs() < 1e-3, "{ease:?} gives {}", ease.apply(time));
        assert_eq!([ease.apply(-1.0), ease.apply(1.0)], [0.0, 1.0]);
    }
}

#[test]
fn an_animation_changes_the_picture_and_keeps_the_sprites_settings() {
    let sheet = Image::from_rgba("sheet", [3, 1], vec![255; 12]).unwrap();
    let frames = [0, 1, 2].map(|x| Sprite::new(&sheet).with_region(x, 0, 1, 1));
    let (mut scene, id) = running(animate(&Animation::new(frames, 10.0)).forever());
    scene.node_mut(id).set_drawable(Sprite::new(&sheet).with_flip(true, false));
    for (seconds, x) in [(0.05, 0.0), (0.1, 1.0), (0.2, 0.0), (0.5, 2.0)] {
        scene.advance(seconds);
        let Some(Drawable::Sprite(sprite)) = scene.node(id).unwrap().drawable() else {
            panic!("no sprite")
        };
        assert_eq!((sprite.region().min.x, sprite.flip()), (x, [true, false]));
    }
}

#[test]
fn a_timeline_holds_eases_jumps_and_loops() {
    let (mut scene, id) = running(delay(0.0));
    let keys = [
        (1.0, 2.0, Ease::Linear),
        (3.0, 8.0, Ease::Linear),
        (2.0, 6.0, Ease::QuadIn),
        (3.0, -1.0, Ease::Linear),
    ];
    let timeline = keys.into_iter().fold(Timeline::new(), |it, (time, angle, ease)| {
        it.with_key(id, time, Property::Rotation(angle), ease)
    });
    scene.add_timeline("swing", timeline.clone().with_seconds(4.0).with_looping(true));
    scene.play_timeline("swing").unwrap();
    for (seconds, angle) in [(0.0, 2.0), (1.5, 3.0), (1.0, 7.0), (1.0, -1.0), (2.0, 3.0)] {
        scene.advance(seconds);
        assert_eq!(scene.node(id).unwrap().rotation(), angle);
    }
    scene.add_timeline("swing", timeline);
    scene.play_timeline("swing").unwrap();
    scene.advance(99.0);
    assert!(scene.node(id).unwrap().rotation() == -1.0 && !scene.is_playing("swing"));
    assert_mentions(&scene.play_timeline("swign").unwrap_err(), &["did you mean \"swing\""]);
}

#[test]
fn a_files_timeline_plays_from_loading_and_its_camera_follows() {
    let text = r#"{"version": 1, "size": [8, 8], "camera": {"follow": {"node": "hero"}},
        "root": {"children": [{"name": "hero"}]}, "timelines": [{"name": "walk", "tracks": [
        {"node": "hero", "keys": [{"time": 0, "position": [50, 0]}, {"time": 2, "position": [90, 0]}]}]}]}"#;
    let mut file = Folder::new().load(text).unwrap();
    assert_eq!(file.camera.center().x, 50.0);
    file.advance(0.5);
    assert_eq!(file.camera.center().x, 60.0);
    assert_mentions(
        &Folder::new().load(text.replacen("\"hero\"", "\"heor\"", 1)).unwrap_err(),
        &["did you mean \"hero\""],
    );
}

#[test]
fn a_following_camera_lags_alike_at_any_rate_and_keeps_its_limits() {
    let (mut scene, id) = running(delay(0.0));
    scene.node_mut(id).set_position([160.0, 900.0]);
    let follow = Follow::new(id)
        .with_lag(0.5)
        .with_dead_zone([20.0, 0.0])
        .with_limits(Rect::new(0.0, 0.0, 999.0, 150.0));
    for frames in [1_u8, 60] {
        let mut camera = Camera::new([100.0, 100.0]);
        camera.set_follow(follow);
        (0..frames).for_each(|_| camera.advance(&scene, 0.5 / f32::from(frames)));
        assert!(camera.center().abs_diff_eq(Vec2::new(113.21, 100.0), 0.01), "{}", camera.center());
    }
}

#[test]
fn a_looping_animation_goes_on_until_another_replaces_it_and_spares_other_actions() {
    let frame = |name| Image::from_rgba(name, [1, 1], vec![255; 4]).unwrap();
    let [walk, jump] =
        [["walk 1", "walk 2"], ["jump 1", "jump 2"]].map(|it| Animation::new(it.map(frame), 1.0));
    let mut scene = Scene::new();
    let hero = scene.add(scene.root(), Node::sprite(frame("idle")));
    scene.run(hero, move_by(1.0, [4.0, 0.0]).forever());
    scene.node_mut(hero).set_flip(true, false);
    for (animation, shown) in
        [(&walk, "walk 1"), (&walk, "walk 2"), (&jump, "jump 1"), (&walk, "walk 1")]
    {
        scene.loop_animation(hero, animation);
        scene.advance(0.75);
        let Some(Drawable::Sprite(sprite)) = scene.node(hero).unwrap().drawable() else { panic!() };
        assert_eq!((sprite.image().name(), sprite.flip()), (shown, [true, false]));
    }
    assert_eq!(scene.node(hero).unwrap().position().x, 12.0);
}

#[test]
fn a_handle_stops_one_action_and_never_names_a_later_one() {
    let (mut scene, node) = running(rotate_by(4.0, 4.0));
    let slides: Vec<_> = (0..9).map(|_| scene.run(node, move_by(2.0, [2.0, 0.0]))).collect();
    scene.advance(1.0);
    slides[..8].iter().for_each(|&slide| scene.stop_action(slide));
    let later = scene.run(node, delay(9.0));
    slides[..8].iter().for_each(|&slide| scene.stop_action(slide));
    assert!(!scene.is_running(slides[0]) && scene.is_running(slides[8]));
    scene.advance(2.0);
    assert_eq!(scene.node(node).map(|it| (it.position().x, it.rotation())), Some((20.0, 3.0)));
    assert!(!scene.is_running(slides[8]) && scene.is_running(later));

    scene.remove(node);
    let stale = scene.run(node, delay(1.0));
    assert!(!scene.is_running(later) && !scene.is_running(stale));
}

#[test]
fn stopping_one_nodes_actions_leaves_the_others_running() {
    let (mut scene, first) = running(move_by(1.0, [5.0, 0.0]));
    let second = scene.add(scene.root(), Node::group());
    scene.run(second, move_by(1.0, [5.0, 0.0]));
    scene.run(first, fade_out(1.0));
    scene.stop_actions(first);
    assert!(!scene.has_actions(first) && scene.has_actions(second));
    scene.advance(1.0);
    assert_eq!([first, second].map(|it| scene.node(it).unwrap().position().x), [10.0, 5.0]);
    assert!(!scene.has_actions(second));
}

#[test]
fn a_handle_from_another_scene_names_nothing() {
    let (mut first, mut second) = (Scene::new(), Scene::new());
    let [foreign, own] = [&mut first, &mut second].map(|scene| scene.run(scene.root(), delay(1.0)));
    second.stop_action(foreign);
    assert!(second.is_running(own) && !second.is_running(foreign));
}

#[test]
fn a_single_animation_shows_in_front_of_a_loop_that_starts_later() {
    let [attack, walk] = ["attack", "walk"]
        .map(|name| Animation::new([Image::from_rgba(name, [1, 1], vec![255; 4]).unwrap()], 1.0));
    for is_looping_already in [false, true] {
        let (mut scene, node) = running(animate(&attack));
        if is_looping_already {
            scene.run(node, animate(&walk).forever());
        }
        scene.loop_animation(node, &walk);
        for shown in ["attack", "attack", "walk"] {
            scene.advance(0.6);
            let drawable = scene.node(node).unwrap().drawable();
            assert!(matches!(drawable, Some(Drawable::Sprite(it)) if it.image().name() == shown));
        }
    }
}

#[test]
fn a_timeline_ends_or_starts_again_in_the_same_frame_as_an_action_ends() {
    for (frames, looping) in
        [25_u8, 50, 60, 100].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let (mut scene, node) = running(delay(1.0));
        let key = |timeline: Timeline, time| {
            timeline.with_key(node, time, Property::Rotation(time), Ease::Linear)
        };
        scene.add_timeline(
            "turn",
            [0.0, 1.0].into_iter().fold(Timeline::new(), key).with_looping(looping),
        );
        scene.play_timeline("turn").unwrap();
        (0..frames).for_each(|_| scene.advance(1.0 / f32::from(frames)));
        assert_eq!((scene.has_actions(node), scene.is_playing("turn")), (false, looping));
        let expected = if looping { 0.0 } else { 1.0 };
        assert!((scene.node(node).unwrap().rotation() - expected).abs() < 1e-5, "{frames}");
    }
}

#[test]
fn an_inner_ease_outranks_one_around_it() {
    let inner = move_by(1.0, [100.0, 0.0]).ease(Ease::QuadIn);
    let (mut scene, node) = running(inner.with(move_by(1.0, [0.0, 100.0])).ease(Ease::QuadOut));
    scene.advance(0.5);
    assert_eq!(scene.node(node).unwrap().position(), Vec2::new(35.0, 75.0));
}

#[test]
fn a_speed_that_is_not_a_number_is_ignored_with_a_warning() {
    let mut scene = Scene::new();
    scene.set_speed(f32::NAN);
    assert_eq!(scene.speed(), 1.0);
    assert_mentions(&scene.take_warnings()[0], &["speed NaN"]);
}

fn shown_name(scene: &Scene, id: NodeId) -> &str {
    let Some(Drawable::Sprite(sprite)) = scene.node(id).unwrap().drawable() else {
        panic!("no sprite")
    };
    sprite.image().name()
}

fn named_frames<const N: usize>(names: [&str; N]) -> [Image; N] {
    names.map(|name| Image::from_rgba(name, [1, 1], vec![255; 4]).unwrap())
}

#[test]
fn a_loop_keeps_its_time_through_edits_and_stops_where_it_is() {
    let ([a, b, c, other], mut scene) = (named_frames(["a", "b", "c", "other"]), Scene::new());
    let (walk, hero) =
        (Animation::new([&a, &b, &c], 10.0), scene.add(scene.root(), Node::sprite(&other)));
    scene.advance(0.123);
    let run = scene.loop_animation(hero, &walk);
    for step in 1..200 {
        match step % 41 {
            7 => _ = scene.node_mut(hero).set_image(&other),
            30 => _ = scene.node_mut(hero).set_flip(step % 2 == 0, false),
            _ => {}
        }
        scene.advance(1.0 / 60.0);
        assert_eq!(shown_name(&scene, hero), ["a", "b", "c"][step / 6 % 3], "step {step}");
    }
    // A day is a whole number of cycles, but for the rounding of 0.1.
    (0..24).for_each(|_| scene.advance(3600.0));
    scene.advance(0.1);
    assert_eq!(shown_name(&scene, hero), "b");
    scene.stop_action(run);
    scene.advance(0.1);
    assert_eq!(shown_name(&scene, hero), "b");
}

#[test]
fn looping_again_gives_the_same_run_only_while_that_one_plays() {
    let ([a, b], mut scene) = (named_frames(["a", "b"]), Scene::new());
    let (walk, swim) = (Animation::new([&a], 1.0), Animation::new([&b], 1.0));
    let hero = scene.add(scene.root(), Node::sprite(&a));
    let first = scene.loop_animation(hero, &walk);
    assert_eq!(scene.loop_animation(hero, &walk), first);
    scene.run(hero, delay(1.0));
    assert_eq!(scene.loop_animation(hero, &walk), first);

    scene.stop_actions(hero);
    let second = scene.loop_animation(hero, &walk);
    assert!(scene.is_running(second) && !scene.is_running(first));
    let third = scene.loop_animation(hero, &swim);
    assert!(scene.is_running(third) && !scene.is_running(second));

    // The new node takes the row of the removed one, whose run is still listed.
    scene.remove(hero);
    let heir = scene.add(scene.root(), Node::sprite(&a));
    let fourth = scene.loop_animation(heir, &swim);
    assert!(scene.is_running(fourth) && !scene.is_running(third));
    scene.advance(0.1);
    assert_eq!(shown_name(&scene, heir), "b");
}

#[test]
fn an_attack_interrupts_a_loop_that_has_long_played() {
    let [a, b, blow] = named_frames(["a", "b", "blow"]);
    let mut scene = Scene::new();
    let hero = scene.add(scene.root(), Node::sprite(&a));
    scene.loop_animation(hero, &Animation::new([&a, &b], 1.0));
    (0..100).for_each(|_| scene.advance(0.1));
    scene.run(hero, delay(1.2).then(animate(&Animation::new([&blow], 2.0))));
    for shown in ["a", "b", "blow", "blow", "a", "b"] {
        scene.advance(0.5);
        assert_eq!(shown_name(&scene, hero), shown);
    }
}

#[test]
fn actions_that_have_waited_play_in_the_order_that_they_started() {
    let (mut scene, id) = running(delay(9.0).then(move_to(5.0, [1.0, 0.0])));
    scene.run(id, move_to(20.0, [10.0, 200.0]));
    scene.run(id, delay(3.0).with(delay(15.0)).then(move_to(0.0, [7.0, 7.0])));
    (0..100).for_each(|_| scene.advance(0.1));
    assert!(scene.node(id).unwrap().position().abs_diff_eq(Vec2::new(10.0, 100.0), 1e-3));
    (0..50).for_each(|_| scene.advance(0.1));
    assert_eq!(scene.node(id).unwrap().position(), Vec2::new(7.0, 7.0));
}

#[test]
fn a_waiting_action_ends_with_its_node_and_never_reaches_the_next_in_its_row() {
    let (mut scene, first) = running(delay(5.0).then(remove()));
    scene.advance(0.1);
    scene.remove(first);
    let second = scene.add(scene.root(), Node::group());
    assert!(!scene.has_actions(second));
    let wait = scene.run(second, delay(8.0));
    (0..70).for_each(|_| scene.advance(0.1));
    assert!(scene.contains(second) && scene.is_running(wait));
    (0..10).for_each(|_| scene.advance(0.1));
    assert!(!scene.has_actions(second));
}

#[test]
fn an_endless_spin_is_smooth_and_in_time_after_a_day() {
    let (mut scene, id) = running(rotate_by(1.0, 6.0).forever());
    (0..86_400).for_each(|_| scene.advance(1.0));
    for step in 1..5 {
        scene.advance(1.0 / 256.0);
        let expected = (86_400.0 + f64::from(step) / 256.0) * 6.0;
        let error = (f64::from(scene.node(id).unwrap().rotation()) - expected).sin();
        assert!(error.abs() < 1e-3, "{error}");
    }
}

#[test]
fn a_by_action_adds_to_a_to_action_at_any_frame_rate_and_in_either_order() {
    for (frames, is_by_first) in [1_u8, 7, 240].into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        let mut scene = Scene::new();
        let [node, looper] = [(); 2].map(|()| scene.add(scene.root(), Node::group()));
        let to = delay(0.25).then(move_to(0.5, [100.0, 0.0]).with(rotate_to(0.5, 1.0)));
        let mut actions = [to, move_by(1.0, [0.0, 40.0]).with(rotate_by(0.5, 2.0))];
        actions.rotate_left(usize::from(is_by_first));
        actions.into_iter().for_each(|action| _ = scene.run(node, action));
        // What an earlier step of a sequence added is not added again.
        scene.run(looper, move_by(0.4, [40.0, 0.0]).then(move_to(0.0, [0.0, 0.0])).forever());
        (0..frames).for_each(|_| scene.advance(1.1 / f32::from(frames)));
        let (node, looper) = (scene.node(node).unwrap(), scene.node(looper).unwrap());
        assert!(node.position().abs_diff_eq([100.0, 30.0].into(), 1e-2), "{}", node.position());
        assert!((node.rotation() - 2.0).abs() < 1e-3 && (looper.position().x - 30.0).abs() < 1e-2);
    }
}
