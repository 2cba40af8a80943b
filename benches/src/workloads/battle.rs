//! A role-playing battle screen's shape: 2,000 nodes, 8 deep. Half have nothing drawable below and
//! an eighth are identities. 600 sprites interleave 6 textures; 120 are nine-slices and 60 are
//! additive. 100 nodes move.

use fastrand::Rng;
use hitofude::{Blend, NineSlice, Node, NodeId, Scene, Vec2};

use super::{Running, SCREEN, images, point, spread, sprite};

const DEPTH: usize = 8;
const GROUPS: usize = 399;
const IDENTITIES: usize = 250;
const SPRITES: usize = 600;
const LAYOUT_NODES: usize = 1000;
const MOVERS: usize = 100;

pub(super) fn battle() -> Running {
    let (mut scene, images, mut rng) = (Scene::new(), images(6), Rng::with_seed(7));
    // Each group with its depth, the root's being 1.
    let mut groups = vec![(scene.root(), 1)];
    let pick = |rng: &mut Rng, nodes: &[(NodeId, usize)], deepest: usize| loop {
        if let chosen @ (_, depth) = nodes[rng.usize(..nodes.len())]
            && depth <= deepest
        {
            break chosen;
        }
    };
    let mut identities = [false; GROUPS];
    identities[..IDENTITIES].fill(true);
    rng.shuffle(&mut identities);
    let mut placed = Vec::new();
    for identity in identities {
        let (parent, depth) = pick(&mut rng, &groups, DEPTH - 2);
        let position = if identity { Vec2::ZERO } else { spread(&mut rng, 30.0) };
        groups.push((scene.add(parent, Node::group().with_position(position)), depth + 1));
        placed.extend(groups.last().filter(|_| !identity).map(|&(id, _)| (id, position)));
    }
    for index in 0..SPRITES {
        // Every group gets at least one, so that only the layout nodes are empty.
        let (parent, _) =
            groups.get(index).copied().unwrap_or_else(|| pick(&mut rng, &groups, DEPTH - 1));
        let position = point(&mut rng, SCREEN - 400.0) + 200.0;
        let blend = if index % 10 == 0 { Blend::Add } else { Blend::Normal };
        let image = &images[index % images.len()];
        let node = match index % 5 {
            1 => Node::new(NineSlice::new(image, [4.0, 4.0]).with_insets([1.0; 4]))
                .with_position(position),
            _ => sprite(image, position).with_blend(blend),
        };
        placed.push((scene.add(parent, node), position));
    }
    for _ in 0..LAYOUT_NODES {
        let (parent, depth) = pick(&mut rng, &groups, DEPTH - 1);
        groups.push((
            scene.add(parent, Node::group().with_position(spread(&mut rng, 30.0))),
            depth + 1,
        ));
    }

    rng.shuffle(&mut placed);
    placed.truncate(MOVERS);
    let mut phase = 0.0;
    Running::new(scene, move |scene, _| {
        phase += 0.05;
        let sway = Vec2::from_angle(phase) * 6.0;
        for &(id, home) in &placed {
            scene.node_mut(id).set_position(home + sway);
        }
    })
}
