//! Draws the CPU times as a chart, using Hitofude. The axis is logarithmic, so the chart has dots
//! instead of bars.

use std::path::Path;

use hitofude::{Camera, Color, Mesh, Node, Renderer, Scene, Text, Vec2};
use hitofude_workloads::worker::BoxError;

use super::{best_peer, floor, format_number, hand_batched, speed_up};
use crate::harness::{Comparison, Measurement};

const WIDTH: f32 = 970.0;
const TOP: f32 = 96.0;
const ROW: f32 = 50.0;
const RATIO_COLUMNS: [f32; 2] = [WIDTH - 135.0, WIDTH - 20.0];

/// The x of 0.001 ms on the axis. Each power of ten takes `DECADE` pixels more.
const LEFT: f32 = 130.0;
const DECADE: f32 = 102.0;
const TICKS: [&str; 7] = ["0.001", "0.01", "0.1", "1", "10", "100", "1,000 ms"];

const TEXT_COLOR: Color = Color::rgb(40, 44, 52);
const GRID_COLOR: Color = Color::rgb(222, 225, 230);

type Series = (&'static str, Color, fn(&Comparison) -> Option<&Measurement>);
const SERIES: [Series; 5] = [
    ("floor", Color::rgb(150, 155, 165), floor),
    ("Hitofude", Color::rgb(213, 62, 40), |comparison| comparison.first()),
    ("macroquad, hand-batched", Color::rgb(150, 90, 190), hand_batched),
    ("macroquad", Color::rgb(0, 114, 178), |comparison| best_peer(comparison, Some("macroquad"))),
    ("Bevy", Color::rgb(0, 140, 100), |comparison| best_peer(comparison, Some("bevy"))),
];

struct Canvas(Scene);

impl Canvas {
    fn put(&mut self, node: Node, x: f32, y: f32) {
        self.0.add(self.0.root(), node.at(x, y));
    }

    /// `anchor` is 0 for text that starts at x, and 1 for text that ends there.
    fn write(&mut self, text: &str, (size, color): (f32, Color), anchor: f32, x: f32, y: f32) {
        self.put(
            Node::new(Text::new(text, size).with_color(color).with_anchor([anchor, 0.5])),
            x,
            y,
        );
    }

    fn dot(&mut self, color: Color, x: f32, y: f32) -> Result<(), BoxError> {
        let rim = (0..24_u16).map(|at| Vec2::from_angle(f32::from(at * 15).to_radians()) * 6.0);
        self.put(Node::new(Mesh::polygon(rim, color)?), x, y);
        Ok(())
    }
}

pub(crate) fn chart(comparisons: &[Comparison], path: &Path) -> Result<(), BoxError> {
    let comparisons: Vec<_> =
        comparisons.iter().filter(|comparison| comparison[0].workload.target.is_some()).collect();
    let (mut canvas, bottom) = (Canvas(Scene::new()), TOP + ROW * comparisons.len() as f32);
    let title = "CPU time a frame. Further left is faster.";
    canvas.write(title, (17.0, TEXT_COLOR), 0.0, 20.0, 26.0);
    for (x, (name, color, _)) in [136.0, 216.0, 324.0, 552.0, 676.0].into_iter().zip(SERIES) {
        canvas.dot(color, x, 62.0)?;
        canvas.write(name, (15.0, color), 0.0, x + 12.0, 62.0);
    }
    canvas.write("faster than", (14.0, TEXT_COLOR), 0.5, WIDTH - 110.0, TOP - 34.0);
    for (x, name) in RATIO_COLUMNS.into_iter().zip(["sprite APIs", "hand-batched"]) {
        canvas.write(name, (14.0, TEXT_COLOR), 1.0, x, TOP - 12.0);
    }
    for (decade, label) in (0_u8..).zip(TICKS) {
        let x = LEFT + f32::from(decade) * DECADE;
        canvas.put(Node::rect([1.0, bottom - TOP], GRID_COLOR), x, (TOP + bottom) / 2.0);
        canvas.write(label, (14.0, TEXT_COLOR), 0.5, x, bottom + 16.0);
    }
    for (row, comparison) in comparisons.into_iter().enumerate() {
        draw_row(&mut canvas, comparison, TOP + ROW * (row as f32 + 0.5))?;
    }

    let size = Vec2::new(WIDTH, bottom + 40.0);
    let mut camera = Camera::new(size * 2.0);
    camera.set_center(size / 2.0).set_zoom(2.0).set_background(Color::WHITE);
    let (picture, _) =
        Renderer::headless()?.capture(&mut canvas.0, &camera, (size * 2.0).as_uvec2())?;
    Ok(picture.save_png(path)?)
}

fn draw_row(canvas: &mut Canvas, comparison: &Comparison, y: f32) -> Result<(), BoxError> {
    canvas.write(comparison[0].workload.name, (16.0, TEXT_COLOR), 0.0, 20.0, y);
    canvas.put(Node::rect([6.0 * DECADE, 1.0], GRID_COLOR), LEFT + 3.0 * DECADE, y);
    let measured = |(_, color, pick): Series| Some((pick(comparison)?.cpu.median, color));
    let mut dots: Vec<_> = SERIES.into_iter().filter_map(measured).collect();
    dots.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Alternate the labels above and below the line, so that those of neighbouring dots do not
    // overlap.
    for ((median, color), side) in dots.into_iter().zip([15.0, -15.0].into_iter().cycle()) {
        let x = LEFT + (median.log10() as f32 + 3.0) * DECADE;
        canvas.dot(color, x, y)?;
        canvas.write(&format_number(median), (12.0, color), 0.5, x, y + side);
    }
    for (x, other) in
        RATIO_COLUMNS.into_iter().zip([best_peer(comparison, None), hand_batched(comparison)])
    {
        if let Some(ratio) = speed_up(comparison, other) {
            canvas.write(&format!("{}×", format_number(ratio)), (18.0, SERIES[1].1), 1.0, x, y);
        }
    }
    Ok(())
}
