//! Limits that a profile must keep to.

use std::path::Path;
use std::process::ExitCode;

use hitofude::profile::DrawCall;
use serde_json::Value;

use crate::messages;
use crate::saved_profile::SavedProfile;

/// The exit status of a command whose profile is over a limit.
const OVER_BUDGET: u8 = 3;

#[derive(clap::Args, Default, PartialEq, Eq)]
#[command(next_help_heading = "Budgets, each of which exits with 3 if it is passed")]
pub struct Budget {
    /// The most draw calls in any frame
    #[arg(long, value_name = "N")]
    pub max_draw_calls: Option<u64>,
    /// The most quads drawn in any frame
    #[arg(long, value_name = "N")]
    max_quads: Option<u64>,
    /// The most passes in any frame after the first, with those of lights and layers
    #[arg(long, value_name = "N")]
    max_passes: Option<u64>,
    /// The most bytes sent in any frame after the first
    #[arg(long, value_name = "BYTES")]
    max_bytes: Option<u64>,
    /// The most memory, on the CPU and the GPU together
    #[arg(long, value_name = "BYTES")]
    max_memory: Option<u64>,
}

impl Budget {
    /// A sentence for each limit that `profile` is over. That of the draw calls lists `draws`.
    pub fn breaches(&self, profile: &SavedProfile, draws: &[DrawCall]) -> Vec<String> {
        let of_draws = self.max_draw_calls.and_then(|limit| {
            let (number, most) = busiest(profile, &["draw_calls"], 1)?;
            let (frame, most) = match profile.0["most_draw_calls"].as_u64() {
                Some(of_run) if of_run > most => ("an early frame".to_owned(), of_run),
                _ => (format!("frame {number}"), most),
            };
            let colon = if draws.is_empty() { "" } else { ":" };
            let list = String::from_iter(draws.iter().take(20).map(|it| format!("\n    {it}")));
            Some(breach(&frame, most, ["draw call", "draw calls"], limit)? + colon + &list)
        });
        let passes = ["render_passes", "light_passes", "layer_passes"];
        let limits: [(_, &[&str], _, _); 3] = [
            (self.max_quads, &["quads_drawn"], ["quad", "quads"], 1),
            (self.max_passes, &passes, ["pass", "passes"], 2),
            (self.max_bytes, &["bytes_uploaded"], ["byte", "bytes"], 2),
        ];
        let of_frames = limits.into_iter().filter_map(|(limit, keys, unit, first_frame)| {
            let (limit, (number, most)) = (limit?, busiest(profile, keys, first_frame)?);
            breach(&format!("frame {number}"), most, unit, limit)
        });
        let of_memory = self.max_memory.and_then(|limit| match profile.memory() {
            [Some(cpu), Some(gpu)] => (cpu.saturating_add(gpu) > limit).then(|| {
                format!("it takes {cpu} bytes on the CPU and {gpu} on the GPU, over the limit of {limit}")
            }),
            _ => Some("it does not say how much memory it takes".to_owned()),
        });
        of_draws.into_iter().chain(of_frames).chain(of_memory).collect()
    }
}

/// Prints the breaches of the file at `path`, and gives the command's exit status.
pub fn report(path: &Path, breaches: &[String]) -> ExitCode {
    breaches.iter().for_each(|it| messages::print(format_args!("{}: {it}", path.display())));
    if breaches.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(OVER_BUDGET) }
}

/// The number of the frame in which the counters at `keys` add up to most, and that sum.
fn busiest(profile: &SavedProfile, keys: &[&str], first_frame: u64) -> Option<(u64, u64)> {
    let sum = |frame: &Value| {
        keys.iter().filter_map(|&it| frame[it].as_u64()).fold(0, u64::saturating_add)
    };
    let frames = profile.frames().filter(|(number, _)| *number >= first_frame);
    frames.map(|(number, it)| (number, sum(it))).min_by_key(|it| std::cmp::Reverse(it.1))
}

fn breach(frame: &str, count: u64, unit: [&str; 2], limit: u64) -> Option<String> {
    let unit = unit[usize::from(count != 1)];
    (count > limit).then(|| format!("{frame} takes {count} {unit}, over the limit of {limit}"))
}
