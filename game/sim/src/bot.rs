//! A computer player. It gives inputs like any other player, and can be beaten.

use fastrand::Rng;

use crate::rules::{BOTTOM, PRESENT_BOX, SANTA_BOX, THROW_SPEED, TOP, WALK_SPEED};
use crate::{Duel, Input, PIXEL, Point, Present, Side, Stride, Throw};

/// A present is noticed after between these many ticks of flight. A late one cannot be dodged.
const REACTION: std::ops::Range<i32> = 18..70;

/// Ticks that it looks ahead when dodging.
const FORESIGHT: i32 = 50;

/// Ticks between its throws.
const THROW_PAUSE: std::ops::Range<u32> = 28..70;

/// Plays one side. The same seed and the same states give the same inputs.
#[derive(Clone, Debug)]
pub struct Bot {
    side: Side,
    seed: u64,
    rng: Rng,
    /// The y that it strolls to when nothing threatens.
    errand: i32,
    ticks_to_next_errand: u32,
    ticks_to_next_throw: u32,
}

impl Bot {
    /// A bot for `side`.
    pub fn new(side: Side, seed: u64) -> Self {
        let seed = seed.wrapping_mul(2).wrapping_add(side.index() as u64);
        let rng = Rng::with_seed(seed);
        Self { side, seed, rng, errand: TOP, ticks_to_next_errand: 0, ticks_to_next_throw: 0 }
    }

    /// Its input for the tick after `duel`'s.
    pub fn decide(&mut self, duel: &Duel) -> Input {
        Input { stride: self.choose_stride(duel), throw: self.choose_throw(duel) }
    }

    fn choose_stride(&mut self, duel: &Duel) -> Stride {
        if self.ticks_to_next_errand == 0 {
            self.errand = self.rng.i32(TOP..=BOTTOM);
            self.ticks_to_next_errand = self.rng.u32(40..140);
        }
        self.ticks_to_next_errand -= 1;
        let me = duel.santa(self.side);
        let stroll = match self.errand - me.position.y {
            gap if gap.abs() < WALK_SPEED => Stride::Stand,
            ..0 => Stride::Up,
            _ => Stride::Down,
        };
        let choices = [stroll, me.stride, Stride::Stand, Stride::Up, Stride::Down];
        let safest = choices.into_iter().min_by_key(|&stride| self.danger(duel, stride));
        let stride = safest.unwrap_or(stroll);
        if stride != stroll {
            // Giving up the errand keeps it from dithering at the edge of a present's path.
            self.errand = me.position.y + stride.sign() * 12 * PIXEL;
        }
        stride
    }

    /// How many noticed presents would hit if it kept to `stride`.
    fn danger(&self, duel: &Duel, stride: Stride) -> usize {
        let noticed = |present: &&Present| {
            let reaction = Rng::with_seed(self.seed ^ u64::from(present.id.fired.0)).i32(REACTION);
            present.id.owner != self.side && duel.tick.since(present.id.fired) >= reaction
        };
        let would_hit = |present: &&Present| {
            let (mut me, mut position) = (*duel.santa(self.side), present.position);
            (0..FORESIGHT).any(|_| {
                me.walk(stride);
                position = position + present.velocity;
                position.overlaps(PRESENT_BOX, me.position, SANTA_BOX)
            })
        };
        duel.presents.iter().filter(noticed).filter(would_hit).count()
    }

    fn choose_throw(&mut self, duel: &Duel) -> Option<Throw> {
        if self.ticks_to_next_throw > 0 {
            self.ticks_to_next_throw -= 1;
            return None;
        }
        self.ticks_to_next_throw = self.rng.u32(THROW_PAUSE);
        let (me, foe) = (duel.santa(self.side), duel.santa(self.side.other()));
        let flight = (foe.position.x - me.position.x).abs() / THROW_SPEED;
        let lead = foe.stride.sign() * WALK_SPEED * self.rng.i32(0..=flight);
        let y = (foe.position.y + lead).clamp(TOP, BOTTOM) + self.rng.i32(-40..=40) * PIXEL;
        Some(Throw { target: Point { x: foe.position.x, y }, view_delay: 0 })
    }
}
