//! The state of a Santa match, and the step that advances it.

use crate::rules::{
    COOLDOWN, COUNTDOWN, INTERMISSION, MAX_REWIND, POINTS_PER_HIT, PRESENT_BOX, REMATCH_DELAY,
    ROUND_TICKS, SANTA_BOX, THROW_SPEED, WINNING_SCORE,
};
use crate::{
    BySeat, History, Hit, Input, Inputs, Mode, Point, Present, SEATS, Santa, Seat, ShotId, Throw,
    Tick,
};

/// The phase of a round. Santas can walk in every phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The round starts in this many ticks.
    Countdown(u32),
    /// Hits earn points. In Snowfield, this holds the ticks that are left in the round.
    Playing(Option<u32>),
    /// The scores are final. Presents can still be thrown, but earn nothing.
    Over,
}

/// The whole state of a match. Clone it to rewind, and hash it to compare peers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    /// The mode that is being played.
    pub mode: Mode,
    /// The last tick that was stepped.
    pub tick: Tick,
    /// The tick at which the present round starts or started.
    pub round_start: Tick,
    /// The Santas who are on the field.
    pub santas: BySeat<Option<Santa>>,
    /// Each seat's score. A player keeps his score while his Santa is off the field.
    pub scores: BySeat<u32>,
    /// The presents in flight, oldest first.
    pub presents: Vec<Present>,
}

impl World {
    /// Creates an empty field whose countdown starts after `tick`.
    pub fn new(mode: Mode, tick: Tick) -> Self {
        let (round_start, santas, scores) =
            (tick.after(COUNTDOWN), BySeat::default(), BySeat::default());
        Self { mode, tick, round_start, santas, scores, presents: Vec::new() }
    }

    /// Puts a Santa at the spawn point of `seat`.
    pub fn spawn(&mut self, seat: Seat) {
        let position = self.mode.spawn_point(seat);
        self.santas[seat] = Some(Santa::new(position, position.x > self.mode.field_size().x / 2));
    }

    /// Removes a player's Santa, score and presents, so that someone else can take his seat.
    pub fn remove_player(&mut self, seat: Seat) {
        (self.santas[seat], self.scores[seat]) = (None, 0);
        self.presents.retain(|present| present.id.owner != seat);
    }

    /// Resets the scores and schedules another round. The Santas stay where they are.
    pub fn rematch(&mut self) {
        (self.round_start, self.scores) =
            (self.tick.after(REMATCH_DELAY + COUNTDOWN), BySeat::default());
    }

    /// The phase that the round is in.
    pub fn phase(&self) -> Phase {
        let played = self.tick.since(self.round_start);
        match self.mode {
            _ if played < 0 => Phase::Countdown(played.unsigned_abs()),
            Mode::Duel if self.scores.0.contains(&WINNING_SCORE) => Phase::Over,
            Mode::Duel => Phase::Playing(None),
            Mode::Snowfield if played.unsigned_abs() >= ROUND_TICKS => Phase::Over,
            Mode::Snowfield => Phase::Playing(Some(ROUND_TICKS - played.unsigned_abs())),
        }
    }

    /// Whether the scores are final.
    pub fn is_over(&self) -> bool {
        self.phase() == Phase::Over
    }

    /// The seat with the highest score, or `None` if there is a tie.
    pub fn leader(&self) -> Option<Seat> {
        let best = self.scores.0.into_iter().max();
        let mut leaders = Seat::all().filter(|&seat| Some(self.scores[seat]) == best);
        leaders.next().filter(|_| leaders.next().is_none())
    }

    /// Advances by one tick, records the Santas in `history`, and returns the tick's hits. Hits in
    /// the same tick all count, so no seat has an advantage.
    pub fn step(&mut self, inputs: &Inputs, history: &mut History) -> Vec<Hit> {
        self.tick = self.tick.after(1);
        if self.mode == Mode::Snowfield
            && self.tick.since(self.round_start) >= (ROUND_TICKS + INTERMISSION) as i32
        {
            (self.round_start, self.scores) = (self.tick.after(COUNTDOWN), BySeat::default());
        }
        for (seat, santa) in self.santas.occupied_mut() {
            santa.walk(inputs[seat].direction, self.mode);
        }
        let hits = self.step_presents(history);
        if !matches!(self.phase(), Phase::Countdown(..=COUNTDOWN)) {
            for (seat, input) in Seat::all().zip(inputs.0) {
                input.throw.into_iter().for_each(|throw| self.throw(seat, throw));
            }
        }
        history.record(self.tick, self.santas);
        hits
    }

