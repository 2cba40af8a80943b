//! The flash, the sparks and the "+10" of a hit.

use std::f32::consts::TAU;

use hitofude::{Blend, Color, Error, Node, NodeId, Scene, Sprite, Vec2};
use hitofude_assets::duel;

use super::art::{art, cells};

const SECONDS: f32 = 0.7;
const SPARKS: u8 = 10;

struct Burst {
    root: NodeId,
    sparks: NodeId,
    points: NodeId,
    started: f64,
}

pub struct Bursts {
    parent: NodeId,
    glow: Sprite,
    sparkle: Sprite,
    plus_ten: [Sprite; 3],
    live: Vec<Burst>,
}

impl Bursts {
    pub fn new(parent: NodeId) -> Result<Self, Error> {
        let [zero, one, .., plus] = cells::<11>(duel::DIGITS)?;
        let (glow, sparkle) = (art(duel::GLOW)?, art(duel::SPARKLE)?);
        Ok(Self { parent, glow, sparkle, plus_ten: [plus, one, zero], live: Vec::new() })
    }

    pub fn start(&mut self, scene: &mut Scene, position: Vec2, color: Color, now: f64) {
        let gold = Color::rgb(255, 196, 64);
        let root = scene.add(self.parent, Node::group().with_position(position));
        let sparks = scene.add(root, Node::group());
        let flash = Node::sprite(self.glow.clone()).with_scale([2.0, 2.0]).with_tint(gold);
        scene.add(sparks, flash.with_blend(Blend::Add));
        for index in 0..SPARKS {
            let (tint, reach) = if index % 2 == 0 { (gold, 60.0) } else { (color, 42.0) };
            let offset = Vec2::from_angle(TAU * f32::from(index) / f32::from(SPARKS)) * reach;
            scene.add(
                sparks,
                Node::sprite(self.sparkle.clone()).with_position(offset).with_tint(tint),
            );
        }
        let points = scene.add(root, Node::group().with_scale([0.8, 0.8]).with_tint(gold));
        for (sprite, x) in self.plus_ten.iter().zip([-22.0, 0.0, 21.0]) {
            scene.add(points, Node::sprite(sprite.clone()).at(x, 0.0));
        }
        self.live.push(Burst { root, sparks, points, started: now });
    }

    pub fn show(&mut self, scene: &mut Scene, now: f64) {
        self.live.retain(|burst| {
            let age = ((now - burst.started) as f32 / SECONDS).max(0.0);
            let spread = 1.0 - (1.0 - age).powi(3);
            scene.node_mut(burst.root).set_opacity(2.0 - 2.0 * age);
            scene.node_mut(burst.sparks).set_scale(Vec2::splat(0.3 + spread)).set_rotation(age);
            scene.node_mut(burst.points).set_position([0.0, -20.0 - 50.0 * spread]);
            age < 1.0 || !scene.remove(burst.root)
        });
    }
}
