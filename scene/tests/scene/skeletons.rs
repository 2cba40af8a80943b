//! Posing and editing skeletons, and their place in scene files.

use glam::Vec2;
use hitofude_scene::motion::Playback;
use hitofude_scene::{
    Armature, Atlas, Drawable, Error, Node, NodeId, Rect, Scene, SceneFile, Skeleton,
};

use crate::folder::{Folder, assert_mentions, with_root};

fn load(folder: &Folder) -> Result<Armature, Error> {
    Armature::load(
        folder.path("art/puppet_ske.json"),
        [&Atlas::load(folder.path("art/puppet_tex.json"))?],
    )
}

struct Puppet {
    scene: Scene,
    node: NodeId,
    armature: Armature,
}

impl Puppet {
    fn new(name: &str) -> Self {
        let (armature, mut scene) =
            (load(&Folder::with_puppet()).unwrap().sibling(name).unwrap(), Scene::new());
        let node = scene.add(scene.root(), Node::new(Skeleton::new(&armature)));
        Self { scene, node, armature }
    }

    fn play(&mut self, clip: &str, settings: fn(Playback) -> Playback, seconds: f32) {
        self.scene.animator(self.node).play(settings(self.armature.clip(clip).unwrap().into()));
        self.scene.advance(seconds);
    }

    #[track_caller]
    fn expect(&self, bone: &str, expected: impl Into<Vec2>) {
        let Some(Drawable::Skeleton(skeleton)) = self.scene.node(self.node).unwrap().drawable()
        else {
            panic!()
        };
        let (found, expected) = (skeleton.bone_matrix(bone).unwrap().translation, expected.into());
        assert!(found.abs_diff_eq(expected, 1e-3), "{bone} is at {found}, not {expected}");
    }
}

/// Where the hand is when the arm is turned this far.
fn hand_at(degrees: f32) -> Vec2 {
    Vec2::X * 4.0 + Vec2::from_angle(degrees.to_radians()) * 6.0
}

#[test]
fn bones_follow_their_keys_and_events_carry_their_data() {
    let mut puppet = Puppet::new("puppet");
    puppet.expect("hand", hand_at(0.0));
    puppet.play("wave", |it| it, 1.75);
    puppet.expect("hand", hand_at(45.0));
    let events = puppet.scene.take_clip_events();
    assert_eq!(
        (events.len(), events[1].name(), events[1].numbers()),
        (2, Some("top"), &[1.0, 0.5][..])
    );
    assert_eq!((events[1].node, &*events[1].strings()[0]), (puppet.node, "high"));
}

#[test]
fn clips_fade_as_their_file_says_and_a_track_may_have_only_some_bones() {
    let mut puppet = Puppet::new("puppet");
    puppet.play("wave", |it| it, 0.25);
    puppet.play("step", |it| it, 0.25);
    puppet.expect("hand", hand_at((90.0 - 40.0) / 2.0));
    puppet.play("wave", |it| it, 0.0);
    puppet.play("step", |it| it.on_track(1).only("goal").with_fade(0.0), 0.5);
    puppet.expect("hand", hand_at(90.0));
    puppet.expect("goal", [7.0, 2.0]);
}

#[test]
fn a_limb_reaches_for_its_target_and_a_game_can_steer_bones() {
    let mut puppet = Puppet::new("puppet");
    puppet.expect("shin", [3.0, 6.0]);
    puppet.scene.node_mut(puppet.node).place_bone("goal", [0.0, 50.0]).aim_bone("arm", [4.0, -9.0]);
    puppet.play("wave", |it| it, 0.3);
    puppet.expect("shin", [0.0, 7.0]);
    puppet.expect("hand", hand_at(-90.0));
    puppet.scene.node_mut(puppet.node).reset_bone("arm").aim_bone("elbow", [0.0; 2]);
    puppet.expect("hand", hand_at(54.0));
    assert_mentions(&puppet.scene.take_warnings()[0], &["\"puppet\"", "\"elbow\""]);
}

#[test]
fn a_node_follows_a_bone_of_a_nested_armature_that_plays_by_itself() {
    let mut rider = Puppet::new("rider");
    let torch = rider.scene.add(rider.node, Node::group());
    rider.scene.set_bone(torch, Some("hand")).unwrap();
    rider.scene.advance(0.5);
    let torch = rider.scene.node(torch).unwrap();
    assert!(
        torch.position().abs_diff_eq(hand_at(90.0) - Vec2::Y * 6.0, 1e-3)
            && (torch.rotation().to_degrees() - 90.0).abs() < 0.01
    );
    assert_mentions(&rider.scene.set_bone(rider.node, Some("hand")).unwrap_err(), &["no skeleton"]);
}

