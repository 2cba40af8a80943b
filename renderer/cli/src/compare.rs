//! `hitofude compare`: what has changed between two saved profiles.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::Value;

use crate::budget::{self, Budget};
use crate::messages::{self, CommandResult};
use crate::saved_profile::SavedProfile;

#[derive(clap::Args)]
pub struct Options {
    /// The earlier profile, from `hitofude profile --json` or a game's recording
    before: PathBuf,
    /// The later profile, to which the budgets apply
    after: PathBuf,
    /// Exit with 3 if the mean of any counter, or the memory, has grown by more than this. Times are only shown
    #[arg(long, value_name = "PERCENT")]
    max_growth: Option<u32>,
    #[command(flatten)]
    budget: Budget,
}

/// One figure of both profiles.
struct Row {
    name: String,
    values: [f64; 2],
    /// A time differs from run to run, so no limit applies to it.
    is_time: bool,
}

pub fn run(options: &Options) -> CommandResult<ExitCode> {
    let profiles = [SavedProfile::load(&options.before)?, SavedProfile::load(&options.after)?];
    let mut text = format!("{:34}{:>16}{:>16}{:>10}\n", "", "before", "after", "change");
    let mut breaches = options.budget.breaches(&profiles[1], &[]);
    for Row { name, values: [before, after], is_time } in rows(&profiles) {
        let growth = (after / before - 1.0) * 100.0;
        let change = if before == 0.0 { "new".to_owned() } else { format!("{growth:+.1}%") };
        let decimals = if is_time { 3 } else { 1 };
        if before != after {
            writeln!(text, "{name:34}{before:16.decimals$}{after:16.decimals$}{change:>10}")?;
        }
        if let Some(limit) = options.max_growth.filter(|&it| !is_time && growth > f64::from(it)) {
            breaches
                .push(format!("{name} has grown from {before:.1} to {after:.1}, by over {limit}%"));
        }
    }
    let [before, after] = profiles.each_ref().map(findings);
    for (heading, these, others) in [("New", &after, &before), ("Gone", &before, &after)] {
        for finding in these.iter().filter(|it| !others.contains(it)) {
            writeln!(text, "{heading}: {finding}")?;
        }
    }
    messages::print_result(&text)?;
    Ok(budget::report(&options.after, &breaches))
}

/// The figures that both have: the means of the counters and the medians of the times after the first frame, and the memory.
fn rows(profiles: &[SavedProfile; 2]) -> Vec<Row> {
    let first = profiles[1].frames().next().and_then(|(_, frame)| frame.as_object());
    let of_frames = first.into_iter().flat_map(|it| it.keys()).filter_map(|key| {
        let is_time = key.ends_with("_ms");
        let [before, after] = profiles.each_ref().map(|profile| {
            let mut all =
                Vec::from_iter(profile.later_frames().filter_map(|it| it.1[key].as_f64()));
            all.sort_by(f64::total_cmp);
            let median = *all.get(all.len() / 2)?;
            Some(if is_time { median } else { all.iter().sum::<f64>() / all.len() as f64 })
        });
        let name = format!("{} {}", if is_time { "median" } else { "mean" }, key.escape_debug());
        Some(Row { name, values: [before?, after?], is_time })
    });
    let memory = profiles.each_ref().map(SavedProfile::memory);
    let of_memory =
        (0..).zip(["most CPU memory", "most GPU memory"]).filter_map(|(at, name): (usize, _)| {
            let values = [memory[0][at]? as f64, memory[1][at]? as f64];
            Some(Row { name: name.to_owned(), values, is_time: false })
        });
    of_frames.chain(of_memory).collect()
}

/// The kind and the node of each finding that costs.
fn findings(profile: &SavedProfile) -> Vec<String> {
    let text = |value: &Value| {
        String::from_iter(value.as_str().unwrap_or("").chars().filter(|it| !it.is_control()))
    };
    let all = profile.0["findings"].as_array().into_iter().flatten();
    let costly = all.filter(|it| it["absorbed"] != true).take(1000);
    let mut named =
        Vec::from_iter(costly.map(|it| format!("{} at {}", text(&it["kind"]), text(&it["node"]))));
    named.sort();
    named.dedup();
    named
}
