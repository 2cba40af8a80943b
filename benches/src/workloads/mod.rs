//! The eight scenes: 1280×720, with translucent sprites that are 4×4 on screen.

mod battle;
mod crowds;
mod rigs;

use fastrand::Rng;
use hitofude::{Camera, Image, Node, Scene, Vec2};

pub(crate) const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);

/// Sprites in `bunnies`, `rigs` and `churn`.
pub(crate) const SPRITES: usize = 100_000;

/// A named scene, and what happens to it each frame.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// Its name on the command line and in reports.
    pub name: &'static str,
    /// Builds it, the same every time.
    pub build: fn() -> Running,
    /// Whether bare wgpu is timed beside it.
    pub(crate) has_floor: bool,
}

/// Every workload.
pub const WORKLOADS: [Workload; 8] = [
    Workload { name: "battle", build: battle::battle, has_floor: false },
    Workload { name: "bunnies", build: crowds::bunnies, has_floor: true },
    Workload { name: "rigs", build: rigs::moving_roots, has_floor: false },
    Workload { name: "rigs-all", build: rigs::turning_joints, has_floor: false },
    Workload { name: "scroller", build: crowds::scroller, has_floor: false },
    Workload { name: "interleaved", build: crowds::interleaved, has_floor: false },
    Workload { name: "churn", build: crowds::churn, has_floor: false },
    Workload { name: "y-sort", build: crowds::y_sort, has_floor: false },
];

type Edit = Box<dyn FnMut(&mut Scene, &mut Camera)>;

/// A workload that has been built.
pub struct Running {
    /// The nodes.
    pub scene: Scene,
    /// The view.
    pub camera: Camera,
    pub(crate) edit: Edit,
}

impl Running {
    fn new(scene: Scene, edit: impl FnMut(&mut Scene, &mut Camera) + 'static) -> Self {
        Self { scene, camera: Camera::new(SCREEN), edit: Box::new(edit) }
    }
}

/// A point that bounces around the screen by a few pixels a frame.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    position: Vec2,
    velocity: Vec2,
}

impl Motion {
    pub fn scatter(count: usize) -> Vec<Self> {
        let mut rng = Rng::with_seed(1);
        (0..count)
            .map(|_| Self { position: point(&mut rng, SCREEN), velocity: spread(&mut rng, 3.0) })
            .collect()
    }

    #[inline]
    pub fn step(&mut self) -> Vec2 {
        self.position += self.velocity;
        let outside = self.position.cmplt(Vec2::ZERO) | self.position.cmpgt(SCREEN);
        self.velocity = Vec2::select(outside, -self.velocity, self.velocity);
        self.position
    }
}

fn point(rng: &mut Rng, area: Vec2) -> Vec2 {
    Vec2::new(rng.f32(), rng.f32()) * area
}

fn spread(rng: &mut Rng, reach: f32) -> Vec2 {
    point(rng, Vec2::splat(2.0 * reach)) - reach
}

/// Translucent 4×4 images, each of another colour.
fn images(count: u8) -> Vec<Image> {
    let image = |index: u8| {
        let texel = [80 + index * 11, 250 - index * 13, 60 + index % 4 * 60, 160];
        Image::from_rgba("tile", [4, 4], texel.repeat(16)).expect("16 texels fill 4×4")
    };
    (0..count).map(image).collect()
}

fn sprite(image: &Image, position: Vec2) -> Node {
    Node::sprite(image).with_position(position)
}
