//! A Tiled map with animated water. The arrow keys scroll it.

mod art;

use hitofude::window::{KeyCode, Window};
use hitofude::{Camera, Scene, TileMap, Vec2};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let map = TileMap::load_from(&art::files(), "meadow/meadow.tmx")?;
    scene.add_tile_map(root, &map);
    let bridge = map.objects().find(|object| object.name == "bridge");
    let camera = Camera::new([640.0, 360.0])
        .with_center(bridge.map_or(map.bounds().center(), |it| it.position));
    Window::new("Tile map", [640, 360]).with_camera(camera).run(scene, |stage| {
        let held = |key| f32::from(u8::from(stage.input.key_down(key)));
        let across = held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft);
        let way = Vec2::new(across, held(KeyCode::ArrowDown) - held(KeyCode::ArrowUp));
        stage.camera.set_center(stage.camera.center() + way * 5.0);
    })
}
