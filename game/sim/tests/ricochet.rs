//! Ricochet's rules, and its replays.

use fastrand::Rng;
use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{
    ARENA, Arena, BLOCK, BLOCKS, BULLET, COUNTDOWN, Heading, LAST_TICK, MatchRecord, Replay,
    ReplayError, SHIP, ShipBot, ShipInput, Side, StateHash, UNIT,
};

const IDLE: ShipInput = ShipInput { heading: Heading::UP, moves: false, fires: false };

fn started() -> Arena {
    Arena { tick: COUNTDOWN, ..Arena::default() }
}

/// Plays `ticks` ticks, in which the first player gives `input` once and is then idle.
fn after(mut arena: Arena, input: ShipInput, ticks: u32) -> Arena {
    (0..ticks).for_each(|tick| arena.step([if tick == 0 { input } else { IDLE }, IDLE]));
    arena
}

fn bots_match(seed: u64) -> MatchRecord {
    let (mut record, mut bots) = (MatchRecord::default(), [seed, !seed].map(ShipBot::new));
    while !record.arena.is_over() {
        record.step(Side::BOTH.map(|side| bots[side as usize].decide(&record.arena, side, &[])));
    }
    record
}

#[test]
fn ships_move_at_4_units_a_second_and_bullets_at_3_in_every_heading() {
    for index in 0..Heading::COUNT {
        let arena = after(
            started(),
            ShipInput { heading: Heading::new(index), moves: true, fires: true },
            1,
        );
        let speed = |step: Point| f64::from(step.x).hypot(step.y.into()) * 60.0 / f64::from(UNIT);
        let moved = arena.ships[0].position - started().ships[0].position;
        assert!(
            (speed(moved) - 4.0).abs() < 0.01
                && (speed(arena.bullets[0].velocity) - 3.0).abs() < 0.01
        );
        assert_eq!(Heading::towards(moved).index(), index);
    }
    let early = after(Arena::default(), ShipInput { moves: true, fires: true, ..IDLE }, COUNTDOWN);
    assert_eq!(early, started());
}

#[test]
fn a_bullet_bounces_twice_and_never_hits_its_own_ship() {
    let sideways = ShipInput { heading: Heading::new(16), fires: true, ..IDLE };
    // The bullet takes 43 ticks to reach a wall, and twice as many to cross the arena.
    let bounces = |ticks| after(started(), sideways, ticks).bullets.first().map(|it| it.bounces);
    assert_eq!([40, 50, 140, 210, 220].map(bounces), [Some(0), Some(1), Some(2), Some(2), None]);
    assert_eq!(after(started(), sideways, 220).ships[0].health, 100);
}

#[test]
fn twenty_hits_of_5_end_it_with_shots_24_ticks_apart() {
    let mut arena = started();
    arena.ships[1].position = arena.ships[0].position;
    let fire = ShipInput { fires: true, ..IDLE };
    arena.step([fire, IDLE]);
    assert_eq!(arena.ships.map(|ship| ship.health), [100, 95]);
    while !arena.is_over() {
        arena.step([fire, IDLE]);
    }
    assert_eq!((arena.tick - COUNTDOWN, arena.leader()), (1 + 19 * 24, Some(Side::First)));
    let idle = Arena { tick: LAST_TICK, ..started() };
    assert!(idle.is_over() && idle.leader().is_none());
}

#[test]
fn any_inputs_keep_everything_out_of_the_walls_and_favour_neither_side() {
    let (mut rng, mut arena, mut input) = (Rng::with_seed(1), started(), IDLE);
    for _ in 0..30_000 {
        input = if rng.u8(..20) == 0 { rng.u8(..).into() } else { input };
        arena.step([input; 2]);
        let [first, second] = arena.ships;
        assert!(first.position == second.position.times(-1) && first.health == second.health);
        let bullets = arena.bullets.iter().map(|it| (it.position, BULLET));
        for (position, size) in bullets.chain([(first.position, SHIP)]) {
            assert!(
                2 * position.x.abs() + size.x <= ARENA.x
                    && 2 * position.y.abs() + size.y <= ARENA.y
            );
            assert!(BLOCKS.iter().all(|&block| !position.overlaps(size, block, BLOCK)));
        }
    }
}

#[test]
fn bots_finish_their_matches_and_a_replay_gives_each_back() {
    for seed in 0..8 {
        let record = bots_match(seed);
        assert!(record.arena.tick < 60 * 120, "seed {seed} took {} ticks", record.arena.tick);
        let replay = Replay::new(&record, Side::Second, Some(StateHash { tick: 60, hash: seed }));
        let read = Replay::from_bytes(&replay.to_bytes()).unwrap();
        assert!(read == replay && read.play() == record && read.verify(&record).is_ok());
    }
}

#[test]
fn a_difference_that_heals_still_shows_at_the_next_checkpoint() {
    let [mut honest, mut faulty] = [MatchRecord::default(), MatchRecord::default()];
    for tick in 0..300 {
        faulty.arena.ships[0].cooldown += 2 * u8::from(tick == 250);
        [&mut honest, &mut faulty].into_iter().for_each(|record| record.step([IDLE; 2]));
    }
    assert!(
        honest.arena == faulty.arena && honest.agrees_with(faulty.shared_hash()) == Some(false)
    );
    let replay = Replay::new(&faulty, Side::First, None);
    assert!(matches!(replay.verify(&replay.play()), Err(ReplayError::Diverges { tick: 300, .. })));
}

#[test]
fn a_replay_cannot_go_on_after_its_match() {
    let mut record = bots_match(1);
    let end = record.arena.tick;
    (0..120).for_each(|_| record.step([ShipInput { fires: true, ..IDLE }; 2]));
    let replay = Replay::new(&record, Side::First, None);
    assert_eq!(replay.verify(&replay.play()), Err(ReplayError::Overruns(end)));
}

#[test]
fn every_cut_and_every_changed_byte_of_a_replay_is_refused() {
    let bytes = Replay::new(&bots_match(1), Side::First, None).to_bytes();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        for damaged in [&bytes[..at], &changed] {
            let error = Replay::from_bytes(damaged).unwrap_err();
            assert!(matches!(error, ReplayError::Damaged(_)) || at < 8, "byte {at}: {error}");
        }
    }
    assert!(Replay::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    let mut newer = b"RICOCHET\x02\0\0\0anything".to_vec();
    let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    newer.extend(newer.iter().fold(0xcbf2_9ce4_8422_2325, mix).to_le_bytes());
    assert_eq!(Replay::from_bytes(&newer), Err(ReplayError::Newer(2)));
    assert_eq!(Replay::from_bytes(b"{}"), Err(ReplayError::NotAReplay));

    let mut longest = MatchRecord::default();
    (0..LAST_TICK).for_each(|_| longest.step([IDLE; 2]));
    assert!((Replay::new(&longest, Side::First, None).to_bytes().len() as u64) < Replay::MAX_BYTES);
}
