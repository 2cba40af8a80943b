//! The golem is a skeleton. An event in its slam clip decides when the blow lands.

use hitofude::motion::{Ease, Playback, fade_out, flash, remove, scale_to};
use hitofude::{Color, Node, NodeId, Scene, Shape, Skeleton, Stroke, Vec2};

use crate::art::{Art, CYAN, GOLD, RED};
use crate::effects;
use crate::hero::{Hero, Swing};
use crate::level::{self, Body};

pub const MAX_HEALTH: i32 = 320;
const SLAM_RADIUS: f32 = 56.0;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Asleep,
    Walking,
    Slamming,
    Falling,
    Fallen,
}

pub struct Boss {
    pub body: Body,
    pub state: State,
    /// How far the last slam still shakes the camera.
    pub quake: f32,
    circle: NodeId,
}

impl Boss {
    pub fn new(scene: &mut Scene, actors: NodeId, art: &Art) -> Self {
        let position = level::spawn_point(art, "Boss");
        let node = Node::new(Skeleton::new(&art.golem)).named("golem").with_position(position);
        let node = scene.add(actors, node);
        scene.add(node, level::map_dot(56.0, GOLD));
        scene.animator(node).play(&art.sleep);
        let circle = Shape::circle(SLAM_RADIUS).with_fill(RED.with_alpha(70));
        let circle = Node::new(circle.with_stroke(Stroke::new(1.0, RED))).with_visible(false);
        let circle = scene.add(actors, circle.with_z(-1));
        let body = Body::new(node, position, MAX_HEALTH);
        Self { body, state: State::Asleep, quake: 0.0, circle }
    }

    pub fn update(&mut self, scene: &mut Scene, art: &Art, hero: &mut Hero, seconds: f32) {
        let offset = hero.body.position - self.body.position;
        self.quake = (self.quake - 12.0 * seconds).max(0.0);
        if self.body.health > 0 && offset.length() < 18.0 {
            hero.body.knockback = 120.0 * offset.normalize_or(Vec2::Y);
        }
        for event in scene.take_clip_events() {
            match self.state {
                State::Slamming if event.name() == Some("slam") => self.land_blow(scene, hero),
                State::Slamming if event.is_end() => self.enter(scene, art, State::Walking),
                State::Falling if event.is_end() => self.enter(scene, art, State::Fallen),
                _ => {}
            }
        }
        match self.state {
            State::Asleep if offset.length() < 110.0 => self.enter(scene, art, State::Walking),
            State::Walking if offset.length() < 40.0 => self.enter(scene, art, State::Slamming),
            State::Walking => self.body.walk(scene, art, 44.0 * offset.normalize(), seconds),
            _ => {}
        }
    }

    pub fn strike(&mut self, scene: &mut Scene, art: &Art, swing: Swing) {
        if self.body.health <= 0 || swing.push(self.body.position, 18.0).is_none() {
            return;
        }
        self.body.health -= 16;
        scene.run(self.body.node, flash(0.15, Color::WHITE.with_alpha(190)));
        effects::number(scene, self.body.position - 40.0 * Vec2::Y, 16, GOLD);
        if self.body.health <= 0 {
            effects::burst(scene, self.body.position, 120, CYAN);
            self.enter(scene, art, State::Falling);
        }
    }

    fn enter(&mut self, scene: &mut Scene, art: &Art, state: State) {
        self.state = state;
        let mut circle = scene.node_mut(self.circle);
        circle.set_position(self.body.position).set_visible(state == State::Slamming);
        let clip = match state {
            State::Asleep => &art.sleep,
            State::Walking => &art.walk,
            State::Slamming => &art.slam,
            State::Falling | State::Fallen => &art.fall,
        };
        if state != State::Fallen {
            scene.animator(self.body.node).play(Playback::new(clip).with_fade(0.25));
        }
    }

    fn land_blow(&mut self, scene: &mut Scene, hero: &mut Hero) {
        let position = self.body.position;
        self.quake = 5.0;
        scene.node_mut(self.circle).set_visible(false);
        let wave = Shape::circle(SLAM_RADIUS).with_stroke(Stroke::new(4.0, Color::WHITE));
        let wave = Node::new(wave).with_position(position).with_scale([0.3, 0.3]);
        let wave = scene.add(scene.root(), wave);
        let spread = scale_to(0.35, [1.1, 1.1]).ease(Ease::CubicOut).with(fade_out(0.35));
        scene.run(wave, spread.then(remove()));
        effects::burst(scene, position, 50, Color::rgb(224, 200, 164));
        if hero.body.position.distance(position) < SLAM_RADIUS {
            hero.hurt(scene, 3, position);
        }
    }
}
