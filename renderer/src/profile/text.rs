//! Reports as text.

use std::fmt::{self, Formatter};

use hitofude_scene::sync::printable;

use super::numbers::{byte_size, grouped, milliseconds};
use super::{AtlasUse, DrawCall, Finding, LayerCost, Phase, Report, SlowFrame, Unit};

/// The most draw calls that are listed, and the most layers. The JSON and the page have them all.
const MAX_DRAWS: usize = 16;

const WORST_FRAMES: usize = 3;

const LINE_WIDTH: usize = 96;

/// A frame's figures, each after its label.
pub(super) fn figures(report: &Report) -> Vec<(String, String)> {
    let counts = report.counts().into_iter();
    let mut rows: Vec<_> = counts.map(|(key, it)| (key.replace('_', " "), grouped(it))).collect();
    rows.push(("overdraw".to_owned(), format!("{:.2}x", report.overdraw)));
    let timings = &report.timings;
    let time = |phase: &Phase| (format!("CPU ms: {phase}"), milliseconds(timings.phase(*phase)));
    rows.extend(Phase::ALL.iter().map(time));
    rows.push(("CPU ms".to_owned(), milliseconds(timings.cpu())));
    rows.push(("CPU ms before drawing".to_owned(), milliseconds(timings.scene())));
    rows.push((
        "GPU ms: lights".to_owned(),
        timings.gpu_lights().map_or("-".to_owned(), milliseconds),
    ));
    rows.push(("GPU ms".to_owned(), timings.gpu().map_or("-".to_owned(), milliseconds)));
    rows
}

/// The report on the last of `frames`, with a column of figures for each.
pub(super) fn write(
    f: &mut Formatter<'_>,
    frames: &[(&str, &Report)],
    worst: &[SlowFrame],
    findings: &[Finding],
) -> fmt::Result {
    let Some((_, last)) = frames.last() else { return writeln!(f, "no frame was profiled") };
    writeln!(f, "{}, drawn by {}\n", Unit::Nodes.count(last.nodes.total), last.adapter)?;
    write!(f, "{:26}", "")?;
    frames.iter().try_for_each(|(heading, _)| write!(f, "{heading:>14}"))?;
    let columns: Vec<_> = frames.iter().map(|(_, report)| figures(report)).collect();
    for (row, (label, _)) in columns[0].iter().enumerate() {
        write!(f, "\n{label:26}")?;
        columns.iter().try_for_each(|column| write!(f, "{:>14}", column[row].1))?;
    }
    writeln!(f, "\n\nAtlas: {}\nShader: {}\n\nDraw calls", last.atlas, last.shader)?;
    for (number, draw) in (1..).zip(&last.draws).take(MAX_DRAWS) {
        writeln!(f, "{number:4}  {draw}")?;
    }
    match last.draws.len() {
        0 => writeln!(f, "      none: nothing is in view")?,
        count if count > MAX_DRAWS => writeln!(f, "      and {} more", count - MAX_DRAWS)?,
        _ => {}
    }
    if !last.layers.is_empty() {
        let mut layers = Vec::from_iter(&last.layers);
        layers.sort_by_key(|it| std::cmp::Reverse(it.pixels));
        writeln!(f, "\nLayers, in {:.1} MiB", last.layer_bytes as f64 / f64::from(1 << 20))?;
        layers.iter().take(MAX_DRAWS).try_for_each(|layer| writeln!(f, "      {layer}"))?;
        if layers.len() > MAX_DRAWS {
            writeln!(f, "      and {} more", layers.len() - MAX_DRAWS)?;
        }
    }
    writeln!(f, "\n{:40}{:>14}{:>14}", "Memory", "CPU", "GPU")?;
    for row in &last.memory {
        let [cpu, gpu] = [row.cpu_bytes, row.gpu_bytes].map(byte_size);
        writeln!(f, "      {:34}{cpu:>14}{gpu:>14}", printable(&row.owner).to_string())?;
    }
    worst.iter().take(WORST_FRAMES).try_for_each(|frame| writeln!(f, "\n{frame}"))?;
    if findings.is_empty() {
        return writeln!(f, "\nNo findings.");
    }
    for group in findings.chunk_by(|a, b| a.absorbed == b.absorbed) {
        writeln!(f, "\n{}", heading(group[0].absorbed))?;
        group.iter().try_for_each(|finding| writeln!(f, "\n{finding}"))?;
    }
    Ok(())
}

pub(super) fn heading(absorbed: bool) -> &'static str {
    match absorbed {
        true => "Absorbed by the engine: mending these makes no frame faster",
        false => "Findings, the costliest first",
    }
}

/// Writes `text` wrapped and indented, on lines of its own.
fn paragraph(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let mut column = LINE_WIDTH;
    for word in printable(text).split(' ') {
        let length = word.chars().count();
        if column + length >= LINE_WIDTH {
            f.write_str("\n   ")?;
            column = 3;
        }
        write!(f, " {word}")?;
        column += 1 + length;
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write(f, &[("this frame", self)], &[], &self.findings)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verb = if self.absorbed { "spares" } else { "costs" };
        write!(f, "{} at {}: {verb} {}", self.kind, printable(&self.node), self.price())?;
        paragraph(f, &self.message)?;
        if !self.examples.is_empty() {
            paragraph(f, &format!("Such as {}", self.examples.join(", ")))?;
        }
        paragraph(f, &self.remedy)
    }
}

impl fmt::Display for DrawCall {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {}", Unit::Quads.count(self.quads), printable(&self.node))?;
        self.split.iter().try_for_each(|reason| write!(f, ", split by {reason}"))
    }
}

impl fmt::Display for LayerCost {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}: ", self.kind, printable(&self.node))?;
        match self.passes {
            0 => write!(f, "{} shown again", Unit::Pixels.count(self.kept_pixels)),
            passes => write!(
                f,
                "{} drawn in {}",
                Unit::Pixels.count(self.pixels),
                Unit::Passes.count(passes)
            ),
        }
    }
}

impl fmt::Display for AtlasUse {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (percent, mebibytes) = (self.used_share * 100.0, self.bytes >> 20);
        write!(
            f,
            "{percent:.1}% of {mebibytes} MiB in use; layers: {}, images: {}",
            self.layers,
            grouped(self.images)
        )
    }
}
