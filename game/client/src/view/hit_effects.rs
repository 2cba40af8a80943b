//! The glow, the burst of sparks and the "+10" of a hit.

use hitofude::glam::Vec4;
use hitofude::motion::{Ease, delay, fade_out, move_by, remove, scale_to};
use hitofude::{Blend, Burst, Color, Emitter, Error, Node, NodeId, Scene, Spread, Sprite, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_sim::rules::POINTS_PER_HIT;

use super::art::{Art, outlined_text};

const SECONDS: f32 = 0.7;
const GOLD: Color = Color::rgb(255, 196, 64);

pub struct HitEffects {
    parent: NodeId,
    glow: Sprite,
    sparks: Emitter,
}

impl HitEffects {
    pub fn new(art: &mut Art, parent: NodeId) -> Result<Self, Error> {
        let mut sparks = Emitter::default();
        sparks.image = Some(art.image(duel::SPARKLE)?);
        (sparks.capacity, sparks.rate, sparks.bursts) = (18, 0.0, vec![Burst::new(0.0, 18)]);
        (sparks.life, sparks.speed) = (SECONDS.into(), Spread::new(170.0, 70.0));
        (sparks.gravity, sparks.end_spin) = (Vec2::new(0.0, 260.0), Spread::new(0.0, 4.0));
        (sparks.start_size, sparks.end_size) = (Spread::new(24.0, 6.0), Some(4.0.into()));
        sparks.end_color = Vec4::ONE.into();
        Ok(Self { parent, glow: art.sprite(duel::GLOW)?, sparks })
    }

    pub fn start(&mut self, scene: &mut Scene, position: Vec2, color: Color, scored: bool) {
        let root = scene.add(self.parent, Node::group().with_position(position));
        scene.run(root, delay(SECONDS).then(remove()));
        let flash =
            scene.add(root, Node::sprite(self.glow.clone()).with_tint(GOLD).with_blend(Blend::Add));
        scene
            .run(flash, scale_to(SECONDS, [2.6, 2.6]).ease(Ease::CubicOut).with(fade_out(SECONDS)));
        self.sparks.seed += 1;
        scene.add(root, Node::new(self.sparks.clone()).with_tint(color));
        let points = outlined_text(format!("+{POINTS_PER_HIT}"), 30.0).with_color(GOLD);
        let points = scene.add(root, Node::new(points).at(0.0, -20.0).with_visible(scored));
        scene.run(points, move_by(0.5, [0.0, -50.0]).ease(Ease::CubicOut).then(fade_out(0.2)));
    }
}
