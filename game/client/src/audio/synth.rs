//! A small synthesiser: a few instruments, which add notes to a buffer of mono samples.

use std::f32::consts::TAU;

use fastrand::Rng;

/// Every note fades in and out over at least this many seconds, so that it does not click.
const RAMP_SECONDS: f32 = 0.004;

#[derive(Clone, Copy)]
pub enum Instrument {
    /// A music box, whose overtones die first.
    Bell,
    /// A soft, hollow lead.
    Reed,
    /// A plucked bass.
    Bass,
    /// Noise in a band around the note's frequency.
    Noise,
}

#[derive(Clone, Copy)]
pub struct Note {
    pub instrument: Instrument,
    /// When it starts and how long it sounds, in seconds.
    pub start: f32,
    pub seconds: f32,
    /// Its frequency at its start and at its end.
    pub hertz: [f32; 2],
    pub level: f32,
}

/// The frequency of a note such as `A4` or `F#5`.
pub fn pitch(name: &str) -> Option<f32> {
    let (letter, octave) = name.split_at_checked(name.len().checked_sub(1)?)?;
    let step = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
        .iter()
        .position(|&it| it == letter)?;
    Some(440.0 * (octave.parse::<f32>().ok()? - 4.0 + (step as f32 - 9.0) / 12.0).exp2())
}

/// Makes `seconds` of sound. A note that rings on past the end goes on at the start, so that music loops.
pub fn render(rate: u32, seconds: f32, notes: &[Note]) -> Vec<f32> {
    let (rate, mut rng) = (rate as f32, Rng::with_seed(1));
    let mut samples = vec![0.0; (seconds * rate).ceil() as usize + 1];
    for &Note { instrument, start, seconds, hertz: [from, to], level } in notes {
        let (count, first, length) =
            ((seconds * rate) as usize, (start * rate) as usize, samples.len());
        let glide = (to / from).powf((count as f32).recip());
        let (mut step, mut phase, mut filter) = (from / rate, 0.0_f32, [0.0_f32; 2]);
        for index in 0..count {
            let left = 1.0 - index as f32 / count as f32;
            let overtone = |number: f32| (TAU * phase * number).sin();
            let value = match instrument {
                Instrument::Bell => {
                    left.powi(3)
                        * (overtone(1.0)
                            + 0.35 * left.powi(4) * overtone(3.0)
                            + 0.2 * left.powi(12) * overtone(7.0))
                }
                Instrument::Reed => {
                    left.sqrt() * 0.8 * (overtone(1.0) + 0.28 * overtone(3.0) + 0.1 * overtone(5.0))
                }
                Instrument::Bass => left * (overtone(1.0) + 0.45 * left * overtone(2.0)),
                Instrument::Noise => {
                    // The difference of two low-pass filters keeps a band.
                    let weight = (TAU * step).min(0.9);
                    filter[0] += (2.0 * rng.f32() - 1.0 - filter[0]) * weight;
                    filter[1] += (filter[0] - filter[1]) * weight;
                    left * left * (filter[0] - filter[1]) / weight.sqrt() * 2.0
                }
            };
            let ramp = (index.min(count - index) as f32 / (RAMP_SECONDS * rate)).min(1.0);
            samples[(first + index) % length] += value * level * ramp;
            (phase, step) = ((phase + step).fract(), step * glide);
        }
    }
    samples
}
