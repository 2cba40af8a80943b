//! The state of a Ricochet match, and the step that advances it.

use std::cmp::Ordering;

use super::{
    ARENA, BLOCK, BLOCKS, BOUNCES, BULLET, BULLET_SPEED, COOLDOWN, COUNTDOWN, DAMAGE, HEALTH,
    Heading, LAST_TICK, SHIP, SHIP_SPEED, ShipInput, Side, units,
};
use crate::Point;

/// A player's ship. Ships pass through each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ship {
    /// The centre of its hit box, in steps.
    pub position: Point,
    /// The way that it faces, in its own player's view.
    pub heading: Heading,
    /// The ship has lost when this reaches 0.
    pub health: u8,
    /// The ticks until it can fire again.
    pub cooldown: u8,
}

/// A bullet in flight. It never hits its own ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bullet {
    /// The side that fired it.
    pub owner: Side,
    /// The tick in which it was fired.
    pub fired: u32,
    /// The centre of its hit box, in steps.
    pub position: Point,
    /// Its velocity, in steps a tick.
    pub velocity: Point,
    /// How many times it has bounced.
    pub bounces: u8,
}

/// The whole state of a match at one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arena {
    /// The number of ticks that have been played.
    pub tick: u32,
    /// The ships, indexed by [`Side`].
    pub ships: [Ship; 2],
    /// The bullets in flight, oldest first.
    pub bullets: Vec<Bullet>,
}

/// Moves a box along x and then along y, skipping either move if it would end in a wall or a block.
/// Returns whether the move along each axis was blocked.
fn move_and_slide(position: &mut Point, size: Point, velocity: Point) -> [bool; 2] {
    [Point { y: 0, ..velocity }, Point { x: 0, ..velocity }].map(|step| {
        let to = *position + step;
        let is_blocked = 2 * to.x.abs() + size.x > ARENA.x
            || 2 * to.y.abs() + size.y > ARENA.y
            || BLOCKS.iter().any(|&block| to.overlaps(size, block, BLOCK));
        *position = if is_blocked { *position } else { to };
        is_blocked
    })
}

impl Ship {
    pub(super) fn apply_input(&mut self, side: Side, input: ShipInput) {
        self.heading = input.heading;
        if input.moves {
            move_and_slide(
                &mut self.position,
                SHIP,
                side.orient(input.heading.velocity(SHIP_SPEED)),
            );
        }
    }

    pub(super) fn bullet(&self, owner: Side, fired: u32) -> Bullet {
        let velocity = owner.orient(self.heading.velocity(BULLET_SPEED));
        Bullet { owner, fired, position: self.position, velocity, bounces: 0 }
    }
}

impl Bullet {
    /// Tells this bullet from every other of its match.
    pub fn id(&self) -> (Side, u32) {
        (self.owner, self.fired)
    }

    /// Moves the bullet by one tick, and returns whether it is still in flight. Hitting a corner
    /// counts as one bounce.
    pub(super) fn advance(&mut self) -> bool {
        let [x, y] = move_and_slide(&mut self.position, BULLET, self.velocity);
        self.velocity.x *= if x { -1 } else { 1 };
        self.velocity.y *= if y { -1 } else { 1 };
        self.bounces += u8::from(x || y);
        self.bounces <= BOUNCES
    }

    pub(super) fn touches(&self, ship: &Ship) -> bool {
        self.position.overlaps(BULLET, ship.position, SHIP)
    }
}

impl Default for Arena {
    fn default() -> Self {
        let ship = |side: Side| Ship {
            position: side.orient(units(0, 5)),
            heading: Heading::default(),
            health: HEALTH,
            cooldown: 0,
        };
        Self { tick: 0, ships: Side::BOTH.map(ship), bullets: Vec::new() }
    }
}

impl Arena {
    /// Plays one tick. `inputs` is indexed by [`Side`], and is ignored during the countdown.
    pub fn step(&mut self, inputs: [ShipInput; 2]) {
        self.step_with_hits(inputs, |_| {});
    }

    /// The same, and calls `on_hit` with each bullet that hits a ship.
    pub fn step_with_hits(&mut self, inputs: [ShipInput; 2], mut on_hit: impl FnMut(Bullet)) {
        self.tick += 1;
        if self.tick <= COUNTDOWN {
            return;
        }
        for ((side, ship), input) in Side::BOTH.into_iter().zip(&mut self.ships).zip(inputs) {
            ship.apply_input(side, input);
            ship.cooldown = ship.cooldown.saturating_sub(1);
            if input.fires && ship.cooldown == 0 {
                ship.cooldown = COOLDOWN;
                self.bullets.push(ship.bullet(side, self.tick));
            }
        }
        self.bullets.retain_mut(|bullet| {
            let (flies, target) =
                (bullet.advance(), &mut self.ships[bullet.owner.other() as usize]);
            let hits = flies && bullet.touches(target);
            if hits {
                target.health = target.health.saturating_sub(DAMAGE);
                on_hit(*bullet);
            }
            flies && !hits
        });
    }

    /// Whether the match has ended.
    pub fn is_over(&self) -> bool {
        self.tick >= LAST_TICK || self.ships.iter().any(|ship| ship.health == 0)
    }

    /// The side whose ship has more health, or `None` if they have the same.
    pub fn leader(&self) -> Option<Side> {
        match self.ships[0].health.cmp(&self.ships[1].health) {
            Ordering::Greater => Some(Side::First),
            Ordering::Less => Some(Side::Second),
            Ordering::Equal => None,
        }
    }

    /// Every number in the state, in the order that is hashed. Saved replays depend on this order.
    pub(super) fn hashed_values(&self) -> impl Iterator<Item = i32> {
        let ships = self.ships.iter().flat_map(|&Ship { position, heading, health, cooldown }| {
            [position.x, position.y, heading.index().into(), health.into(), cooldown.into()]
        });
        let bullets = self.bullets.iter().flat_map(
            |&Bullet { owner, fired, position, velocity, bounces }| {
                [
                    owner as i32,
                    fired.cast_signed(),
                    position.x,
                    position.y,
                    velocity.x,
                    velocity.y,
                    bounces.into(),
                ]
            },
        );
        [self.tick.cast_signed()].into_iter().chain(ships).chain(bullets)
    }
}
