//! Workloads of many sprites in a flat tree.

use fastrand::Rng;
use hitofude::{Node, NodeId, Scene, Vec2};

use super::{Motion, Running, SCREEN, SPRITES, images, point, sprite};

/// 100,000 sprites under the root; all move.
pub(super) fn bunnies() -> Running {
    bouncing(SPRITES, false)
}

/// 10,000 sprites ordered by y; all move a few pixels.
pub(super) fn y_sort() -> Running {
    bouncing(10_000, true)
}

fn bouncing(count: usize, y_sort: bool) -> Running {
    let (mut scene, images, mut motions) = (Scene::new(), images(1), Motion::scatter(count));
    scene.node_mut(scene.root()).set_y_sort(y_sort);
    let ids: Vec<_> = motions
        .iter()
        .map(|motion| scene.add(scene.root(), sprite(&images[0], motion.position)))
        .collect();
    Running::new(scene, move |scene, _| {
        for (&id, motion) in ids.iter().zip(&mut motions) {
            scene.node_mut(id).set_position(motion.step());
        }
    })
}

/// 1,000,000 sprites in groups of 100, 500 screens wide; the camera pans 8 px.
pub(super) fn scroller() -> Running {
    const GROUPS: u16 = 10_000;
    const WIDTH: f32 = 500.0 * SCREEN.x;
    let (mut scene, images, mut rng) = (Scene::new(), images(1), Rng::with_seed(2));
    let strip = SCREEN.with_x(WIDTH / f32::from(GROUPS));
    for index in 0..GROUPS {
        let group = scene.add(scene.root(), Node::group().at(f32::from(index) * strip.x, 0.0));
        for _ in 0..100 {
            scene.add(group, sprite(&images[0], point(&mut rng, strip)));
        }
    }
    Running::new(scene, |_, camera| {
        let x = camera.center().x + 8.0;
        camera.set_center([
            if x > WIDTH - SCREEN.x / 2.0 { SCREEN.x / 2.0 } else { x },
            SCREEN.y / 2.0,
        ]);
    })
}

/// 10,000 sprites cycling over 16 textures; nothing changes.
pub(super) fn interleaved() -> Running {
    let (mut scene, mut rng) = (Scene::new(), Rng::with_seed(3));
    for image in images(16).iter().cycle().take(10_000) {
        scene.add(scene.root(), sprite(image, point(&mut rng, SCREEN)));
    }
    Running::new(scene, |_, _| {})
}

/// 100,000 still sprites in 1,000 groups; 1,000 are removed and 1,000 added, in random groups.
pub(super) fn churn() -> Running {
    const PATCH: Vec2 = Vec2::splat(200.0);
    let (mut scene, images, mut rng) = (Scene::new(), images(1), Rng::with_seed(4));
    let groups: Vec<NodeId> = (0..1000)
        .map(|_| {
            scene.add(scene.root(), Node::group().with_position(point(&mut rng, SCREEN - PATCH)))
        })
        .collect();
    let mut sprites: Vec<NodeId> = (0..SPRITES)
        .map(|index| scene.add(groups[index / 100], sprite(&images[0], point(&mut rng, PATCH))))
        .collect();
    Running::new(scene, move |scene, _| {
        for _ in 0..1000 {
            scene.remove(sprites.swap_remove(rng.usize(..sprites.len())));
        }
        for _ in 0..1000 {
            sprites.push(scene.add(
                groups[rng.usize(..groups.len())],
                sprite(&images[0], point(&mut rng, PATCH)),
            ));
        }
    })
}
