//! Ricochet's health gauges, its countdown and result, and the state of its link.

use std::time::Duration;

use hitofude::{Align, Color, Error, Node, NodeId, Scene, Vec2};
use hitofude_assets::duel;
use hitofude_shooter_sim::TICKS_A_SECOND;
use hitofude_shooter_sim::ricochet::{COUNTDOWN, HEALTH};

use super::{Art, Bout, lettering, team_color};

const GAUGE: Vec2 = Vec2::new(180.0, 14.0);

/// A wait that is shorter than this passes without a word.
const NOTICEABLE: Duration = Duration::from_millis(120);

const KEYS: &str =
    "WASD or drag to move\nShift to turn on the spot\nSpace or tap to fire\nEnter to chat";

struct Panel {
    name: NodeId,
    number: NodeId,
    gauge: NodeId,
}

pub struct RinkHud {
    /// The viewer's, and the opponent's.
    panels: [Panel; 2],
    headline: NodeId,
    waiting: NodeId,
    keys: NodeId,
    delay: NodeId,
}

impl RinkHud {
    /// The arena reaches `edge` to either side.
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId, edge: f32) -> Result<Self, Error> {
        let (plate, bar) = (art.frame(duel::PANEL, [280.0, 52.0])?, art.frame(duel::GAUGE, GAUGE)?);
        let x = edge + 222.0;
        let panels = [224.0, -224.0].map(|y| {
            let panel = scene.add(parent, Node::new(plate.clone()).at(x, y));
            let bar = Node::new(bar.clone().with_anchor([0.0, 0.5])).at(-126.0, 10.0);
            scene.add(panel, bar.clone().with_tint(Color::rgba(143, 159, 224, 70)));
            Panel {
                gauge: scene.add(panel, bar),
                name: scene.add(
                    panel,
                    Node::new(lettering("", 14.0).with_anchor([0.0, 0.5])).at(-124.0, -11.0),
                ),
                number: scene.add(panel, Node::text("", 32.0).at(96.0, -1.0)),
            }
        });
        let mut label = |words, size, place: [f32; 2]| {
            scene.add(
                parent,
                Node::new(lettering(words, size).with_align(Align::Center)).with_position(place),
            )
        };
        Ok(Self {
            panels,
            headline: label("", 56.0, [0.0, -50.0]),
            waiting: label("", 20.0, [0.0, 40.0]),
            keys: label(KEYS, 17.0, [x, 0.0]),
            delay: label("", 13.0, [x, 180.0]),
        })
    }

    pub fn show(&self, scene: &mut Scene, bout: &Bout<'_>) {
        let (arena, is_live) = (bout.arenas[1], bout.link.is_some());
        for (panel, side) in self.panels.iter().zip([bout.viewer, bout.viewer.other()]) {
            let health = arena.ships[side as usize].health;
            let remark = if is_live && side == bout.viewer { " (you)" } else { "" };
            scene.node_mut(panel.name).set_string(format!("{}{remark}", bout.names[side as usize]));
            scene.node_mut(panel.number).set_string(health.to_string());
            let width = GAUGE.x * f32::from(health) / f32::from(HEALTH);
            scene
                .node_mut(panel.gauge)
                .set_size(GAUGE.with_x(width))
                .set_tint(team_color(side.seat()));
        }
        let headline = match (arena.is_over(), arena.leader()) {
            _ if (1..COUNTDOWN).contains(&arena.tick) => {
                (COUNTDOWN - arena.tick).div_ceil(TICKS_A_SECOND).to_string()
            }
            (false, _) => String::new(),
            (true, None) => "A draw".to_owned(),
            (true, Some(side)) if is_live && side == bout.viewer => "You win!".to_owned(),
            (true, Some(side)) => format!("{} wins", bout.names[side as usize]),
        };
        scene.node_mut(self.headline).set_string(&headline);
        let (delay, waited) = bout.link.unwrap_or_default();
        let waiting = match waited < NOTICEABLE {
            true => String::new(),
            false if arena.tick == 0 => "Measuring the link…".to_owned(),
            false => format!(
                "Waiting for {}… {} s",
                bout.names[bout.viewer.other() as usize],
                waited.as_secs()
            ),
        };
        scene.node_mut(self.waiting).set_string(&waiting);
        scene.node_mut(self.keys).set_visible(is_live && arena.tick < 3 * COUNTDOWN);
        let delay = format!("input delay: {} ms", delay * 1000 / TICKS_A_SECOND);
        scene.node_mut(self.delay).set_string(if is_live { &delay } else { "replay" });
    }
}
