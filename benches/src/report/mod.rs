//! Presents the results as tables, as JSON or as a chart.

mod chart;
mod json;
mod tables;

pub(crate) use chart::chart;
pub(crate) use json::json;
pub(crate) use tables::{ladder, profiler, scaling, summary, table};

use crate::harness::{Comparison, Measurement};
use crate::renderers::FLOOR;

/// The variant of `peer` that took the least CPU time, or of any peer if `peer` is `None`. The
/// hand-batched variant is left out, because it does not use its engine's sprites.
fn best_peer<'a>(comparison: &'a Comparison, peer: Option<&str>) -> Option<&'a Measurement> {
    comparison
        .iter()
        .filter(|measurement| {
            measurement.candidate.peer.is_some_and(|it| peer.is_none_or(|peer| peer == it))
        })
        .filter(|measurement| !measurement.candidate.is_hand_batched())
        .min_by(|a, b| a.cpu.median.total_cmp(&b.cpu.median))
}

fn hand_batched(comparison: &Comparison) -> Option<&Measurement> {
    comparison.iter().find(|measurement| measurement.candidate.is_hand_batched())
}

/// How many times faster Hitofude was than `other`.
fn speed_up(comparison: &Comparison, other: Option<&Measurement>) -> Option<f64> {
    other.map(|other| other.cpu.median / comparison[0].cpu.median)
}

fn floor(comparison: &Comparison) -> Option<&Measurement> {
    comparison.iter().find(|measurement| measurement.candidate.variant == FLOOR)
}

/// Formats a number with no decimals from 10 up, two decimals from 1 up, and two significant digits
/// below 1.
pub(crate) fn format_number(value: f64) -> String {
    let decimals = match value {
        10.0.. => 0,
        1.0.. => 2,
        _ => (1.0 - value.max(1e-6).log10().floor()) as usize,
    };
    format!("{value:.decimals$}")
}

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}
