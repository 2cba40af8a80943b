//! Particle effects.

use std::f32::consts::FRAC_PI_2;

use hitofude::motion::{delay, remove};
use hitofude::{Color, Emitter, Node, Scene, Spread, Vec2};

pub fn flame(seed: u64) -> Node {
    let mut flame = glow(Color::rgb(255, 170, 60), Color::rgba(255, 40, 0, 0));
    flame.seed = seed;
    flame.area = Vec2::new(3.0, 1.0);
    flame.angle = Spread::new(-FRAC_PI_2, 0.3);
    flame.speed = Spread::new(36.0, 14.0);
    flame.start_size = Spread::new(15.0, 4.0);
    Node::new(flame).with_lit(false)
}

pub fn burst(scene: &mut Scene, position: Vec2, color: Color) {
    let mut sparks = glow(color, color.with_alpha(0));
    sparks.rate = 500.0;
    sparks.duration = Some(0.1);
    sparks.speed = Spread::new(110.0, 70.0);
    sparks.gravity = Vec2::new(0.0, 180.0);
    sparks.start_size = Spread::new(10.0, 3.0);
    let node = scene.add(scene.root(), Node::new(sparks).with_position(position).with_lit(false));
    scene.run(node, delay(1.0).then(remove()));
}

fn glow(start: Color, end: Color) -> Emitter {
    let mut glow = Emitter::default();
    glow.additive = true;
    glow.life = Spread::new(0.6, 0.25);
    glow.end_size = Some(3.0.into());
    glow.start_color = start.into();
    glow.end_color = end.into();
    glow
}