#[test]
fn bounds_and_picking_follow_the_pose() {
    let mut puppet = Puppet::new("puppet");
    puppet.scene.node_mut(puppet.node).set_slot_attachment("foot", None);
    assert_eq!(
        puppet.scene.node(puppet.node).unwrap().subtree_bounds(),
        Some(Rect::new(0.0, -2.0, 12.0, 6.0))
    );
    assert_eq!(puppet.scene.pick([11.0, -1.0]), Some(puppet.node));
    puppet.play("wave", |it| it, 0.5);
    assert_eq!(
        (puppet.scene.pick([11.0, -1.0]), puppet.scene.pick([4.0, 7.5])),
        (None, Some(puppet.node))
    );
}

#[test]
fn every_character_key_of_version_1_loads_and_is_saved_again() {
    let (folder, text) = (Folder::with_puppet(), include_str!("version-1-characters.json"));
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&folder.saved(&folder.load(text).unwrap())), json(text));
}

#[test]
fn what_a_game_has_started_is_saved() {
    let folder = Folder::with_puppet();
    let (armature, mut scene) = (load(&folder).unwrap(), Scene::new());
    let node = scene.add(scene.root(), Node::new(Skeleton::new(&armature)).named("p"));
    scene.animator(node).play(armature.clip("swap").unwrap()).queue(armature.clip("wave").unwrap());
    let scene = folder.load(folder.saved(&SceneFile::new(scene, [8, 8]))).unwrap().scene;
    let mut puppet = Puppet { node: scene.find("p").unwrap(), scene, armature };
    puppet.scene.advance(1.5);
    puppet.expect("hand", hand_at(90.0));
}

