use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use hitofude_formats::emitter::{Emitter, Motion};
use hitofude_formats::limits;

use crate::samples::*;
use crate::{assert_fault, parse_emitter as parse};

fn with(keys: &[(&str, &str)]) -> Emitter {
    parse(&emitter_with(keys)).unwrap()
}

#[test]
fn gravity_mode_comes_out_with_y_down_and_clockwise() {
    let expected = Emitter {
        capacity: 100,
        rate: 50.0,
        duration: None,
        life: (2.0, 0.5),
        spread: [4.0, 0.0],
        angle: (-FRAC_PI_2, FRAC_PI_4),
        start_size: (8.0, 0.0),
        end_size: None,
        start_spin: (FRAC_PI_2, 0.0),
        end_spin: (PI, 0.0),
        start_color: ([1.0, 0.0, 0.0, 0.5], [0.0; 4]),
        end_color: ([0.0; 4], [0.0, 0.0, 0.25, 0.0]),
        additive: true,
        motion: Motion::Gravity {
            speed: (30.0, 0.0),
            gravity: [1.0, 9.0],
            radial: (3.0, 0.0),
            tangential: (-5.0, 2.0),
            aligned: false,
        },
        embedded_texture: None,
        texture_name: Some("spark.png".to_owned()),
    };
    for bytes in encodings(EMITTER).into_iter().chain([binary_plist(EMITTER)]) {
        assert_eq!(parse(&bytes).unwrap(), expected);
    }
}

#[test]
fn a_flip_reverses_the_launch_and_every_force() {
    let emitter = with(&[("yCoordFlipped", "-1")]);
    let Motion::Gravity { gravity, radial, tangential, .. } = emitter.motion else { panic!() };
    assert_eq!(emitter.angle.0, FRAC_PI_2);
    assert_eq!((gravity, radial.0, tangential.0), ([-1.0, -9.0], -3.0, 5.0));
}

#[test]
fn an_aligned_particle_keeps_only_its_change_of_spin() {
    let emitter = with(&[("rotationIsDir", "true")]);
    assert_eq!((emitter.start_spin.0, emitter.end_spin.0), (0.0, FRAC_PI_2));
}

#[test]
fn a_circling_particle_is_where_cocos_draws_it() {
    for flip in [1.0, -1.0f32] {
        let emitter =
            with(&[("emitterType", "1"), ("angle", "30"), ("yCoordFlipped", &flip.to_string())]);
        let Motion::Radius { start: (60.0, 0.0), end: None, turn } = emitter.motion else {
            panic!()
        };
        for time in [0.0, 0.3] {
            let (theirs, ours) =
                ((30.0 + 180.0f32 * time).to_radians(), emitter.angle.0 + turn.0 * time);
            let (right, up) = (-theirs.cos(), -theirs.sin() * flip);
            assert!((ours.cos() - right).abs() < 1e-5 && (ours.sin() + up).abs() < 1e-5);
        }
    }
}

#[test]
fn a_burst_with_no_mean_life_emits_its_whole_capacity() {
    let emitter = with(&[("particleLifespan", "0"), ("duration", "0.01")]);
    assert_eq!((emitter.rate * emitter.duration.unwrap()).round(), 100.0);
}

#[test]
fn the_destination_factor_tells_whether_it_adds() {
    let adds = |factor| with(&[("blendFuncDestination", factor)]).additive;
    assert_eq!(["1", "769", "771", "0"].map(adds), [true, true, false, false]);
}

#[test]
fn a_texture_may_be_gzip_zlib_or_plain() {
    let image = b"MM\0*pixels";
    for bytes in [gzip(image), zlib(image), image.to_vec()] {
        let text = format!("\n\t{}\n", base64(&bytes).trim_end_matches('='));
        assert_eq!(with(&[("textureImageData", &text)]).embedded_texture.unwrap(), image);
    }
    let bare = with(&[("textureImageData", ""), ("textureFileName", "")]);
    assert_eq!((bare.embedded_texture, bare.texture_name), (None, None));
}

#[test]
fn a_fault_names_its_key_and_cause() {
    let bomb = base64(&gzip(&vec![0; limits::EMBEDDED_TEXTURE_BYTES + 1]));
    let cases = [
        ("textureImageData", &*base64(&gzip(b"pixels")[..14]), "gzip"),
        ("textureImageData", "@@@@", "base64"),
        ("textureImageData", &bomb, "unpacks to over"),
        ("maxParticles", "100001", "100000"),
        ("maxParticles", "0", "nothing"),
        ("emitterType", "2", "radius"),
        ("speed", "inf", "number"),
    ];
    for (key, value, cause) in cases {
        assert_fault(parse(&emitter_with(&[(key, value)])), &[key, cause]);
    }
}
