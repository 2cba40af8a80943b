//! What a nested armature plays by itself. That follows from the animation around it, so it needs no state, and
//! seeking or reversing the outer one works on both.

use hitofude_formats::skeleton::{Action, Armature, Time};

use super::layer::Layer;

/// Animations that hand over to each other are followed this far.
const MOST_HANDOVERS: usize = 16;

/// In seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clocks {
    /// Since the skeleton was added.
    pub age: f64,
    /// Since its layers last changed, if they have ended.
    pub overtime: f64,
}

/// The layer of `inner`, which has that `index` and starts on `default`, while `slot` of `outer` shows it.
pub(super) fn layer_of(
    (index, inner, default): (usize, &Armature, Option<usize>),
    (outer, slot, lead): (&Armature, usize, Option<&Layer>),
    clocks: Clocks,
) -> Option<Layer> {
    let named = |name: &str| inner.animations.iter().position(|it| it.name == name);
    let (mut animation, mut seconds) = (default, clocks.age);
    if let Some(Layer { animation: played, time, .. }) = lead {
        let (played, own) = (&outer.animations[*played], &outer.slots[slot]);
        let since = |frame: f64| frame / played.frames_per_second + clocks.overtime;
        let (mut shown_at, mut is_steady, mut choice) = (0, true, own.choice);
        if let Some((_, track)) = played.choices.iter().find(|it| it.0 == slot) {
            let key = track.keys_at(*time, played.frames).0;
            choice = track.values[key];
            shown_at = track.values[..key]
                .iter()
                .rposition(|&it| it != choice)
                .map_or(0, |other| track.starts[other + 1]);
            is_steady = track.values.iter().all(|&it| it == choice);
        }
        // One that was there before the outer animation began joins in with its own of the same name.
        let was_there = shown_at == 0 && choice == own.choice;
        let joined = named(&played.name).filter(|_| was_there);
        if joined.is_some() || !(was_there && is_steady) {
            let frames = if is_steady {
                time.elapsed(played.frames)
            } else {
                time.frame - f64::from(shown_at)
            };
            (animation, seconds) = (joined.or(default), since(frames));
        }
        let is_ours = |action: &Action| {
            [Action::PlayInSlot(slot), Action::PlayOnBone(own.bone)].contains(action)
        };
        let passed = played.cues.iter().filter(|cue| {
            (shown_at..=time.frame as u32).contains(&cue.frame) && is_ours(&cue.action)
        });
        if let Some((cued, frame)) =
            passed.rev().find_map(|cue| Some((named(&cue.name)?, cue.frame)))
        {
            (animation, seconds) = (Some(cued), since(time.frame - f64::from(frame)));
        }
    }
    let mut animation = animation?;
    for _ in 0..MOST_HANDOVERS {
        let own = &inner.animations[animation];
        let mut handovers = own.cues.iter().filter(|cue| cue.action == Action::Play);
        match handovers
            .find_map(|cue| Some((named(&cue.name)?, f64::from(cue.frame) / own.frames_per_second)))
        {
            Some((next, at)) if at <= seconds => (animation, seconds) = (next, seconds - at),
            _ => break,
        }
    }
    let own = &inner.animations[animation];
    Some(Layer::alone(
        index,
        animation,
        Time::after(seconds.max(0.0) * own.frames_per_second, own.frames, own.rounds),
    ))
}
