//! A textured mesh with vertex colours, a polygon and a line.

use hitofude::window::Window;
use hitofude::{Color, Image, Mesh, Node, Scene, Vec2, Vertex};
use hitofude_assets::duel::CABIN;

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let vertices = vec![
        Vertex::new([60.0, 90.0], [0.0, 0.0]),
        Vertex::new([290.0, 50.0], [1.0, 0.0]),
        Vertex::new([30.0, 250.0], [0.0, 1.0]).with_color(Color::rgb(80, 120, 255)),
        Vertex::new([280.0, 230.0], [1.0, 1.0]),
    ];
    let cabin = Mesh::new(vertices, vec![[0, 1, 2], [2, 1, 3]])?;
    scene.add(root, Node::new(cabin.with_image(&Image::decode(CABIN.name, CABIN.bytes)?)));

    let corners =
        (0..6_u8).map(|corner| Vec2::from_angle(f32::from(corner) * 60_f32.to_radians()) * 80.0);
    scene.add(root, Node::new(Mesh::polygon(corners, Color::rgb(60, 170, 130))?).at(470.0, 140.0));
    let zigzag = (0..12_u8).map(|step| [f32::from(step) * 50.0, f32::from(step % 2) * 30.0]);
    scene.add(
        root,
        Node::new(Mesh::line(zigzag, 8.0, Color::rgba(255, 200, 80, 200))?).at(45.0, 290.0),
    );
    Window::new("Meshes", [640, 360]).run(scene, |_| {})
}
