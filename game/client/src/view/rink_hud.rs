//! Ricochet's HUD: the health bars, the countdown, the result and the state of the link.

use std::time::Duration;

use hitofude::{Align, Error, Node, NodeId, Scene, Vec2};
use hitofude_shooter_net::SyncMode;
use hitofude_shooter_sim::TICKS_PER_SECOND;
use hitofude_shooter_sim::ricochet::{COUNTDOWN, HEALTH};

use super::art::{Art, outlined_text};
use super::colors::team_color;
use super::ricochet_frame::RicochetFrame;
use super::roster::{marked_name, result_headline};
use super::stat_bar::StatBar;

/// A stall that is shorter than this is not announced.
const MIN_SHOWN_WAIT: Duration = Duration::from_millis(120);

pub struct RinkHud {
    /// The viewer's bar, and then the opponent's.
    health_bars: [StatBar; 2],
    headline: NodeId,
    waiting: NodeId,
    keys: NodeId,
    delay: NodeId,
}

impl RinkHud {
    /// `edge` is half the arena's width, in pixels. The bars are placed to the right of it.
    pub fn new(scene: &mut Scene, art: &mut Art, parent: NodeId, edge: f32) -> Result<Self, Error> {
        let x = edge + 222.0;
        let mut stat_bar = |y| StatBar::new(scene, art, (parent, Vec2::new(x, y)), 280.0, -1.0);
        let health_bars = [stat_bar(224.0)?, stat_bar(-224.0)?];
        let mut label = |words, size, position: [f32; 2]| {
            scene.add(
                parent,
                Node::new(outlined_text(words, size).with_align(Align::Center))
                    .with_position(position),
            )
        };
        Ok(Self {
            health_bars,
            headline: label("", 56.0, [0.0, -50.0]),
            waiting: label("", 20.0, [0.0, 40.0]),
            keys: label("", 17.0, [x, 0.0]),
            delay: label("", 13.0, [x, 180.0]),
        })
    }

    pub fn show(&self, scene: &mut Scene, frame: &RicochetFrame<'_>, hint: &str) {
        let (arena, tick, is_live) = (frame.confirmed, frame.drawn.tick, frame.link.is_some());
        let is_you = |side| is_live && side == frame.viewer;
        for (bar, side) in self.health_bars.iter().zip([frame.viewer, frame.viewer.other()]) {
            let health = arena.ships[side as usize].health;
            let name = marked_name(frame.names[side as usize], is_you(side), false);
            bar.show(scene, &name, team_color(side.seat()), health.into(), HEALTH.into());
        }
        let headline = match (arena.is_over(), arena.leader()) {
            _ if (1..COUNTDOWN).contains(&tick) => {
                (COUNTDOWN - tick).div_ceil(TICKS_PER_SECOND).to_string()
            }
            (false, _) => String::new(),
            (true, leader) => {
                result_headline(leader.map(|side| (frame.names[side as usize], is_you(side))))
            }
        };
        scene.node_mut(self.headline).set_string(&headline);
        let (mode, delay, waited) = frame.link.unwrap_or_default();
        let waiting = match waited < MIN_SHOWN_WAIT {
            true => String::new(),
            false if tick == 0 => "Measuring the link…".to_owned(),
            false => format!(
                "Waiting for {}… {} s",
                frame.names[frame.viewer.other() as usize],
                waited.as_secs()
            ),
        };
        scene.node_mut(self.waiting).set_string(&waiting);
        scene.node_mut(self.keys).set_string(hint).set_visible(is_live && tick < 3 * COUNTDOWN);
        let delay = format!(
            "{}, input delay {} ms",
            if mode == SyncMode::Rollback { "rollback" } else { "lockstep" },
            delay * 1000 / TICKS_PER_SECOND
        );
        scene.node_mut(self.delay).set_string(if is_live { &delay } else { "replay" });
    }
}
