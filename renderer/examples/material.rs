//! A shader that makes a sprite wave, more as the pointer goes right.

use hitofude::window::Window;
use hitofude::{Image, Material, Node, Scene};
use hitofude_assets::duel::TREE;

const WAVE: &str = "
fn material(in: Fragment) -> vec4f {
    let shift = parameters.depth * sin(in.uv.y * 12.0 + in.time * 4.0);
    return sample(in, in.uv + vec2f(shift, 0.0)) * in.tint;
}";

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let wave = Material::new("wave", WAVE);
    let tree =
        scene.add(root, Node::sprite(Image::decode(TREE.name, TREE.bytes)?).at(320.0, 180.0));
    Window::new("Material", [640, 360]).run(scene, |stage| {
        let depth = stage.input.pointer().map_or(0.05, |pointer| pointer.x / 5000.0);
        stage.scene.node_mut(tree).set_material(wave.with_parameter("depth", depth));
    })
}
