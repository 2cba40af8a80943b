//! Sound effects and music. They are synthesised when the game starts, and mixed on the sound
//! system's thread. Where there is no sound system, the game plays on in silence.

#[cfg(not(target_os = "linux"))]
mod cpal_output;
mod cues;
mod effects;
mod mixer;
mod music;
#[cfg(target_os = "linux")]
mod pulse_output;
mod synth;

use std::sync::{Arc, OnceLock, mpsc};

#[cfg(not(target_os = "linux"))]
use self::cpal_output as output;
pub use self::cues::Cues;
pub use self::effects::Effect;
use self::mixer::{Command, Mixer};
pub use self::music::Track;
#[cfg(target_os = "linux")]
use self::pulse_output as output;

/// Further commands are dropped while this many are waiting, as they do if the device has stalled.
const MAX_COMMANDS: usize = 64;

pub struct Audio {
    commands: mpsc::SyncSender<Command>,
    /// The track and the volumes that the mixer was last given.
    state: Option<(Track, [f32; 2])>,
    failure: Arc<OnceLock<String>>,
    /// Dropping this closes the device.
    _keep_open: mpsc::Sender<()>,
}

impl Audio {
    /// Opens the default device on another thread, so that a slow or missing one holds nothing up.
    pub fn start() -> Self {
        let ((commands, queue), (keep_open, closed)) =
            (mpsc::sync_channel(MAX_COMMANDS), mpsc::channel());
        let failure = Arc::new(OnceLock::new());
        let report = Arc::clone(&failure);
        std::thread::spawn(move || match output::open(|rate| Mixer::new(rate, queue)) {
            Ok(_stream) => _ = closed.recv(),
            Err(error) => _ = report.set(error.to_string()),
        });
        Self { commands, state: None, failure, _keep_open: keep_open }
    }

    /// Why there is no sound, if there is none.
    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    /// Plays an effect. `pan` runs from -1 at the screen's left edge to 1 at its right edge, and
    /// what lies beyond is quieter.
    pub fn play(&self, effect: Effect, pan: f32) {
        _ = self.commands.try_send(Command::Play(effect, pan));
    }

    /// Chooses the music, and the volumes of the music and of the effects from 0 to 1.
    pub fn set(&mut self, track: Track, volumes: [f32; 2]) {
        if self.state != Some((track, volumes))
            && self.commands.try_send(Command::Set(track, volumes)).is_ok()
        {
            self.state = Some((track, volumes));
        }
    }
}
