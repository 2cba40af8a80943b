//! Draws and animates a Santa, as a hierarchy of sprites.

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::rules::COOLDOWN;
use hitofude_shooter_sim::{Mode, Seat, WalkDirection};

use super::art::{Art, outlined_text};
use super::colors::{team_color, text_color};
use super::lanterns;
use super::layout::FEET;
use super::roster::{Roster, name_of};
use super::wave::sine_wave;

const FLINCH_SECONDS: f32 = 0.4;

pub struct SantaView {
    seat: Seat,
    root: NodeId,
    name_tag: NodeId,
    body: NodeId,
    torso: NodeId,
    head: NodeId,
    arm: NodeId,
    crown: NodeId,
    boots: [NodeId; 2],
    hit_at: f64,
}

impl SantaView {
    /// Adds the Santa under the first of `parents`, and his name tag under the second.
    pub fn new(
        scene: &mut Scene,
        art: &mut Art,
        parents: [NodeId; 2],
        seat: Seat,
    ) -> Result<Self, Error> {
        let shadow = Node::sprite(art.sprite(duel::DISC)?.with_size([76.0, 18.0]));
        let (mut part, color) = (|asset| art.sprite(asset).map(Node::sprite), team_color(seat));
        let root = scene.add(parents[0], Node::group().named(format!("santa {}", seat.index())));
        let name_tag =
            scene.add(parents[1], Node::new(outlined_text("", 14.0).with_color(text_color(seat))));
        scene.add(root, shadow.at(0.0, FEET - 2.0).with_tint(Color::rgba(68, 80, 154, 80)));

        scene.add(root, lanterns::ellipse_occluder([23.0, 10.0], FEET - 2.0)?);
        let body = scene.add(root, Node::group().named("body"));
        let boot = part(duel::BOOT)?;
        let boots = [(); 2].map(|()| scene.add(body, boot.clone()));
        let torso = scene.add(body, Node::group().named("torso"));
        scene.add(torso, part(duel::SACK)?.at(-26.0, -30.0).with_rotation(0.15));
        scene.add(torso, part(duel::COAT)?.with_tint(color).at(0.0, -22.0));
        scene.add(torso, part(duel::COAT_TRIM)?.at(0.0, -22.0));

        let head = scene.add(torso, Node::group().named("head").at(2.0, -44.0));
        scene.add(head, part(duel::HEAD)?.at(0.0, -2.0));
        scene.add(head, part(duel::HAT)?.with_tint(color).at(-8.0, -32.0));
        scene.add(head, part(duel::HAT_TRIM)?.at(-8.0, -32.0));
        let crown = scene.add(head, part(duel::CROWN)?.at(0.0, -72.0));

        let arm = scene.add(torso, Node::group().named("arm").at(-9.0, -36.0));
        scene.add(arm, part(duel::SLEEVE)?.with_tint(color).at(0.0, 8.0));
        scene.add(arm, part(duel::MITTEN)?.at(0.0, 22.0));
        Ok(Self {
            seat,
            root,
            name_tag,
            body,
            torso,
            head,
            arm,
            crown,
            boots,
            hit_at: f64::NEG_INFINITY,
        })
    }

    pub fn flinch(&mut self, now: f64) {
        self.hit_at = now;
    }

    pub fn pose(&self, scene: &mut Scene, game: Option<(&Frame, &Roster)>, now: f64) {
        let santa = game.and_then(|(frame, _)| frame.world.santas[self.seat]);
        let is_snowfield = game.is_some_and(|(frame, _)| frame.world.mode == Mode::Snowfield);
        scene.node_mut(self.root).set_visible(santa.is_some());
        scene.node_mut(self.name_tag).set_visible(santa.is_some() && is_snowfield);
        let Some(((frame, roster), santa)) = game.zip(santa) else { return };
        let (world, fraction, position) =
            (&frame.world, frame.fraction, Vec2::from(frame.positions[self.seat]));
        let won = world.is_over().then(|| world.leader().is_none_or(|seat| seat == self.seat));
        let gait = if santa.direction() == WalkDirection::NONE { 0.0 } else { sine_wave(now, 3.5) };
        let flinch = (1.0 - (now - self.hit_at) as f32 / FLINCH_SECONDS).max(0.0);
        // This falls from 1 at the throw to 0 when he can throw again.
        let throw_swing = (f32::from(santa.cooldown) - fraction).max(0.0) / f32::from(COOLDOWN);
        let (jump, lean, arm) = match won {
            Some(true) => (sine_wave(now, 1.2).abs() * 22.0, -0.1, 2.7 + 0.3 * sine_wave(now, 2.4)),
            Some(false) => (0.0, 0.3, -0.3),
            None => (0.0, 0.14 * throw_swing, 0.45 * gait - 2.3 * throw_swing * throw_swing),
        };

        let facing = if santa.faces_left { -1.0 } else { 1.0 };
        scene
            .node_mut(self.root)
            .set_position(position)
            .set_scale([facing, 1.0])
            .set_tint(if is_snowfield { lanterns::tint_at(position) } else { Color::WHITE });
        scene
            .node_mut(self.name_tag)
            .set_position(position - Vec2::Y * 70.0)
            .set_string(name_of(roster, self.seat));
        let flush = 255 - (130.0 * flinch) as u8;
        scene
            .node_mut(self.body)
            .set_position([0.0, FEET - jump])
            .set_rotation(-0.3 * flinch * flinch)
            .set_tint(Color::rgb(255, flush, flush));
        for (boot, (x, lift)) in self.boots.into_iter().zip([(-10.0, gait), (13.0, -gait)]) {
            scene.node_mut(boot).set_position([x + 2.0 * lift, -10.0 - 6.0 * lift.max(0.0)]);
        }
        scene
            .node_mut(self.torso)
            .set_position([0.0, -11.0 - 2.5 * gait.abs()])
            .set_scale([1.0, 1.0 + 0.02 * sine_wave(now, 0.6)])
            .set_rotation(0.05 * gait + 0.5 * lean);
        scene
            .node_mut(self.head)
            .set_rotation(lean + 0.04 * sine_wave(now - 0.2, 0.6) - 0.25 * flinch);
        scene.node_mut(self.arm).set_rotation(arm);
        scene.node_mut(self.crown).set_visible(won == Some(true));
    }
}
