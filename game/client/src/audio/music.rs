//! The two pieces of music, which loop.

use super::synth::{Instrument, Note, pitch, render};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Track {
    /// A slow waltz for a music box.
    Menu,
    /// A sleigh ride.
    Match,
}

/// Each line of a score is a bar: the three notes of its chord, and then one word for each half beat
/// of the tune. A `-` holds the note before it.
const WALTZ: &str = "
    E3 G3 B3    B4 - E5 - G5 F#5
    C3 E3 G3    E5 - - - C5 -
    G2 B2 D3    D5 - G5 - B5 A5
    D3 F#3 A3   F#5 - - - - -
    A2 C3 E3    A5 - E5 - C5 E5
    E3 G3 B3    G5 - - F#5 E5 -
    B2 D#3 F#3  D#5 - F#5 - A5 -
    E3 G3 B3    G5 - - - - -
    C3 E3 G3    G5 - C6 - B5 A5
    G2 B2 D3    B5 - - - D5 -
    A2 C3 E3    E5 - A5 - G5 F#5
    E3 G3 B3    G5 - - - B4 -
    C3 E3 G3    C5 E5 G5 - E5 -
    A2 C3 E3    A4 C5 F#5 - E5 -
    B2 D#3 F#3  D#5 - B4 - F#5 -
    E3 G3 B3    E5 - - - - -";

const SLEIGH_RIDE: &str = "
    G2 B2 D3    D5 G5 - D5 B4 - D5 E5
    E2 G2 B2    G5 - E5 B4 - - G4 B4
    C3 E3 G3    C5 E5 - A5 G5 - E5 C5
    D3 F#3 A3   D5 - F#5 E5 D5 - - -
    G2 B2 D3    D5 G5 - A5 B5 - G5 D5
    C3 E3 G3    E5 - C6 B5 A5 - G5 E5
    D3 F#3 A3   F#5 A5 - F#5 D5 - E5 F#5
    G2 B2 D3    G5 - D5 - G4 - - -
    E2 G2 B2    B4 - B4 E5 - F#5 G5 -
    B2 D3 F#3   F#5 - D5 B4 - - D5 F#5
    C3 E3 G3    E5 - E5 G5 - A5 C6 -
    G2 B2 D3    B5 - G5 D5 - - B4 D5
    A2 C3 E3    C5 E5 A5 - G5 E5 C5 -
    G2 B2 D3    B4 D5 G5 - E5 D5 B4 -
    A2 C#3 E3   A4 C#5 E5 G5 - E5 C#5 E5
    D3 F#3 A3   D5 - A5 - F#5 - D5 -";

impl Track {
    /// Both tracks, each at the index of its discriminant.
    pub(super) const ALL: [Self; 2] = [Self::Menu, Self::Match];

    pub(super) fn render(self, rate: u32) -> Vec<f32> {
        let (seconds, notes) = self.notes();
        render(rate, seconds, &notes)
    }

    /// The track's length in seconds, and its notes.
    fn notes(self) -> (f32, Vec<Note>) {
        let (score, half_beat) =
            if self == Self::Menu { (WALTZ, 0.31) } else { (SLEIGH_RIDE, 0.205) };
        let (mut notes, mut start) = (Vec::new(), 0.0);
        for bar in score.trim().lines() {
            let words: Vec<_> = bar.split_whitespace().map(pitch).collect();
            let (chord, tune) = words.split_at(3);
            for (at, &melody) in tune.iter().enumerate() {
                let mut add =
                    |instrument, hertz: Option<f32>, octaves: f32, half_beats: f32, level| {
                        let (hertz, seconds) =
                            (hertz.map(|it| [it * octaves.exp2(); 2]), half_beats * half_beat);
                        notes.extend(hertz.map(|hertz| Note {
                            instrument,
                            start,
                            seconds,
                            hertz,
                            level,
                        }));
                    };
                let held = 1.0 + tune[at + 1..].iter().take_while(|it| it.is_none()).count() as f32;
                if self == Self::Menu {
                    add(Instrument::Bell, melody, 0.0, held + 4.0, 0.2);
                    match at {
                        0 => add(Instrument::Bass, chord[0], 0.0, 5.0, 0.13),
                        2 | 4 => chord[1..]
                            .iter()
                            .for_each(|&it| add(Instrument::Bell, it, 1.0, 3.0, 0.07)),
                        _ => {}
                    }
                } else {
                    add(Instrument::Reed, melody, 0.0, held * 0.9, 0.1);
                    add(Instrument::Bell, melody, 1.0, 2.0, 0.04);
                    add(
                        Instrument::Noise,
                        Some(7000.0),
                        0.0,
                        0.6,
                        if at % 2 == 0 { 0.3 } else { 0.16 },
                    );
                    match at % 4 {
                        0 => add(Instrument::Bass, chord[at / 2], 0.0, 1.8, 0.2),
                        2 => chord.iter().for_each(|&it| add(Instrument::Reed, it, 1.0, 0.7, 0.04)),
                        _ => {}
                    }
                }
                start += half_beat;
            }
        }
        (start, notes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bar_is_whole_and_every_word_is_a_note_or_a_hold() {
        for (score, half_beats) in [(WALTZ, 6), (SLEIGH_RIDE, 8)] {
            for bar in score.trim().lines() {
                assert_eq!(
                    bar.split_whitespace().filter(|&it| it == "-" || pitch(it).is_some()).count(),
                    3 + half_beats,
                    "{bar}"
                );
            }
        }
        assert!((pitch("C4").unwrap() - 261.63).abs() < 0.01 && pitch("A5") == Some(880.0));
    }
}
