//! The rules of the Santa duel, in the pixels and seconds that a player sees.

use hitofude_shooter_sim::rules::{BOTTOM, FIELD, MAX_REWIND, TOP};
use hitofude_shooter_sim::{
    Bot, Duel, History, Hit, Input, Outcome, PIXEL, Point, ShotId, Side, Stride, Throw, Tick,
};

const IDLE: Input = Input { stride: Stride::Stand, throw: None };

struct Match {
    duel: Duel,
    history: History,
}

impl Match {
    fn started() -> Self {
        Self { duel: Duel { countdown: 0, ..Duel::new(Tick(0)) }, history: History::default() }
    }

    fn run(&mut self, ticks: u32, inputs: [Input; 2]) -> Vec<Hit> {
        (0..ticks).flat_map(|_| self.duel.step(inputs, &mut self.history)).collect()
    }

    fn throw_at(&self, side: Side) -> Input {
        throw(self.duel.santa(side).position, 0)
    }
}

fn throw(target: Point, view_delay: u8) -> Input {
    Input { throw: Some(Throw { target, view_delay }), ..IDLE }
}

fn walk(stride: Stride) -> Input {
    Input { stride, ..IDLE }
}

/// Every state of a match between two bots.
fn bot_match(seed: u64, start: Tick) -> Vec<(Duel, [Input; 2])> {
    let (mut duel, mut history, mut log) = (Duel::new(start), History::default(), Vec::new());
    let mut bots = Side::BOTH.map(|side| Bot::new(side, seed));
    while duel.outcome().is_none() {
        let inputs = bots.each_mut().map(|bot| bot.decide(&duel));
        duel.step(inputs, &mut history);
        log.push((duel.clone(), inputs));
        assert!(log.len() < 5 * 60 * 60, "seed {seed} did not end in five minutes");
    }
    log
}

#[test]
fn santas_stand_80_pixels_from_their_sides_and_walk_200_a_second() {
    let mut game = Match::started();
    let [left, right] = game.duel.santas.map(|santa| santa.position);
    assert_eq!((left.x, FIELD.x - right.x), (80 * PIXEL, 80 * PIXEL));
    game.run(30, [walk(Stride::Up), walk(Stride::Down)]);
    let moved = [left - Point::from_pixels(0, 100), right + Point::from_pixels(0, 100)];
    assert_eq!(game.duel.santas.map(|santa| santa.position), moved);
    game.run(600, [walk(Stride::Up), walk(Stride::Down)]);
    let ends = game.duel.santas.map(|santa| (santa.position.y, santa.stride));
    assert_eq!(ends, [(TOP, Stride::Stand), (BOTTOM, Stride::Stand)]);
}

#[test]
fn a_present_flies_600_pixels_a_second_towards_any_target() {
    let start = Duel::new(Tick(0)).santas[0].position;
    let near =
        [(1, 0), (1, 1), (-3, 4), (0, -1), (40_000, 9_000)].map(|(x, y)| start + Point { x, y });
    let far = [i32::MIN, i32::MAX].map(|n| Point { x: n, y: n });
    for target in near.into_iter().chain(far) {
        let mut game = Match::started();
        game.run(1, [throw(target, 0), IDLE]);
        let Point { x, y } = game.duel.presents[0].velocity;
        let angle = (f64::from(target.y) - f64::from(start.y))
            .atan2(f64::from(target.x) - f64::from(start.x));
        assert!((f64::from(x) - 600.0 * angle.cos()).abs() <= 0.51, "{target:?}");
        assert!((f64::from(y) - 600.0 * angle.sin()).abs() <= 0.51, "{target:?}");
        game.run(200, [IDLE; 2]);
        assert_eq!(game.duel.presents, [], "it leaves the field");
    }
}

#[test]
fn a_click_on_oneself_throws_straight_ahead() {
    let mut game = Match::started();
    game.run(1, Side::BOTH.map(|side| game.throw_at(side)));
    let velocities: Vec<_> = game.duel.presents.iter().map(|present| present.velocity).collect();
    assert_eq!(velocities, [Point { x: 600, y: 0 }, Point { x: -600, y: 0 }]);
}

#[test]
fn throws_wait_for_the_countdown_and_are_24_ticks_apart() {
    let mut game = Match { duel: Duel::new(Tick(0)), ..Match::started() };
    game.run(230, [game.throw_at(Side::Right), IDLE]);
    let ids: Vec<_> = game.duel.presents.iter().map(|present| present.id).collect();
    assert_eq!(ids, [181, 205, 229].map(|tick| ShotId { owner: Side::Left, fired: Tick(tick) }));
}

