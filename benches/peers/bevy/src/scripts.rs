//! The workloads' scripts, as Bevy systems.

use std::ops::Range;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::sprite_render::update_tilemap_chunk_indices;
use hitofude_workloads::{Appearance, Churn, Joint, Motion, Pan, Playhead, Point, SCREEN, Sway};

use crate::sprites::{Art, to_translation};
use crate::{characters, game, tiles};

/// The scripts run only while this resource exists.
#[derive(Resource)]
pub struct Playing;

#[derive(Component)]
pub struct Home(pub Point);

#[derive(Resource)]
pub struct Swaying(pub Sway);

#[derive(Component)]
pub struct Bouncing(pub Motion);

#[derive(Resource)]
pub struct YSorted(pub bool);

#[derive(Component)]
pub struct Spinning(pub Joint);

#[derive(Component)]
pub struct Flying(pub Motion, pub Joint);

#[derive(Component)]
pub struct Looping(pub Playhead);

#[derive(Resource)]
pub struct Panning {
    pub pan: Pan,
    /// For each strip, its group's entity followed by its sprites' entities.
    pub strips: Vec<Vec<Entity>>,
    pub shown: Range<usize>,
}

#[derive(Resource)]
pub struct Churning {
    pub churn: Churn,
    pub art: Art,
    /// Each group's entity, and the z of the last sprite that was added to it.
    pub groups: Vec<(Entity, f32)>,
    pub sprites: Vec<Entity>,
    pub z_step: f32,
}

pub fn plugin(app: &mut App) {
    let systems = (
        sway.run_if(resource_exists::<Swaying>),
        bounce.run_if(resource_exists::<YSorted>),
        spin,
        fly,
        animate.run_if(resource_exists::<Art>),
        game::play.run_if(resource_exists::<game::Pool>),
        characters::act.run_if(resource_exists::<characters::Skinned>),
        tiles::dig.run_if(resource_exists::<tiles::Map>).before(update_tilemap_chunk_indices),
        pan.run_if(resource_exists::<Panning>),
        churn.run_if(resource_exists::<Churning>),
    );
    app.add_systems(Update, systems.run_if(resource_exists::<Playing>));
}

fn sway(mut swaying: ResMut<Swaying>, movers: Query<(&mut Transform, &Home)>) {
    let offset = swaying.0.step();
    for (mut transform, home) in movers {
        transform.translation =
            to_translation(home.0, transform.translation.z) + to_translation(offset, 0.0);
    }
}

fn bounce(y_sorted: Res<YSorted>, movers: Query<(&mut Transform, &mut Bouncing)>) {
    for (mut transform, mut bouncing) in movers {
        let position = bouncing.0.step();
        let z = if y_sorted.0 { position[1] } else { transform.translation.z };
        transform.translation = to_translation(position, z);
    }
}

fn spin(joints: Query<(&mut Transform, &mut Spinning)>) {
    for (mut transform, mut spinning) in joints {
        transform.rotation = Quat::from_rotation_z(-spinning.0.step());
    }
}

fn fly(flyers: Query<(&mut Transform, &mut Flying)>) {
    for (mut transform, mut flying) in flyers {
        transform.translation = to_translation(flying.0.step(), transform.translation.z);
        transform.rotation = Quat::from_rotation_z(-flying.1.step());
    }
}

/// Touches a sprite only when its picture changes.
fn animate(art: Res<Art>, sprites: Query<(&mut Looping, &mut Sprite)>) {
    for (mut looping, mut sprite) in sprites {
        if let Some(texture) = looping.0.step() {
            sprite.rect = Some(art.rect(texture));
        }
    }
}

fn pan(
    mut commands: Commands,
    mut panning: ResMut<Panning>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    camera.translation.x = panning.pan.step() + SCREEN[0] / 2.0;
    let now = panning.pan.strips_in_view();
    let before = std::mem::replace(&mut panning.shown, now.clone());
    for &entity in before.clone().filter(|at| !now.contains(at)).flat_map(|at| &panning.strips[at])
    {
        commands.entity(entity).insert(Disabled);
    }
    for &entity in now.filter(|at| !before.contains(at)).flat_map(|at| &panning.strips[at]) {
        commands.entity(entity).remove::<Disabled>();
    }
}

fn churn(world: &mut World) {
    world.resource_scope(|world, mut churning: Mut<Churning>| {
        let Churning { churn, art, groups, sprites, z_step } = &mut *churning;
        for at in churn.removals() {
            world.despawn(sprites.swap_remove(at));
        }
        for (group, position) in churn.additions() {
            let (group, z) = &mut groups[group];
            *z = (*z + *z_step).fract();
            let transform = Transform::from_translation(to_translation(position, *z));
            sprites.push(art.spawn(world, Appearance::default(), (transform, ChildOf(*group))));
        }
    });
}
