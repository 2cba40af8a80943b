//! The overlay's words and numbers.

use std::time::Duration;

use hitofude_scene::sync::printable;
use hitofude_scene::{Align, Node, NodeId, Scene};

use super::graph::{self, GRAPH_TOP, Graph, MARGIN};
use super::outlines;
use super::page::Page;
use super::text_cursor::{COSTLY, FAINT, PLAIN, TextCursor, WIDTH, shortened};
use crate::profile::{Diagram, Phase, Report, SlowFrame, byte_size, grouped, milliseconds};
use crate::window::KeyCode;

/// The times that are shown are means over this many frames.
const MEAN_FRAMES: usize = 30;

const TOP_FINDINGS: usize = 3;
const TOP_FRAMES: usize = 4;
const TOP_COSTS: usize = 2;
const TOP_DRAWS: usize = 8;

#[derive(Debug)]
pub(super) struct Readout {
    key: KeyCode,
    group: Option<NodeId>,
}

impl Readout {
    pub fn new(key: KeyCode) -> Self {
        Self { key, group: None }
    }

    fn clear<'a>(&mut self, scene: &'a mut Scene, background: NodeId) -> TextCursor<'a> {
        let group = scene.add(background, Node::group().at(MARGIN, 0.0));
        self.group.replace(group).map(|before| scene.remove(before));
        TextCursor { scene, group, y: MARGIN }
    }

    /// Replaces all the text with paragraphs that each have a heading, and returns its height.
    pub fn show_paragraphs(
        &mut self,
        scene: &mut Scene,
        background: NodeId,
        paragraphs: &[[String; 2]],
    ) -> f32 {
        let mut cursor = self.clear(scene, background);
        for [heading, body] in paragraphs {
            cursor.line(&printable(heading), PLAIN);
            cursor.line(&printable(body), FAINT);
            cursor.y += 4.0;
        }
        cursor.y
    }

    /// Replaces all the text with a page, and returns its height.
    pub fn show(
        &mut self,
        (scene, background): (&mut Scene, NodeId),
        page: Page,
        graph: &Graph,
        (report, worst): (&Report, &[SlowFrame]),
    ) -> f32 {
        let key = self.key;
        let mut cursor = self.clear(scene, background);
        let title = match page {
            Page::Picture => "Profiler",
            Page::Diagram(Diagram::Overdraw) => "Overdraw",
            Page::Diagram(_) => "Draw calls",
            Page::Culling => "Culling bounds",
            Page::WorstFrames => "Worst frames",
            Page::Memory => "Memory",
        };
        cursor.put(
            &format!("{key:?} next, with Shift close, with Ctrl pause"),
            FAINT,
            0.0,
            WIDTH,
            Align::Right,
        );
        cursor.row([(title.to_owned(), PLAIN)]);
        let samples = || graph.samples.iter().take(MEAN_FRAMES);
        cursor.row(["game", "engine", "GPU"].into_iter().zip(graph::COLORS).enumerate().map(
            |(at, (name, color))| {
                (
                    format!("{name} {} ms", mean(samples().filter_map(|it| graph::times(it)[at]))),
                    color,
                )
            },
        ));
        cursor.y = GRAPH_TOP;
        cursor.put(&format!(" {} ms", graph.range), FAINT, 0.0, WIDTH, Align::Left);
        cursor.y += graph::SIZE.y + 6.0;

        match page {
            Page::Picture => {
                let counts = report.counts().into_iter().map(|(key, it)| (label(key), grouped(it)));
                let phase = |it: &Phase| {
                    (format!("{it} ms"), mean(samples().map(|sample| sample.phase(*it))))
                };
                let atlas =
                    ("atlas in use".to_owned(), format!("{:.1}%", report.atlas.used_share * 100.0));
                let scene = ("scene ms".to_owned(), mean(samples().map(|it| it.scene())));
                cursor.table(&Vec::from_iter(
                    counts.chain([atlas, scene]).chain(Phase::ALL.iter().map(phase)),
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
            Page::WorstFrames => worst.iter().take(TOP_FRAMES).for_each(|it| cursor.slow_frame(it)),
            Page::Memory => cursor.memory(report),
        }
        cursor.y
    }
}

impl TextCursor<'_> {
    fn slow_frame(&mut self, frame: &SlowFrame) {
        self.line(&frame.summary(), PLAIN);
        for cost in frame.costs.iter().take(TOP_COSTS) {
            let (time, node) = (milliseconds(cost.time), shortened(&cost.node));
            self.line(&format!("{time} ms {} {node}", cost.kind), COSTLY);
            self.line(&cost.message(), FAINT);
        }
        self.y += 4.0;
    }

    fn memory(&mut self, report: &Report) {
        let owners = report.memory.iter().map(|it| (&*it.owner, [it.cpu_bytes, it.gpu_bytes]));
        let rows = owners.chain([("in all", report.total_memory())]);
        let rows = rows.map(|(owner, bytes)| (shortened(owner), bytes.map(byte_size)));
        for (owner, [cpu, gpu]) in
            [(String::new(), ["CPU", "GPU"].map(str::to_owned))].into_iter().chain(rows)
        {
            self.put(&owner, FAINT, 0.0, WIDTH, Align::Left);
            self.put(&cpu, PLAIN, 0.0, WIDTH * 0.8, Align::Right);
            self.y += self.put(&gpu, PLAIN, 0.0, WIDTH, Align::Right);
        }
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
