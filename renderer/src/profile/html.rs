//! A report as one page that needs no other file.

use std::fmt::{self, Write};
use std::path::Path;

use base64::Engine;
use hitofude_scene::{Error, Picture, sync};

use super::numbers::{byte_size, grouped, milliseconds};
use super::text::{figures, heading};
use super::{Cost, Diagram, Finding, Recording, Report, Unit};

/// The graph has up to this many bars. Each shows the slowest of the frames that it stands for.
const MAX_BARS: usize = 600;

/// Should a name ever get past [`escaped`], it could still neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

impl Recording {
    /// Writes one HTML page with a graph of the frames, the slowest of them, the findings, and the last report's tables. `pictures`
    /// are those of that frame and of its [heat map](Diagram::Overdraw). The page has no script and needs no other file.
    ///
    /// # Errors
    /// If it cannot be written. An existing file is then left as it was.
    pub fn save_html(
        &self,
        path: impl AsRef<Path>,
        title: &str,
        pictures: Option<[&Picture; 2]>,
    ) -> Result<(), Error> {
        let path = path.as_ref();
        let encoded =
            |it| sync::encode_png(it, path).map(|png| base64::prelude::BASE64_STANDARD.encode(png));
        let pictures =
            pictures.into_iter().flatten().map(encoded).collect::<Result<Vec<_>, _>>()?;
        let mut page = String::new();
        _ = self.write_page(&mut page, &escaped(title), &pictures);
        sync::write_file(path, page.as_bytes())
    }

