//! The sound effects, as notes for the synthesiser.

use super::synth::Instrument::{self, Bass, Bell, Noise, Reed};
use super::synth::{Note, render};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Throw,
    /// Someone else is hit.
    Hit,
    /// The player is hit.
    Hurt,
    Fire,
    Bounce,
    Count,
    Go,
    Win,
    Lose,
    Chat,
    MenuMove,
    MenuChoose,
}

impl Effect {
    /// Every effect, at the index of its discriminant.
    pub(super) const ALL: [Self; 12] = [
        Self::Throw,
        Self::Hit,
        Self::Hurt,
        Self::Fire,
        Self::Bounce,
        Self::Count,
        Self::Go,
        Self::Win,
        Self::Lose,
        Self::Chat,
        Self::MenuMove,
        Self::MenuChoose,
    ];

    pub(super) fn render(self, rate: u32) -> Vec<f32> {
        let glide = |instrument, seconds, hertz, level| Note {
            instrument,
            start: 0.0,
            seconds,
            hertz,
            level,
        };
        let run = |instrument: Instrument, gap: f32, seconds, level, pitches: &[f32]| {
            let note = |(index, &hertz): (u8, &f32)| Note {
                instrument,
                start: gap * f32::from(index),
                seconds,
                hertz: [hertz; 2],
                level,
            };
            Vec::from_iter((0..).zip(pitches).map(note))
        };
        let thud =
            vec![glide(Noise, 0.14, [1800.0, 300.0], 0.45), glide(Bass, 0.16, [190.0, 60.0], 0.4)];
        let notes = match self {
            Self::Throw => vec![glide(Noise, 0.22, [500.0, 2600.0], 0.4)],
            Self::Hit => [thud, run(Bell, 0.06, 0.4, 0.2, &[1175.0, 1568.0])].concat(),
            Self::Hurt => [thud, vec![glide(Reed, 0.26, [294.0, 147.0], 0.22)]].concat(),
            Self::Fire => {
                vec![glide(Reed, 0.11, [1100.0, 330.0], 0.2), glide(Noise, 0.05, [3000.0; 2], 0.15)]
            }
            Self::Bounce => vec![glide(Bell, 0.1, [1760.0, 1975.0], 0.14)],
            Self::Count => run(Reed, 0.0, 0.14, 0.25, &[587.0]),
            Self::Go => run(Reed, 0.0, 0.45, 0.17, &[784.0, 1175.0]),
            Self::Win => {
                run(Bell, 0.11, 1.0, 0.24, &[784.0, 988.0, 1175.0, 1568.0, 1175.0, 1568.0, 1976.0])
            }
            Self::Lose => run(Reed, 0.24, 0.4, 0.2, &[494.0, 440.0, 370.0, 330.0]),
            Self::Chat => run(Bell, 0.08, 0.25, 0.18, &[988.0, 1319.0]),
            Self::MenuMove => run(Bell, 0.0, 0.07, 0.15, &[880.0]),
            Self::MenuChoose => run(Bell, 0.05, 0.2, 0.2, &[784.0, 1175.0]),
        };
        render(rate, notes.iter().map(|it| it.start + it.seconds).fold(0.0, f32::max), &notes)
    }
}
