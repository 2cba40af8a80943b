//! Tests the Santa rules in the pixels and seconds that a player sees.

use hitofude_shooter_sim::rules::{
    BOTTOM, COUNTDOWN, FOOTPRINT, INTERMISSION, MAX_REWIND, REMATCH_DELAY, ROUND_TICKS, SCREEN, TOP,
};
use hitofude_shooter_sim::{
    History, Hit, Input, Inputs, Mode, PIXEL, Phase, Point, Santa, SantaBot, Seat, Throw, Tick,
    WalkDirection, World,
};

const IDLE: Input = Input { direction: WalkDirection::NONE, throw: None };

struct Match {
    world: World,
    history: History,
}

impl Match {
    fn new(mode: Mode, players: usize, tick: Tick) -> Self {
        let mut world = World::new(mode, tick);
        Seat::all().take(players).for_each(|seat| world.spawn(seat));
        Self { world, history: History::default() }
    }

    /// A match of two players whose countdown is over.
    fn started(mode: Mode) -> Self {
        let mut game = Self::new(mode, 2, Tick(0));
        game.world.round_start = Tick(0);
        game
    }

    fn run(&mut self, ticks: u32, first: [Input; 2]) -> Vec<Hit> {
        let mut inputs = Inputs::default();
        inputs.0[..2].copy_from_slice(&first);
        (0..ticks).flat_map(|_| self.world.step(&inputs, &mut self.history)).collect()
    }

    fn santa(&mut self, seat: usize) -> &mut Santa {
        self.world.santas.0[seat].as_mut().unwrap()
    }
}

fn throw(x: i32, y: i32, view_delay: u8) -> Input {
    Input { throw: Some(Throw { aim: Point { x, y }, view_delay }), ..IDLE }
}

fn walk(x: i32, y: i32) -> Input {
    Input { direction: WalkDirection::new(x, y), ..IDLE }
}

/// Plays a round between bots, and returns the world after each tick with that tick's inputs.
fn bot_match(mode: Mode, seed: u64, start: Tick) -> Vec<(World, Inputs)> {
    let Match { mut world, mut history } = Match::new(mode, mode.seats().count(), start);
    let (mut bots, mut log): (Vec<_>, _) =
        (mode.seats().map(|it| SantaBot::new(it, seed)).collect(), Vec::new());
    while !world.is_over() {
        let mut inputs = Inputs::default();
        bots.iter_mut().for_each(|bot| inputs[bot.seat()] = bot.decide(&world));
        world.step(&inputs, &mut history);
        log.push((world.clone(), inputs));
        assert!(world.is_valid() && log.len() < 5 * 60 * 60, "seed {seed}: {world:?}");
    }
    log
}

#[test]
fn duellists_stand_80_pixels_from_their_sides_and_walk_200_a_second_up_and_down() {
    let mut game = Match::started(Mode::Duel);
    let [left, right] = [0, 1].map(|seat| game.santa(seat).position);
    assert_eq!((left.x, SCREEN.x - right.x), (80 * PIXEL, 80 * PIXEL));
    game.run(30, [walk(1, -1), walk(0, 1)]);
    let moved = [left - Point::from_pixels(0, 100), right + Point::from_pixels(0, 100)];
    assert_eq!([0, 1].map(|seat| game.santa(seat).position), moved);
    game.run(600, [walk(0, -1), walk(0, 1)]);
    let [top, bottom] = [0, 1].map(|seat| *game.santa(seat));
    assert!(
        (0..200).contains(&(top.position.y - TOP))
            && (0..200).contains(&(BOTTOM - bottom.position.y))
    );
    assert_eq!([top.direction(), bottom.direction()], [WalkDirection::NONE; 2]);
}

