//! These nodes remove themselves when they are done.

use hitofude::motion::{Ease, delay, fade_out, move_by, remove};
use hitofude::{Burst, Color, Emitter, Node, Scene, Spread, Text, Vec2};

use crate::art::INK;

pub fn number(scene: &mut Scene, feet: Vec2, damage: i32, color: Color) {
    let text = Text::new(damage.to_string(), 10.0).with_weight(800).with_color(color);
    let node = Node::new(text.with_outline(1.0, INK)).at(feet.x, feet.y - 16.0);
    let node = scene.add(scene.root(), node);
    let rise = move_by(0.45, [0.0, -16.0]).ease(Ease::BackOut);
    scene.run(node, rise.then(fade_out(0.2)).then(remove()));
}

pub fn burst(scene: &mut Scene, feet: Vec2, count: u32, color: Color) {
    let mut sparks = Emitter::default();
    sparks.rate = 0.0;
    sparks.bursts = vec![Burst::new(0.0, count)];
    sparks.life = Spread::new(0.45, 0.15);
    sparks.speed = Spread::new(40.0 + count as f32, 35.0);
    sparks.start_size = Spread::new(5.0, 2.0);
    sparks.start_color = color.into();
    sparks.seed = feet.x.to_bits().into();
    let node = scene.add(scene.root(), Node::new(sparks).at(feet.x, feet.y - 6.0));
    scene.run(node, delay(0.6).then(remove()));
}
