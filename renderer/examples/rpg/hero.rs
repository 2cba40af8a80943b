//! The hero walks, swings a sword and gets hurt.

use hitofude::motion::{animate, fade_to, flash, rotate_to};
use hitofude::{Color, Node, NodeId, Scene, Vec2};

use crate::art::{Art, RED};
use crate::controls::Controls;
use crate::effects;
use crate::level::{self, Body};

pub const MAX_HEALTH: i32 = 16;
const SPEED: f32 = 88.0;
const SWING_SECONDS: f32 = 0.3;

/// One swing of the sword.
#[derive(Clone, Copy)]
pub struct Swing {
    from: Vec2,
    direction: Vec2,
}

impl Swing {
    /// Gives the direction in which the swing pushes a body of this radius, if it reaches it.
    pub fn push(self, target: Vec2, radius: f32) -> Option<Vec2> {
        let offset = target - self.from;
        let reaches = offset.length() < 28.0 + radius && offset.dot(self.direction) > -radius;
        reaches.then(|| offset.normalize_or(self.direction))
    }
}

pub struct Hero {
    pub body: Body,
    facing: Vec2,
    swing_left: f32,
    safe_left: f32,
}

impl Hero {
    pub fn new(scene: &mut Scene, actors: NodeId, art: &Art) -> Self {
        let position = level::spawn_point(art, "Hero");
        let node = Node::sprite(&art.down.idle).named("hero");
        let node = scene.add(actors, node.with_position(position));
        scene.add(node, level::map_dot(40.0, Color::WHITE));
        let body = Body::new(node, position, MAX_HEALTH);
        Self { body, facing: Vec2::Y, swing_left: 0.0, safe_left: 0.0 }
    }

    pub fn update(
        &mut self,
        scene: &mut Scene,
        art: &Art,
        controls: &Controls,
        seconds: f32,
    ) -> Option<Swing> {
        self.swing_left -= seconds;
        self.safe_left -= seconds;
        let (walk, is_ready) = (controls.walk, self.swing_left <= 0.0);
        let is_walking = walk != Vec2::ZERO;
        if is_walking && is_ready {
            let axis = if walk.x.abs() >= walk.y.abs() { Vec2::X } else { Vec2::Y };
            self.facing = walk.signum() * axis;
            scene.node_mut(self.body.node).set_flip(self.facing.x < 0.0, false);
        }
        let moves = match self.facing {
            Vec2::Y => &art.down,
            Vec2::NEG_Y => &art.up,
            _ => &art.side,
        };
        self.body.walk(scene, art, walk * if is_ready { SPEED } else { 0.6 * SPEED }, seconds);
        scene.loop_animation(self.body.node, if is_walking { &moves.walk } else { &moves.idle });
        (is_ready && controls.act).then(|| {
            self.swing_left = SWING_SECONDS;
            scene.run(self.body.node, animate(&moves.attack));
            Swing { from: self.body.position, direction: self.facing }
        })
    }

    pub fn stand(&mut self, scene: &mut Scene, art: &Art) {
        self.update(scene, art, &Controls::default(), 0.0);
    }

    pub fn hurt(&mut self, scene: &mut Scene, damage: i32, from: Vec2) {
        if self.safe_left > 0.0 {
            return;
        }
        self.safe_left = 1.0;
        let body = &mut self.body;
        body.health -= damage;
        body.knockback = 200.0 * (body.position - from).normalize_or_zero();
        effects::number(scene, body.position, damage, RED);
        if body.health > 0 {
            scene.run(body.node, fade_to(0.1, 0.4).then(fade_to(0.1, 1.0)).repeat(5));
        } else {
            scene.stop_actions(body.node);
            scene.run(body.node, rotate_to(0.3, std::f32::consts::FRAC_PI_2));
        }
        scene.run(body.node, flash(0.4, RED));
    }
}
