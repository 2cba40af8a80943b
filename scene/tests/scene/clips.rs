//! Playing clips on plain nodes.

use glam::Vec2;
use hitofude_scene::motion::{AnimationClip, Ease, Playback, Property, Timeline, delay, play};
use hitofude_scene::{Atlas, Drawable, Node, NodeId, Scene, Sprite};

use crate::folder::{Folder, assert_mentions};

/// A scene with a character, which has an arm and a leg at x = −1.
struct Stage {
    scene: Scene,
    hero: NodeId,
}

impl Stage {
    fn new() -> Self {
        let mut scene = Scene::new();
        let hero = scene.add(scene.root(), Node::group().named("hero"));
        ["arm", "leg"]
            .into_iter()
            .for_each(|name| _ = scene.add(hero, Node::group().named(name).at(-1.0, 0.0)));
        Self { scene, hero }
    }

    fn playing(playback: impl Into<Playback>) -> Self {
        let mut stage = Self::new();
        stage.scene.animator(stage.hero).play(playback);
        stage
    }

    /// Advances, and asserts the x of the arm and of the leg.
    #[track_caller]
    fn expect(&mut self, seconds: f32, expected: [f32; 2]) {
        self.scene.advance(seconds);
        let found = ["hero/arm", "hero/leg"]
            .map(|it| self.scene.node(self.scene.find(it).unwrap()).unwrap().position().x);
        assert!(
            Vec2::from(found).abs_diff_eq(expected.into(), 1e-3),
            "{found:?} is not {expected:?}"
        );
    }

    fn events(&mut self) -> Vec<String> {
        self.scene
            .take_clip_events()
            .iter()
            .map(|it| format!("{} {}", it.clip.name(), it.name().unwrap_or("ended")))
            .collect()
    }
}

/// In a second, it moves both limbs from x = `from` to `from` + 10.
fn slide(name: &str, from: f32) -> AnimationClip {
    let keys = ["arm", "leg"].into_iter().flat_map(|path| [(path, 0.0), (path, 1.0)]);
    keys.fold(AnimationClip::new(name), |clip, (path, time)| {
        clip.with_key(path, time, Property::Position(Vec2::X * (from + 10.0 * time)), Ease::Linear)
    })
}

#[test]
fn a_clip_can_be_paused_sought_sped_up_and_turned_round() {
    let mut stage = Stage::playing(slide("a", 0.0));
    stage.expect(0.25, [2.5; 2]);
    stage.scene.animator(stage.hero).pause();
    stage.expect(5.0, [2.5; 2]);
    stage.scene.animator(stage.hero).seek(0.5).resume().set_speed(2.0);
    stage.expect(0.1, [7.0; 2]);
    stage.scene.animator(stage.hero).set_speed(-1.0);
    stage.expect(0.3, [4.0; 2]);
    assert!(stage.scene.animator(stage.hero).is_playing() && stage.events().is_empty());
    stage.expect(9.0, [0.0; 2]);
    assert!(!stage.scene.animator(stage.hero).is_playing() && stage.events() == ["a ended"]);
    stage.scene.animator(stage.hero).stop(0.0);
    stage.expect(0.0, [-1.0; 2]);
}

#[test]
fn rounds_and_events_do_not_depend_on_the_steps() {
    let clip = Playback::from(slide("a", 0.0).with_event(0.0, "start").with_event(0.5, "half"));
    for (playback, end, events) in [
        (clip.clone().forever(), 2.0, "start half start half start"),
        (clip.clone().repeat(2), 10.0, "start half start half ended"),
        (clip.clone().forever().ping_pong(), 2.0, "start half half start"),
        (clip.clone().repeat(3).with_speed(-1.0), 8.0, "half start half start"),
        (clip.starting_at(0.75), 10.0, "ended"),
    ] {
        for steps in [1_u8, 11, 132] {
            let mut stage = Stage::playing(playback.clone());
            (0..steps).for_each(|_| stage.scene.advance(2.2 / f32::from(steps)));
            stage.expect(0.0, [end; 2]);
            assert_eq!(
                stage.events().join(" ").replace("a ", ""),
                events,
                "{playback:?} in {steps} steps"
            );
        }
    }
}

#[test]
fn a_queued_clip_starts_with_the_time_that_is_left_over() {
    let mut stage = Stage::playing(slide("a", 0.0).with_looping(true));
    stage.expect(1.5, [5.0; 2]);
    stage.scene.animator(stage.hero).queue(slide("b", 100.0)).queue(slide("c", 200.0));
    stage.expect(1.75, [202.5; 2]);
    assert_eq!(stage.events(), ["a ended", "b ended"]);
    stage.scene.animator(stage.hero).switch_to(slide("c", 200.0));
    stage.expect(0.25, [205.0; 2]);
}

#[test]
fn a_fade_blends_two_moving_clips() {
    let mut stage = Stage::playing(slide("a", 0.0).with_event(0.1, "unheard"));
    stage.scene.animator(stage.hero).play(Playback::from(slide("b", 100.0)).with_fade(0.8));
    stage.expect(0.2, [27.0; 2]);
    stage.expect(0.7, [109.0; 2]);
    assert_eq!(stage.events(), [""; 0]);
}

