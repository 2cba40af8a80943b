//! A scene with the shape of a role-playing game's battle screen. It has 2,000 nodes in 8 levels.
//! Half of them have nothing drawable below, and an eighth have identity transforms. Its 600
//! sprites interleave 6 textures, and include 120 nine-slices and 60 additive ones. 100 nodes move.

use fastrand::Rng;

use crate::geometry::{random_offset, random_point};
use crate::{Appearance, SCREEN, SceneSpec, Script, Sway};

const DEPTH: usize = 8;
const GROUPS: usize = 399;
const IDENTITIES: usize = 250;
const SPRITES: usize = 600;
const LAYOUT_NODES: usize = 1000;
const MOVERS: usize = 100;

pub(super) fn battle() -> SceneSpec {
    let (mut spec, mut rng) = (SceneSpec::new(6), Rng::with_seed(7));
    // Each group's node index and its depth. The root is at depth 1.
    let mut groups = vec![(0, 1)];
    let pick = |rng: &mut Rng, nodes: &[(u32, usize)], deepest: usize| loop {
        if let chosen @ (_, depth) = nodes[rng.usize(..nodes.len())]
            && depth <= deepest
        {
            break chosen;
        }
    };
    let mut identities = [false; GROUPS];
    identities[..IDENTITIES].fill(true);
    rng.shuffle(&mut identities);
    let mut movers = Vec::new();
    for identity in identities {
        let (parent, depth) = pick(&mut rng, &groups, DEPTH - 2);
        let position = if identity { [0.0; 2] } else { random_offset(&mut rng, 30.0) };
        let group = spec.add(parent, position, None);
        groups.push((group, depth + 1));
        movers.extend((!identity).then_some((group, position)));
    }
    for index in 0..SPRITES {
        // Every group gets at least one sprite, so that only the layout nodes are empty.
        let (parent, _) =
            groups.get(index).copied().unwrap_or_else(|| pick(&mut rng, &groups, DEPTH - 1));
        let position =
            random_point(&mut rng, SCREEN.map(|side| side - 400.0)).map(|axis| axis + 200.0);
        let appearance = Appearance {
            texture: (index % 6) as u8,
            additive: index % 10 == 0,
            sliced: index % 5 == 1,
        };
        movers.push((spec.add(parent, position, Some(appearance)), position));
    }
    for _ in 0..LAYOUT_NODES {
        let (parent, depth) = pick(&mut rng, &groups, DEPTH - 1);
        groups.push((spec.add(parent, random_offset(&mut rng, 30.0), None), depth + 1));
    }
    rng.shuffle(&mut movers);
    movers.truncate(MOVERS);
    SceneSpec { script: Script::Sway(Sway { movers, phase: 0.0 }), ..spec }
}

/// The battle with its left half off the screen, which gives culling something to do.
pub(super) fn half_offscreen() -> SceneSpec {
    let mut spec = battle();
    spec.nodes[0].position[0] = -SCREEN[0] / 2.0;
    spec
}
