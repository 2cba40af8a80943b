//! 2,000 trees of 50 sprites, 5 deep.

use fastrand::Rng;
use hitofude::{NodeId, Scene};

use super::{Motion, Running, SPRITES, images, spread, sprite};

/// Sprites at each depth of one tree.
const LEVELS: [usize; 5] = [1, 3, 6, 14, 26];
const PARTS: usize = 50;

/// The roots move.
pub(super) fn moving_roots() -> Running {
    let (scene, parts, mut motions) = build();
    let roots: Vec<_> = parts.into_iter().step_by(PARTS).collect();
    Running::new(scene, move |scene, _| {
        for (&root, motion) in roots.iter().zip(&mut motions) {
            scene.node_mut(root).set_position(motion.step());
        }
    })
}

/// Every node rotates.
pub(super) fn turning_joints() -> Running {
    let (scene, parts, _) = build();
    let mut rng = Rng::with_seed(6);
    let mut joints: Vec<_> =
        parts.into_iter().map(|part| (part, rng.f32() * 6.0, 0.01 + rng.f32() * 0.04)).collect();
    Running::new(scene, move |scene, _| {
        for (part, angle, speed) in &mut joints {
            *angle += *speed;
            scene.node_mut(*part).set_rotation(*angle);
        }
    })
}

fn build() -> (Scene, Vec<NodeId>, Vec<Motion>) {
    let (mut scene, images, mut rng) = (Scene::new(), images(1), Rng::with_seed(5));
    let motions = Motion::scatter(SPRITES / PARTS);
    let mut parts = Vec::with_capacity(SPRITES);
    for motion in &motions {
        parts.push(scene.add(scene.root(), sprite(&images[0], motion.position)));
        for level in LEVELS.windows(2) {
            let parents = parts.len() - level[0];
            for index in 0..level[1] {
                let part = sprite(&images[0], spread(&mut rng, 8.0)).with_rotation(rng.f32());
                parts.push(scene.add(parts[parents + index % level[0]], part));
            }
        }
    }
    (scene, parts, motions)
}