#[test]
fn a_present_flies_600_pixels_a_second_towards_any_aim() {
    for (x, y) in
        [(1, 0), (1, 1), (-3, 4), (0, -1), (40_000, 9_000), (i32::MIN, i32::MIN), (i32::MAX, 7)]
    {
        let mut game = Match::started(Mode::Duel);
        game.run(1, [throw(x, y, 0), IDLE]);
        let (velocity, angle) = (game.world.presents[0].velocity, f64::from(y).atan2(x.into()));
        assert!((f64::from(velocity.x) - 600.0 * angle.cos()).abs() <= 0.51, "{x}, {y}");
        assert!((f64::from(velocity.y) - 600.0 * angle.sin()).abs() <= 0.51, "{x}, {y}");
        game.run(200, [IDLE; 2]);
        assert_eq!(game.world.presents, [], "it leaves the field");
    }
}

#[test]
fn a_click_on_oneself_throws_straight_ahead() {
    let mut game = Match::started(Mode::Duel);
    game.run(1, [throw(0, 0, 0); 2]);
    let velocities: Vec<_> = game.world.presents.iter().map(|present| present.velocity).collect();
    assert_eq!(velocities, [Point { x: 600, y: 0 }, Point { x: -600, y: 0 }]);
}

#[test]
fn throws_wait_for_the_countdown_and_are_24_ticks_apart() {
    let mut game = Match::new(Mode::Duel, 2, Tick(0));
    game.run(230, [throw(1, 0, 0), IDLE]);
    let fired: Vec<_> = game.world.presents.iter().map(|present| present.id.fired.0).collect();
    assert_eq!(fired, [180, 204, 228]);
}

#[test]
fn the_hit_boxes_are_64_by_96_and_32_by_32() {
    for (offset, hits) in
        [(64 * PIXEL - 1, 1), (64 * PIXEL, 0), (1 - 64 * PIXEL, 1), (-64 * PIXEL, 0)]
    {
        let mut game = Match::started(Mode::Duel);
        game.santa(1).position.y += offset;
        game.run(1, [throw(1, 0, 0), IDLE]);
        let found = game.run(100, [IDLE; 2]);
        assert_eq!(found.len(), hits, "{offset} units off");
        assert_eq!(game.world.scores.0[..2], [10 * hits as u32, 0]);
        // The present moves 10 px a tick from x = 80, and hits once it is within 48 px of x = 880.
        assert!(found.iter().all(|hit| hit.position.x == 840 * PIXEL));
    }
}

#[test]
fn the_first_to_100_wins_and_later_hits_do_not_count_until_the_rematch() {
    let (mut game, inputs) = (Match::started(Mode::Duel), [IDLE, throw(-1, 0, 0)]);
    let hits = game.run(1000, inputs);
    assert!(hits.len() > 30 && hits.iter().filter(|hit| hit.scored).count() == 10);
    assert_eq!((game.world.phase(), game.world.leader().map(Seat::index)), (Phase::Over, Some(1)));
    game.world.rematch();
    assert!(game.run(REMATCH_DELAY + COUNTDOWN, inputs).iter().all(|hit| !hit.scored));
    game.run(80, inputs);
    assert_eq!(game.world.scores.0[..2], [0, 10]);
}

#[test]
fn reaching_100_in_the_same_tick_is_a_draw() {
    let mut game = Match::started(Mode::Duel);
    game.run(1000, [throw(0, 0, 0); 2]);
    assert_eq!((game.world.phase(), game.world.leader()), (Phase::Over, None));
}

#[test]
fn a_shot_is_judged_where_its_thrower_saw_the_target_up_to_a_cap() {
    // The present arrives after 76 ticks, and a dodge takes 20.
    for (view_delay, dodge_at, hits) in
        [(0, 50, 0), (12, 50, 1), (12, 40, 0), (255, 55 - u32::from(MAX_REWIND), 0)]
    {
        let mut game = Match::started(Mode::Duel);
        game.run(1, [throw(1, 0, view_delay), IDLE]);
        game.run(dodge_at, [IDLE; 2]);
        assert_eq!(game.run(60, [IDLE, walk(0, -1)]).len(), hits, "{view_delay} ticks late");
    }
}

