//! Results as tables, as JSON or as a chart.

mod chart;
mod json;
mod tables;

pub(crate) use chart::chart;
pub(crate) use json::json;
pub(crate) use tables::{comparison, ladder, scaling};

use crate::contenders::FLOOR;
use crate::race::{Heat, Outcome};

/// Of the ways that `peer` itself draws sprites, the one that took the least CPU time; of any peer's
/// if none is named.
fn best_peer<'a>(heat: &'a Heat, peer: Option<&str>) -> Option<&'a Outcome> {
    heat.iter()
        .filter(|outcome| outcome.entrant.peer.is_some_and(|it| peer.is_none_or(|peer| peer == it)))
        .filter(|outcome| !outcome.entrant.is_hand_batched())
        .min_by(|a, b| a.cpu.median.total_cmp(&b.cpu.median))
}

fn hand_batched(heat: &Heat) -> Option<&Outcome> {
    heat.iter().find(|outcome| outcome.entrant.is_hand_batched())
}

/// How many times faster Hitofude was than `other`.
fn speed_up(heat: &Heat, other: Option<&Outcome>) -> Option<f64> {
    other.map(|other| other.cpu.median / heat[0].cpu.median)
}

fn floor(heat: &Heat) -> Option<&Outcome> {
    heat.iter().find(|outcome| outcome.entrant.variant == FLOOR)
}

/// With two significant digits, or three where there is room.
fn figure(value: f64) -> String {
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
