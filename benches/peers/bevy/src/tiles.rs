//! The `tiles` workload. Each layer is one `TilemapChunk` as large as the screen, which follows the camera and is filled
//! from a plain array. With fixed chunks, the edits would have Bevy pack and send more tiles, in more textures.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite_render::{AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData};
use hitofude_workloads::{ManualTiles, SCREEN, SceneSpec, Tiles};

use crate::sprites::to_translation;

#[derive(Resource)]
pub struct Map(ManualTiles);

#[derive(Component)]
pub struct Layer(usize);

pub fn start(world: &mut World, rules: Tiles) {
    let texels = (0..Tiles::TEXTURES)
        .flat_map(|it| SceneSpec::color(it).repeat(Tiles::SIZE.pow(2) as usize));
    let mut image = Image::new(
        Extent3d {
            width: Tiles::SIZE,
            height: Tiles::SIZE,
            depth_or_array_layers: Tiles::TEXTURES.into(),
        },
        TextureDimension::D2,
        texels.collect(),
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::default(),
    );
    image.sampler = bevy::image::ImageSampler::nearest();
    let chunk = TilemapChunk {
        chunk_size: Tiles::VIEW.map(|it| it as u32).into(),
        tile_display_size: UVec2::splat(Tiles::SIZE),
        tileset: world.resource_mut::<Assets<Image>>().add(image),
        alpha_mode: AlphaMode2d::Blend,
    };
    for layer in 0..Tiles::LAYERS {
        let tiles =
            TilemapChunkTileData(vec![Some(TileData::default()); Tiles::VIEW[0] * Tiles::VIEW[1]]);
        let depth = Transform::from_xyz(0.0, 0.0, layer as f32);
        world.spawn((chunk.clone(), tiles, depth, Layer(layer), NoFrustumCulling));
    }
    world.insert_resource(Map(ManualTiles::new(rules)));
}

pub fn dig(
    mut map: ResMut<Map>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Layer>)>,
    layers: Query<(&Layer, &mut Transform, &mut TilemapChunkTileData)>,
) {
    map.0.step();
    let (view, corner) = (map.0.rules.in_view(), map.0.rules.corner);
    camera.translation =
        to_translation([0, 1].map(|axis| corner[axis] + SCREEN[axis] / 2.0), camera.translation.z);
    let center = view.clone().map(|it| (it.start + it.end) as f32 * Tiles::SIZE as f32 / 2.0);
    for (&Layer(layer), mut transform, mut tiles) in layers {
        transform.translation = to_translation(center, layer as f32);
        let tiles = &mut tiles.0;
        map.0.paint(layer, |[x, y], texture| {
            if let Some(tile) =
                &mut tiles[(view[1].end - 1 - y) * Tiles::VIEW[0] + x - view[0].start]
            {
                tile.tileset_index = texture.into();
            }
        });
    }
}
