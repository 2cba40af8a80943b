//! A generated world to dig and build in, by torchlight and in one draw.
//!
//! A and D walk, and Space jumps. The left button digs and the right one builds. T puts up or takes down a torch, and the wheel zooms.

mod art;
mod world;

use std::collections::HashMap;

use hitofude::window::{KeyCode, MouseButton, Window};
use hitofude::{
    Camera, Color, Filter, IVec2, Light, LightShape, Node, NodeId, Rect, Scene, Tile, TileLayer,
    Vec2,
};

const BODY: Vec2 = Vec2::new(6.0, 13.0);

struct Miner {
    position: Vec2,
    fall: f32,
}

impl Miner {
    /// Moves unless a tile is in the way, and says whether it moved.
    fn shift(&mut self, ground: &TileLayer, by: Vec2) -> bool {
        let to = self.position + by;
        let is_free =
            ground.cells_in(Rect { min: to - BODY / 2.0, max: to + BODY / 2.0 }).next().is_none();
        self.position = if is_free { to } else { self.position };
        is_free
    }

    fn step(&mut self, ground: &TileLayer, walk: f32, jumps: bool) {
        self.shift(ground, Vec2::X * walk);
        self.fall = (self.fall + 0.15).min(4.0);
        if !self.shift(ground, Vec2::Y * self.fall) {
            self.fall = if jumps && self.fall > 0.0 { -2.8 } else { 0.0 };
        }
    }
}

/// A torch is an animated tile, and a light that is a child of its layer.
struct Torches {
    layer: NodeId,
    lights: HashMap<IVec2, NodeId>,
}

impl Torches {
    fn toggle(&mut self, scene: &mut Scene, cell: IVec2) {
        let old = self.lights.remove(&cell).map(|light| scene.remove(light));
        scene.node_mut(self.layer).set_tile(cell, old.is_none().then(|| Tile::new(art::TORCH)));
        if let Some(center) =
            scene.node(self.layer).and_then(|it| it.cell_center(cell)).filter(|_| old.is_none())
        {
            let light =
                Light::new(LightShape::Disc(1.5), 110.0).with_color(Color::rgb(255, 190, 110));
            let node = Node::group().with_light(light.with_intensity(1.5)).with_position(center);
            self.lights.insert(cell, scene.add(self.layer, node));
        }
    }
}

fn main() -> Result<(), hitofude::RenderError> {
    let world = world::generate(&art::tileset()?)?;
    let mut scene = Scene::new();
    let root = scene.root();
    scene.set_default_filter(Filter::Nearest);
    scene.set_ambient(Color::rgb(70, 74, 110));
    let flames = TileLayer::new(world.ground.tileset(), world.ground.grid());
    scene.add(root, Node::new(world.walls));
    let ground = scene.add(root, Node::new(world.ground).with_tile_shadows(3.5));
    let mut torches = Torches {
        layer: scene.add(root, Node::new(flames).with_lit(false)),
        lights: HashMap::new(),
    };
    world.torches.into_iter().for_each(|cell| torches.toggle(&mut scene, cell));

    let start = IVec2::new(world::SIZE.x / 2, world::surface(world::SIZE.x / 2) - 4);
    let mut miner = Miner { position: start.as_vec2() * art::SIDE as f32, fall: 0.0 };
    let lamp = Light::new(LightShape::Disc(2.0), 90.0);
    let body = scene.add(root, Node::rect(BODY, Color::rgb(250, 220, 90)).with_light(lamp));

    let camera =
        Camera::new([960.0, 540.0]).with_zoom(2.0).with_background(Color::rgb(110, 130, 200));
    Window::new("Sandbox", [960, 540]).with_camera(camera).with_interpolation(true).run(
        scene,
        |stage| {
            let (input, Some(node)) = (&stage.input, stage.scene.node(ground)) else { return };
            let walk = f32::from(
                i8::from(input.key_down(KeyCode::KeyD)) - i8::from(input.key_down(KeyCode::KeyA)),
            );
            node.tiles().inspect(|tiles| miner.step(tiles, walk, input.key_down(KeyCode::Space)));
            let pointed = input.pointer().map(|it| stage.camera.screen_to_world(it));
            if let Some((point, cell)) = pointed.and_then(|it| Some((it, node.cell_at(it)?))) {
                let is_empty = node.tiles().is_some_and(|it| it.get(cell).is_none());
                if input.button_down(MouseButton::Left) {
                    stage.scene.node_mut(ground).set_terrain(cell, None);
                } else if input.button_down(MouseButton::Right)
                    && is_empty
                    && point.distance(miner.position) > 18.0
                {
                    stage.scene.node_mut(ground).set_tile(cell, Tile::new(art::BRICK));
                } else if input.key_pressed(KeyCode::KeyT) && is_empty {
                    torches.toggle(&mut stage.scene, cell);
                }
            }
            stage.scene.node_mut(body).set_position(miner.position);
            let zoom = (stage.camera.zoom() * 1.1_f32.powf(input.scroll().y)).clamp(0.1, 6.0);
            stage.camera.set_zoom(zoom).set_center(miner.position + Vec2::Y * 70.0 / zoom);
        },
    )
}
