//! The scoreboard, best score first. It is small and in a corner during a Snowfield round, and
//! large after the round or while Tab is held.

use std::cmp::Reverse;

use hitofude::{Error, Node, NodeId, Scene, Text};
use hitofude_assets::duel;
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::{Mode, SEATS};

use super::art::Art;
use super::colors::text_color;
use super::layout::SCREEN;
use super::roster::{Roster, display_name};

const WIDTH: f32 = 236.0;
const ROW: f32 = 19.0;

pub struct Scoreboard {
    panel: NodeId,
    /// Each row's two labels: the name and the score.
    rows: [[NodeId; 2]; SEATS],
}

impl Scoreboard {
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId) -> Result<Self, Error> {
        let panel = art.nine_slice(duel::PANEL, [WIDTH, ROW])?.with_anchor([0.5, 0.0]);
        let panel = scene.add(parent, Node::new(panel).named("scoreboard"));
        let rows = std::array::from_fn(|row| {
            [0.0, 1.0].map(|side| {
                let text = Node::new(Text::new("", 14.0).with_anchor([side, 0.5]));
                scene.add(panel, text.at((side - 0.5) * (WIDTH - 28.0), 18.0 + ROW * row as f32))
            })
        });
        Ok(Self { panel, rows })
    }

    pub fn show(&self, scene: &mut Scene, game: Option<(&Frame, &Roster)>, asked: bool) {
        let game = game.filter(|(frame, _)| asked || frame.world.mode == Mode::Snowfield);
        scene.node_mut(self.panel).set_visible(game.is_some());
        let Some((Frame { world, seat: own, .. }, roster)) = game else { return };
        let mut members: Vec<_> = roster.occupied().collect();
        members.sort_by_key(|&(seat, _)| Reverse(world.scores[seat]));
        for (row, nodes) in self.rows.into_iter().enumerate() {
            let Some(&(seat, _)) = members.get(row) else {
                nodes.into_iter().for_each(|node| _ = scene.node_mut(node).set_string(""));
                continue;
            };
            let cells = [display_name(roster, seat, *own), world.scores[seat].to_string()];
            for (node, cell) in nodes.into_iter().zip(cells) {
                scene.node_mut(node).set_string(&cell).set_tint(text_color(seat));
            }
        }
        let (scale, position) = match asked || world.is_over() {
            true => (1.7, [SCREEN.x / 2.0, 170.0]),
            false => (0.85, [SCREEN.x - 108.0, 6.0]),
        };
        let height = 17.0 + ROW * members.len() as f32;
        scene
            .node_mut(self.panel)
            .set_size([WIDTH, height])
            .set_scale([scale; 2])
            .set_position(position);
    }
}
