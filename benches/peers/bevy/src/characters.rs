//! The `skeletons` workload. Bevy skins only 3D meshes, so one 2D mesh holds all the characters, and its positions are written each frame.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;
use hitofude_workloads::Characters;

use crate::sprites::Art;

#[derive(Resource)]
pub struct Skinned(Characters, Handle<Mesh>);

pub fn start(world: &mut World, characters: Characters, art: &Art) {
    let count = characters.members.len();
    let indices = (0..count).flat_map(|member| {
        Characters::indices().map(move |it| (member * Characters::VERTICES + it) as u32)
    });
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            vec![[0.0_f32; 3]; count * Characters::VERTICES],
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, art.atlas.uvs(&characters).repeat(count))
        .with_inserted_indices(Indices::U32(indices.collect()));
    let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh);
    let material = ColorMaterial {
        texture: Some(art.image.clone()),
        alpha_mode: AlphaMode2d::Blend,
        ..default()
    };
    let material = world.resource_mut::<Assets<ColorMaterial>>().add(material);
    world.spawn((Mesh2d(mesh.clone()), MeshMaterial2d(material), NoFrustumCulling));
    world.insert_resource(Skinned(characters, mesh));
}

pub fn act(mut skinned: ResMut<Skinned>, mut meshes: ResMut<Assets<Mesh>>) {
    let Skinned(characters, mesh) = &mut *skinned;
    characters.step();
    let mut mesh = meshes.get_mut(&*mesh).expect("it was added");
    let Some(VertexAttributeValues::Float32x3(positions)) =
        mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    else {
        unreachable!("it was made with them")
    };
    for (member, own) in
        positions.as_chunks_mut::<{ Characters::VERTICES }>().0.iter_mut().enumerate()
    {
        characters.skin(member, |at, [x, y]| own[at] = [x, -y, 0.0]);
    }
}
