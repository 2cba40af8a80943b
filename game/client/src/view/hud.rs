//! The HUD of the Santa modes: the duel's score bars, Snowfield's clock and minimap, the countdown
//! and the result.

use hitofude::{Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::rules::{COUNTDOWN, WINNING_SCORE};
use hitofude_shooter_sim::{Mode, Phase, Seat, TICKS_PER_SECOND};

use super::art::{Art, outlined_text};
use super::colors::team_color;
use super::hints::Hints;
use super::layout::SCREEN;
use super::roster::{Roster, display_name, name_of, result_headline};
use super::stat_bar::{StatBar, TRACK};

const MINIMAP_SIZE: Vec2 = Vec2::new(240.0, 10.0);

pub struct Hud {
    root: NodeId,
    duel: NodeId,
    scores: Vec<StatBar>,
    snowfield: NodeId,
    clock: NodeId,
    /// Each seat's dot on the minimap.
    dots: Vec<NodeId>,
    headline: NodeId,
    hint: NodeId,
}

impl Hud {
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId) -> Result<Self, Error> {
        let root = scene.add(parent, Node::group().named("hud").at(SCREEN.x / 2.0, 34.0));
        let duel = scene.add(root, Node::group().named("gauges"));
        let stat_bar =
            |side: f32| StatBar::new(scene, art, (duel, Vec2::X * side * 156.0), 300.0, side);
        let scores = [-1.0, 1.0].into_iter().map(stat_bar).collect::<Result<_, _>>()?;
        let snowfield =
            scene.add(root, Node::new(art.nine_slice(duel::PANEL, [280.0, 56.0])?).named("clock"));
        let map = Node::new(art.nine_slice(duel::GAUGE, MINIMAP_SIZE)?).with_tint(TRACK);
        scene.add(snowfield, map.at(0.0, 14.0));
        let dot = Node::sprite(art.sprite(duel::DISC)?.with_size([9.0, 9.0]));
        Ok(Self {
            root,
            duel,
            scores,
            snowfield,
            clock: scene.add(snowfield, Node::text("", 24.0).at(0.0, -10.0)),
            dots: Seat::all()
                .map(|it| scene.add(snowfield, dot.clone().with_tint(team_color(it))))
                .collect(),
            headline: scene.add(root, Node::new(outlined_text("", 64.0)).named("headline")),
            hint: scene.add(root, Node::new(outlined_text("", 20.0)).named("hint").at(0.0, 340.0)),
        })
    }

    pub fn show(&self, scene: &mut Scene, game: Option<(&Frame, &Roster)>, hints: &Hints) {
        scene.node_mut(self.root).set_visible(game.is_some());
        let Some((frame, roster)) = game else { return };
        let (world, is_duel) = (&frame.world, frame.world.mode == Mode::Duel);
        scene.node_mut(self.duel).set_visible(is_duel);
        scene.node_mut(self.snowfield).set_visible(!is_duel);
        if is_duel {
            self.show_scores(scene, frame, roster);
        } else {
            self.show_clock_and_minimap(scene, frame);
        }

        let (headline, seconds) = match (world.phase(), world.leader()) {
            (Phase::Countdown(ticks), _) => {
                let seconds = (ticks.min(COUNTDOWN) as f32 - frame.fraction).max(0.0)
                    / TICKS_PER_SECOND as f32;
                (seconds.ceil().max(1.0).to_string(), seconds)
            }
            (Phase::Playing(_), _) => (String::new(), 0.0),
            (Phase::Over, leader) => {
                let winner = leader.map(|seat| (name_of(roster, seat), seat == frame.seat));
                (result_headline(winner), 0.0)
            }
        };
        let (pulse, y) = (
            1.0 + 0.5 * seconds.fract().powi(4),
            if world.is_over() && !is_duel { 80.0 } else { 230.0 },
        );
        scene
            .node_mut(self.headline)
            .set_string(&headline)
            .set_scale([pulse, pulse])
            .set_position([0.0, y]);
        let hint = if is_duel { &hints.duel } else { &hints.snowfield };
        scene.node_mut(self.hint).set_string(hint).set_opacity(3.0 * seconds);
    }

    fn show_scores(&self, scene: &mut Scene, frame: &Frame, roster: &Roster) {
        for (score, seat) in self.scores.iter().zip(Seat::all()) {
            let (title, points) =
                (display_name(roster, seat, frame.seat), frame.world.scores[seat]);
            score.show(scene, &title, team_color(seat), points, WINNING_SCORE);
        }
    }

    /// The minimap shows only nearby players, because the server sends no others.
    fn show_clock_and_minimap(&self, scene: &mut Scene, frame: &Frame) {
        let clock = match frame.world.phase() {
            Phase::Playing(Some(ticks)) => {
                let seconds = ticks.div_ceil(TICKS_PER_SECOND);
                format!("{}:{:02}", seconds / 60, seconds % 60)
            }
            Phase::Over => "Next round soon".to_owned(),
            _ => "Get ready".to_owned(),
        };
        scene.node_mut(self.clock).set_string(&clock);
        let [field_width, _] = frame.world.mode.field_size().to_pixels();
        for (&dot, seat) in self.dots.iter().zip(Seat::all()) {
            let x = (frame.positions[seat][0] / field_width - 0.5) * MINIMAP_SIZE.x;
            let size = if seat == frame.seat { 1.6 } else { 1.0 };
            let shown = frame.world.santas[seat].is_some();
            scene.node_mut(dot).set_visible(shown).set_position([x, 14.0]).set_scale([size, size]);
        }
    }
}
