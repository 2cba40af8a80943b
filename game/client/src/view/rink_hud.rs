//! Ricochet's health gauges, its countdown and result, and the state of its link.

use std::time::Duration;

use hitofude::{Align, Error, Node, NodeId, Scene, Vec2};
use hitofude_shooter_sim::TICKS_PER_SECOND;
use hitofude_shooter_sim::ricochet::{COUNTDOWN, HEALTH};

use super::gauge::Gauge;
use super::{Art, Bout, lettering, team_color};

/// A wait that is shorter than this passes without a word.
const NOTICEABLE: Duration = Duration::from_millis(120);

const KEYS: &str =
    "WASD or drag to move\nShift to turn on the spot\nSpace or tap to fire\nEnter to chat";

pub struct RinkHud {
    /// The viewer's, and the opponent's.
    panels: [Gauge; 2],
    headline: NodeId,
    waiting: NodeId,
    keys: NodeId,
    delay: NodeId,
}

impl RinkHud {
    /// The arena reaches `edge` to either side.
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId, edge: f32) -> Result<Self, Error> {
        let x = edge + 222.0;
        let mut gauge = |y| Gauge::new(scene, art, (parent, Vec2::new(x, y)), 280.0, -1.0);
        let panels = [gauge(224.0)?, gauge(-224.0)?];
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
            let name = format!("{}{remark}", bout.names[side as usize]);
            panel.show(scene, &name, team_color(side.seat()), health.into(), HEALTH.into());
        }
        let headline = match (arena.is_over(), arena.leader()) {
            _ if (1..COUNTDOWN).contains(&arena.tick) => {
                (COUNTDOWN - arena.tick).div_ceil(TICKS_PER_SECOND).to_string()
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
        let delay = format!("input delay: {} ms", delay * 1000 / TICKS_PER_SECOND);
        scene.node_mut(self.delay).set_string(if is_live { &delay } else { "replay" });
    }
}
