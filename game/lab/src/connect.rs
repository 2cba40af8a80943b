//! `shooter-lab connect`: how often, and how fast, players get into a match on a simulated link.

use serde_json::json;

use crate::link;
use crate::metrics::Metrics;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    link: link::Options,
    /// How many seeds to try, from --seed on
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: u32,
}

/// A seed counts as connected once every player of the match has his seat and can draw it.
pub fn run(options: &Options) -> Metrics {
    let seconds_for = |index: u32| {
        let seed = options.link.seed.wrapping_add(index.into());
        let network = link::connect_players(&link::Options { seed, ..options.link }).ok()?;
        Some(network.elapsed().as_secs_f64())
    };
    let mut seconds: Vec<_> = (0..options.seeds).filter_map(seconds_for).collect();
    seconds.sort_by(f64::total_cmp);
    Ok(json!({
        "seeds": options.seeds,
        "connected": seconds.len(),
        "median_connect_s": seconds.get(seconds.len() / 2),
        "longest_connect_s": seconds.last(),
    }))
}
