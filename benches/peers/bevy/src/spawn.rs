//! Spawns a scene's entities. The root's children become Bevy's root entities.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::transform::systems::StaticTransformOptimizations;
use hitofude_workloads::{ManualGame, SceneSpec, Script};

use crate::scripts::{
    Bouncing, Churning, Flying, Home, Looping, Panning, Spinning, Swaying, YSorted,
};
use crate::sprites::{Art, to_translation};
use crate::{characters, game, tiles};

/// The difference in z between consecutive sprites. A million steps fit in the camera's range.
const Z_STEP: f32 = 1.0 / 2048.0;

pub fn scene(world: &mut World, spec: SceneSpec) {
    let art = Art::new(world, &spec);
    let entities = tree(world, &spec, &art);
    let children = spec.children();
    let entities_of = |nodes: &[u32]| -> Vec<Entity> {
        nodes.iter().map(|&node| entities[node as usize]).collect()
    };
    let root_children = entities_of(&children[0]);
    if let Some(game) = ManualGame::new(&spec) {
        return game::start(world, game, art);
    }
    match spec.script {
        Script::Still | Script::Fountains(_) | Script::Survive(_) | Script::Count(_) => {}
        Script::Act(characters) => characters::start(world, *characters, &art),
        Script::Dig(rules) => tiles::start(world, rules),
        Script::Sway(sway) => {
            for &(node, home) in &sway.movers {
                world.entity_mut(entities[node as usize]).insert(Home(home));
            }
            world.insert_resource(Swaying(sway));
        }
        Script::Bounce(motions) => {
            world.insert_batch(root_children.into_iter().zip(motions.into_iter().map(Bouncing)));
            world.insert_resource(YSorted(spec.y_sort));
            world.insert_resource(StaticTransformOptimizations::Disabled);
        }
        Script::Spin(joints) => {
            world.insert_batch(entities[1..].iter().copied().zip(joints.into_iter().map(Spinning)));
            world.insert_resource(StaticTransformOptimizations::Disabled);
        }
        Script::Swarm(mut flyers) => {
            // Bevy then keeps and visits them in the order that they were made in.
            flyers.sort_unstable_by_key(|flyer| flyer.node);
            world.insert_batch(
                flyers
                    .into_iter()
                    .map(|it| (entities[it.node as usize], Flying(it.motion, it.joint))),
            );
            world.insert_resource(StaticTransformOptimizations::Disabled);
        }
        Script::Animate(playheads) => {
            world.insert_batch(root_children.into_iter().zip(playheads.into_iter().map(Looping)));
            world.insert_resource(art);
        }
        Script::Pan(pan) => {
            let strip = |&top: &u32| entities_of(&[&[top], &children[top as usize][..]].concat());
            let strips: Vec<_> = children[0].iter().map(strip).collect();
            // Propagate transforms and visibility to every entity before any is disabled.
            world.run_schedule(PostUpdate);
            let shown = pan.strips_in_view();
            for (_, strip) in strips.iter().enumerate().filter(|(at, _)| !shown.contains(at)) {
                world.insert_batch(strip.iter().map(|&entity| (entity, Disabled)));
            }
            world.insert_resource(Panning { pan, strips, shown });
        }
        Script::Churn(churn) => {
            let sprites = entities[1 + root_children.len()..].to_vec();
            let mut groups = Vec::new();
            // Each group gets a whole unit of z, which its new sprites count up through.
            for (z, (&top, &node)) in (-500_i16..).zip(root_children.iter().zip(&children[0])) {
                world.get_mut::<Transform>(top).expect("it was spawned with one").translation.z =
                    z.into();
                groups.push((top, (children[node as usize].len() + 1) as f32 * Z_STEP));
            }
            world.insert_resource(Churning { churn, art, groups, sprites, z_step: Z_STEP / 8.0 });
        }
    }
}

/// Spawns the nodes, and returns their entities in the same order.
fn tree(world: &mut World, spec: &SceneSpec, art: &Art) -> Vec<Entity> {
    let mut depths = vec![0.0; spec.nodes.len()];
    for (rank, node) in spec.paint_order().into_iter().enumerate() {
        depths[node as usize] = rank as f32 * Z_STEP;
    }
    let mut entities = vec![Entity::PLACEHOLDER];
    for (node, depth) in spec.nodes.iter().zip(&depths).skip(1) {
        let parent = node.parent as usize;
        let transform =
            Transform::from_translation(to_translation(node.position, depth - depths[parent]))
                .with_rotation(Quat::from_rotation_z(-node.rotation));
        let entity = match node.appearance {
            Some(appearance) => art.spawn(world, appearance, transform),
            None => world.spawn((transform, Visibility::default())).id(),
        };
        if parent != 0 {
            world.entity_mut(entity).insert(ChildOf(entities[parent]));
        }
        entities.push(entity);
    }
    entities
}
