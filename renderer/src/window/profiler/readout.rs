//! The overlay's words and numbers.

use std::time::Duration;

use glam::Vec2;
use hitofude_scene::{Align, Color, Node, NodeId, Scene, Text};

use super::graph::{self, GRAPH_TOP, Graph, MARGIN};
use super::outlines;
use super::page::Page;
use crate::profile::{Diagram, Phase, Report, grouped, milliseconds};
use crate::window::KeyCode;

const FONT_SIZE: f32 = 12.0;
const WIDTH: f32 = graph::SIZE.x;

/// The times that are shown are means over this many frames.
const MEAN_FRAMES: usize = 30;

const TOP_FINDINGS: usize = 3;
const TOP_DRAWS: usize = 8;
const LONGEST_PATH: usize = 36;

const PLAIN: Color = Color::rgb(232, 234, 240);
const FAINT: Color = Color::rgb(160, 166, 182);
const COSTLY: Color = Color::rgb(255, 150, 110);

#[derive(Debug)]
pub(super) struct Readout {
    key: KeyCode,
    group: Option<NodeId>,
}

/// Writes from the top down.
struct TextCursor<'a> {
    scene: &'a mut Scene,
    group: NodeId,
    y: f32,
}

impl Readout {
    pub fn new(key: KeyCode) -> Self {
        Self { key, group: None }
    }

    /// Replaces all the text, and returns its height.
    pub fn show(
        &mut self,
        scene: &mut Scene,
        background: NodeId,
        page: Page,
        graph: &Graph,
        report: &Report,
    ) -> f32 {
        let group = scene.add(background, Node::group().at(MARGIN, 0.0));
        self.group.replace(group).map(|before| scene.remove(before));
        let mut cursor = TextCursor { scene, group, y: MARGIN };
        let title = match page {
            Page::Picture => "Profiler",
            Page::Diagram(Diagram::Overdraw) => "Overdraw",
            Page::Diagram(_) => "Draw calls",
            Page::Culling => "Culling bounds",
        };
        cursor.row([
            (title.to_owned(), PLAIN),
            (format!("{0:?}: next, Shift+{0:?}: close", self.key), FAINT),
        ]);
        let samples = || graph.samples.iter().take(MEAN_FRAMES);
        cursor.row(["game", "renderer", "GPU"].into_iter().zip(graph::COLORS).enumerate().map(
            |(at, (name, color))| {
                (format!("{name} {} ms", mean(samples().filter_map(|it| it.times()[at]))), color)
            },
        ));
        cursor.y = GRAPH_TOP;
        cursor.put(&format!(" {} ms", graph.range), FAINT, 0.0, WIDTH, Align::Left);
        cursor.y += graph::SIZE.y + 6.0;

        match page {
            Page::Picture => {
                let counts = report.counts().into_iter().map(|(key, it)| (label(key), grouped(it)));
                let phase = |it: &Phase| {
                    (format!("{it} ms"), mean(samples().map(|sample| sample.timings.phase(*it))))
                };
                let atlas =
                    ("atlas in use".to_owned(), format!("{:.1}%", report.atlas.used_share * 100.0));
                cursor.table(&Vec::from_iter(
                    counts.chain([atlas]).chain(Phase::ALL.iter().map(phase)),
                ));
                cursor.findings(report);
            }
            Page::Diagram(Diagram::Overdraw) => {
                cursor
                    .line(&format!("Layers on a pixel, {:.2} on average:", report.overdraw), PLAIN);
                let stops = Diagram::heat_stops().skip(2);
                cursor.row(stops.map(|it| (format!("■ {it}"), Diagram::Overdraw.color(it))));
            }
            Page::Diagram(diagram) => {
                // The diagram shows only the main camera's pass.
                let own = report.draws.iter().filter(|draw| draw.node.starts_with('/'));
                for (index, draw) in (0..).zip(own).take(TOP_DRAWS) {
                    let split = draw.split.map(|it| format!(", split by {it}")).unwrap_or_default();
                    cursor
                        .line(&format!("■ {}{split}", shortened(&draw.node)), diagram.color(index));
                }
                cursor.line(&format!("{} in all", grouped(report.stats.draw_calls)), FAINT);
            }
            Page::Culling => cursor.row([
                ("□ the screen".to_owned(), outlines::SCREEN),
                (format!("□ {} drawn", grouped(report.stats.quads_drawn)), outlines::DRAWN),
                (format!("□ {} culled", grouped(report.stats.quads_culled)), outlines::CULLED),
            ]),
        }
        cursor.y
    }
}

impl TextCursor<'_> {
    /// Adds a text at the cursor, and returns its height.
    fn put(&mut self, words: &str, color: Color, x: f32, width: f32, align: Align) -> f32 {
        let text = Text::new(words, FONT_SIZE).with_color(color).with_anchor(Vec2::ZERO);
        let text = text.with_width(width).with_align(align);
        let height = text.size().y;
        self.scene.add(self.group, Node::new(text).at(x, self.y));
        height
    }

    fn line(&mut self, words: &str, color: Color) {
        self.y += self.put(words, color, 0.0, WIDTH, Align::Left);
    }

    /// Writes one row, in columns of equal width.
    fn row(&mut self, cells: impl IntoIterator<Item = (String, Color)>) {
        let cells = Vec::from_iter(cells);
        let (width, mut height) = (WIDTH / cells.len() as f32, 0.0_f32);
        for (column, (words, color)) in cells.iter().enumerate() {
            height = height.max(self.put(words, *color, column as f32 * width, width, Align::Left));
        }
        self.y += height + 2.0;
    }

    /// Labels and their figures, in two columns.
    fn table(&mut self, rows: &[(String, String)]) {
        let (width, mut height) = (WIDTH / 2.0 - MARGIN, 0.0_f32);
        for (column, x) in rows.chunks(rows.len().div_ceil(2)).zip([0.0, WIDTH - width]) {
            let (labels, figures): (Vec<_>, Vec<_>) = column.iter().cloned().unzip();
            self.put(&labels.join("\n"), FAINT, x, width, Align::Left);
            height = height.max(self.put(&figures.join("\n"), PLAIN, x, width, Align::Right));
        }
        self.y += height;
    }

    fn findings(&mut self, report: &Report) {
        let (absorbed, costly): (Vec<_>, Vec<_>) =
            report.findings.iter().partition(|it| it.absorbed);
        for finding in costly.iter().take(TOP_FINDINGS) {
            self.y += 4.0;
            self.line(
                &format!("{} {}: {}", finding.kind, shortened(&finding.node), finding.price()),
                COSTLY,
            );
            self.line(&finding.remedy, PLAIN);
        }
        self.y += 4.0;
        let (costly, absorbed) = (costly.len(), absorbed.len());
        self.line(&format!("Findings: {costly} to mend, {absorbed} absorbed by the engine"), FAINT);
    }
}

fn label(key: &str) -> String {
    key.replace("nodes_skipped", "skipped").replace('_', " ")
}

fn mean(times: impl Iterator<Item = Duration>) -> String {
    let (count, total) =
        times.fold((0, Duration::ZERO), |(count, total), it| (count + 1, total + it));
    total.checked_div(count).map_or("-".to_owned(), milliseconds)
}

/// The end of a long path, on one line.
fn shortened(path: &str) -> String {
    let extra = path.chars().count().saturating_sub(LONGEST_PATH);
    let end = path.chars().skip(extra).map(|it| if it.is_control() { ' ' } else { it });
    (extra > 0).then_some('…').into_iter().chain(end).collect()
}
