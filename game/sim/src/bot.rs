//! The computer player for the Santa modes. It produces ordinary inputs, and it can be beaten.

use fastrand::Rng;

use crate::rules::{BOTTOM, PRESENT_BOX, SANTA_BOX, THROW_SPEED, TOP, WALK_SPEED};
use crate::{Input, Mode, PIXEL, Point, Present, Santa, Seat, Throw, WalkDirection, World};

/// The bot notices each present after a random number of ticks of flight in this range. A present
/// that it notices late cannot be dodged.
const REACTION_TICKS: std::ops::Range<i32> = 20..95;

/// How many ticks ahead the bot looks when it dodges.
const LOOKAHEAD_TICKS: i32 = 50;

/// The range of ticks between two of the bot's throws.
const THROW_INTERVAL: std::ops::Range<u32> = 28..80;

/// How far from its opponent the bot tries to stand in Snowfield, in pixels.
const PREFERRED_DISTANCE: std::ops::Range<i32> = 220..430;
/// In Snowfield, the bot does not throw at an opponent who is more pixels away than this along x.
const MAX_THROW_DISTANCE: i32 = 520;

/// A bot that plays one seat. Given the same seed and the same worlds, it produces the same inputs.
#[derive(Clone, Debug)]
pub struct SantaBot {
    seat: Seat,
    seed: u64,
    rng: Rng,
    /// Where the bot walks to while no present threatens it.
    waypoint: Point,
    ticks_to_next_waypoint: u32,
    ticks_to_next_throw: u32,
}

impl SantaBot {
    /// Creates a bot for `seat`. Bots in different seats behave differently even with the same
    /// seed.
    pub fn new(seat: Seat, seed: u64) -> Self {
        let seed = seed.wrapping_mul(8).wrapping_add(seat.index() as u64);
        let (rng, waypoint) = (Rng::with_seed(seed), Point::default());
        Self { seat, seed, rng, waypoint, ticks_to_next_waypoint: 0, ticks_to_next_throw: 0 }
    }

    /// The seat that this bot plays.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Chooses the bot's input for the tick after `world`'s.
    pub fn decide(&mut self, world: &World) -> Input {
        let Some(me) = world.santas[self.seat] else { return Input::default() };
        let others = world.santas.occupied().filter(|&(seat, _)| seat != self.seat);
        let opponent =
            others.map(|(_, &it)| it).min_by_key(|it| me.position.manhattan_distance(it.position));
        let throw = opponent.and_then(|opponent| self.choose_throw(world, me, opponent));
        Input { direction: self.choose_direction(world, me, opponent), throw }
    }

    fn choose_direction(
        &mut self,
        world: &World,
        me: Santa,
        opponent: Option<Santa>,
    ) -> WalkDirection {
        if self.ticks_to_next_waypoint == 0 {
            let x = match opponent.map(|opponent| opponent.position.x) {
                _ if world.mode == Mode::Duel => me.position.x,
                Some(x) => {
                    x + (me.position.x - x).signum() * self.rng.i32(PREFERRED_DISTANCE) * PIXEL
                }
                None => world.mode.field_size().x / 2,
            };
            self.waypoint = Point { x, y: self.rng.i32(TOP..=BOTTOM) };
            self.ticks_to_next_waypoint = self.rng.u32(40..140);
        }
        self.ticks_to_next_waypoint -= 1;
        let offset = self.waypoint - me.position;
        let to_waypoint = WalkDirection::new(offset.x / WALK_SPEED, offset.y / WALK_SPEED);
        let choices = [
            to_waypoint,
            me.direction(),
            WalkDirection::NONE,
            WalkDirection::new(0, -1),
            WalkDirection::new(0, 1),
        ];
        let safest =
            choices.into_iter().min_by_key(|&direction| self.predicted_hits(world, me, direction));
        let direction = safest.unwrap_or(to_waypoint);
        if direction != to_waypoint {
            // Dropping the old waypoint keeps the bot from dithering at the edge of a present's
            // path.
            self.waypoint = me.position + direction.velocity().times(4);
        }
        direction
    }

    /// Counts the presents that the bot has noticed and that would hit it if it kept walking in
    /// `direction`.
    fn predicted_hits(&self, world: &World, me: Santa, direction: WalkDirection) -> usize {
        let noticed = |present: &&Present| {
            let reaction =
                Rng::with_seed(self.seed ^ u64::from(present.id.fired.0)).i32(REACTION_TICKS);
            present.id.owner != self.seat && world.tick.since(present.id.fired) >= reaction
        };
        let would_hit = |present: &&Present| {
            (1..=LOOKAHEAD_TICKS).any(|ticks| {
                let mut own_position = me.position + direction.velocity().times(ticks);
                own_position.y = own_position.y.clamp(TOP, BOTTOM);
                let position = present.position + present.velocity.times(ticks);
                position.overlaps(PRESENT_BOX, own_position, SANTA_BOX)
            })
        };
        world.presents.iter().filter(noticed).filter(would_hit).count()
    }

    fn choose_throw(&mut self, world: &World, me: Santa, opponent: Santa) -> Option<Throw> {
        let distance = (opponent.position.x - me.position.x).abs();
        self.ticks_to_next_throw = self.ticks_to_next_throw.saturating_sub(1);
        let too_far = world.mode == Mode::Snowfield && distance > MAX_THROW_DISTANCE * PIXEL;
        if self.ticks_to_next_throw > 0 || too_far || world.is_over() {
            return None;
        }
        self.ticks_to_next_throw = self.rng.u32(THROW_INTERVAL);
        let lead = opponent.direction().velocity().times(self.rng.i32(0..=distance / THROW_SPEED));
        let mut target = opponent.position + lead;
        target.y = target.y.clamp(TOP, BOTTOM) + self.rng.i32(-40..=40) * PIXEL;
        Some(Throw { aim: target - me.position, view_delay: 0 })
    }
}
