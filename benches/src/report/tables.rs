//! Formats the results as Markdown tables, which also line up in a terminal.

use super::{best_peer, floor, format_number, hand_batched, megabytes, speed_up};
use crate::harness::{Comparison, Measurement};

const NOT_MEASURED: &str = "-";

pub(crate) fn summary(comparisons: &[Comparison]) -> String {
    let mut sections = vec![own_figures(comparisons)];
    if comparisons.iter().any(|comparison| comparison.len() > 1) {
        sections.push(side_by_side(
            "Engine CPU, median ms (draw calls)",
            comparisons,
            |measurement| {
                let (cpu, draws) = (&measurement.cpu, measurement.cpu.ready.counts.draw_calls);
                // Show the processor time too if extra threads have made it clearly exceed the wall
                // time.
                let threads = (cpu.processor > cpu.mean * 1.15 + 0.05)
                    .then(|| format!(", {} on all threads", format_number(cpu.processor)));
                Some(format!(
                    "{} ({draws}){}",
                    format_number(cpu.median),
                    threads.unwrap_or_default()
                ))
            },
        ));
        if comparisons.iter().any(|comparison| comparison[0].whole.is_some()) {
            sections.push(side_by_side("Whole frame, median ms", comparisons, whole_frame));
        }
        sections.push(side_by_side("Peak memory, MB", comparisons, |measurement| {
            Some(format!("{:.0}", megabytes(measurement.cpu.peak)))
        }));
        sections.push(ratios(comparisons));
    }
    sections.push(adapters(comparisons));
    sections.join("\n\n")
}

fn own_figures(comparisons: &[Comparison]) -> String {
    let header =
        "workload|median|p99|worst|whole frame|build|first frame|draws|quads|bytes|peak MB";
    let rows = comparisons.iter().map(|comparison| {
        let (cpu, ready) = (&comparison[0].cpu, &comparison[0].cpu.ready);
        let mut row = vec![comparison[0].workload.name.to_owned()];
        row.extend([cpu.median, cpu.p99, cpu.worst].map(format_number));
        row.push(or_dash(whole_frame(&comparison[0])));
        row.extend([ready.build_ms, ready.first_frame_ms].map(format_number));
        row.extend([ready.counts.draw_calls, ready.counts.quads].map(|count| count.to_string()));
        row.extend([or_dash(ready.counts.bytes), format!("{:.0}", megabytes(cpu.peak))]);
        row
    });
    table("Hitofude, in ms. All but the whole frame is on the noop device", header, rows)
}

fn side_by_side(
    title: &str,
    comparisons: &[Comparison],
    cell: fn(&Measurement) -> Option<String>,
) -> String {
    let mut names: Vec<String> = Vec::new();
    for measurement in
        comparisons.iter().flatten().filter(|measurement| cell(measurement).is_some())
    {
        let name = measurement.candidate.name();
        names.extend((!names.contains(&name)).then_some(name));
    }
    let rows = comparisons.iter().map(|comparison| {
        let cells = names.iter().map(|name| {
            or_dash(
                comparison
                    .iter()
                    .find(|measurement| measurement.candidate.name() == *name)
                    .and_then(cell),
            )
        });
        [comparison[0].workload.name.to_owned()].into_iter().chain(cells).collect()
    });
    table(title, &format!("workload|{}", names.join("|")), rows)
}

fn ratios(comparisons: &[Comparison]) -> String {
    let header = "workload|best sprite API|faster by|target|than macroquad meshes|CPU over the floor|whole frame over the floor";
    let rows = comparisons.iter().map(|comparison| {
        let (own, peer, floor) = (&comparison[0], best_peer(comparison, None), floor(comparison));
        let whole = floor.and_then(|floor| own.whole.as_ref().zip(floor.whole.as_ref()));
        vec![
            own.workload.name.to_owned(),
            or_dash(peer.map(|peer| peer.candidate.name())),
            or_dash(speed_up(comparison, peer).map(format_ratio)),
            or_dash(own.workload.target.map(|target| format!("{target}×"))),
            or_dash(speed_up(comparison, hand_batched(comparison)).map(format_ratio)),
            or_dash(floor.map(|floor| format_ratio(own.cpu.median / floor.cpu.median))),
            or_dash(whole.map(|(own, floor)| format_ratio(own.median / floor.median))),
        ]
    });
    table("Ratios", header, rows)
}

