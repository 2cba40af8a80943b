//! Trails behind moving nodes, a rope that hangs from the pointer, and a flag whose vertices wave.

use hitofude::motion::rotate_by;
use hitofude::window::Window;
use hitofude::{Blend, Camera, Color, Image, Mesh, Node, Rope, Scene, Shape, Vec2, Vertex};
use hitofude_assets::duel::CABIN;

const FLAG_COLUMNS: u8 = 16;

fn flag_vertex(index: usize, seconds: f32) -> Vertex {
    let uv = Vec2::new((index / 2) as f32 / f32::from(FLAG_COLUMNS), (index % 2) as f32);
    let wave = (uv.x * 7.0 - seconds * 4.0).sin() * uv.x * 12.0;
    Vertex::new(uv * Vec2::new(170.0, 120.0) + Vec2::Y * wave, uv)
}

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    for (radius, speed, color) in
        [(130.0, 3.0, Color::rgb(255, 170, 60)), (75.0, -5.0, Color::rgb(90, 200, 255))]
    {
        let orbit = scene.add(root, Node::group().at(170.0, 180.0));
        scene.run(orbit, rotate_by(1.0, speed).forever());
        let trail = Rope::trail(0.8, 18.0).with_colors(color, color.with_alpha(0));
        let comet = scene.add(orbit, Node::new(trail).at(radius, 0.0).with_blend(Blend::Add));
        scene.add(comet, Node::new(Shape::circle(9.0).with_fill(Color::WHITE)));
    }

    let mut vertices =
        Vec::from_iter((0..2 * usize::from(FLAG_COLUMNS + 1)).map(|at| flag_vertex(at, 0.0)));
    let triangles = (0..2 * u32::from(FLAG_COLUMNS)).map(|at| [at, at + 1, at + 2]).collect();
    let flag = Mesh::new(vertices.clone(), triangles)?
        .with_image(&Image::decode(CABIN.name, CABIN.bytes)?);
    let flag = scene.add(root, Node::new(flag.with_antialias(true)).at(440.0, 200.0));

    let mut links = [Vec2::new(380.0, 20.0); 24];
    let rope = Rope::new(links, 7.0)
        .with_widths(7.0, 3.0)
        .with_colors(Color::rgb(230, 190, 130), Color::rgb(170, 90, 60));
    let rope = scene.add(root, Node::new(rope));

    let camera = Camera::new([640.0, 360.0]).with_background(Color::rgb(24, 30, 56));
    Window::new("Trails", [640, 360]).with_camera(camera).run(scene, |stage| {
        let seconds = stage.scene.seconds() as f32;
        vertices.iter_mut().enumerate().for_each(|(at, vertex)| *vertex = flag_vertex(at, seconds));
        stage.scene.node_mut(flag).set_vertices(&vertices);

        // Each link falls a little, and is then pulled back to its distance from the one before.
        links[0] =
            stage.input.pointer().unwrap_or(Vec2::new(400.0 + 70.0 * (3.0 * seconds).sin(), 20.0));
        for at in 1..links.len() {
            links[at] =
                links[at - 1] + (links[at] + Vec2::Y * 2.0 - links[at - 1]).clamp_length_max(8.0);
        }
        stage.scene.node_mut(rope).set_points(links);
    })
}
