//! Four materials: a wave, a dissolve, an outline and a palette swap. Each takes one draw call, however
//! many sprites have it and whatever their parameters.

use hitofude::window::Window;
use hitofude::{Camera, Color, Filter, Image, Material, Node, Scene};
use hitofude_assets::duel::{HEAD, TREE};

/// Three rows of four colours, from dark to light.
const PALETTES: [[u32; 4]; 3] = [
    [0x0f380f, 0x306230, 0x8bac0f, 0xd0e080],
    [0x200820, 0x902040, 0xf08030, 0xffe8a0],
    [0x081038, 0x2048a0, 0x50b0e8, 0xf0ffff],
];

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let tree = Node::sprite(Image::decode(TREE.name, TREE.bytes)?).with_scale([0.75, 0.75]);
    let head = Node::sprite(Image::decode(HEAD.name, HEAD.bytes)?);

    let wave = Material::new("wave", include_str!("wave.wgsl")).with_parameter("depth", 0.05);
    scene.add(root, tree.clone().at(80.0, 100.0).with_material(wave));

    let noise = (0..144).flat_map(|_| [fastrand::u8(..), 0, 0, 255]).collect();
    let dissolve = Material::new("dissolve", include_str!("dissolve.wgsl"))
        .with_image("noise", &Image::from_rgba("noise", [12, 12], noise)?, Filter::Linear)
        .with_parameter("ember", Color::rgb(255, 150, 40))
        .with_parameter("amount", 0.0);
    let burning = [240.0, 400.0, 560.0]
        .map(|x| scene.add(root, tree.clone().at(x, 100.0).with_material(dissolve.clone())));

    // The group shows nothing itself, and its children inherit its material.
    let outline = Material::new("outline", include_str!("outline.wgsl"))
        .with_parameter("color", Color::rgb(255, 220, 60))
        .with_parameter("width", 4.0)
        .with_padding(5.0)
        .with_inherited(true);
    let chosen = scene.add(root, Node::group().at(70.0, 270.0).with_material(outline));
    scene.add(chosen, head.clone());
    scene.add(chosen, head.clone().at(110.0, 0.0).with_rotation(0.3));

    let colors = PALETTES.as_flattened().iter().flat_map(|rgb| (rgb << 8 | 255).to_be_bytes());
    let palettes = Image::from_rgba("palettes", [4, 3], colors.collect())?;
    let swap = Material::new("palette swap", include_str!("palette_swap.wgsl")).with_image(
        "palettes",
        &palettes,
        Filter::Nearest,
    );
    for row in [0.0, 1.0, 2.0] {
        scene.add(
            root,
            head.clone()
                .at(340.0 + 110.0 * row, 270.0)
                .with_material(swap.with_parameter("row", row)),
        );
    }

    let camera = Camera::new([640.0, 360.0]).with_background(Color::rgb(30, 40, 70));
    Window::new("Materials", [640, 360]).with_camera(camera).run(scene, |stage| {
        for (node, lead) in burning.into_iter().zip([0.0, 0.8, 1.6]) {
            let amount = 0.5 - 0.5 * (stage.scene.seconds() + lead).cos();
            stage.scene.node_mut(node).set_parameter("amount", amount as f32);
        }
    })
}