#[test]
fn a_higher_track_takes_some_nodes_and_gives_them_back() {
    let mut stage = Stage::playing(Playback::from(slide("a", 0.0)).with_speed(0.1));
    stage
        .scene
        .animator(stage.hero)
        .play(Playback::from(slide("b", 100.0)).on_track(1).only("arm"));
    stage.expect(0.5, [105.0, 0.5]);
    stage.expect(1.0, [1.5; 2]);
}

#[test]
fn an_action_plays_a_clip_and_a_missing_node_is_reported() {
    let mut stage = Stage::new();
    let clip = slide("a", 0.0).with_key("tail", 0.0, Property::Opacity(0.0), Ease::Linear);
    stage.scene.run(stage.hero, delay(0.3).then(play(clip)));
    stage.expect(0.5, [2.0; 2]);
    assert_mentions(&stage.scene.take_warnings()[0], &["hero", "\"tail\""]);
}

#[test]
fn clips_on_removed_nodes_and_steps_of_any_length_do_no_harm() {
    let mut stage =
        Stage::playing(AnimationClip::new("none").with_event(0.0, "now").with_looping(true));
    stage
        .scene
        .animator(stage.hero)
        .track(1)
        .play(slide("a", 0.0).with_event(0.5, "half").with_looping(true));
    stage.scene.advance(1e30);
    assert!(stage.events().len() < 100);
    stage.scene.remove(stage.hero);
    stage.scene.animator(stage.hero).play(slide("a", 0.0));
    stage.scene.advance(5.0);
    assert!(stage.events().is_empty() && stage.scene.animator(stage.hero).clip().is_none());
}

#[test]
fn frame_animations_have_the_same_controls_and_a_plists_notifications() {
    let atlas = Atlas::load(Folder::with_puppet().path("art/animations.plist")).unwrap();
    let mut stage = Stage::new();
    stage.scene.node_mut(stage.hero).set_drawable(Sprite::from(atlas.frame("green").unwrap()));
    stage
        .scene
        .animator(stage.hero)
        .play(Playback::from(atlas.clip("blink").unwrap()).with_speed(-1.0));
    for (seconds, frame) in [(0.0, "blue"), (0.3, "red"), (0.5, "blue"), (9.0, "red")] {
        stage.scene.advance(seconds);
        let shown = stage.scene.node(stage.hero).unwrap().drawable();
        assert!(
            matches!(shown, Some(Drawable::Sprite(it)) if it.image().name() == frame),
            "{seconds}: {shown:?}"
        );
    }
    assert_eq!(stage.events(), ["blink shut", "blink shut", "blink ended"]);
}

#[test]
fn timelines_can_be_listed_and_removed() {
    let mut stage = Stage::new();
    let arm = stage.scene.find("hero/arm").unwrap();
    let key = |line: Timeline, time: f32| {
        line.with_key(arm, time, Property::Position(Vec2::X * time), Ease::Linear)
    };
    stage.scene.add_timeline("slide", [0.0, 1.0].into_iter().fold(Timeline::new(), key));
    stage.scene.play_timeline("slide").unwrap();
    stage.expect(0.5, [0.5, -1.0]);
    assert_eq!(Vec::from_iter(stage.scene.timelines().map(|it| it.0)), ["slide"]);
    assert!(
        stage.scene.remove_timeline("slide").is_some() && stage.scene.timelines().next().is_none()
    );
    stage.expect(0.25, [0.5, -1.0]);
}

#[test]
fn a_speed_of_0_holds_a_clip_anywhere_and_keeps_its_direction() {
    let mut stage = Stage::playing(Playback::from(slide("a", 0.0)).forever().ping_pong());
    stage.expect(1.0, [10.0; 2]);
    stage.scene.animator(stage.hero).set_speed(0.0);
    stage.expect(1.0, [10.0; 2]);
    stage
        .scene
        .animator(stage.hero)
        .play(Playback::from(slide("b", 0.0)).with_speed(-1.0))
        .set_speed(0.0)
        .set_speed(-1.0);
    stage.expect(0.25, [7.5; 2]);
    assert_eq!(stage.events(), [""; 0]);
    stage.expect(2.0, [0.0; 2]);
    stage.scene.animator(stage.hero).set_speed(0.0).set_speed(1.0);
    stage.expect(0.25, [2.5; 2]);
}

#[test]
fn a_seek_to_the_end_of_a_loop_stays_there() {
    let mut stage = Stage::playing(slide("a", 0.0).with_looping(true));
    stage.scene.animator(stage.hero).seek(1.0);
    stage.expect(0.0, [10.0; 2]);
    stage.expect(0.25, [2.5; 2]);
}

#[test]
fn a_queue_waits_for_all_the_rounds_of_a_clip_that_ends() {
    let mut stage = Stage::playing(Playback::from(slide("a", 0.0)).repeat(3));
    stage.scene.animator(stage.hero).queue(slide("b", 100.0));
    stage.expect(2.5, [5.0; 2]);
    stage.expect(0.75, [102.5; 2]);
}
