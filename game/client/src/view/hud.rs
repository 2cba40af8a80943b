//! The scores and the countdown.

use hitofude::{Color, Error, Node, NodeId, Rectangle, Scene, Sprite, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_sim::rules::WINNING_SCORE;
use hitofude_shooter_sim::{Duel, Side, TICKS_A_SECOND};

use super::art::cells;
use super::{SCREEN, team_color};

const GAUGE: Vec2 = Vec2::new(200.0, 12.0);
const DIGIT_WIDTH: f32 = 24.0;

struct Score {
    gauge: NodeId,
    /// Hundreds, tens and ones.
    digits: [NodeId; 3],
}

pub struct Hud {
    glyphs: [Sprite; 11],
    scores: [Score; 2],
    countdown: NodeId,
}

impl Hud {
    pub fn new(scene: &mut Scene, parent: NodeId) -> Result<Self, Error> {
        let root = scene.add(parent, Node::group().named("hud").at(SCREEN.x / 2.0, 30.0));
        let scores = Side::BOTH.map(|side| {
            let outwards = -side.facing() as f32;
            let track = Node::rect(GAUGE + 6.0, Color::rgba(143, 159, 224, 110));
            let track = scene.add(root, track.at(outwards * (GAUGE.x / 2.0 + 96.0), 0.0));
            let fill =
                Rectangle::new(GAUGE, team_color(side)).with_anchor([0.5 + outwards / 2.0, 0.5]);
            let number = scene.add(root, Node::group().at(outwards * 48.0, 0.0));
            Score {
                gauge: scene.add(track, Node::new(fill).at(outwards * GAUGE.x / 2.0, 0.0)),
                digits: [(); 3].map(|()| scene.add(number, Node::group())),
            }
        });
        let countdown = scene.add(root, Node::group().named("countdown").at(0.0, 270.0));
        Ok(Self { glyphs: cells(duel::DIGITS)?, scores, countdown })
    }

    pub fn show(&self, scene: &mut Scene, duel: &Duel, fraction: f32) {
        for (score, santa) in self.scores.iter().zip(duel.santas) {
            scene.node_mut(score.gauge).set_scale([santa.score as f32 / WINNING_SCORE as f32, 1.0]);
            let length = santa.score.max(1).ilog10() + 1;
            for (place, &digit) in (0..).zip(score.digits.iter().rev()) {
                scene
                    .node_mut(digit)
                    .set_visible(place < length)
                    .set_position([((length - 1) as f32 / 2.0 - place as f32) * DIGIT_WIDTH, 0.0])
                    .set_drawable(
                        self.glyphs[(santa.score / 10_u32.pow(place) % 10) as usize].clone(),
                    );
            }
        }
        let seconds = (duel.countdown as f32 - fraction).max(0.0) / TICKS_A_SECOND as f32;
        let left_of_digit = 1.0 + seconds - seconds.ceil();
        scene
            .node_mut(self.countdown)
            .set_drawable(self.glyphs[seconds.ceil() as usize % 10].clone())
            .set_scale(Vec2::splat(2.0 + left_of_digit.powi(4)))
            .set_opacity(if seconds > 0.0 { 4.0 * left_of_digit } else { 0.0 });
    }
}
