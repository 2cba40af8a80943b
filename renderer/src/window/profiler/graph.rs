//! The overlay's graph of frame times.

use std::collections::VecDeque;
use std::time::Duration;

use glam::Vec2;
use hitofude_scene::{Color, Node, NodeId, Rectangle, Scene};

use crate::profile::Timings;

const FRAMES: usize = 120;
/// The graph's distance from the left of the panel, and from its top.
pub(super) const MARGIN: f32 = 8.0;
pub(super) const GRAPH_TOP: f32 = 46.0;

pub(super) const SIZE: Vec2 = Vec2::new(360.0, 48.0);

/// The game's time, the engine's on the CPU, and the GPU's.
pub(super) const COLORS: [Color; 3] =
    [Color::rgb(110, 170, 255), Color::rgb(90, 220, 110), Color::rgb(255, 170, 60)];

/// In the order of [`COLORS`].
pub(super) fn times(timings: &Timings) -> [Option<Duration>; 3] {
    [timings.application(), Some(timings.scene() + timings.cpu()), timings.gpu()]
}

/// The CPU's two times are stacked bars, and the GPU's is a dash.
#[derive(Debug)]
pub(super) struct Graph {
    pub plate: NodeId,
    /// Both are newest first.
    marks: Vec<[NodeId; 3]>,
    pub samples: VecDeque<Timings>,
    /// The milliseconds at its top.
    pub range: f32,
}

impl Graph {
    pub fn new(scene: &mut Scene, parent: NodeId, corner: Vec2) -> Self {
        let plate = Rectangle::new(SIZE, Color::rgba(255, 255, 255, 24)).with_anchor([0.0, 1.0]);
        let plate = scene.add(parent, Node::new(plate).at(corner.x, corner.y + SIZE.y));
        let mut mark = |color| {
            let bar = Rectangle::new([SIZE.x / FRAMES as f32, 1.0], color).with_anchor([1.0, 1.0]);
            scene.add(plate, Node::new(bar).with_scale(Vec2::ZERO))
        };
        let marks = (0..FRAMES).map(|_| COLORS.map(&mut mark)).collect();
        Self { plate, marks, samples: VecDeque::new(), range: 1.0 }
    }

    pub fn add(&mut self, scene: &mut Scene, sample: Timings) {
        self.samples.truncate(FRAMES - 1);
        self.samples.push_front(sample);
        let milliseconds =
            |it: &Timings| times(it).map(|it| it.unwrap_or_default().as_secs_f32() * 1e3);
        let tops =
            self.samples.iter().map(milliseconds).map(|[game, cpu, gpu]| gpu.max(game + cpu));
        self.range = tops.fold(1.0, f32::max).log2().ceil().exp2();
        for (age, (marks, sample)) in self.marks.iter().zip(&self.samples).enumerate() {
            let [game, cpu, gpu] = milliseconds(sample).map(|time| time / self.range * SIZE.y);
            let dash = if sample.gpu().is_some() { 1.5 } else { 0.0 };
            let x = SIZE.x * (1.0 - age as f32 / FRAMES as f32);
            for (&mark, (base, height)) in marks.iter().zip([(0.0, game), (game, cpu), (gpu, dash)])
            {
                scene.node_mut(mark).set_position([x, -base]).set_scale([1.0, height]);
            }
        }
    }
}
