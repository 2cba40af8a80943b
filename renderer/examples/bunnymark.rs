//! Bouncing bunnies, with a live count and frame time. Hold the left mouse button to add more, and
//! the right to take them away. An argument sets how many to start with.

use std::process::ExitCode;
use std::time::Duration;

use hitofude::window::{App, MouseButton, Stage, Window};
use hitofude::{Color, Image, Node, NodeId, Scene, Text, Vec2};
use web_time::Instant;

const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
const GRAVITY: f32 = 900.0;
const BUNNIES_A_SECOND: f32 = 10_000.0;
/// wgpu's default limits hold twice this many quads.
const MOST: usize = 1_000_000;

/// Each character is 2 × 2 pixels: fur, pink, outline or nothing.
const BUNNY: [&str; 13] = [
    " ##   ## ",
    "#.p# #p.#",
    "#.p# #p.#",
    "#.p# #p.#",
    " #.###.# ",
    "#.......#",
    "#.#...#.#",
    "#...p...#",
    " #.....# ",
    "#.......#",
    "#.......#",
    "#..###..#",
    " ##   ## ",
];

struct Bunny {
    node: NodeId,
    position: Vec2,
    velocity: Vec2,
}

struct Bunnymark {
    image: Image,
    field: NodeId,
    label: NodeId,
    bunnies: Vec<Bunny>,
    last_frame: Instant,
    /// When the label was last written, and the frames shown by then.
    last_report: (Instant, u64),
}

impl Bunnymark {
    fn add(&mut self, scene: &mut Scene, count: usize, place: impl Fn() -> Vec2) {
        for _ in 0..count.min(MOST - self.bunnies.len()) {
            let (position, pale) = (place(), || fastrand::u8(150..));
            let node = Node::sprite(&self.image).with_tint(Color::rgb(pale(), pale(), pale()));
            self.bunnies.push(Bunny {
                node: scene.add(self.field, node.with_position(position)),
                position,
                velocity: (random() - 0.5) * 700.0,
            });
        }
    }

    fn report(&mut self, stage: &mut Stage) {
        let (elapsed, frames) = (self.last_report.0.elapsed(), stage.frames() - self.last_report.1);
        if elapsed < Duration::from_millis(500) || frames == 0 {
            return;
        }
        self.last_report = (Instant::now(), stage.frames());
        let report = format!(
            "{} bunnies   {:.1} ms a frame   {} draw call",
            self.bunnies.len(),
            elapsed.as_secs_f64() * 1000.0 / frames as f64,
            stage.stats().draw_calls,
        );
        stage.scene.node_mut(self.label).set_drawable(caption(&report, [0.0, 0.5]));
    }
}

impl App for Bunnymark {
    fn update(&mut self, _: &mut Stage) {}

    /// The bunnies move once a frame, however long that takes, so a frame always does the same work.
    fn before_draw(&mut self, stage: &mut Stage) {
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let seconds = seconds.as_secs_f32().min(0.1);
        let count = (BUNNIES_A_SECOND * seconds).ceil() as usize;
        if let Some(pointer) = stage.input.pointer()
            && stage.input.button_down(MouseButton::Left)
        {
            self.add(&mut stage.scene, count, || pointer);
        } else if stage.input.button_down(MouseButton::Right) {
            for bunny in self.bunnies.drain(self.bunnies.len().saturating_sub(count)..) {
                stage.scene.remove(bunny.node);
            }
        }
        for Bunny { node, position, velocity } in &mut self.bunnies {
            *position += *velocity * seconds + Vec2::Y * GRAVITY * seconds * seconds / 2.0;
            velocity.y += GRAVITY * seconds;
            let inside = position.clamp(Vec2::ZERO, SCREEN);
            if inside != *position {
                *velocity *= Vec2::select(inside.cmpeq(*position), Vec2::ONE, Vec2::NEG_ONE);
                *velocity = velocity.clamp_length_max(1100.0);
                *position = inside;
            }
            stage.scene.node_mut(*node).set_position(*position);
        }
        self.report(stage);
    }
}

fn random() -> Vec2 {
    Vec2::new(fastrand::f32(), fastrand::f32())
}

fn caption(text: &str, anchor: [f32; 2]) -> Text {
    Text::new(text, 22.0).with_anchor(anchor)
}

fn bunny_image() -> Result<Image, hitofude::Error> {
    let texel = |character| match character {
        '.' => [255, 255, 255, 255],
        'p' => [255, 150, 170, 255],
        '#' => [40, 36, 56, 255],
        _ => [0; 4],
    };
    let row = |row: &str| row.chars().flat_map(|it| texel(it).repeat(2)).collect::<Vec<u8>>();
    Image::from_rgba(
        "bunny",
        [18, 26],
        BUNNY.into_iter().flat_map(|it| row(it).repeat(2)).collect(),
    )
}

fn main() -> ExitCode {
    let result = match std::env::args().nth(1).map_or(Ok(1000), |count| count.parse()) {
        Ok(count) => run(count).map_err(|error| error.to_string()),
        Err(_) => Err("usage: bunnymark [NUMBER OF BUNNIES]".to_owned()),
    };
    result
        .inspect_err(|message| eprintln!("{message}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(count: usize) -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let field = scene.add(root, Node::group());
    scene.add(root, Node::rect([SCREEN.x, 44.0], Color::BLACK.with_alpha(220)).at(640.0, 22.0));
    scene.add(
        root,
        Node::new(caption("left button: more   right: fewer", [1.0, 0.5])).at(1264.0, 22.0),
    );
    let mut app = Bunnymark {
        image: bunny_image()?,
        field,
        label: scene.add(root, Node::group().at(16.0, 22.0)),
        bunnies: Vec::new(),
        last_frame: Instant::now(),
        last_report: (Instant::now(), 0),
    };
    app.add(&mut scene, count, || random() * SCREEN);
    let camera = hitofude::Camera::new(SCREEN).with_background(Color::rgb(70, 110, 90));
    let window = Window::new("Bunnymark", SCREEN.as_uvec2()).with_camera(camera).with_vsync(false);
    window.run_app(scene, &mut app)
}
