//! A report as one page that needs no other file.

use std::fmt::{self, Write};
use std::path::Path;

use base64::Engine;
use hitofude_scene::{Error, Picture, sync};

use super::numbers::grouped;
use super::text::{figures, heading};
use super::{Diagram, Finding, Report, Unit};

/// Should a name ever get past [`escaped`], it could still neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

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
        let path = path.as_ref();
        let encoded =
            |it| sync::encode_png(it, path).map(|png| base64::prelude::BASE64_STANDARD.encode(png));
        let (pictures, mut page) = ([encoded(picture)?, encoded(heat_map)?], String::new());
        _ = self.write_page(&mut page, &escaped(title), &pictures);
        sync::write_file(path, page.as_bytes())
    }

    fn write_page(
        &self,
        page: &mut String,
        title: &str,
        [picture, heat_map]: &[String; 2],
    ) -> fmt::Result {
        let swatch = |layers| {
            let color = Diagram::Overdraw.color(layers);
            format!(r#"<span class="swatch" style="background: {color}"></span>{layers}"#)
        };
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
<p class="faint">{nodes} in {calls} and {passes}, drawn by {adapter}</p>
<div class="columns">
<figure><img alt="The frame" src="data:image/png;base64,{picture}"><figcaption>The frame</figcaption></figure>
<figure><img alt="Its overdraw" src="data:image/png;base64,{heat_map}"><figcaption>Layers shaded:{legend} or more</figcaption></figure>
</div>
"#,
            style = include_str!("page.css"),
            nodes = Unit::Nodes.count(self.nodes.total),
            calls = Unit::DrawCalls.count(self.stats.draw_calls),
            passes = Unit::Passes.count(self.stats.render_passes),
            adapter = escaped(&self.adapter),
            legend = Diagram::heat_stops().map(swatch).collect::<String>(),
        )?;
        if self.findings.is_empty() {
            writeln!(page, "<h2>No findings</h2>")?;
        }
        for group in self.findings.chunk_by(|a, b| a.absorbed == b.absorbed) {
            writeln!(page, "<h2>{}</h2>", heading(group[0].absorbed))?;
            group.iter().try_for_each(|finding| write_finding(page, finding))?;
        }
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
    writeln!(page, "<p>{}</article>", escaped(&finding.remedy))
}

fn escaped(text: &str) -> String {
    sync::printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
