use std::f32::consts::{FRAC_PI_2, TAU};

use hitofude_formats::skeleton::{Action, Armature, Curve, Shown, Time};

use crate::samples::{PUPPET, binary_skeleton};
use crate::{assert_fault, edit, parse_skeleton};

fn first_armature(bytes: &[u8]) -> Armature {
    parse_skeleton(bytes).unwrap().armatures.remove(0)
}

#[test]
fn json_gives_bones_skins_weights_keys_and_events() {
    assert_eq!(parse_skeleton(PUPPET.as_bytes()).unwrap().warnings, [""; 0]);
    let puppet = first_armature(PUPPET.as_bytes());
    assert_eq!((puppet.bones[2].parent, puppet.bones[2].transform.position), (Some(1), [6.0, 0.0]));
    assert_eq!(
        (puppet.constraints[0].second, &puppet.skins[..]),
        (Some(4), &["default".to_owned(), "gloved".to_owned()][..])
    );
    let (mesh, wave) = (&puppet.meshes[0], &puppet.animations[0]);
    assert_eq!(
        (&mesh.starts[..], mesh.weights[2].bone, mesh.weights[2].point),
        (&[0, 1, 3, 4, 5][..], Some(1), [4.0, 0.0])
    );
    assert_eq!(mesh.offsets[1], [[0.0; 2], [0.0; 2], [0.0; 2], [-2.0, 2.0], [0.0; 2]]);
    assert_eq!(
        (wave.rounds, &wave.angles[0].1.values[..]),
        (None, &[[0.0; 2], [FRAC_PI_2, 0.0]][..])
    );
    assert_eq!(
        (wave.cues[0].frame, &wave.cues[0].action),
        (5, &Action::Event(vec![1.0, 0.5], vec!["high".to_owned()]))
    );
    assert_eq!(puppet.animations[1].order.as_ref().unwrap().values[1], [1, 2, 0]);
}

#[test]
fn the_last_key_leads_back_to_the_first_only_if_another_round_follows() {
    let track = first_armature(PUPPET.as_bytes()).animations.remove(0).angles.remove(0).1;
    assert_eq!(track.keys_at(Time::after(17.5, 10, None), 10), (1, 0, 0.5));
    assert_eq!(track.keys_at(Time::after(17.5, 10, Some(2)), 10), (1, 1, 0.0));
}

#[test]
fn version_4_5_has_whole_transforms_in_its_keys_and_may_ask_for_more_turns() {
    let old = r#"{"version": "4.5", "armature": [{"bone": [{"name": "b"}], "animation": [{"duration": 4, "bone": [{"name": "b", "frame": [
        {"duration": 4, "tweenEasing": null, "tweenRotate": 2}, {"duration": 0, "transform": {"x": 3, "skX": 90, "skY": 90, "scY": 2}}]}]}]}]}"#;
    let animation = first_armature(old.as_bytes()).animations.remove(0);
    let last =
        [&animation.positions, &animation.angles, &animation.scales].map(|it| it[0].1.values[1]);
    assert_eq!(last, [[3.0, 0.0], [FRAC_PI_2 + TAU, 0.0], [1.0, 2.0]]);
    assert_eq!(
        (animation.frames_per_second, &animation.angles[0].1.curves[0]),
        (24.0, &Curve::Step)
    );
}

#[test]
fn the_binary_form_gives_meshes_and_keys() {
    let armature = first_armature(&binary_skeleton());
    let (mesh, track) = (&armature.meshes[0], &armature.animations[0].positions[0].1);
    assert_eq!(
        (mesh.weights[1].point, mesh.uvs[2], &armature.attachments[0].shown),
        ([8.0, 0.0], [0.0, 1.0], &Shown::Mesh(0, true))
    );
    assert_eq!(
        (&track.starts[..], &track.curves[0], track.values[1]),
        (&[0, 10][..], &Curve::Linear, [4.0, 2.0])
    );
}

#[test]
fn what_is_not_supported_is_named() {
    for (from, to, word) in [
        (r#""ik":["#, r#""path":[{}],"ik":["#, "path constraints"),
        (r#"{"name":"green"}"#, r#"{"name":"green","type":"boundingBox"}"#, "boundingbox"),
        (r#""parent":"shin"}"#, r#""parent":"shin","blendMode":"erase"}"#, "erase"),
        (r#""aM":50"#, r#""rO":50"#, "offsets of colours"),
        (r#"{"name":"root"}"#, r#"{"name":"root","type":"surface"}"#, "surfaces"),
        (r#"{"name":"goal","translateFrame""#, r#"{"name":"gone","translateFrame""#, "gone"),
    ] {
        let warnings = parse_skeleton(&edit(PUPPET, from, to)).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(word), "{warnings:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (from, to, words) in [
        ("5.5", "2.3", &["2.3", "4.5"][..]),
        (r#"{"name":"root"}"#, r#"{"name":"root","parent":"hand"}"#, &["\"puppet\"", "circle"]),
        (r#""parent":"arm""#, r#""parent":"elbow""#, &["bone \"hand\"", "\"elbow\""]),
        (r#""target":"goal""#, r#""target":"shin""#, &["\"leg\"", "target"]),
        ("2,1,3]", "2,1,4]", &["slot \"cloth\"", "vertex 4"]),
        ("1,1,1,1],", "1,1,1],", &["`weights`"]),
        ("[0,2]", "[0,3]", &["\"swap\"", "`zOrder`"]),
        (
            r#""duration":10,"playTimes""#,
            r#""duration":2000000,"playTimes""#,
            &["\"wave\"", "limit"],
        ),
    ] {
        assert_fault(parse_skeleton(&edit(PUPPET, from, to)), words);
    }
}