#[test]
fn a_bad_skeleton_or_clip_is_named_with_its_fault() {
    let folder = Folder::with_puppet();
    let skeleton = |keys: &str| {
        format!(
            r#"{{"skeleton": {{"file": "art/puppet_ske.json", "atlas": "art/puppet_tex.json", {keys}}}}}"#
        )
    };
    for (root, words) in [
        (skeleton(r#""animation": "wav""#), &["\"wav\"", "wave"][..]),
        (skeleton(r#""armature": "horse""#), &["puppet_ske.json", "horse"]),
        (skeleton(r#""skin": "bare""#), &["skin", "bare"]),
        (skeleton(r#""slots": [{"name": "hand", "attachment": "axe"}]"#), &["hand", "axe"]),
        (
            r#"{"skeleton": {"file": "art/puppet_ske.json", "atlas": "art/ui.atlas"}}"#.to_owned(),
            &["none of its images"],
        ),
        (
            r#"{"skeleton": {"file": "art/ui.atlas", "atlas": "art/ui.atlas"}}"#.to_owned(),
            &["ui.atlas", "DragonBones"],
        ),
        (r#"{"children": [{"bone": "hand"}]}"#.to_owned(), &["no skeleton", "hand"]),
        (r#"{"actions": [{"play": {"clip": "nod"}}]}"#.to_owned(), &["nod"]),
    ] {
        assert_mentions(&folder.load(with_root(&root)).unwrap_err(), words);
    }
    let text = std::fs::read_to_string(folder.path("art/puppet_ske.json")).unwrap();
    folder.write(
        "art/puppet_ske.json",
        text.replace(r#"{"name":"green"}"#, r#"{"name":"rider","type":"armature"}"#),
    );
    assert_mentions(&load(&folder).unwrap_err(), &["puppet_ske.json", "shows itself"]);
    folder.write("art/puppet_ske.json", text.replace("green", "teal"));
    assert_mentions(&load(&folder).unwrap().warnings()[0], &["\"teal\"", "left out"]);
}

#[test]
fn a_skeleton_with_odd_numbers_is_refused_or_can_be_posed() {
    let (folder, mut rng, mut posed) = (Folder::with_puppet(), fastrand::Rng::with_seed(1), 0);
    let text = std::fs::read_to_string(folder.path("art/puppet_ske.json")).unwrap();
    let digits = Vec::from_iter(text.match_indices(|it: char| it.is_ascii_digit()).map(|it| it.0));
    for _ in 0..1500 {
        let (mut text, at) = (text.clone(), digits[rng.usize(..digits.len())]);
        text.replace_range(at..=at, ["0", "-1", "3", "1e-30", "4000000", "65536"][rng.usize(..6)]);
        folder.write("art/puppet_ske.json", &text);
        let Ok(armature) = load(&folder) else { continue };
        let mut scene = Scene::new();
        let node = scene.add(scene.root(), Node::new(Skeleton::new(&armature)));
        for clip in armature.clips() {
            scene.animator(node).play(armature.clip(clip).unwrap());
            scene.advance(rng.f32());
            assert!(
                scene.node(node).unwrap().subtree_bounds().is_none_or(|it| it.size().is_finite()),
                "{text}"
            );
            posed += 1;
        }
    }
    assert!(posed > 1000);
}

#[test]
fn a_new_skeleton_takes_up_a_paused_clip_and_frames_do_not_replace_it() {
    let mut puppet = Puppet::new("puppet");
    puppet.play("wave", |it| it, 0.5);
    puppet.scene.animator(puppet.node).pause();
    puppet.scene.node_mut(puppet.node).set_drawable(&puppet.armature);
    puppet.scene.advance(0.1);
    puppet.expect("hand", hand_at(90.0));
    let frames = Atlas::load(Folder::with_puppet().path("art/animations.plist"))
        .unwrap()
        .clip("blink")
        .unwrap();
    puppet.scene.animator(puppet.node).track(1).play(frames);
    puppet.expect("hand", hand_at(90.0));
    assert_mentions(&puppet.scene.take_warnings()[0], &["blink", "skeleton"]);
}

#[test]
fn a_chosen_attachment_follows_the_skin_and_an_image_in_an_empty_slot_is_reported() {
    let folder = Folder::with_puppet();
    let text = std::fs::read_to_string(folder.path("art/puppet_ske.json")).unwrap();
    let gloves = r#"{"name":"blue","path":"red"}]},{"name":"foot""#;
    folder.write("art/puppet_ske.json", text.replace(r#"{"name":"glove","path":"red"}]"#, gloves));
    let (armature, mut scene) = (load(&folder).unwrap(), Scene::new());
    let [early, late] = [(); 2].map(|()| scene.add(scene.root(), Node::new(&armature)));
    scene.node_mut(early).set_slot_attachment("hand", Some("blue")).set_skin("gloved");
    scene.node_mut(late).set_skin("gloved").set_slot_attachment("hand", Some("blue"));
    assert_eq!(scene.node(early).unwrap().drawable(), scene.node(late).unwrap().drawable());
    scene
        .node_mut(late)
        .set_slot_image("foot", &hitofude_scene::Image::load(folder.path("art/dot.png")).unwrap());
    assert_mentions(&scene.take_warnings()[0], &["\"foot\"", "empty"]);
    assert_mentions(
        &armature.sibling("rider").unwrap().clip("wave").unwrap_err(),
        &["\"puppet\"", "\"wave\""],
    );
}

#[test]
fn a_file_of_another_tool_is_named() {
    let folder = Folder::with_puppet();
    folder.write("art/puppet_ske.json", r#"{"skeleton": {"spine": "4.1"}, "bones": []}"#);
    assert_mentions(&load(&folder).unwrap_err(), &["Spine"]);
    let aseprite = folder.write("art/hero.aseprite", b"\x80\0\0\0\xe0\xa5\x01\0\x02\0\x02\0\x20\0");
    assert_mentions(&hitofude_scene::Image::load(aseprite).unwrap_err(), &["Aseprite", "atlas"]);
}

#[test]
fn the_battles_party_attacks_with_an_event_at_each_hit_and_flinches() {
    let (mut file, mut log) =
        (SceneFile::load("../assets/scenes/battle.json").unwrap(), Vec::new());
    assert_eq!(file.warnings(), [""; 0]);
    for step in 1..=400 {
        file.scene.advance(0.02);
        log.extend(file.scene.take_clip_events().into_iter().map(|event| (step, event)));
    }
    let hits = Vec::from_iter(log.iter().filter(|it| it.1.name() == Some("hit")).map(|it| it.0));
    assert!(
        hits.len() == 3
            && hits.iter().zip([86, 101, 116]).all(|(step, due)| (due..=due + 1).contains(step)),
        "{hits:?}"
    );
    assert_eq!(log.iter().filter(|it| it.1.is_end() && it.1.clip.name() == "flinch").count(), 5);
}
