//! What a client gives the game to draw in Ricochet.

use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{Arena, Bullet, Heading};

/// A Ricochet match at one instant between two ticks. Positions are in the arena's steps.
#[derive(Clone, Debug)]
pub struct ArenaFrame {
    /// The later of the two ticks.
    pub tick: u32,
    /// Where each side's ship is drawn, and which way it faces.
    pub ships: [([f32; 2], Heading); 2],
    /// The bullets in flight, oldest first.
    pub bullets: Vec<DrawnBullet>,
}

/// A bullet as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct DrawnBullet {
    /// Its state at the frame's tick.
    pub bullet: Bullet,
    /// Where to draw it.
    pub position: [f32; 2],
    /// From 0 to 1. A bullet that was wrongly predicted to hit fades back in.
    pub opacity: f32,
}

impl ArenaFrame {
    /// The instant that lies `fraction` of the way from one tick to the next.
    pub fn between(before: &Arena, after: &Arena, fraction: f32) -> Self {
        let mix = |from: Point, to: Point| {
            [(from.x, to.x), (from.y, to.y)]
                .map(|(from, to)| from as f32 + (to - from) as f32 * fraction)
        };
        let drawn = |&bullet: &Bullet| {
            let earlier =
                before.bullets.iter().find(|it| it.id() == bullet.id()).unwrap_or(&bullet);
            DrawnBullet { bullet, position: mix(earlier.position, bullet.position), opacity: 1.0 }
        };
        Self {
            tick: after.tick,
            ships: [0, 1].map(|at| {
                (mix(before.ships[at].position, after.ships[at].position), after.ships[at].heading)
            }),
            bullets: after.bullets.iter().map(drawn).collect(),
        }
    }
}
