//! Draws a Santa, and chooses the clips that his skeleton plays.

use hitofude::motion::{AnimationClip, Playback, flash};
use hitofude::{Color, Error, Node, NodeId, Scene, Skeleton, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::rules::COOLDOWN;
use hitofude_shooter_sim::{Mode, Seat, WalkDirection};

use super::art::{Art, outlined_in};
use super::colors::{skin_name, text_color};
use super::lanterns;
use super::layout::FEET;
use super::roster::{Roster, name_of};

/// A throw and a flinch play over whatever else he does, on these tracks.
const THROW_TRACK: u8 = 1;
const HURT_TRACK: u8 = 2;

struct Clips {
    idle: AnimationClip,
    walk: AnimationClip,
    throw: AnimationClip,
    hurt: AnimationClip,
    win: AnimationClip,
    lose: AnimationClip,
}

pub struct SantaView {
    seat: Seat,
    root: NodeId,
    name_tag: NodeId,
    skeleton: NodeId,
    occluder: NodeId,
    clips: Clips,
    /// His cooldown in the previous frame. A throw makes it jump up.
    cooldown: u8,
}

impl SantaView {
    /// Adds the Santa under the first of `parents`, and his name tag under the second.
    pub fn new(
        scene: &mut Scene,
        art: &mut Art,
        parents: [NodeId; 2],
        seat: Seat,
    ) -> Result<Self, Error> {
        let root = scene.add(parents[0], Node::group().named(format!("santa {}", seat.index())));
        let name_tag = outlined_in(&art.players_font()?, "", 14.0).with_color(text_color(seat));
        let shadow = Node::sprite(art.sprite(duel::DISC)?.with_size([76.0, 18.0]));
        scene.add(root, shadow.at(0.0, FEET - 2.0).with_tint(Color::rgba(68, 80, 154, 80)));
        let armature = &art.santa()?.1;
        let clip = |name| armature.clip(name);
        Ok(Self {
            seat,
            root,
            name_tag: scene.add(parents[1], Node::new(name_tag)),
            skeleton: scene
                .add(root, Node::new(Skeleton::new(armature).with_skin(skin_name(seat))?)),
            occluder: scene.add(root, lanterns::ellipse_occluder([21.0, 9.0], FEET - 2.0)?),
            clips: Clips {
                idle: clip("idle")?,
                walk: clip("walk")?,
                throw: clip("throw")?,
                hurt: clip("hurt")?,
                win: clip("win")?,
                lose: clip("lose")?,
            },
            cooldown: 0,
        })
    }

    pub fn flinch(&self, scene: &mut Scene) {
        scene.animator(self.skeleton).play(Playback::new(&self.clips.hurt).on_track(HURT_TRACK));
        scene.run(self.skeleton, flash(0.22, Color::WHITE));
    }

    pub fn show(&mut self, scene: &mut Scene, game: Option<(&Frame, &Roster)>) {
        let santa = game.and_then(|(frame, _)| frame.world.santas[self.seat]);
        let is_snowfield = game.is_some_and(|(frame, _)| frame.world.mode == Mode::Snowfield);
        scene.node_mut(self.root).set_visible(santa.is_some());
        scene.node_mut(self.name_tag).set_visible(santa.is_some() && is_snowfield);
        let Some(((frame, roster), santa)) = game.zip(santa) else { return };
        let (world, position) = (&frame.world, Vec2::from(frame.positions[self.seat]));
        scene.node_mut(self.root).set_position(position);
        scene.node_mut(self.skeleton).set_scale([if santa.faces_left { -1.0 } else { 1.0 }, 1.0]);
        lanterns::fit_occluder(scene, self.occluder, position);
        scene
            .node_mut(self.name_tag)
            .set_position(position - Vec2::Y * 70.0)
            .set_string(name_of(roster, self.seat));

        let clip =
            match world.is_over().then(|| world.leader().is_none_or(|seat| seat == self.seat)) {
                Some(true) => &self.clips.win,
                _ if santa.direction() != WalkDirection::NONE => &self.clips.walk,
                Some(false) => &self.clips.lose,
                None => &self.clips.idle,
            };
        scene.animator(self.skeleton).switch_to(clip);
        if santa.cooldown > std::mem::replace(&mut self.cooldown, santa.cooldown) + COOLDOWN / 2 {
            scene
                .animator(self.skeleton)
                .play(Playback::new(&self.clips.throw).on_track(THROW_TRACK));
        }
    }
}
