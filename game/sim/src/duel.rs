//! The state of a Santa duel, and the step that advances it.

use std::cmp::Ordering;

use crate::rules::{
    BOTTOM, COOLDOWN, COUNTDOWN, FIELD, HIT_POINTS, MARGIN, MAX_REWIND, PRESENT_BOX, SANTA_BOX,
    THROW_SPEED, TOP, WALK_SPEED, WINNING_SCORE,
};
use crate::{History, Input, Point, Stride, Throw, Tick};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Stands on the left and faces right.
    Left,
    /// Stands on the right and faces left.
    Right,
}

impl Side {
    /// In the order of every array of two.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The place in every array of two.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    /// The way he faces: 1 or -1 along x.
    pub fn facing(self) -> i32 {
        [1, -1][self.index()]
    }
}

/// A player's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Santa {
    /// The centre of his hit box.
    pub position: Point,
    /// How he moved in the last tick. Against the edge of the field he stands.
    pub stride: Stride,
    /// Ticks until he can throw again.
    pub cooldown: u8,
    /// Points so far.
    pub score: u32,
}

/// Names a throw. A predicted throw has the same id as the server's, so it is never shown twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShotId {
    /// Who threw.
    pub owner: Side,
    /// When.
    pub fired: Tick,
}

/// A present in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Present {
    /// Which throw it is.
    pub id: ShotId,
    /// The centre of its hit box.
    pub position: Point,
    /// In units a tick.
    pub velocity: Point,
    /// It is tested against where its target stood this many ticks ago.
    pub view_delay: u8,
}

/// A present that reached its thrower's opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hit {
    /// Which throw it was.
    pub id: ShotId,
    /// Where the present was.
    pub position: Point,
}

/// How a duel ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side reached the winning score first.
    Won(Side),
    /// Both reached it in the same tick.
    Drawn,
}

/// All the state of a match. Copy it to rewind, and hash it to compare peers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Duel {
    /// The last tick that was stepped.
    pub tick: Tick,
    /// Ticks until throwing is allowed.
    pub countdown: u32,
    /// By [`Side::index`].
    pub santas: [Santa; 2],
    /// Oldest first.
    pub presents: Vec<Present>,
}

impl Duel {
    /// A match whose countdown starts after `tick`.
    pub fn new(tick: Tick) -> Self {
        let santas = [MARGIN, FIELD.x - MARGIN].map(|x| Santa {
            position: Point { x, y: (TOP + BOTTOM) / 2 },
            stride: Stride::Stand,
            cooldown: 0,
            score: 0,
        });
        Self { tick, countdown: COUNTDOWN, santas, presents: Vec::new() }
    }

    /// The Santa on `side`.
    pub fn santa(&self, side: Side) -> &Santa {
        &self.santas[side.index()]
    }

    /// `None` while the match goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let [left, right] = self.santas.map(|santa| santa.score);
        (left.max(right) >= WINNING_SCORE).then_some(match left.cmp(&right) {
            Ordering::Greater => Outcome::Won(Side::Left),
            Ordering::Less => Outcome::Won(Side::Right),
            Ordering::Equal => Outcome::Drawn,
        })
    }

    /// Advances by one tick, and returns its hits. Neither side has an advantage in a tie.
    pub fn step(&mut self, inputs: [Input; 2], history: &mut History) -> Vec<Hit> {
        self.tick = self.tick.after(1);
        let over = self.outcome().is_some();
        let inputs = if over { Default::default() } else { inputs };
        for (santa, input) in self.santas.iter_mut().zip(inputs) {
            santa.walk(input.stride);
            santa.cooldown = santa.cooldown.saturating_sub(1);
        }
        history.record(self.tick, self.santas.map(|santa| santa.position));

        let hits = self.fly_presents(history);
        for (side, input) in Side::BOTH.into_iter().zip(inputs) {
            if let Some(throw) = input.throw.filter(|_| self.countdown == 0) {
                self.throw(side, throw);
            }
        }
        self.countdown = self.countdown.saturating_sub(1);
        if self.outcome().is_some() {
            self.presents.clear();
        }
        hits
    }

    fn throw(&mut self, owner: Side, throw: Throw) {
        let santa = &mut self.santas[owner.index()];
        if santa.cooldown > 0 {
            return;
        }
        santa.cooldown = COOLDOWN;
        let ahead = Point { x: owner.facing() * THROW_SPEED, y: 0 };
        self.presents.push(Present {
            id: ShotId { owner, fired: self.tick },
            position: santa.position,
            velocity: santa.position.towards(throw.target, THROW_SPEED).unwrap_or(ahead),
            view_delay: throw.view_delay.min(MAX_REWIND),
        });
    }

    fn fly_presents(&mut self, history: &History) -> Vec<Hit> {
        let mut hits = Vec::new();
        let middle = Point { x: FIELD.x / 2, y: FIELD.y / 2 };
        self.presents.retain_mut(|present| {
            present.position = present.position + present.velocity;
            let Present { id, position, view_delay, .. } = *present;
            let target = history
                .position(id.owner.other(), self.tick.before(view_delay.into()))
                .unwrap_or(self.santas[id.owner.other().index()].position);
            if position.overlaps(PRESENT_BOX, target, SANTA_BOX) {
                let score = &mut self.santas[id.owner.index()].score;
                *score = (*score + HIT_POINTS).min(WINNING_SCORE);
                hits.push(Hit { id, position });
                return false;
            }
            position.overlaps(PRESENT_BOX, middle, FIELD)
        });
        hits
    }
}

impl Santa {
    pub(crate) fn walk(&mut self, stride: Stride) {
        let y = (self.position.y + stride.sign() * WALK_SPEED).clamp(TOP, BOTTOM);
        self.stride = if y == self.position.y { Stride::Stand } else { stride };
        self.position.y = y;
    }
}