#[test]
fn every_tree_and_wall_stops_santas_and_presents() {
    let obstacles = Mode::Snowfield.obstacles();
    assert!(obstacles.is_sorted_by_key(|obstacle| obstacle.position.x));
    for obstacle in obstacles {
        let (mut game, aside) = (Match::started(Mode::Snowfield), Point::from_pixels(90, 0));
        (game.santa(0).position, game.santa(1).position) =
            (obstacle.position - aside, obstacle.position + aside);
        assert_eq!(
            game.run(90, [Input { direction: WalkDirection::new(1, 0), ..throw(1, 0, 0) }, IDLE]),
            []
        );
        let gap =
            obstacle.position.x - game.santa(0).position.x - (obstacle.size().x + FOOTPRINT.x) / 2;
        assert!((0..200).contains(&gap), "{obstacle:?}: {gap}");
    }
}

#[test]
fn snowfield_rounds_are_timed_and_follow_each_other() {
    let mut game = Match::started(Mode::Snowfield);
    game.world.scores.0[1] = 150;
    game.run(ROUND_TICKS - 1, [IDLE; 2]);
    assert_eq!(game.world.phase(), Phase::Playing(Some(1)));
    game.run(INTERMISSION, [IDLE; 2]);
    assert_eq!((game.world.phase(), game.world.scores.0[1]), (Phase::Over, 150));
    game.run(1, [IDLE; 2]);
    assert_eq!((game.world.phase(), game.world.scores.0[1]), (Phase::Countdown(COUNTDOWN), 0));
}

#[test]
fn a_trail_gives_back_the_last_eight_positions_and_every_bot_gets_about() {
    let log = bot_match(Mode::Snowfield, 2, Tick(0));
    for window in log.windows(Santa::MOVE_HISTORY as usize + 1).step_by(5) {
        for (seat, &(mut santa)) in window[window.len() - 1].0.santas.occupied() {
            for (earlier, _) in window.iter().rev() {
                assert_eq!(Some(santa.position), earlier.santas[seat].map(|it| it.position));
                santa = santa.rewound();
            }
        }
    }
    assert!(log[log.len() - 1].0.scores.0.iter().all(|&score| score >= 100));
}

#[test]
fn replaying_inputs_from_any_state_reaches_the_same_state() {
    for mode in [Mode::Duel, Mode::Snowfield] {
        let log = bot_match(mode, 3, Tick(0));
        for start in (0..log.len() - 20).step_by(7) {
            let (mut world, mut history) = (log[start].0.clone(), History::default());
            for (expected, inputs) in &log[start + 1..start + 20] {
                world.step(inputs, &mut history);
                assert_eq!(&world, expected);
            }
        }
    }
}

#[test]
fn play_goes_on_when_the_tick_wraps() {
    let log = bot_match(Mode::Duel, 5, Tick(0));
    let Match { mut world, mut history } = Match::new(Mode::Duel, 2, Tick(u32::MAX - 300));
    for (expected, inputs) in &log {
        world.step(inputs, &mut history);
        assert_eq!((world.santas, world.scores), (expected.santas, expected.scores));
    }
    assert!(world.is_over() && (world.tick.0 as usize) < log.len());
}

#[test]
fn bots_finish_their_duels_and_either_side_can_win() {
    let winner =
        |seed| bot_match(Mode::Duel, seed, Tick(0)).pop().and_then(|(world, _)| world.leader());
    let left_wins = (0..60).filter(|&seed| winner(seed) == Seat::all().next()).count();
    assert!((15..=45).contains(&left_wins), "{left_wins} of 60");
}

#[test]
fn a_bot_dodges_most_presents_that_are_aimed_straight_at_it() {
    let (mut game, mut hits) = (Match::started(Mode::Duel), 0);
    let mut bot = SantaBot::new(Seat::try_from(1).unwrap(), 1);
    for _ in 0..100 {
        game.world.scores.0[0] = 0;
        for tick in 0..100 {
            let aim = game.santa(1).position - game.santa(0).position;
            let mine = if tick == 0 { throw(aim.x, aim.y, 0) } else { IDLE };
            let theirs = Input { throw: None, ..bot.decide(&game.world) };
            hits += game.run(1, [mine, theirs]).len();
        }
    }
    assert!((5..45).contains(&hits), "{hits} of 100 hit");
}