pub(crate) fn ladder(comparisons: &[Comparison]) -> String {
    let header = "rung|CPU ms|whole frame ms|nodes visited|draws|quads|bytes";
    let section = |comparison: &Comparison| {
        let rows = comparison[1..].iter().chain(&comparison[..1]).map(|measurement| {
            let counts = measurement.cpu.ready.counts;
            vec![
                measurement.candidate.name(),
                format_number(measurement.cpu.median),
                or_dash(whole_frame(measurement)),
                or_dash(counts.nodes_visited),
                counts.draw_calls.to_string(),
                counts.quads.to_string(),
                or_dash(counts.bytes),
            ]
        });
        table(comparison[0].workload.name, header, rows)
    };
    comparisons.iter().map(section).chain([adapters(comparisons)]).collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn scaling(comparisons: &[Comparison]) -> String {
    let rows = comparisons.iter().flat_map(|comparison| {
        comparison.iter().map(|measurement| {
            let cpu = &measurement.cpu;
            let memory = [cpu.resident, cpu.peak].map(|bytes| format!("{:.0}", megabytes(bytes)));
            let name = measurement.workload.name.to_owned();
            let growth = format_ratio(cpu.median / comparison[0].cpu.median);
            [name, format_number(cpu.median), growth].into_iter().chain(memory).collect()
        })
    });
    table("Hitofude on the noop device", "workload|CPU ms|growth|resident MB|peak MB", rows)
}

/// What the profiler adds to each workload.
pub(crate) fn profiler(comparisons: &[Comparison]) -> String {
    let rows = comparisons.iter().map(|comparison| {
        let [off, on] = [0, 1].map(|at| comparison[at].cpu.median);
        let times = [off, on, on - off].map(format_number);
        let name = comparison[0].workload.name.to_owned();
        [name].into_iter().chain(times).chain([format_ratio(on / off)]).collect()
    });
    table("CPU ms on the noop device", "workload|profiler off|on|difference|ratio", rows)
}

/// A note that names the real adapters and says how closely the pictures agreed.
fn adapters(comparisons: &[Comparison]) -> String {
    let all_times =
        comparisons.iter().flatten().filter_map(|measurement| measurement.whole.as_ref());
    let mut names: Vec<_> = all_times.map(|times| times.ready.adapter.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    if names.is_empty() {
        return "No real adapter was used, so no pictures were compared.".to_owned();
    }
    let others = comparisons.iter().flat_map(|comparison| &comparison[1..]);
    let pictures =
        others.filter_map(|measurement| measurement.mismatch).reduce(f64::max).map(|share| {
            format!(
                "\nAt most {:.2}% of a picture's painted pixels differ from Hitofude's.",
                share * 100.0
            )
        });
    format!("Whole frames were drawn on {}.{}", names.join(" and "), pictures.unwrap_or_default())
}

fn whole_frame(measurement: &Measurement) -> Option<String> {
    measurement.whole.as_ref().map(|times| format_number(times.median))
}

fn format_ratio(ratio: f64) -> String {
    format!("{}×", format_number(ratio))
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or(NOT_MEASURED.to_owned(), |value| value.to_string())
}

/// `header` has the columns' names, with `|` between them.
pub(crate) fn table(title: &str, header: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut rows: Vec<Vec<String>> =
        [header.split('|').map(str::to_owned).collect()].into_iter().chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(1, usize::max);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
                0 => format!("{cell:width$}"),
                _ => format!("{cell:>width$}"),
            });
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    format!("{title}\n\n{}", rows.iter().map(line).collect::<Vec<_>>().join("\n"))
}
