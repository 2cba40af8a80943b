//! Mixes the music and the effects that are playing into stereo samples.

use std::f32::consts::FRAC_PI_4;
use std::sync::mpsc::Receiver;

use super::effects::Effect;
use super::music::Track;

/// The most effects at once. A further one takes the place of the oldest.
const MAX_VOICES: usize = 16;

/// How long a track takes to fade in or out, at full volume.
const FADE_SECONDS: f32 = 0.6;

pub enum Command {
    Play(Effect, f32),
    Set(Track, [f32; 2]),
}

struct Voice {
    effect: Effect,
    position: usize,
    /// The gains of the left and the right channel.
    gains: [f32; 2],
}

struct Loop {
    samples: Vec<f32>,
    position: usize,
    gain: f32,
    target_gain: f32,
}

pub struct Mixer {
    commands: Receiver<Command>,
    effects: [Vec<f32>; Effect::ALL.len()],
    tracks: [Loop; Track::ALL.len()],
    voices: Vec<Voice>,
    effects_gain: f32,
    /// How far a track's gain moves in one sample.
    fade_step: f32,
}

impl Mixer {
    /// Synthesises every sound, which takes a moment.
    pub fn new(rate: u32, commands: Receiver<Command>) -> Self {
        Self {
            commands,
            effects: Effect::ALL.map(|it| it.render(rate)),
            tracks: Track::ALL.map(|it| Loop {
                samples: it.render(rate),
                position: 0,
                gain: 0.0,
                target_gain: 0.0,
            }),
            voices: Vec::with_capacity(MAX_VOICES),
            effects_gain: 0.0,
            fade_step: (FADE_SECONDS * rate as f32).recip(),
        }
    }

    pub fn take_commands(&mut self) {
        for command in self.commands.try_iter() {
            match command {
                Command::Play(effect, pan) => {
                    self.voices.drain(..usize::from(self.voices.len() == MAX_VOICES));
                    let (right, left) = (FRAC_PI_4 * (1.0 + 0.7 * pan.clamp(-1.0, 1.0))).sin_cos();
                    let nearness = (2.0 - pan.abs()).clamp(0.0, 1.0);
                    self.voices.push(Voice {
                        effect,
                        position: 0,
                        gains: [left * nearness, right * nearness],
                    });
                }
                Command::Set(track, volumes) => {
                    // Squaring makes equal steps of a volume sound about equal.
                    let [music, effects] = volumes.map(|it| it * it);
                    self.effects_gain = 1.5 * effects;
                    self.tracks.iter_mut().for_each(|it| it.target_gain = 0.0);
                    self.tracks[track as usize].target_gain = music;
                }
            }
        }
    }

    /// The next left and right sample, from -1 to 1.
    pub fn next_frame(&mut self) -> [f32; 2] {
        let mut music = 0.0;
        for track in &mut self.tracks {
            track.gain += (track.target_gain - track.gain).clamp(-self.fade_step, self.fade_step);
            music += track.samples[track.position] * track.gain;
            // A track that has faded out starts again from its beginning.
            track.position =
                if track.gain > 0.0 { (track.position + 1) % track.samples.len() } else { 0 };
        }
        let mut frame = [music; 2];
        self.voices.retain_mut(|voice| {
            let Some(sample) = self.effects[voice.effect as usize].get(voice.position) else {
                return false;
            };
            frame = [0, 1].map(|side| frame[side] + sample * voice.gains[side] * self.effects_gain);
            voice.position += 1;
            true
        });
        // Many effects at once are squeezed, which sounds better than clipping them.
        frame.map(f32::tanh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: u32 = 16_000;

    /// The loudest left and right sample in the next seconds.
    fn peaks(mixer: &mut Mixer, seconds: u32) -> [f32; 2] {
        mixer.take_commands();
        let frames = (0..seconds * RATE).map(|_| mixer.next_frame());
        frames.fold([0.0; 2], |peaks, it| {
            assert!(it.iter().all(|sample| sample.abs() <= 1.0), "{it:?}");
            [0, 1].map(|side| it[side].abs().max(peaks[side]))
        })
    }

    #[test]
    fn every_sound_is_heard_where_it_is_and_follows_its_own_volume() {
        let (sender, commands) = std::sync::mpsc::channel();
        let (mut mixer, send) =
            (Mixer::new(RATE, commands), |command| sender.send(command).unwrap());
        for (index, effect) in Effect::ALL.into_iter().enumerate() {
            send(Command::Set(Track::Menu, [0.0, 1.0]));
            send(Command::Play(effect, -1.0));
            let [left, right] = peaks(&mut mixer, 2);
            assert!(
                effect as usize == index && left > 0.1 && left > 2.0 * right,
                "{effect:?}: {left}, {right}"
            );
            assert_eq!(peaks(&mut mixer, 1), [0.0; 2], "{effect:?} has not ended");
        }
        for track in Track::ALL {
            let [loud, soft, off] = [1.0, 0.5, 0.0].map(|volume| {
                send(Command::Set(track, [volume, 0.0]));
                peaks(&mut mixer, 1);
                send(Command::Play(Effect::Hit, 0.0));
                peaks(&mut mixer, 31)[0]
            });
            assert!(
                (0.2..0.7).contains(&loud) && (0.2..0.3).contains(&(soft / loud)) && off == 0.0,
                "{loud}, {soft}, {off}"
            );
        }
    }
}
