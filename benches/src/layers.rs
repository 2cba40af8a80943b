//! What layers, backdrops and a camera's effects cost.

use hitofude::{Camera, Color, Effect, Image, Node, NodeId, Scene, Vec2};
use hitofude_workloads::SCREEN;
use hitofude_workloads::worker::BoxError;

use crate::cases::{self, Case, Edits};
use crate::harness::RunOptions;

/// What the effects of a case are on.
#[derive(Clone, Copy)]
enum Place {
    Nothing,
    Camera,
    Layer,
    Backdrop,
}

/// What moves in each frame of a case with characters.
#[derive(Clone, Copy)]
enum Movers {
    Characters,
    Parts,
}

/// Returns the table.
pub(crate) fn measure(options: RunOptions) -> Result<String, BoxError> {
    let sprite = Node::sprite(Image::from_rgba("dot", [16, 16], [40, 90, 200, 255].repeat(256))?);
    let mut all = vec![screen("no effects", &sprite, Place::Nothing, Effect::blur(0.0))];
    for (name, place) in
        [("camera", Place::Camera), ("layer", Place::Layer), ("backdrop", Place::Backdrop)]
    {
        all.extend([4.0, 64.0].map(|blur| {
            screen(&format!("{name}, blur of {blur}"), &sprite, place, Effect::blur(blur))
        }));
    }
    let outline = Some(Effect::outline(2.0, Color::WHITE));
    all.extend([
        screen("camera, bloom of 16", &sprite, Place::Camera, Effect::bloom(0.5, 16.0, 1.0)),
        characters("100 characters move", &sprite, None, Movers::Characters),
        characters("the same with outlines", &sprite, outline.clone(), Movers::Characters),
        characters("their parts move", &sprite, outline, Movers::Parts),
    ]);
    let counted = "draws|layer passes|layer pixels";
    cases::measure(&all, (counted, |it| [it.draw_calls, it.layer_passes, it.layer_pixels]), options)
}

/// 1,000 sprites that move all over the screen.
fn screen(name: &str, sprite: &Node, place: Place, effect: Effect) -> Case {
    let sprite = sprite.clone();
    let build = move |scene: &mut Scene, camera: &mut Camera| {
        let (mut rng, effects, size) =
            (fastrand::Rng::with_seed(1), [effect.clone()], Vec2::from(SCREEN));
        let group = scene.add(scene.root(), Node::group());
        let sprites = (0..1000)
            .map(|_| add(scene, group, &sprite, Vec2::new(rng.f32(), rng.f32()) * size))
            .collect();
        match place {
            Place::Nothing => {}
            Place::Camera => _ = camera.set_effects(effects),
            Place::Layer => _ = scene.node_mut(group).set_layer(effects),
            Place::Backdrop => {
                _ = add(
                    scene,
                    scene.root(),
                    &Node::rect(size, Color::TRANSPARENT).with_backdrop(effects),
                    size / 2.0,
                )
            }
        }
        moving(sprites)
    };
    (name.to_owned(), Box::new(build))
}

/// 100 trees of 12 sprites, each with a layer if there is an `effect`.
fn characters(name: &str, sprite: &Node, effect: Option<Effect>, movers: Movers) -> Case {
    let (sprite, character) =
        (sprite.clone(), effect.into_iter().fold(Node::group(), |node, it| node.with_layer([it])));
    let build = move |scene: &mut Scene, _: &mut Camera| {
        let (mut characters, mut parts) = (Vec::new(), Vec::new());
        let cell = |at: u8, columns: u8| Vec2::new((at % columns).into(), (at / columns).into());
        for at in 0..100 {
            let added =
                add(scene, scene.root(), &character, cell(at, 10) * Vec2::new(120.0, 66.0) + 30.0);
            parts.extend((0..12).map(|part| add(scene, added.0, &sprite, cell(part, 3) * 10.0)));
            characters.push(added);
        }
        moving(if matches!(movers, Movers::Parts) { parts } else { characters })
    };
    (name.to_owned(), Box::new(build))
}

fn add(scene: &mut Scene, parent: NodeId, node: &Node, home: Vec2) -> (NodeId, Vec2) {
    (scene.add(parent, node.clone().with_position(home)), home)
}

fn moving(nodes: Vec<(NodeId, Vec2)>) -> Edits {
    Box::new(move |scene, share| {
        nodes
            .iter()
            .for_each(|&(id, home)| _ = scene.node_mut(id).set_position(home + 16.0 * share))
    })
}
