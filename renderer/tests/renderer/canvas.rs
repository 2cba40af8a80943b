//! Drawing small scenes on a real adapter, and comparing pictures.

use std::path::Path;
use std::sync::OnceLock;

use hitofude::glam::UVec2;
use hitofude::{
    Armature, Atlas, Camera, Color, FrameStats, Image, Node, NodeId, Picture, Renderer, Scene, wgpu,
};

pub const RED: Color = Color::rgb(255, 0, 0);
pub const GREEN: Color = Color::rgb(0, 255, 0);
pub const BLUE: Color = Color::rgb(0, 0, 255);

/// A renderer of its own, on a device that all tests share.
pub fn renderer() -> Renderer {
    static GPU: OnceLock<(wgpu::Device, wgpu::Queue)> = OnceLock::new();
    let (device, queue) = GPU.get_or_init(|| {
        let first = Renderer::headless().unwrap();
        (first.device().clone(), first.queue().clone())
    });
    Renderer::new(device, queue).unwrap()
}

pub struct Canvas {
    pub scene: Scene,
    pub camera: Camera,
    pub renderer: Renderer,
    pub size: UVec2,
    /// Of the last picture.
    pub stats: FrameStats,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        let size = UVec2::new(width, height);
        let camera = Camera::new(size.as_vec2());
        Self { scene: Scene::new(), camera, renderer: renderer(), size, stats: Default::default() }
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.scene.add(self.scene.root(), node)
    }

    pub fn draw(&mut self) -> Picture {
        let drawn = self.renderer.capture(&mut self.scene, &self.camera, self.size).unwrap();
        self.stats = drawn.1;
        drawn.0
    }
}

/// A small character, with each `from` in its file replaced by `to`.
pub fn puppet([from, to]: [&str; 2]) -> Armature {
    let (fixtures, folder) =
        (Path::new("../scene/formats/tests/formats/fixtures"), tempfile::tempdir().unwrap());
    let (text, copy) = (
        std::fs::read_to_string(fixtures.join("puppet_ske.json")).unwrap(),
        folder.path().join("ske.json"),
    );
    std::fs::write(&copy, text.replace(from, to)).unwrap();
    Armature::load(copy, [&Atlas::load(fixtures.join("puppet_tex.json")).unwrap()]).unwrap()
}

pub fn painted(size: impl Into<UVec2>, color: impl Fn(u32, u32) -> Color) -> Picture {
    let size = size.into();
    let pixels = (0..size.element_product()).map(|at| color(at % size.x, at / size.x));
    Picture::new(size, pixels.flat_map(Color::to_array).collect()).unwrap()
}

pub fn image(size: [u32; 2], color: impl Fn(u32, u32) -> Color) -> Image {
    Image::from_rgba("test image", size, painted(size, color).into_rgba()).unwrap()
}

/// A different colour for each texel.
pub fn pattern(x: u32, y: u32) -> Color {
    Color::rgb((x * 37 % 251) as u8, (y * 59 % 251) as u8, ((x + 3 * y) % 256) as u8)
}

/// SwiftShader moves each corner of a quad to the nearest 16th of a pixel, and other drivers to the nearest 256th.
pub fn has_coarse_corners() -> bool {
    renderer().device().adapter_info().name.contains("SwiftShader")
}

/// How far two pictures may differ that show the same thing on quads of different sizes.
pub fn corner_tolerance() -> u8 {
    if has_coarse_corners() { 12 } else { 2 }
}

fn distance(a: Color, b: Color) -> u8 {
    a.to_array().into_iter().zip(b.to_array()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[track_caller]
pub fn assert_pixel(picture: &Picture, [x, y]: [u32; 2], expected: Color, tolerance: u8) {
    let found = picture.pixel(x, y).unwrap();
    assert!(distance(found, expected) <= tolerance, "({x}, {y}) is {found}, not {expected}");
}

/// On failure it saves both pictures beside their difference, and says where.
#[track_caller]
pub fn assert_same(drawn: &Picture, expected: &Picture, tolerance: u8) {
    assert_eq!(drawn.size(), expected.size());
    let UVec2 { x: width, y: height } = drawn.size();
    let pair = |x, y| [drawn, expected].map(|picture| picture.pixel(x, y).unwrap());
    let differs = |x, y| distance(pair(x, y)[0], pair(x, y)[1]) > tolerance;
    let mut pixels = (0..width * height).map(|at| (at % width, at / width));
    let Some((x, y)) = pixels.find(|&(x, y)| differs(x, y)) else { return };
    let sheet = painted([3 * width, height], |x, y| match (x / width, x % width) {
        (2, x) if differs(x, y) => RED,
        (2, _) => Color::BLACK,
        (panel, x) => pair(x, y)[panel as usize],
    });
    let test = std::thread::current().name().unwrap_or("picture").replace("::", "-");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test + ".png");
    sheet.save_png(&path).unwrap();
    let [found, wanted] = pair(x, y);
    panic!(
        "({x}, {y}) is {found}, not {wanted}; drawn, expected and difference: {}",
        path.display()
    );
}