#[test]
fn the_hit_boxes_are_64_by_96_and_32_by_32() {
    for (offset, hits) in
        [(64 * PIXEL - 1, 1), (64 * PIXEL, 0), (1 - 64 * PIXEL, 1), (-64 * PIXEL, 0)]
    {
        let mut game = Match::started();
        let ahead = game.throw_at(Side::Right);
        game.duel.santas[1].position.y += offset;
        game.run(1, [ahead, IDLE]);
        let found = game.run(100, [IDLE; 2]);
        assert_eq!(found.len(), hits, "{offset} units off");
        assert_eq!(game.duel.santas.map(|santa| santa.score), [10 * hits as u32, 0]);
        // The first multiple of 10 px from x = 80 that is within 48 px of x = 880.
        assert!(found.iter().all(|hit| hit.position.x == 840 * PIXEL));
    }
}

#[test]
fn the_first_to_100_wins_and_then_nothing_changes() {
    let mut game = Match::started();
    let inputs = [IDLE, game.throw_at(Side::Left)];
    assert_eq!(game.run(1000, inputs).len(), 10);
    assert_eq!(game.duel.outcome(), Some(Outcome::Won(Side::Right)));
    let santas = game.duel.santas;
    game.run(100, [walk(Stride::Up), inputs[1]]);
    assert_eq!((game.duel.santas, game.duel.presents.len()), (santas, 0));
}

#[test]
fn reaching_100_in_the_same_tick_is_a_draw() {
    let mut game = Match::started();
    game.run(1000, Side::BOTH.map(|side| game.throw_at(side.other())));
    assert_eq!(game.duel.outcome(), Some(Outcome::Drawn));
}

#[test]
fn a_shot_is_judged_where_its_thrower_saw_the_target_up_to_a_cap() {
    // The present arrives after 76 ticks, and a dodge takes 20.
    for (view_delay, dodge_at, hits) in
        [(0, 50, 0), (12, 50, 1), (12, 40, 0), (255, 55 - u32::from(MAX_REWIND), 0)]
    {
        let mut game = Match::started();
        game.run(1, [throw(game.duel.santas[1].position, view_delay), IDLE]);
        game.run(dodge_at, [IDLE; 2]);
        assert_eq!(game.run(60, [IDLE, walk(Stride::Up)]).len(), hits, "{view_delay} ticks late");
    }
}

#[test]
fn replaying_inputs_from_any_state_reaches_the_same_state() {
    let log = bot_match(3, Tick(0));
    for start in (0..log.len() - 20).step_by(7) {
        let (mut duel, mut history) = (log[start].0.clone(), History::default());
        for (expected, inputs) in &log[start + 1..start + 20] {
            duel.step(*inputs, &mut history);
            assert_eq!(&duel, expected);
        }
    }
}

#[test]
fn play_goes_on_when_the_tick_wraps() {
    let log = bot_match(5, Tick(0));
    let (mut duel, mut history) = (Duel::new(Tick(u32::MAX - 300)), History::default());
    for (expected, inputs) in &log {
        duel.step(*inputs, &mut history);
        assert_eq!(duel.santas, expected.santas);
    }
    assert!(duel.outcome().is_some() && (duel.tick.0 as usize) < log.len());
}

#[test]
fn bots_finish_their_matches_and_either_side_can_win() {
    let outcome = |seed| bot_match(seed, Tick(0)).pop().and_then(|(duel, _)| duel.outcome());
    let left_wins = (0..60).filter(|&seed| outcome(seed) == Some(Outcome::Won(Side::Left))).count();
    assert!((15..=45).contains(&left_wins), "{left_wins} of 60");
}

#[test]
fn a_bot_dodges_most_presents_that_are_aimed_straight_at_it() {
    let (mut game, mut bot, mut hits) = (Match::started(), Bot::new(Side::Right, 1), 0);
    for _ in 0..100 {
        game.duel.santas[0].score = 0;
        for tick in 0..100 {
            let mine = if tick == 0 { game.throw_at(Side::Right) } else { IDLE };
            let theirs = walk(bot.decide(&game.duel).stride);
            hits += game.run(1, [mine, theirs]).len();
        }
    }
    assert!((1..30).contains(&hits), "{hits} of 100 hit");
}
