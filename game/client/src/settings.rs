//! What the game remembers of a player's choices, in `settings.json` in the state folder.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hitofude_shooter_net::SyncMode;
use hitofude_shooter_server::write_private_file;
use hitofude_shooter_sim::{Game, Mode};
use serde::{Deserialize, Serialize};

use crate::controls::Bindings;
use crate::error::BoxError;
use crate::lights::LightSetting;

pub const MAX_VOLUME: u8 = 10;

/// A larger file cannot be the game's settings.
const MAX_FILE_BYTES: u64 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    pub name: String,
    /// The server's address, as it was typed.
    pub address: String,
    #[serde(with = "game_name")]
    pub mode: Game,
    /// `None` leaves the choice to the adapter.
    pub lights: Option<LightSetting>,
    /// The volumes, up to `MAX_VOLUME`.
    pub music: u8,
    pub effects: u8,
    pub shake: bool,
    pub fullscreen: bool,
    /// Whether Ricochet rolls back. Otherwise it plays in lockstep.
    pub rollback: bool,
    pub keys: Bindings,
    /// What another version of the game has saved, which is kept for it.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Santa".to_owned(),
            address: String::new(),
            mode: Mode::Duel.into(),
            lights: None,
            music: 6,
            effects: 8,
            shake: true,
            fullscreen: false,
            rollback: true,
            keys: Bindings::default(),
            unknown: serde_json::Map::new(),
        }
    }
}

impl Settings {
    pub fn sync_mode(&self) -> SyncMode {
        if self.rollback { SyncMode::Rollback } else { SyncMode::Lockstep }
    }

    /// The volumes of the music and of the effects, from 0 to 1.
    pub fn volumes(&self) -> [f32; 2] {
        [self.music, self.effects].map(|it| f32::from(it) / f32::from(MAX_VOLUME))
    }
}

mod game_name {
    use hitofude_shooter_sim::Game;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(game.name())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

pub struct SettingsFile {
    path: PathBuf,
    /// Why the file could not be read or written. One that could not be read is never overwritten.
    pub error: Option<String>,
    is_damaged: bool,
}

impl SettingsFile {
    /// Reads the settings. Without a file, or with a damaged one, they are the defaults.
    pub fn open(folder: &Path) -> (Self, Settings) {
        let path = folder.join("settings.json");
        let loaded = read(&path).map_err(|cause| {
            format!(
                "{}: {cause}. Settings are not saved until it is mended or removed.",
                path.display()
            )
        });
        (
            Self { path, is_damaged: loaded.is_err(), error: loaded.as_ref().err().cloned() },
            loaded.unwrap_or_default(),
        )
    }

    pub fn save(&mut self, settings: &Settings) {
        if !self.is_damaged {
            let written = serde_json::to_vec_pretty(settings)
                .map_err(io::Error::from)
                .and_then(|it| write_private_file(&self.path, &it));
            self.error = written.err().map(|cause| {
                format!("{}: {cause}. The settings were not saved.", self.path.display())
            });
        }
    }
}

fn read(path: &Path) -> Result<Settings, BoxError> {
    // Check before opening, because opening a named pipe can block for ever.
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Settings::default()),
        Ok(it) if !it.is_file() || it.len() > MAX_FILE_BYTES => {
            return Err("it is not a file of up to 64 KiB".into());
        }
        _ => {}
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    let settings: Settings = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)?;
    match settings.music.max(settings.effects) {
        ..=MAX_VOLUME => Ok(settings),
        volume => Err(format!("a volume is {volume}, and the most is {MAX_VOLUME}").into()),
    }
}

#[cfg(test)]
mod tests {
    use hitofude::window::KeyCode;

    use super::*;
    use crate::controls::Action;

    #[test]
    fn settings_come_back_with_what_a_later_version_added() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(
            &path,
            "\u{feff}{\r\n\"mode\": \"ricochet\", \"later\": [1], \"keys\": {\"up\": \"KeyZ\"}}",
        )
        .unwrap();
        let (mut file, mut settings) = SettingsFile::open(folder.path());
        assert_eq!(
            (settings.mode, settings.keys.key(Action::Up), settings.keys.key(Action::Down)),
            (Game::Ricochet, KeyCode::KeyZ, KeyCode::KeyS)
        );
        (settings.name, settings.music) = ("雪 \"A\"".to_owned(), 0);
        file.save(&settings);
        assert_eq!(SettingsFile::open(folder.path()).1, settings);
        assert!(file.error.is_none() && std::fs::read_to_string(path).unwrap().contains("later"));
    }

    #[test]
    fn a_damaged_file_is_named_with_its_fault_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for (text, cause) in [
            ("{\"name\": ", "line 1"),
            ("{\"music\": 11}", "volume is 11"),
            ("{\"mode\": \"chess\"}", "the modes are"),
            ("{\"keys\": {\"fire\": \"Escape\"}}", "Escape"),
            ("{\"keys\": {\"fire\": \"Spacebar\"}}", "Spacebar"),
            ("{\"keys\": {\"fire\": \"KeyQ\", \"up\": \"KeyQ\"}}", "KeyQ"),
        ] {
            std::fs::write(&path, text).unwrap();
            let (mut file, settings) = SettingsFile::open(folder.path());
            file.save(&settings);
            let error = file.error.unwrap();
            assert!(
                error.contains("settings.json") && error.contains(cause) && error.len() < 400,
                "{error}"
            );
            assert_eq!(
                (settings, &*std::fs::read_to_string(&path).unwrap()),
                (Settings::default(), text)
            );
        }
    }
}
