//! What it costs to change flashes, materials, shapes, trails and debug marks in every frame.

use hitofude::{
    Blend, Camera, Color, Image, Material, Node, NodeId, Rope, Scene, Shape, Stroke, Vec2,
};
use hitofude_workloads::SCREEN;
use hitofude_workloads::worker::BoxError;

use crate::cases::{self, Case, Edits};
use crate::harness::RunOptions;

/// Each thing is this many pixels across.
const SIDE: f32 = 16.0;

const DIM: &str = "fn material(in: Fragment) -> vec4f { return in.color * parameters.by; }";
const STAR: &str = "M0-8 4.7 6.5-7.6-2.5H7.6L-4.7 6.5Z";

/// Edits one thing. It gets its node, its home, and a share from 0 to 1 that changes in every frame.
type Edit = fn(&mut Scene, NodeId, Vec2, f32);

/// A name, the number of things, the node of each if it has one, and its edit.
type Crowd = (&'static str, u32, Option<Node>, Edit);

fn crowds() -> Result<[Crowd; 12], BoxError> {
    let sprite = Node::sprite(Image::from_rgba("dot", [16, 16], [40, 90, 200, 160].repeat(256))?);
    let shape = |shape: Shape| Some(Node::new(shape.with_fill(Color::WHITE)));
    let arc = Shape::circle(SIDE / 2.0).with_stroke(Stroke::new(2.0, Color::WHITE));
    let moves: Edit =
        |scene, id, home, share| _ = scene.node_mut(id).set_position(home + share * SIDE);
    fn fade(share: f32) -> Color {
        Color::WHITE.with_alpha(1 + (share * 254.0) as u8)
    }
    Ok([
        ("5,000 sprites move", 5000, Some(sprite.clone()), moves),
        ("5,000 debug circles", 5000, None, |scene, _, home, share| {
            scene.debug().circle(home + share * SIDE, SIDE / 2.0, Color::WHITE);
        }),
        ("5,000 tints change", 5000, Some(sprite.clone()), |scene, id, _, share| {
            _ = scene.node_mut(id).set_tint(fade(share))
        }),
        ("5,000 flashes change", 5000, Some(sprite.clone()), |scene, id, _, share| {
            _ = scene.node_mut(id).set_flash(fade(share))
        }),
        (
            "5,000 multiplying sprites move",
            5000,
            Some(sprite.clone().with_blend(Blend::Multiply)),
            moves,
        ),
        (
            "5,000 materials' parameters change",
            5000,
            Some(sprite.with_material(Material::new("dim", DIM).with_parameter("by", 1.0))),
            |scene, id, _, share| _ = scene.node_mut(id).set_parameter("by", share),
        ),
        ("5,000 circles move", 5000, shape(Shape::circle(SIDE / 2.0)), moves),
        ("5,000 stars move", 5000, shape(Shape::path(STAR)?), moves),
        (
            "5,000 rounded boxes resize",
            5000,
            shape(Shape::rect([SIDE; 2]).with_radius(4.0)),
            |scene, id, _, share| {
                scene.node_mut(id).set_size([SIDE * (0.5 + share), SIDE]);
            },
        ),
        ("5,000 arcs sweep", 5000, Some(Node::new(arc)), |scene, id, _, share| {
            _ = scene.node_mut(id).set_fill_amount(share)
        }),
        (
            "100 trails move",
            100,
            Some(Node::new(Rope::trail(0.5, 8.0))),
            |scene, id, home, share| {
                scene
                    .node_mut(id)
                    .set_position(home + Vec2::from_angle(share * std::f32::consts::TAU) * 40.0);
            },
        ),
        (
            "100 ropes of 32 points bend",
            100,
            Some(Node::new(Rope::new([Vec2::ZERO], 4.0))),
            |scene, id, _, share| {
                scene.node_mut(id).set_points(
                    (0..32_u8).map(f32::from).map(|at| [4.0 * at, share * at * at / 20.0]),
                );
            },
        ),
    ])
}

/// Returns the table.
pub(crate) fn measure(options: RunOptions) -> Result<String, BoxError> {
    cases::measure(
        &crowds()?.map(case_of),
        ("draws|bytes", |it| [it.draw_calls, it.bytes_uploaded]),
        options,
    )
}

fn case_of((name, count, node, edit): Crowd) -> Case {
    let build = move |scene: &mut Scene, _: &mut Camera| -> Edits {
        let (mut rng, root) = (fastrand::Rng::with_seed(1), scene.root());
        let things = Vec::from_iter((0..count).map(|_| {
            let home = Vec2::new(rng.f32(), rng.f32()) * Vec2::from(SCREEN);
            (node.clone().map_or(root, |node| scene.add(root, node.with_position(home))), home)
        }));
        Box::new(move |scene, share| {
            things.iter().for_each(|&(id, home)| edit(scene, id, home, share))
        })
    };
    (name.to_owned(), Box::new(build))
}
