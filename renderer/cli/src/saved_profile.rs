//! A profile in JSON, as `hitofude profile --json` or a game saves it.

use std::path::Path;

use serde_json::Value;

use crate::messages::CommandResult;

/// Ten minutes of frames take a tenth of this.
const MAX_BYTES: u64 = 256 << 20;

pub struct SavedProfile(pub Value);

impl SavedProfile {
    pub fn load(path: &Path) -> CommandResult<Self> {
        let read = || -> CommandResult<Self> {
            let about = path.metadata()?;
            if !about.is_file() {
                return Err("it is a folder or a device, and not a file".into());
            } else if about.len() > MAX_BYTES {
                return Err(
                    format!("a profile is a file of at most {} MiB", MAX_BYTES >> 20).into()
                );
            }
            Self::parse(&std::fs::read_to_string(path)?)
        };
        Ok(read().map_err(|cause| format!("{}: {cause}", path.display()))?)
    }

    pub fn parse(text: &str) -> CommandResult<Self> {
        let profile = Self(serde_json::from_str(text.trim_start_matches('\u{feff}'))?);
        match profile.0["frames"][0]["draw_calls"].is_number() {
            true => Ok(profile),
            false => Err("it is not a profile, since it has no `frames` with counters".into()),
        }
    }

    /// Each frame after its number, from 1.
    pub fn frames(&self) -> impl Iterator<Item = (u64, &Value)> {
        let frames = self.0["frames"].as_array().map_or(&[][..], Vec::as_slice);
        let dropped =
            self.0["frame_count"].as_u64().unwrap_or(0).saturating_sub(frames.len() as u64);
        (dropped.min(u32::MAX.into()) + 1..).zip(frames)
    }

    /// The same without the frame that built the scene, unless there is no other.
    pub fn later_frames(&self) -> impl Iterator<Item = (u64, &Value)> {
        let has_others = self.frames().nth(1).is_some();
        self.frames().filter(move |(number, _)| *number > 1 || !has_others)
    }

    /// The most memory on the CPU and on the GPU. A profile of the first release has none.
    pub fn memory(&self) -> [Option<u64>; 2] {
        ["cpu_bytes", "gpu_bytes"].map(|key| self.0["most_memory"][key].as_u64())
    }
}
