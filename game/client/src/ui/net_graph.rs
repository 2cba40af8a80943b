//! The network overlay: graphs on F2, and hit boxes on F4.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use hitofude::window::{Input, KeyCode};
use hitofude::{Color, Error, Mesh, Node, NodeId, Rectangle, Scene, Text, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_net::{Client, Frame, SnapshotStats};
use hitofude_shooter_sim::rules::SANTA_BOX;
use hitofude_shooter_sim::{BySeat, Point, Seat, TICKS_PER_SECOND};

use crate::view::{Art, outlined_text, screen_layer};

const BARS: usize = 50;
const SAMPLE_INTERVAL: Duration = Duration::from_millis(200);
const BAR_SIZE: Vec2 = Vec2::new(4.0, 30.0);

const SERVER_COLOR: Color = Color::rgb(60, 220, 120);
const REWOUND_COLOR: Color = Color::rgb(255, 140, 30);

struct Graph {
    label: NodeId,
    bars: Vec<NodeId>,
    /// One sample for each bar, newest first.
    samples: VecDeque<f32>,
    /// The value that fills the graph's height, unless a sample is larger.
    range: f32,
}

pub struct NetGraph {
    panel: NodeId,
    /// The graphs of latency, snapshot loss and corrections, in that order.
    graphs: [Graph; 3],
    last_sample: (Instant, SnapshotStats),
    box_layers: [NodeId; 2],
    /// Each seat's outline: first at the server's position, and then at the rewound one.
    boxes: [BySeat<NodeId>; 2],
    shows_graphs: bool,
    shows_boxes: bool,
}

impl Graph {
    fn new(scene: &mut Scene, panel: NodeId, y: f32, color: Color, range: f32) -> Self {
        let label =
            scene.add(panel, Node::new(Text::new("", 13.0).with_anchor([0.0, 0.5])).at(14.0, y));
        let bar = Node::new(Rectangle::new(BAR_SIZE - Vec2::X, color).with_anchor([0.0, 1.0]));
        let place = |age: usize| {
            bar.clone().at(14.0 + BAR_SIZE.x * (BARS - 1 - age) as f32, y + 12.0 + BAR_SIZE.y)
        };
        let bars = (0..BARS).map(|age| scene.add(panel, place(age))).collect();
        Self { label, bars, samples: vec![0.0; BARS].into(), range }
    }

    fn add(&mut self, scene: &mut Scene, sample: f32) {
        self.samples.pop_back();
        self.samples.push_front(sample);
        let range = self.samples.iter().copied().fold(self.range, f32::max);
        for (&bar, sample) in self.bars.iter().zip(&self.samples) {
            scene.node_mut(bar).set_scale([1.0, (sample / range).max(1.0 / BAR_SIZE.y)]);
        }
    }
}

impl NetGraph {
    /// The hit boxes are added under `world`, so that they scroll with the field.
    pub fn new(scene: &mut Scene, art: &mut Art, world: NodeId) -> Result<Self, Error> {
        let panel = Node::new(art.nine_slice(duel::PANEL, [228.0, 184.0])?.with_anchor([0.0, 0.0]));
        let screen = screen_layer(scene, "network");
        let panel = scene.add(screen, panel.at(136.0, 68.0));
        let graphs = [
            (18.0, Color::rgb(120, 180, 255), 200.0),
            (74.0, REWOUND_COLOR, 50.0),
            (130.0, Color::rgb(255, 90, 110), 3.0),
        ]
        .map(|(y, color, range)| Graph::new(scene, panel, y, color, range));

        let box_layers =
            [world, screen].map(|parent| scene.add(parent, Node::group().named("hit boxes")));
        let half = Vec2::from(SANTA_BOX.to_pixels()) / 2.0;
        let corners = [-half, half.with_y(-half.y), half, half.with_x(-half.x)];
        let mut layer = |color, name: &str, x: f32| {
            scene.add(
                box_layers[1],
                Node::new(outlined_text(name, 15.0).with_color(color)).at(x, 520.0),
            );
            let outline = Node::new(Mesh::closed_line(corners, 2.0, color)?);
            Ok::<_, Error>(BySeat(std::array::from_fn(|_| {
                scene.add(box_layers[0], outline.clone())
            })))
        };
        let boxes =
            [layer(SERVER_COLOR, "the server's", 720.0)?, layer(REWOUND_COLOR, "rewound", 810.0)?];
        let last_sample = (Instant::now(), SnapshotStats::default());
        Ok(Self {
            panel,
            graphs,
            last_sample,
            box_layers,
            boxes,
            shows_graphs: false,
            shows_boxes: false,
        })
    }

    pub fn handle_keys(&mut self, input: &Input) {
        self.shows_graphs ^= input.key_pressed(KeyCode::F2);
        self.shows_boxes ^= input.key_pressed(KeyCode::F4);
    }

    pub fn show(
        &mut self,
        scene: &mut Scene,
        now: Instant,
        client: Option<&Client>,
        frame: Option<&Frame>,
    ) {
        scene.node_mut(self.panel).set_visible(self.shows_graphs && frame.is_some());
        for layer in self.box_layers {
            scene.node_mut(layer).set_visible(self.shows_boxes && frame.is_some());
        }
        let Some((client, frame)) = client.zip(frame) else { return };
        let boxes = if self.shows_boxes { client.hit_boxes() } else { Default::default() };
        for (nodes, centers) in self.boxes.iter().zip([boxes.server, boxes.rewound]) {
            for seat in Seat::all() {
                let center = centers[seat].map(Point::to_pixels);
                scene
                    .node_mut(nodes[seat])
                    .set_visible(center.is_some())
                    .set_position(center.unwrap_or_default());
            }
        }
        if now >= self.last_sample.0 + SAMPLE_INTERVAL {
            self.sample(scene, now, client, frame);
        }
    }

    fn sample(&mut self, scene: &mut Scene, now: Instant, client: &Client, frame: &Frame) {
        let stats = client.snapshot_stats();
        let (_, before) = std::mem::replace(&mut self.last_sample, (now, stats));
        let since =
            |count: fn(&SnapshotStats) -> u64| count(&stats).saturating_sub(count(&before)) as f32;
        let (received, missed) = (since(|it| it.snapshots), since(|it| it.missed));
        let round_trip = client.round_trip().as_secs_f32() * 1000.0;
        let loss = if received == 0.0 { 100.0 } else { 100.0 * missed / (received + missed) };
        for (graph, sample) in
            self.graphs.iter_mut().zip([round_trip, loss, since(|it| it.corrections)])
        {
            graph.add(scene, sample);
        }
        let [_, lost, corrected] =
            self.graphs.each_ref().map(|graph| graph.samples.iter().sum::<f32>());
        let labels = [
            format!(
                "ping {round_trip:.0} ms, view delay {} ms",
                frame.view_delay * 1000 / TICKS_PER_SECOND
            ),
            format!("snapshots lost: {:.0}%", lost / BARS as f32),
            format!("corrections in 10 s: {corrected:.0}"),
        ];
        for (graph, label) in self.graphs.iter().zip(labels) {
            scene.node_mut(graph.label).set_string(&label);
        }
    }
}