    /// The Santa in `seat` as he will be after these inputs of his.
    pub fn santa_after<'a>(
        &self,
        seat: Seat,
        inputs: impl IntoIterator<Item = &'a Input>,
    ) -> Option<Santa> {
        let mut ahead = Self { presents: Vec::new(), ..*self };
        for input in inputs {
            ahead.santas[seat].as_mut()?.walk(input.direction, self.mode);
            input.throw.into_iter().for_each(|throw| ahead.throw(seat, throw));
        }
        ahead.santas[seat]
    }

    /// Whether every number is within, or close to, the range that the rules can produce. A world
    /// from the network must pass this check before it is stepped, or the step could overflow.
    pub fn is_valid(&self) -> bool {
        let field = self.mode.field_size();
        let is_near = |at: Point| {
            (-field.y..=field.x + field.y).contains(&at.x)
                && (-field.y..=2 * field.y).contains(&at.y)
        };
        let is_valid = |present: &Present| {
            let Present { id, position, velocity: Point { x, y }, view_delay } = *present;
            is_near(position)
                && [x, y].iter().all(|speed| (-THROW_SPEED..=THROW_SPEED).contains(speed))
                && (0..=self.mode.max_flight_ticks()).contains(&self.tick.since(id.fired))
                && view_delay <= MAX_REWIND
        };
        self.presents.len() <= SEATS * 6
            && self.presents.iter().all(is_valid)
            && self.santas.occupied().all(|(_, it)| is_near(it.position) && it.cooldown <= COOLDOWN)
            && self.scores.0.iter().all(|&score| score <= ROUND_TICKS * POINTS_PER_HIT)
    }

    fn throw(&mut self, owner: Seat, throw: Throw) {
        let Some(santa) = self.santas[owner].as_mut().filter(|santa| santa.cooldown == 0) else {
            return;
        };
        let ahead = Point { x: if santa.faces_left { -THROW_SPEED } else { THROW_SPEED }, y: 0 };
        let velocity = Point::default().towards(throw.aim, THROW_SPEED).unwrap_or(ahead);
        santa.cooldown = COOLDOWN;
        if self.mode == Mode::Snowfield && velocity.x != 0 {
            santa.faces_left = velocity.x < 0;
        }
        self.presents.push(Present {
            id: ShotId { owner, fired: self.tick },
            position: santa.position,
            velocity,
            view_delay: throw.view_delay.min(MAX_REWIND),
        });
    }

    fn step_presents(&mut self, history: &History) -> Vec<Hit> {
        let (scored, mut hits) = (matches!(self.phase(), Phase::Playing(_)), Vec::new());
        let Self { mode, tick, santas, scores, presents, .. } = self;
        let field = mode.field_size();
        presents.retain_mut(|present| {
            present.position = present.position + present.velocity;
            let Present { id, position, view_delay, .. } = *present;
            let rewound = history.at(tick.before(view_delay.into())).filter(|_| view_delay > 0);
            let victim = (rewound.unwrap_or(santas).occupied())
                .filter(|&(seat, _)| seat != id.owner && santas[seat].is_some())
                .filter(|(_, santa)| position.overlaps(PRESENT_BOX, santa.position, SANTA_BOX))
                .min_by_key(|(_, santa)| position.manhattan_distance(santa.position));
            if let Some((victim, _)) = victim {
                let max_score = if *mode == Mode::Duel { WINNING_SCORE } else { u32::MAX };
                scores[id.owner] =
                    (scores[id.owner] + POINTS_PER_HIT * u32::from(scored)).min(max_score);
                hits.push(Hit { id, victim, position, scored });
                return false;
            }
            // Obstacles stop only the middle of a present, so that a Santa can throw from right
            // beside a wall.
            tick.since(id.fired) < mode.max_flight_ticks()
                && !mode.overlaps_obstacle(position, Point::from_pixels(12, 12))
                && position.overlaps(PRESENT_BOX, Point { x: field.x / 2, y: field.y / 2 }, field)
        });
        hits
    }
}
