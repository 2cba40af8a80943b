//! The small enemies, and the hearts that they drop.

use std::f32::consts::TAU;

use fastrand::Rng;
use hitofude::motion::{delay, flash, remove, scale_to};
use hitofude::{Color, NodeId, Scene, Vec2};

use crate::art::{Art, GOLD, RED};
use crate::effects;
use crate::hero::{Hero, MAX_HEALTH, Swing};
use crate::level::{self, Body};

const SIGHT: f32 = 84.0;
const SPACING: f32 = 15.0;

struct Enemy {
    body: Body,
    speed: f32,
    home: Vec2,
}

pub struct Horde {
    actors: NodeId,
    enemies: Vec<Enemy>,
    hearts: Vec<(NodeId, Vec2)>,
    random: Rng,
    pub slain: u32,
}

impl Horde {
    pub fn new(scene: &mut Scene, actors: NodeId, art: &Art) -> Self {
        let mut enemies = Vec::new();
        for nest in art.map.objects().filter(|object| object.class == "Nest") {
            let kind = nest.property("kind").unwrap_or_default();
            let count = nest.value("count").and_then(|it| it.as_i64()).unwrap_or_default();
            let (health, speed) = match kind {
                "Bat" => (8, 52.0),
                "Toadstool" => (24, 24.0),
                _ => (14, 32.0),
            };
            // A sunflower's spiral spreads the nest evenly.
            let spiral = (0..200).map(|n| n as f32);
            let places = spiral.map(|n| Vec2::from_angle(0.382 * TAU * n) * 12.0 * n.sqrt());
            let places = places.map(|it| nest.position + it).filter(|&it| level::is_free(art, it));
            for home in places.take(count as usize) {
                if let Some(node) = level::add_creature(scene, actors, art, kind, home) {
                    scene.add(node, level::map_dot(12.0, RED));
                    enemies.push(Enemy { body: Body::new(node, home, health), speed, home });
                }
            }
        }
        Self { actors, enemies, hearts: Vec::new(), random: Rng::with_seed(1), slain: 0 }
    }

    pub fn update(&mut self, scene: &mut Scene, art: &Art, hero: &mut Hero, seconds: f32) {
        let target = hero.body.position;
        let positions = self.enemies.iter().map(|enemy| enemy.body.position);
        let chasers: Vec<_> = positions.filter(|it| it.distance(target) < SIGHT).collect();
        for Enemy { body, speed, home } in &mut self.enemies {
            let (position, distance) = (body.position, body.position.distance(target));
            let heading = if distance < SIGHT {
                let near = chasers.iter().filter(|it| it.distance(position) < SPACING);
                let apart: Vec2 = near.map(|&it| (position - it).normalize_or_zero()).sum();
                (target - position).normalize_or_zero() + apart
            } else {
                let stroll = Vec2::from_angle(0.7 * scene.seconds() as f32 + home.x);
                ((*home + 10.0 * stroll - position) / 20.0).clamp_length_max(0.5)
            };
            body.walk(scene, art, heading.clamp_length_max(1.0) * *speed, seconds);
            if distance < 9.0 {
                hero.hurt(scene, 1, position);
            }
        }
        let is_alive = hero.body.health > 0;
        for (node, _) in
            self.hearts.extract_if(.., |(_, it)| is_alive && it.distance(target) < 14.0)
        {
            hero.body.health = MAX_HEALTH.min(hero.body.health + 2);
            scene.remove(node);
        }
    }

    pub fn strike(&mut self, scene: &mut Scene, art: &Art, swing: Swing) {
        for Enemy { body, .. } in &mut self.enemies {
            let Some(push) = swing.push(body.position, 6.0) else { continue };
            let damage = self.random.i32(7..=15);
            body.health -= damage;
            body.knockback = 220.0 * push;
            scene.run(body.node, flash(0.3, Color::WHITE));
            let color = if damage > 12 { GOLD } else { Color::WHITE };
            effects::number(scene, body.position, damage, color);
        }
        for Enemy { body, .. } in self.enemies.extract_if(.., |enemy| enemy.body.health <= 0) {
            self.slain += 1;
            scene.run(body.node, delay(0.1).then(scale_to(0.12, [1.6, 0.0])).then(remove()));
            effects::burst(scene, body.position, 10, GOLD);
            if self.random.u8(..8) == 0 {
                let heart = level::add_creature(scene, self.actors, art, "Heart", body.position);
                self.hearts.extend(heart.map(|node| (node, body.position)));
            }
        }
    }
}
