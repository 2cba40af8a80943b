//! Workloads of rigs. Two have 2,000 trees of 50 sprites in 5 levels, and one has skinned characters.

use fastrand::Rng;

use crate::geometry::random_offset;
use crate::{Characters, Joint, Motion, SceneSpec, Script};

/// The number of sprites at each level of a rig.
const LEVELS: [usize; 5] = [1, 3, 6, 14, 26];

/// Each rig moves as a whole, by its root.
pub(super) fn moving_roots() -> SceneSpec {
    let (mut spec, mut rng, motions) =
        (SceneSpec::new(1), Rng::with_seed(5), Motion::scatter(2000));
    for motion in &motions {
        spec.add_sprite(0, motion.position, 0);
        for level in LEVELS.windows(2) {
            let parents = spec.nodes.len() - level[0];
            for index in 0..level[1] {
                let parent = (parents + index % level[0]) as u32;
                let part = spec.add_sprite(parent, random_offset(&mut rng, 8.0), 0);
                spec.nodes[part as usize].rotation = rng.f32();
            }
        }
    }
    SceneSpec { script: Script::Bounce(motions), ..spec }
}

/// Every node of every rig rotates.
pub(super) fn turning_joints() -> SceneSpec {
    let (spec, mut rng) = (moving_roots(), Rng::with_seed(6));
    let joint = |_| Joint { angle: rng.f32() * 6.0, speed: 0.01 + rng.f32() * 0.04 };
    SceneSpec { script: Script::Spin(spec.nodes[1..].iter().map(joint).collect()), ..spec }
}

/// 1,000 characters that move, and loop one animation out of phase.
pub(super) fn skeletons() -> SceneSpec {
    let spec = SceneSpec::new(Characters::TEXTURES);
    SceneSpec { script: Script::Act(Box::new(Characters::new(1000, spec.sprite_size))), ..spec }
}
