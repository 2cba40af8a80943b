//! Snowfield's six screens: the plain, its trees and walls, and its lanterns.

use fastrand::Rng;
use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::{duel, snowfield};
use hitofude_shooter_sim::{Cover, Mode};

use super::santa::FEET;
use super::sky::HORIZON;
use super::{Art, pixels, wave};

/// Their feet, in the plane of the Santas' centres.
#[rustfmt::skip]
const LANTERNS: [(f32, f32); 14] = [
    (330.0, 250.0), (640.0, 420.0), (1160.0, 440.0), (1560.0, 230.0), (1950.0, 330.0),
    (2330.0, 470.0), (2560.0, 190.0), (2880.0, 330.0), (3200.0, 480.0), (3440.0, 200.0),
    (3820.0, 440.0), (4260.0, 230.0), (4820.0, 340.0), (5420.0, 420.0),
];

pub struct Snowfield {
    /// The ground, and what stands among the Santas.
    parts: Vec<NodeId>,
    pools: NodeId,
}

impl Snowfield {
    /// `actors` is sorted by y.
    pub fn new(
        scene: &mut Scene,
        art: &mut Art,
        world: NodeId,
        actors: NodeId,
    ) -> Result<Self, Error> {
        let (ground, mut rng) =
            (scene.add(world, Node::group().named("snowfield")), Rng::with_seed(5));
        let (plain, width) = (
            art.sprite(snowfield::PLAIN)?.with_anchor([0.0, 0.0]),
            pixels(Mode::Snowfield.field()).x,
        );
        for index in 0..(width / plain.size().x).ceil() as u8 {
            let x = f32::from(index) * plain.size().x;
            scene.add(
                ground,
                Node::sprite(plain.clone().with_flip(rng.bool(), false)).at(x, HORIZON - 4.0),
            );
        }
        let (tree, mut x) = (art.sprite(duel::TREE)?.with_anchor([0.5, 0.95]), 20.0);
        while x < width {
            let nearness = rng.f32();
            let tree = Node::sprite(tree.clone()).at(x, HORIZON + 14.0 + 12.0 * nearness);
            let size = Vec2::splat(0.45 + 0.25 * nearness);
            scene.add(ground, tree.with_scale(size).with_tint(Color::rgb(150, 160, 215)));
            x += 30.0 + 170.0 * rng.f32() * rng.f32();
        }

        let (mut parts, pools) = (vec![ground], scene.add(ground, Node::group().named("pools")));
        for obstacle in Mode::Snowfield.obstacles() {
            let node = scene.add(actors, Node::group().with_position(pixels(obstacle.position)));
            let picture = match obstacle.cover {
                Cover::Tree => {
                    Node::sprite(tree.clone()).at(0.0, FEET + 14.0).with_scale([1.45; 2])
                }
                Cover::Wall => Node::sprite(art.sprite(snowfield::WALL)?).at(0.0, FEET - 22.0),
            };
            scene.add(node, picture);
            parts.push(node);
        }
        for (x, y) in LANTERNS {
            scene.add(pools, art.light([420.0, 230.0], Color::rgb(120, 78, 8))?.at(x, y + FEET));
            let node = scene.add(actors, Node::group().named("lantern").at(x, y));
            scene.add(node, Node::sprite(art.sprite(snowfield::LANTERN)?).at(0.0, FEET - 50.0));
            scene.add(node, art.light([110.0; 2], Color::rgb(190, 130, 30))?.at(0.0, FEET - 79.0));
            parts.push(node);
        }
        Ok(Self { parts, pools })
    }

    pub fn show(&self, scene: &mut Scene, visible: bool, now: f64) {
        self.parts.iter().for_each(|&part| _ = scene.node_mut(part).set_visible(visible));
        scene.node_mut(self.pools).set_opacity(0.9 + 0.06 * wave(now, 1.3) + 0.04 * wave(now, 3.1));
    }
}
