//! The hero: running, jumping, collision and animation.

use hitofude::motion::Animation;
use hitofude::window::{GamepadButton, KeyCode, Stage};
use hitofude::{Color, Filter, Light, LightShape, Node, NodeId, Rect, Scene, Sprite, Vec2};

use crate::{Result, art::Art};

const SIZE: Vec2 = Vec2::new(18.0, 30.0);
/// Pixels a second.
const RUN: f32 = 200.0;
/// Pixels a second. It clears three tiles.
const JUMP: f32 = 620.0;
/// Pixels a second squared.
const GRAVITY: f32 = 1700.0;
/// Seconds after leaving a ledge in which a jump still works.
const GRACE: f32 = 0.1;

pub struct Hero {
    pub node: NodeId,
    feet: Vec2,
    velocity: Vec2,
    seconds_in_air: f32,
    idle: Animation,
    run: Animation,
    jump: Animation,
}

impl Hero {
    pub fn new(scene: &mut Scene, art: &Art, feet: Vec2) -> Result<Self> {
        let tag = |name| art.hero.animation(name);
        let (idle, run, jump) = (tag("idle")?, tag("run")?, tag("jump")?);
        let sprite = Sprite::new(&art.hero.frame("hero 0")?).with_filter(Filter::Nearest);
        let sprite = Node::sprite(sprite.with_anchor([0.5, 1.0])).with_lit(false);
        let node = scene.add(scene.root(), sprite.with_position(feet));
        let lantern =
            Light::new(LightShape::Disc(5.0), 320.0).with_color(Color::rgb(255, 215, 130));
        // Inside the body, so that it never enters a wall.
        scene.add(node, Node::group().with_light(lantern.with_intensity(1.15)).at(7.0, -16.0));
        Ok(Self { node, feet, velocity: Vec2::ZERO, seconds_in_air: 0.0, idle, run, jump })
    }

    pub fn body(&self) -> Rect {
        Rect::new(self.feet.x - SIZE.x / 2.0, self.feet.y - SIZE.y, SIZE.x, SIZE.y)
    }

    pub fn update(&mut self, stage: &mut Stage, walls: &[Rect]) {
        let seconds = stage.step_seconds();
        let held = |keys: [KeyCode; 2]| f32::from(keys.iter().any(|&k| stage.input.key_down(k)));
        let keys =
            held([KeyCode::ArrowRight, KeyCode::KeyD]) - held([KeyCode::ArrowLeft, KeyCode::KeyA]);
        let pad = stage.input.gamepad();
        let direction = (keys + pad.left_stick().x).clamp(-1.0, 1.0);
        let jumps =
            stage.input.key_pressed(KeyCode::Space) || pad.button_pressed(GamepadButton::South);
        self.velocity = Vec2::new(direction * RUN, self.velocity.y + GRAVITY * seconds);
        self.seconds_in_air += seconds;
        if jumps && self.seconds_in_air < GRACE {
            (self.velocity.y, self.seconds_in_air) = (-JUMP, GRACE);
        }
        self.slide(seconds, walls);
        self.show(&mut stage.scene, direction);
    }

    /// One axis at a time, so that an overlap can only come from that axis's move.
    fn slide(&mut self, seconds: f32, walls: &[Rect]) {
        for axis in 0..2 {
            let step = self.velocity[axis] * seconds;
            self.feet[axis] += step;
            for wall in walls {
                let body = self.body();
                if !body.intersects(*wall) {
                    continue;
                }
                let way_out = if step > 0.0 { wall.min - body.max } else { wall.max - body.min };
                self.feet[axis] = (self.feet + way_out)[axis].round();
                self.velocity[axis] = 0.0;
                if axis == 1 && step > 0.0 {
                    self.seconds_in_air = 0.0;
                }
            }
        }
    }

    fn show(&self, scene: &mut Scene, direction: f32) {
        scene.node_mut(self.node).set_position(self.feet);
        if direction != 0.0 {
            scene.node_mut(self.node).set_scale([direction.signum(), 1.0]);
        }
        let on_foot = if direction == 0.0 { &self.idle } else { &self.run };
        let pose = if self.seconds_in_air > 0.0 { &self.jump } else { on_foot };
        scene.loop_animation(self.node, pose);
    }
}
