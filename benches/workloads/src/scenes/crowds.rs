//! Workloads of many sprites in a flat tree.

use fastrand::Rng;

use crate::geometry::random_point;
use crate::{
    Churn, Counters, Flyer, Joint, Motion, Pan, Playhead, SCREEN, SceneSpec, Script, Survivors,
    Tiles,
};

/// `count` sprites directly under the root, which all move.
pub fn bunnies(count: usize) -> SceneSpec {
    bouncing(count, 1)
}

/// 10,000 moving sprites that are sorted by y. They use four textures, so that a wrong order shows.
pub(super) fn y_sort() -> SceneSpec {
    SceneSpec { y_sort: true, ..bouncing(10_000, 4) }
}

/// 1,000 moving sprites of 128 × 128, which cover the screen about 15 times.
pub(super) fn large() -> SceneSpec {
    SceneSpec { sprite_size: 128, ..bouncing(1000, 4) }
}

fn bouncing(count: usize, textures: u8) -> SceneSpec {
    let (mut spec, motions) = (SceneSpec::new(textures), Motion::scatter(count));
    for (index, motion) in motions.iter().enumerate() {
        spec.add_sprite(0, motion.position, index);
    }
    SceneSpec { script: Script::Bounce(motions), ..spec }
}

/// `count` still sprites in strips of 100, with 2,000 to a screen. The camera pans 8 px a frame.
pub(super) fn scroller(count: usize) -> SceneSpec {
    let (mut spec, mut rng, strips) = (SceneSpec::new(1), Rng::with_seed(2), count / 100);
    for strip in 0..strips {
        let group = spec.add(0, [strip as f32 * Pan::STRIP_WIDTH, 0.0], None);
        for _ in 0..100 {
            spec.add_sprite(group, random_point(&mut rng, [Pan::STRIP_WIDTH, SCREEN[1]]), 0);
        }
    }
    SceneSpec { script: Script::Pan(Pan { left: 0.0, strips }), ..spec }
}

/// 10,000 still sprites that cycle through 16 textures.
pub(super) fn interleaved() -> SceneSpec {
    let (mut spec, mut rng) = (SceneSpec::new(16), Rng::with_seed(3));
    for index in 0..10_000 {
        spec.add_sprite(0, random_point(&mut rng, SCREEN), index);
    }
    spec
}

/// 100,000 still sprites in 1,000 groups. Each frame, 1,000 are removed and 1,000 are added, in
/// random groups.
pub(super) fn churn() -> SceneSpec {
    let (mut spec, mut rng, groups, sprites) =
        (SceneSpec::new(1), Rng::with_seed(4), 1000, 100_000);
    let origin_area = [SCREEN[0] - Churn::GROUP_AREA[0], SCREEN[1] - Churn::GROUP_AREA[1]];
    for _ in 0..groups {
        spec.add(0, random_point(&mut rng, origin_area), None);
    }
    for index in 0..sprites {
        spec.add_sprite(
            1 + (index * groups / sprites) as u32,
            random_point(&mut rng, Churn::GROUP_AREA),
            0,
        );
    }
    SceneSpec { script: Script::Churn(Churn { rng, groups, sprites }), ..spec }
}

/// 100,000 sprites in 100 groups. They all move and turn, in a shuffled order.
pub(super) fn swarm() -> SceneSpec {
    let (mut spec, mut rng, mut flyers) = (SceneSpec::new(1), Rng::with_seed(7), Vec::new());
    for motions in Motion::scatter(100_000).chunks(1000) {
        let group = spec.add(0, [0.0; 2], None);
        for &motion in motions {
            let joint = Joint { angle: rng.f32() * 6.0, speed: 0.01 + rng.f32() * 0.04 };
            flyers.push(Flyer { node: spec.add_sprite(group, motion.position, 0), motion, joint });
        }
    }
    rng.shuffle(&mut flyers);
    SceneSpec { script: Script::Swarm(flyers), ..spec }
}

/// 100,000 still sprites that loop 16 clips, out of phase with each other.
pub(super) fn animated() -> SceneSpec {
    let (mut spec, mut rng) =
        (SceneSpec::new(Playhead::CLIPS * Playhead::FRAMES), Rng::with_seed(8));
    let add = |_| {
        let playhead = Playhead::random(&mut rng);
        spec.add_sprite(0, random_point(&mut rng, SCREEN), playhead.texture().into());
        playhead
    };
    let script = Script::Animate((0..100_000).map(add).collect());
    SceneSpec { script, ..spec }
}

/// 1,000 moving emitters of about 100 particles each.
pub(super) fn particles() -> SceneSpec {
    SceneSpec { script: Script::Fountains(Motion::scatter(1000)), ..SceneSpec::new(1) }
}

/// 2,000 labels of five digits, which all change.
pub(super) fn labels() -> SceneSpec {
    SceneSpec { sprite_size: 8, script: Script::Count(Counters::new(2000)), ..SceneSpec::new(10) }
}

/// 10,000 enemies and 2,000 bullets, over a floor of tiles.
pub(super) fn survivors() -> SceneSpec {
    let (mut spec, side) = (SceneSpec::new(Playhead::CLIPS * Playhead::FRAMES), 16);
    let [columns, rows] = SCREEN.map(|pixels| pixels as usize / side);
    for tile in 0..columns * rows {
        let center = [tile % columns, tile / columns].map(|at| (at * side + side / 2) as f32);
        spec.add_sprite(0, center, tile % 7);
    }
    let script = Script::Survive(Survivors::new(10_000, 2000));
    SceneSpec { sprite_size: side as u32, script, ..spec }
}

/// Three layers with `side` columns and rows.
pub(super) fn tiles(side: usize) -> SceneSpec {
    SceneSpec {
        sprite_size: Tiles::SIZE,
        script: Script::Dig(Tiles::new(side)),
        ..SceneSpec::new(Tiles::TEXTURES)
    }
}