    fn write_page(&self, page: &mut String, title: &str, pictures: &[String]) -> fmt::Result {
        write!(
            page,
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
"#,
            style = include_str!("page.css"),
        )?;
        if let Some(Report { nodes, stats, adapter, .. }) = self.last_report() {
            let (nodes, adapter) = (Unit::Nodes.count(nodes.total), escaped(adapter));
            let calls = Unit::DrawCalls.count(stats.draw_calls);
            let passes = Unit::Passes.count(stats.render_passes);
            writeln!(
                page,
                r#"<p class="faint">{nodes} in {calls} and {passes}, drawn by {adapter}</p>"#
            )?;
        }
        if let [picture, heat_map] = pictures {
            let swatch = |layers| {
                let color = Diagram::Overdraw.color(layers);
                format!(r#"<span class="swatch" style="background: {color}"></span>{layers}"#)
            };
            let legend = Diagram::heat_stops().map(swatch).collect::<String>();
            writeln!(
                page,
                r#"<div class="columns">
<figure><img alt="The frame" src="data:image/png;base64,{picture}"><figcaption>The frame</figcaption></figure>
<figure><img alt="Its overdraw" src="data:image/png;base64,{heat_map}"><figcaption>Layers shaded:{legend} or more</figcaption></figure>
</div>"#
            )?;
        }
        if self.findings().is_empty() {
            writeln!(page, "<h2>No findings</h2>")?;
        }
        let (costly, absorbed) =
            self.findings().split_at(self.findings().partition_point(|it| !it.absorbed));
        write_findings(page, costly)?;
        if self.frames.len() > 1 {
            self.write_frames(page)?;
        }
        write_findings(page, absorbed)?;
        self.last_report().map_or(Ok(()), |report| report.write_tables(page))
    }

    fn write_frames(&self, page: &mut String) -> fmt::Result {
        let first = self.frame_count() + 1 - self.frames.len() as u64;
        let times = Vec::from_iter((first..).zip(self.frames.iter().map(|it| it.1.total())));
        let bars = times.chunks(times.len().div_ceil(MAX_BARS));
        let bars = Vec::from_iter(bars.filter_map(|it| it.iter().max_by_key(|it| it.1)));
        // The first frame builds the scene, and would dwarf all others.
        let top = times[1..].iter().map(|it| it.1).max().unwrap_or_default();
        writeln!(page, r#"<h2>The CPU's time in each frame, up to {} ms</h2>"#, milliseconds(top))?;
        writeln!(page, r#"<svg viewBox="0 0 {} 100" preserveAspectRatio="none">"#, bars.len())?;
        for (x, (number, time)) in bars.into_iter().enumerate() {
            let height = (100.0 * time.as_secs_f64() / top.as_secs_f64().max(1e-9)).min(100.0);
            let bar = format!(
                r#"<rect x="{x}" y="{:.1}" width="0.9" height="{height:.1}"><title>Frame {number}: {} ms</title></rect>"#,
                100.0 - height,
                milliseconds(*time)
            );
            match self.worst_frames().iter().any(|it| it.number == *number) {
                true => writeln!(page, r##"<a href="#frame-{number}">{bar}</a>"##)?,
                false => writeln!(page, "{bar}")?,
            }
        }
        writeln!(page, "</svg><h2>The slowest frames</h2>")?;
        for frame in self.worst_frames() {
            writeln!(page, r#"<h3 id="frame-{}">{}</h3>"#, frame.number, frame.summary())?;
            write_costs(page, &frame.costs)?;
        }
        Ok(())
    }
}

impl Report {
    /// Writes one HTML page with the frame's picture, its [heat map](Diagram::Overdraw), the
    /// findings, the draws and the figures. It has no script and needs no other file.
    ///
    /// # Errors
    /// If it cannot be written. An existing file is then left as it was.
    pub fn save_html(
        &self,
        path: impl AsRef<Path>,
        title: &str,
        picture: &Picture,
        heat_map: &Picture,
    ) -> Result<(), Error> {
        let mut recording = Recording::new();
        recording.add_report(self.clone());
        recording.save_html(path, title, Some([picture, heat_map]))
    }

    fn write_tables(&self, page: &mut String) -> fmt::Result {
        writeln!(page, r#"<div class="columns"><section><h2>Draw calls</h2><table>"#)?;
        writeln!(page, r#"<tr><th><th>First node<th>Split by<th class="number">Quads"#)?;
        for (number, draw) in (1..).zip(&self.draws) {
            let (node, quads) = (escaped(&draw.node), grouped(draw.quads));
            let split = draw.split.map(|reason| reason.to_string()).unwrap_or_default();
            writeln!(
                page,
                r#"<tr><td class="number">{number}<td><code>{node}</code><td>{split}<td class="number">{quads}"#
            )?;
        }
        if !self.layers.is_empty() {
            writeln!(page, "</table><h2>Layers</h2><table>")?;
            self.layers
                .iter()
                .try_for_each(|layer| writeln!(page, "<tr><td>{}", escaped(&layer.to_string())))?;
        }
        writeln!(
            page,
            r#"</table><h2>Memory</h2><table><tr><th><th class="number">CPU<th class="number">GPU"#
        )?;
        let owners = self.memory.iter().map(|it| (&*it.owner, [it.cpu_bytes, it.gpu_bytes]));
        for (owner, bytes) in owners.chain([("in all", self.total_memory())]) {
            let (owner, [cpu, gpu]) = (escaped(owner), bytes.map(byte_size));
            writeln!(page, r#"<tr><td>{owner}<td class="number">{cpu}<td class="number">{gpu}"#)?;
        }
        writeln!(page, "</table></section><section><h2>Figures</h2><table>")?;
        for (label, figure) in figures(self) {
            writeln!(page, r#"<tr><td>{label}<td class="number">{figure}"#)?;
        }
        writeln!(
            page,
            r#"</table><p class="faint">Atlas: {}<br>Shader: {}</p></section></div>"#,
            self.atlas,
            escaped(&self.shader)
        )
    }
}

fn write_costs(page: &mut String, costs: &[Cost]) -> fmt::Result {
    writeln!(page, r#"<table class="costs">"#)?;
    for cost in costs {
        let (time, bytes, kind) = (milliseconds(cost.time), byte_size(cost.bytes), cost.kind);
        let (node, message) = (escaped(&cost.node), escaped(&cost.message()));
        writeln!(
            page,
            r#"<tr><td class="number">{time} ms<td class="number">{bytes}<td>{kind}<td><code>{node}</code><td>{message}"#
        )?;
    }
    writeln!(page, "</table>")
}

fn write_findings(page: &mut String, findings: &[Finding]) -> fmt::Result {
    findings
        .iter()
        .take(1)
        .try_for_each(|it| writeln!(page, "<h2>{}</h2>", heading(it.absorbed)))?;
    findings.iter().try_for_each(|finding| write_finding(page, finding))
}

fn write_finding(page: &mut String, finding: &Finding) -> fmt::Result {
    let (class, verb) = if finding.absorbed { ("absorbed", "spares") } else { ("costly", "costs") };
    let (kind, node, price) = (finding.kind, escaped(&finding.node), finding.price());
    writeln!(
        page,
        r#"<article class="{class}"><p><b>{kind}</b> at <code>{node}</code>: {verb} <b>{price}</b>"#
    )?;
    writeln!(page, "<p>{}", escaped(&finding.message))?;
    if !finding.examples.is_empty() {
        let examples = escaped(&finding.examples.join(", "));
        writeln!(page, r#"<p class="faint">Such as <code>{examples}</code>"#)?;
    }
    page.push_str("<p>");
    for (part, tag) in finding.remedy.split('`').zip(["span", "code"].iter().cycle()) {
        write!(page, "<{tag}>{}</{tag}>", escaped(part))?;
    }
    writeln!(page, "</article>")
}

fn escaped(text: &str) -> String {
    sync::printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
