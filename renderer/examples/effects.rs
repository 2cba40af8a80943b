//! Each effect, on a layer that holds a tree and a gift. Space opens a menu over a blurred backdrop, and Enter
//! plays a transition of the whole picture.

use hitofude::motion::{Action, Ease, fade_to, layer_parameter_to, move_by, sequence};
use hitofude::window::{KeyCode, Window};
use hitofude::{
    Camera, Color, Effect, Error, Image, Material, Node, NodeId, Parameter, Scene, Shape,
};
use hitofude_assets::duel::{BOX, TREE};

const SEPIA: [[f32; 5]; 4] = [
    [0.45, 0.8, 0.2, 0.0, 0.05],
    [0.35, 0.65, 0.15, 0.0, 0.0],
    [0.25, 0.45, 0.1, 0.0, 0.0],
    [0.0, 0.0, 0.0, 1.0, 0.0],
];

/// It moves red one way and blue the other.
const FRINGES: &str = "fn material(in: Fragment) -> vec4f {
    let by = vec2(parameters.by / in.size.x, 0.0);
    let red = sample(in, in.uv + by);
    let blue = sample(in, in.uv - by);
    return vec4(red.r, in.color.g, blue.b, max(in.color.a, max(red.a, blue.a)));
}";

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let tree = Node::sprite(Image::decode(TREE.name, TREE.bytes)?).with_scale([0.5, 0.5]);
    let gift =
        Node::sprite(Image::decode(BOX.name, BOX.bytes)?).at(22.0, 30.0).with_scale([0.6, 0.6]);
    for ((title, effects, action), at) in samples()?.into_iter().zip(0_u8..) {
        let [x, y] = [90.0 + 155.0 * f32::from(at % 5), 85.0 + 170.0 * f32::from(at / 5)];
        let layer = scene.add(scene.root(), Node::group().at(x, y).with_layer(effects));
        scene.add(layer, tree.clone());
        scene.add(layer, gift.clone());
        scene.run(layer, action.forever());
        scene.add(scene.root(), Node::text(title, 15.0).at(x, y + 78.0));
    }
    let menu = add_menu(&mut scene);

    let camera = Camera::new([800.0, 540.0]).with_background(Color::rgb(52, 64, 104));
    let (mut is_open, mut started) = (false, f64::NEG_INFINITY);
    Window::new("Effects", [800, 540]).with_camera(camera).run(scene, |stage| {
        if stage.input.key_pressed(KeyCode::Space) {
            is_open = !is_open;
            stage.scene.stop_actions(menu);
            stage.scene.run(menu, fade_to(0.3, is_open.into()));
        }
        if stage.input.key_pressed(KeyCode::Enter) {
            started = stage.scene.seconds();
        }
        // The picture is gone after a second, and back after two.
        let progress = 1.0 - (stage.scene.seconds() - started - 1.0).abs() as f32;
        let transition =
            [Effect::pixelate(24.0 * progress), Effect::wipe(progress, [1.0, 0.4], 0.3)];
        stage.camera.set_effects(transition.into_iter().filter(|_| progress > 0.0));
    })
}

/// A title, with its effects and what to play on its layer.
type Sample = (&'static str, Vec<Effect>, Action);

fn samples() -> Result<[Sample; 15], Error> {
    let (gold, dusk) = (Color::rgb(255, 210, 70), Color::rgb(8, 8, 24));
    let swing = |name, from: Parameter, to: Parameter| {
        sequence(
            [to, from].map(|value| layer_parameter_to(1.5, 0, name, value).ease(Ease::SineInOut)),
        )
    };
    let between = |name, from: f32, to: f32| swing(name, from.into(), to.into());
    let bob = || sequence([-8.0, 8.0].map(|by| move_by(1.0, [0.0, by]).ease(Ease::SineInOut)));
    let drift = sequence([
        layer_parameter_to(1.0, 0, "offset", [0.0, 32.0]),
        layer_parameter_to(0.0, 0, "offset", [0.0, 0.0]),
    ]);
    let fringes = Material::new("fringes", FRINGES).with_parameter("by", 1.0).with_padding(6.0);
    Ok([
        ("fades as one", vec![], sequence([fade_to(1.5, 0.2), fade_to(1.5, 1.0)])),
        ("blur", vec![Effect::blur(1.0)], between("blur", 1.0, 6.0)),
        ("shadow", vec![Effect::shadow([8.0, 8.0], 3.0, dusk)], bob()),
        ("glow", vec![Effect::shadow([0.0, 0.0], 8.0, gold)], between("blur", 4.0, 10.0)),
        ("outline", vec![Effect::outline(3.0, gold)], bob()),
        ("bloom", vec![Effect::bloom(0.5, 7.0, 1.0)], between("intensity", 0.5, 2.5)),
        ("colour matrix", vec![Effect::color_matrix(SEPIA)], between("amount", 0.5, 1.0)),
        ("lookup table", vec![Effect::lookup(&night_table()?)?], between("amount", 0.5, 1.0)),
        ("pixelate", vec![Effect::pixelate(3.0)], between("size", 3.0, 9.0)),
        ("vignette", vec![Effect::vignette(0.1, 0.6, dusk)], between("radius", 0.4, 0.0)),
        ("displacement", vec![Effect::displacement(&ripples()?, [5.0, 0.0])], drift),
        ("wipe", vec![Effect::wipe(0.0, [1.0, 1.0], 0.15)], between("progress", 0.0, 0.8)),
        ("dissolve", vec![Effect::dissolve(0.0, 4.0)], between("progress", 0.0, 0.8)),
        ("your own WGSL", vec![Effect::material(fringes)], between("by", 1.0, 5.0)),
        (
            "three in a row",
            vec![
                Effect::outline(3.0, Color::WHITE),
                Effect::outline(2.0, dusk),
                Effect::shadow([0.0, 6.0], 5.0, dusk),
            ],
            bob(),
        ),
    ])
}

/// A lookup table of 8 × 8 × 8 that turns colours towards violet.
fn night_table() -> Result<Image, Error> {
    let entries = (0..512_u32).flat_map(|at| {
        let [red, green, blue] = [at % 8, at / 64, at / 8 % 8];
        [18 * red + 14 * green, 10 * green + 10 * blue, 60 + 10 * blue + 17 * green, 255]
            .map(|it| it as u8)
    });
    Image::from_rgba("night", [64, 8], entries.collect())
}

/// A displacement map of one wave, from top to bottom.
fn ripples() -> Result<Image, Error> {
    let wave = |row: u8| 128.0 + 127.0 * (f32::from(row) / 32.0 * std::f32::consts::TAU).sin();
    Image::from_rgba(
        "ripples",
        [1, 32],
        (0..32).flat_map(|row| [wave(row) as u8, 128, 0, 255]).collect(),
    )
}

fn add_menu(scene: &mut Scene) -> NodeId {
    let glass =
        Shape::rect([420.0, 260.0]).with_radius(24.0).with_fill(Color::WHITE.with_alpha(30));
    let menu = Node::new(glass).at(400.0, 260.0).with_backdrop([Effect::blur(10.0)]);
    let menu = scene.add(scene.root(), menu.with_opacity(0.0));
    scene.add(menu, Node::text("Paused", 48.0));
    menu
}
