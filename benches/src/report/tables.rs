//! Results for people, as Markdown tables that also line up in a terminal.

use super::{best_peer, figure, floor, hand_batched, megabytes, speed_up};
use crate::race::{Heat, Outcome};

const NOT_MEASURED: &str = "-";

pub(crate) fn comparison(heats: &[Heat]) -> String {
    let mut sections = vec![own_figures(heats)];
    if heats.iter().any(|heat| heat.len() > 1) {
        sections.push(side_by_side("Engine CPU, median ms (draw calls)", heats, |outcome| {
            let (cpu, draws) = (&outcome.cpu, outcome.cpu.ready.counts.draw_calls);
            // Threads make the two clocks differ.
            let threads = (cpu.processor > cpu.mean * 1.15 + 0.05)
                .then(|| format!(", {} on all threads", figure(cpu.processor)));
            Some(format!("{} ({draws}){}", figure(cpu.median), threads.unwrap_or_default()))
        }));
        if heats.iter().any(|heat| heat[0].whole.is_some()) {
            sections.push(side_by_side("Whole frame, median ms", heats, whole_frame));
        }
        sections.push(side_by_side("Peak memory, MB", heats, |outcome| {
            Some(format!("{:.0}", megabytes(outcome.cpu.peak)))
        }));
        sections.push(ratios(heats));
    }
    sections.push(adapters(heats));
    sections.join("\n\n")
}

fn own_figures(heats: &[Heat]) -> String {
    let header =
        "workload|median|p99|worst|whole frame|build|first frame|draws|quads|bytes|peak MB";
    let rows = heats.iter().map(|heat| {
        let (cpu, ready) = (&heat[0].cpu, &heat[0].cpu.ready);
        let mut row = vec![heat[0].workload.name.to_owned()];
        row.extend([cpu.median, cpu.p99, cpu.worst].map(figure));
        row.push(or_dash(whole_frame(&heat[0])));
        row.extend([ready.build_ms, ready.first_frame_ms].map(figure));
        row.extend([ready.counts.draw_calls, ready.counts.quads].map(|count| count.to_string()));
        row.extend([or_dash(ready.counts.bytes), format!("{:.0}", megabytes(cpu.peak))]);
        row
    });
    table("Hitofude, in ms. All but the whole frame is on the noop device", header, rows)
}

fn side_by_side(title: &str, heats: &[Heat], cell: fn(&Outcome) -> Option<String>) -> String {
    let mut names: Vec<String> = Vec::new();
    for outcome in heats.iter().flatten().filter(|outcome| cell(outcome).is_some()) {
        let name = outcome.entrant.name();
        names.extend((!names.contains(&name)).then_some(name));
    }
    let rows = heats.iter().map(|heat| {
        let cells = names.iter().map(|name| {
            or_dash(heat.iter().find(|outcome| outcome.entrant.name() == *name).and_then(cell))
        });
        [heat[0].workload.name.to_owned()].into_iter().chain(cells).collect()
    });
    table(title, &format!("workload|{}", names.join("|")), rows)
}

fn ratios(heats: &[Heat]) -> String {
    let header = "workload|best sprite API|faster by|target|than macroquad meshes|CPU over the floor|whole frame over the floor";
    let rows = heats.iter().map(|heat| {
        let (own, peer, floor) = (&heat[0], best_peer(heat, None), floor(heat));
        let whole = floor.and_then(|floor| own.whole.as_ref().zip(floor.whole.as_ref()));
        vec![
            own.workload.name.to_owned(),
            or_dash(peer.map(|peer| peer.entrant.name())),
            or_dash(speed_up(heat, peer).map(times)),
            or_dash(own.workload.target.map(|target| format!("{target}×"))),
            or_dash(speed_up(heat, hand_batched(heat)).map(times)),
            or_dash(floor.map(|floor| times(own.cpu.median / floor.cpu.median))),
            or_dash(whole.map(|(own, floor)| times(own.median / floor.median))),
        ]
    });
    table("Ratios", header, rows)
}

pub(crate) fn ladder(heats: &[Heat]) -> String {
    let header = "rung|CPU ms|whole frame ms|nodes visited|draws|quads|bytes";
    let section = |heat: &Heat| {
        let rows = heat[1..].iter().chain(&heat[..1]).map(|outcome| {
            let counts = outcome.cpu.ready.counts;
            vec![
                outcome.entrant.name(),
                figure(outcome.cpu.median),
                or_dash(whole_frame(outcome)),
                or_dash(counts.nodes_visited),
                counts.draw_calls.to_string(),
                counts.quads.to_string(),
                or_dash(counts.bytes),
            ]
        });
        table(heat[0].workload.name, header, rows)
    };
    heats.iter().map(section).chain([adapters(heats)]).collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn scaling(heats: &[Heat]) -> String {
    let rows = heats.iter().flat_map(|heat| {
        heat.iter().map(|outcome| {
            let cpu = &outcome.cpu;
            let memory = [cpu.resident, cpu.peak].map(|bytes| format!("{:.0}", megabytes(bytes)));
            let name = outcome.workload.name.to_owned();
            let growth = times(cpu.median / heat[0].cpu.median);
            [name, figure(cpu.median), growth].into_iter().chain(memory).collect()
        })
    });
    table("Hitofude on the noop device", "workload|CPU ms|growth|resident MB|peak MB", rows)
}

/// Names every real adapter, and how well the pictures agreed.
fn adapters(heats: &[Heat]) -> String {
    let laps = heats.iter().flatten().filter_map(|outcome| outcome.whole.as_ref());
    let mut names: Vec<_> = laps.map(|lap| lap.ready.adapter.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    if names.is_empty() {
        return "No real adapter was used, so no pictures were compared.".to_owned();
    }
    let others = heats.iter().flat_map(|heat| &heat[1..]);
    let pictures = others.filter_map(|outcome| outcome.mismatch).reduce(f64::max).map(|share| {
        format!(
            "\nAt most {:.2}% of a picture's painted pixels differ from Hitofude's.",
            share * 100.0
        )
    });
    format!("Whole frames were drawn on {}.{}", names.join(" and "), pictures.unwrap_or_default())
}

fn whole_frame(outcome: &Outcome) -> Option<String> {
    outcome.whole.as_ref().map(|lap| figure(lap.median))
}

fn times(ratio: f64) -> String {
    format!("{}×", figure(ratio))
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or(NOT_MEASURED.to_owned(), |value| value.to_string())
}

fn table(title: &str, header: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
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
