//! Snowfield's six screens: the plain, its trees and walls, and its lanterns.

use fastrand::Rng;
use hitofude::{Color, Error, Node, NodeId, Occluder, Scene, Vec2};
use hitofude_assets::{duel, snowfield};
use hitofude_shooter_sim::{Mode, ObstacleKind};

use super::art::Art;
use super::lanterns::{self, Lanterns};
use super::layout::{FEET, HORIZON};

pub struct Snowfield {
    /// The ground and the obstacles. They have no common parent to hide, because the obstacles are
    /// y-sorted with the Santas.
    parts: Vec<NodeId>,
    lanterns: Lanterns,
}

impl Snowfield {
    /// Adds the ground under `world`, and the obstacles under `actors`, which must be y-sorted.
    pub fn new(
        scene: &mut Scene,
        art: &mut Art,
        world: NodeId,
        actors: NodeId,
    ) -> Result<Self, Error> {
        let (ground, mut rng) =
            (scene.add(world, Node::group().named("snowfield")), Rng::with_seed(5));
        let (sanitize, width) = (
            art.sprite(snowfield::PLAIN)?.with_anchor([0.0, 0.0]),
            Mode::Snowfield.field_size().to_pixels()[0],
        );
        for index in 0..(width / sanitize.size().x).ceil() as u8 {
            let x = f32::from(index) * sanitize.size().x;
            scene.add(
                ground,
                Node::sprite(sanitize.clone().with_flip(rng.bool(), false))
                    .at(x, HORIZON - 4.0)
                    .with_lit(true),
            );
        }
        let (tree, mut x) = (art.sprite(duel::TREE)?.with_anchor([0.5, 0.95]), 20.0);
        while x < width {
            let nearness = rng.f32();
            let tree = Node::sprite(tree.clone()).at(x, HORIZON + 14.0 + 12.0 * nearness);
            let size = Vec2::splat(0.45 + 0.25 * nearness);
            scene.add(ground, tree.with_scale(size).with_tint(Color::rgb(104, 114, 176)));
            x += 30.0 + 170.0 * rng.f32() * rng.f32();
        }

        let mut parts = vec![ground];
        for obstacle in Mode::Snowfield.obstacles() {
            let position = Vec2::from(obstacle.position.to_pixels());
            let node = scene.add(
                actors,
                Node::group().with_position(position).with_tint(lanterns::tint_at(position)),
            );
            let (picture, base) = match obstacle.kind {
                ObstacleKind::Tree => (
                    Node::sprite(tree.clone()).at(0.0, FEET + 14.0).with_scale([1.45; 2]),
                    lanterns::ellipse_occluder([27.0, 12.0], FEET + 10.0)?,
                ),
                ObstacleKind::Wall => (
                    Node::sprite(art.sprite(snowfield::WALL)?).at(0.0, FEET - 22.0),
                    Node::group().at(0.0, FEET + 2.0).with_occluder(Occluder::rect([42.0, 104.0])?),
                ),
            };
            scene.add(node, picture);
            scene.add(node, base);
            parts.push(node);
        }
        Ok(Self { parts, lanterns: Lanterns::new(scene, art, actors)? })
    }

    pub fn show(&self, scene: &mut Scene, visible: bool, now: f64) {
        self.parts.iter().for_each(|&part| _ = scene.node_mut(part).set_visible(visible));
        self.lanterns.show(scene, visible, now);
    }
}
