//! A computer player. It gives inputs like any other player, and can be beaten.

use fastrand::Rng;

use crate::rules::{BOTTOM, PRESENT_BOX, SANTA_BOX, THROW_SPEED, TOP, WALK_SPEED};
use crate::{Input, Mode, PIXEL, Point, Present, Santa, Seat, Stride, Throw, World};

/// A present is noticed after between these many ticks of flight. A late one cannot be dodged.
const REACTION: std::ops::Range<i32> = 20..95;

/// Ticks that it looks ahead when dodging.
const FORESIGHT: i32 = 50;

/// Ticks between its throws.
const THROW_PAUSE: std::ops::Range<u32> = 28..80;

/// How far from its foe it likes to stand in Snowfield, and how far it will throw, in pixels.
const STANDOFF: std::ops::Range<i32> = 220..430;
const REACH: i32 = 520;

/// Plays one seat. The same seed and the same states give the same inputs.
#[derive(Clone, Debug)]
pub struct Bot {
    seat: Seat,
    seed: u64,
    rng: Rng,
    /// Where it strolls to when nothing threatens.
    errand: Point,
    ticks_to_next_errand: u32,
    ticks_to_next_throw: u32,
}

impl Bot {
    /// A bot for `seat`.
    pub fn new(seat: Seat, seed: u64) -> Self {
        let seed = seed.wrapping_mul(8).wrapping_add(seat.index() as u64);
        let (rng, errand) = (Rng::with_seed(seed), Point::default());
        Self { seat, seed, rng, errand, ticks_to_next_errand: 0, ticks_to_next_throw: 0 }
    }

    /// The seat that it plays.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Its input for the tick after `world`'s.
    pub fn decide(&mut self, world: &World) -> Input {
        let Some(me) = world.santas[self.seat] else { return Input::default() };
        let others = world.santas.taken().filter(|&(seat, _)| seat != self.seat);
        let foe = others.map(|(_, &it)| it).min_by_key(|it| me.position.steps_to(it.position));
        let throw = foe.and_then(|foe| self.choose_throw(world, me, foe));
        Input { stride: self.choose_stride(world, me, foe), throw }
    }

    fn choose_stride(&mut self, world: &World, me: Santa, foe: Option<Santa>) -> Stride {
        if self.ticks_to_next_errand == 0 {
            let x = match foe.map(|foe| foe.position.x) {
                _ if world.mode == Mode::Duel => me.position.x,
                Some(x) => x + (me.position.x - x).signum() * self.rng.i32(STANDOFF) * PIXEL,
                None => world.mode.field().x / 2,
            };
            self.errand = Point { x, y: self.rng.i32(TOP..=BOTTOM) };
            self.ticks_to_next_errand = self.rng.u32(40..140);
        }
        self.ticks_to_next_errand -= 1;
        let gap = self.errand - me.position;
        let stroll = Stride::new(gap.x / WALK_SPEED, gap.y / WALK_SPEED);
        let choices = [stroll, me.stride(), Stride::STAND, Stride::new(0, -1), Stride::new(0, 1)];
        let safest = choices.into_iter().min_by_key(|&stride| self.danger(world, me, stride));
        let stride = safest.unwrap_or(stroll);
        if stride != stroll {
            // Giving up the errand keeps it from dithering at the edge of a present's path.
            self.errand = me.position + stride.velocity().times(4);
        }
        stride
    }

    /// How many noticed presents would hit if it kept to `stride`.
    fn danger(&self, world: &World, me: Santa, stride: Stride) -> usize {
        let noticed = |present: &&Present| {
            let reaction = Rng::with_seed(self.seed ^ u64::from(present.id.fired.0)).i32(REACTION);
            present.id.owner != self.seat && world.tick.since(present.id.fired) >= reaction
        };
        let would_hit = |present: &&Present| {
            (1..=FORESIGHT).any(|ticks| {
                let mut there = me.position + stride.velocity().times(ticks);
                there.y = there.y.clamp(TOP, BOTTOM);
                let position = present.position + present.velocity.times(ticks);
                position.overlaps(PRESENT_BOX, there, SANTA_BOX)
            })
        };
        world.presents.iter().filter(noticed).filter(would_hit).count()
    }

    fn choose_throw(&mut self, world: &World, me: Santa, foe: Santa) -> Option<Throw> {
        let distance = (foe.position.x - me.position.x).abs();
        self.ticks_to_next_throw = self.ticks_to_next_throw.saturating_sub(1);
        let too_far = world.mode == Mode::Snowfield && distance > REACH * PIXEL;
        if self.ticks_to_next_throw > 0 || too_far || world.is_over() {
            return None;
        }
        self.ticks_to_next_throw = self.rng.u32(THROW_PAUSE);
        let lead = foe.stride().velocity().times(self.rng.i32(0..=distance / THROW_SPEED));
        let mut target = foe.position + lead;
        target.y = target.y.clamp(TOP, BOTTOM) + self.rng.i32(-40..=40) * PIXEL;
        Some(Throw { aim: target - me.position, view_delay: 0 })
    }
}
