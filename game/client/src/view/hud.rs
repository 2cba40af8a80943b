//! The scores with their gauges, the countdown and the result.

use hitofude::{Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_sim::rules::WINNING_SCORE;
use hitofude_shooter_sim::{Outcome, Side, TICKS_A_SECOND};

use super::art::{frame, lettering};
use super::{SCREEN, team_color};
use crate::local_match::LocalMatch;

const GAUGE: Vec2 = Vec2::new(200.0, 14.0);
const HINT: &str = "W and S to walk, click to throw";

struct Score {
    name: NodeId,
    number: NodeId,
    gauge: NodeId,
}

pub struct Hud {
    scores: [Score; 2],
    headline: NodeId,
    hint: NodeId,
}

impl Score {
    fn new(scene: &mut Scene, parent: NodeId, side: Side) -> Result<Self, Error> {
        let outwards = -side.facing() as f32;
        let panel = Node::new(frame(duel::PANEL, [300.0, 52.0])?).at(outwards * 156.0, 0.0);
        let panel = scene.add(parent, panel);
        let outer_end = [0.5 + outwards / 2.0, 0.5];
        let bar =
            Node::new(frame(duel::GAUGE, GAUGE)?.with_anchor(outer_end)).at(outwards * 136.0, 10.0);
        scene.add(panel, bar.clone().with_tint(Color::rgba(143, 159, 224, 70)));
        let name =
            Node::new(lettering("", 14.0).with_anchor(outer_end)).at(outwards * 134.0, -11.0);
        Ok(Self {
            gauge: scene.add(panel, bar.with_tint(team_color(side))),
            name: scene.add(panel, name),
            number: scene.add(panel, Node::text("", 32.0).at(outwards * -108.0, -1.0)),
        })
    }
}

impl Hud {
    pub fn new(scene: &mut Scene, parent: NodeId) -> Result<Self, Error> {
        let root = scene.add(parent, Node::group().named("hud").at(SCREEN.x / 2.0, 34.0));
        Ok(Self {
            scores: [Score::new(scene, root, Side::Left)?, Score::new(scene, root, Side::Right)?],
            headline: scene
                .add(root, Node::new(lettering("", 72.0)).named("headline").at(0.0, 250.0)),
            hint: scene.add(root, Node::new(lettering(HINT, 20.0)).named("hint").at(0.0, 450.0)),
        })
    }

    pub fn show(&self, scene: &mut Scene, game: &LocalMatch, fraction: f32) {
        let (duel, player) = (&game.duel, game.player());
        for (score, side) in self.scores.iter().zip(Side::BOTH) {
            let points = duel.santa(side).score;
            scene.node_mut(score.name).set_string(if player == Some(side) { "You" } else { "Bot" });
            scene.node_mut(score.number).set_string(&points.to_string());
            scene
                .node_mut(score.gauge)
                .set_size(GAUGE.with_x(GAUGE.x * points as f32 / WINNING_SCORE as f32));
        }
        let seconds = (duel.countdown as f32 - fraction).max(0.0) / TICKS_A_SECOND as f32;
        let countdown = if seconds > 0.0 { seconds.ceil().to_string() } else { String::new() };
        let headline = match duel.outcome() {
            None => &countdown,
            Some(Outcome::Drawn) => "A draw",
            Some(Outcome::Won(side)) if player == Some(side) => "You win!",
            Some(Outcome::Won(side)) => ["Red wins", "Blue wins"][side.index()],
        };
        let pop = 1.0 + 0.5 * seconds.fract().powi(4);
        scene.node_mut(self.headline).set_string(headline).set_scale([pop, pop]);
        scene.node_mut(self.hint).set_opacity(if player.is_some() { 3.0 * seconds } else { 0.0 });
    }
}
