//! Debug marks over some moving sprites, and a minimap whose camera mask chooses icons in their place.

use hitofude::window::Window;
use hitofude::{Camera, Color, Image, Node, Rect, Scene, Shape, Vec2};
use hitofude_assets::duel::BOX;

const WORLD: u32 = 1;
const ICONS: u32 = 2;
const GREEN: Color = Color::rgb(90, 255, 120);

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let parcel = Node::sprite(Image::decode(BOX.name, BOX.bytes)?).with_scale([0.6, 0.6]);
    let icon =
        Node::new(Shape::circle(40.0).with_fill(Color::rgb(255, 200, 70))).with_camera_mask(ICONS);
    let parcels = [1.0, 2.0, 3.0, 4.0_f32].map(|number| {
        let node = scene.add(scene.root(), parcel.clone());
        scene.add(node, icon.clone());
        (node, number)
    });
    let minimap = Camera::new([640.0, 360.0])
        .with_viewport(Rect::new(500.0, 10.0, 130.0, 80.0))
        .with_zoom(0.2)
        .with_background(Color::rgb(10, 14, 30))
        .with_mask(ICONS);

    let camera =
        Camera::new([640.0, 360.0]).with_background(Color::rgb(44, 52, 84)).with_mask(WORLD);
    let mut minimap = Some(minimap);
    Window::new("Debug drawing", [640, 360]).with_camera(camera).run(scene, |stage| {
        stage.extra_cameras.extend(minimap.take());
        let (scene, middle) = (&mut stage.scene, Vec2::new(290.0, 190.0));
        for (node, number) in parcels {
            let angle = number * (1.5 + 0.1 * scene.seconds() as f32);
            let place = middle + Vec2::from_angle(angle) * Vec2::new(210.0, 110.0);
            scene.node_mut(node).set_position(place);
            scene.debug().line(middle, place, Color::WHITE.with_alpha(120));
            scene.debug().rect(Rect::from_center(place, [44.0, 48.0]), GREEN);
            scene.debug().circle(place, 40.0, Color::rgb(255, 90, 90));
            scene.debug().text(place + Vec2::new(-30.0, 42.0), place.round(), GREEN);
        }
    })
}
