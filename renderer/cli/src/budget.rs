//! Limits that a profile must keep to.

use serde_json::Value;

use crate::saved_profile::SavedProfile;

/// The exit status of a command whose profile is over a limit.
pub const OVER_BUDGET: u8 = 3;

#[derive(clap::Args)]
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
    /// A sentence for each limit that `profile` is over. That of the draw calls comes first.
    pub fn breaches(&self, profile: &SavedProfile) -> Vec<String> {
        let limits: [(_, &[&str], _, _); 4] = [
            (self.max_draw_calls, &["draw_calls"], "draw calls", true),
            (self.max_quads, &["quads_drawn"], "quads", true),
            (self.max_passes, &["render_passes", "light_passes", "layer_passes"], "passes", false),
            (self.max_bytes, &["bytes_uploaded"], "bytes", false),
        ];
        let of_frames = limits.into_iter().filter_map(|(limit, keys, unit, with_first)| {
            let count = |frame: &Value| {
                keys.iter().filter_map(|&it| frame[it].as_u64()).fold(0, u64::saturating_add)
            };
            let frames = profile.frames().filter(|(number, _)| with_first || *number > 1);
            let (most, std::cmp::Reverse(number)) =
                frames.map(|(number, it)| (count(it), std::cmp::Reverse(number))).max()?;
            let of_run = profile.0["most_draw_calls"].as_u64().filter(|_| keys == ["draw_calls"]);
            if let Some((calls, limit)) = of_run.zip(limit).filter(|it| it.0 > it.1.max(most)) {
                return Some(format!(
                    "an early frame takes {calls} {unit}, over the limit of {limit}"
                ));
            }
            let limit = limit.filter(|&it| most > it)?;
            Some(format!("frame {number} takes {most} {unit}, over the limit of {limit}"))
        });
        let of_memory = self.max_memory.and_then(|limit| match profile.memory() {
            [Some(cpu), Some(gpu)] => (cpu.saturating_add(gpu) > limit).then(|| {
                format!("it takes {cpu} bytes on the CPU and {gpu} on the GPU, over the limit of {limit}")
            }),
            _ => Some("it does not say how much memory it takes".to_owned()),
        });
        of_frames.chain(of_memory).collect()
    }
}
