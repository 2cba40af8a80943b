//! The workloads that draw a `ManualGame` over their still nodes. Bevy has no particles, so a pool of
//! entities shows whatever the game paints.

use bevy::prelude::*;
use bevy::transform::systems::StaticTransformOptimizations;
use hitofude_workloads::{Appearance, ManualGame, Stamp};

use crate::sprites::{Art, to_translation};

/// The z of the first sprite, which is over the still nodes, and the step to the next.
const FIRST_Z: f32 = 4.0;
const Z_STEP: f32 = 1.0 / 256.0;

#[derive(Resource)]
pub struct Pool {
    game: ManualGame,
    art: Art,
    /// By entity: what it shows, and its z.
    stamps: Vec<Option<(Stamp, f32)>>,
}

/// A member of the pool, with its index and the texture and tint of its sprite.
#[derive(Component)]
pub struct Member(usize, (u8, [u8; 4]));

pub fn start(world: &mut World, game: ManualGame, art: Art) {
    world.insert_resource(Pool { game, art, stamps: Vec::new() });
    world.insert_resource(StaticTransformOptimizations::Disabled);
}

/// Bevy makes a material for each look of a sprite, so a tint that fades does so in 16 steps.
fn look_of(stamp: &Stamp) -> (u8, [u8; 4]) {
    (stamp.texture, stamp.tint.map(|channel| ((u16::from(channel) + 8) / 17 * 17) as u8))
}

pub fn play(
    world: &mut World,
    members: &mut QueryState<(&mut Member, &mut Transform, &mut Sprite, &mut Visibility)>,
) {
    world.resource_scope(|world, mut pool: Mut<Pool>| {
        let Pool { game, art, stamps } = &mut *pool;
        let (spawned, mut z) = (stamps.len(), FIRST_Z);
        stamps.fill(None);
        game.step();
        game.paint(|index, stamp| {
            stamps.resize(stamps.len().max(index + 1), None);
            (stamps[index], z) = (Some((stamp, z)), z + Z_STEP);
        });
        for index in spawned..stamps.len() {
            art.spawn(world, Appearance::default(), Member(index, (0, [255; 4])));
        }
        for (mut member, mut transform, mut sprite, mut visibility) in members.iter_mut(world) {
            let shown = stamps[member.0];
            visibility.set_if_neq(shown.map_or(Visibility::Hidden, |_| Visibility::Inherited));
            let Some((stamp, z)) = shown else { continue };
            transform.translation = to_translation(stamp.position, z);
            transform.scale = Vec2::splat(stamp.side / art.size).extend(1.0);
            if std::mem::replace(&mut member.1, look_of(&stamp)) != member.1 {
                let [red, green, blue, alpha] = member.1.1.map(|it| f32::from(it) / 255.0);
                sprite.color = Color::linear_rgba(red, green, blue, alpha);
                sprite.rect = Some(art.rect(stamp.texture));
            }
        }
    });
}
