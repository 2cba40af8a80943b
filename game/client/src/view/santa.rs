//! A Santa as a jointed puppet.

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_sim::rules::COOLDOWN;
use hitofude_shooter_sim::{Duel, Outcome, Side, Stride};

use super::{art, team_color, wave};

/// From the centre of the hit box down to the soles, which the body leans about.
const FEET: f32 = 48.0;
const FLINCH_SECONDS: f32 = 0.4;

pub struct Puppet {
    side: Side,
    root: NodeId,
    body: NodeId,
    torso: NodeId,
    head: NodeId,
    arm: NodeId,
    crown: NodeId,
    boots: [NodeId; 2],
    hit_at: f64,
}

impl Puppet {
    pub fn new(scene: &mut Scene, parent: NodeId, side: Side) -> Result<Self, Error> {
        let part = |asset| art(asset).map(Node::sprite);
        let dyed = |asset| part(asset).map(|node| node.with_tint(team_color(side)));
        let name = ["left", "right"][side.index()];
        let root =
            scene.add(parent, Node::group().named(name).with_scale([side.facing() as f32, 1.0]));
        let shadow = Node::sprite(art(duel::DISC)?.with_size([76.0, 18.0]));
        scene.add(root, shadow.at(0.0, FEET - 2.0).with_tint(Color::rgba(68, 80, 154, 80)));

        let body = scene.add(root, Node::group().named("body"));
        let boot = part(duel::BOOT)?;
        let boots = [(); 2].map(|()| scene.add(body, boot.clone()));
        let torso = scene.add(body, Node::group().named("torso"));
        scene.add(torso, part(duel::SACK)?.at(-26.0, -30.0).with_rotation(0.15));
        scene.add(torso, dyed(duel::COAT)?.at(0.0, -22.0));
        scene.add(torso, part(duel::COAT_TRIM)?.at(0.0, -22.0));

        let head = scene.add(torso, Node::group().named("head").at(2.0, -44.0));
        scene.add(head, part(duel::HEAD)?.at(0.0, -2.0));
        scene.add(head, dyed(duel::HAT)?.at(-8.0, -32.0));
        scene.add(head, part(duel::HAT_TRIM)?.at(-8.0, -32.0));
        let crown = scene.add(head, part(duel::CROWN)?.at(0.0, -72.0));

        let arm = scene.add(torso, Node::group().named("arm").at(-9.0, -36.0));
        scene.add(arm, dyed(duel::SLEEVE)?.at(0.0, 8.0));
        scene.add(arm, part(duel::MITTEN)?.at(0.0, 22.0));
        Ok(Self { side, root, body, torso, head, arm, crown, boots, hit_at: f64::NEG_INFINITY })
    }

    pub fn flinch(&mut self, now: f64) {
        self.hit_at = now;
    }

    pub fn pose(&self, scene: &mut Scene, duel: &Duel, position: Vec2, fraction: f32, now: f64) {
        let santa = duel.santa(self.side);
        let won = duel.outcome().map(|outcome| outcome != Outcome::Won(self.side.other()));
        let step = if santa.stride == Stride::Stand { 0.0 } else { wave(now, 3.5) };
        let pain = (1.0 - (now - self.hit_at) as f32 / FLINCH_SECONDS).max(0.0);
        // From 1 at the throw to 0 when he can throw again.
        let effort = (f32::from(santa.cooldown) - fraction).max(0.0) / f32::from(COOLDOWN);
        let (jump, bow, arm) = match won {
            Some(true) => (wave(now, 1.2).abs() * 22.0, -0.1, 2.7 + 0.3 * wave(now, 2.4)),
            Some(false) => (0.0, 0.3, -0.3),
            None => (0.0, 0.14 * effort, 0.45 * step - 2.3 * effort * effort),
        };

        scene.node_mut(self.root).set_position(position);
        let flush = 255 - (130.0 * pain) as u8;
        scene
            .node_mut(self.body)
            .set_position([0.0, FEET - jump])
            .set_rotation(-0.3 * pain * pain)
            .set_tint(Color::rgb(255, flush, flush));
        for (boot, (x, lift)) in self.boots.into_iter().zip([(-10.0, step), (13.0, -step)]) {
            scene.node_mut(boot).set_position([x + 2.0 * lift, -10.0 - 6.0 * lift.max(0.0)]);
        }
        scene
            .node_mut(self.torso)
            .set_position([0.0, -11.0 - 2.5 * step.abs()])
            .set_scale([1.0, 1.0 + 0.02 * wave(now, 0.6)])
            .set_rotation(0.05 * step + 0.5 * bow);
        scene.node_mut(self.head).set_rotation(bow + 0.04 * wave(now - 0.2, 0.6) - 0.25 * pain);
        scene.node_mut(self.arm).set_rotation(arm);
        scene.node_mut(self.crown).set_visible(won == Some(true));
    }
}
