use hitofude_formats::animations::read;

use crate::samples::{ANIMATIONS, binary_plist};
use crate::{assert_fault, edit, with_document};

#[test]
fn both_formats_give_their_frames_times_loops_and_notifications() {
    let file = with_document(ANIMATIONS.as_bytes(), read).unwrap();
    let steps = |at: usize| {
        Vec::from_iter(
            file.animations[at].1.iter().map(|it| (&*it.frame, it.seconds, it.events.join(","))),
        )
    };
    let (red, blue) = (("red", 0.5, String::new()), ("blue", 0.25, "shut".to_owned()));
    assert_eq!(steps(0), [red.clone(), blue.clone(), red, blue]);
    assert_eq!(steps(1), [("green", 0.5, String::new())]);
    assert_eq!(file.sheets, ["puppet_tex.json"]);
    assert!(file.warnings[0].contains("restoreOriginalFrame"));
    assert_eq!(with_document(&binary_plist(ANIMATIONS), read).unwrap(), file);
}

#[test]
fn loops_cannot_fill_the_memory() {
    assert_fault(
        with_document(&edit(ANIMATIONS, "<integer>2<", "<integer>2000000000<"), read),
        &["\"blink\"", "limit"],
    );
}
