//! Makes single sprites, both for the initial scene and for the scripts that add more.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use hitofude_workloads::{Appearance, Atlas, Point, SceneSpec};

/// Converts a workload's position, where y points down, to a Bevy translation, where it points up.
pub fn to_translation([x, y]: Point, z: f32) -> Vec3 {
    Vec3::new(x, -y, z)
}

#[derive(Clone, Resource)]
pub struct Art {
    pub atlas: Arc<Atlas>,
    pub image: Handle<Image>,
    pub size: f32,
}

impl Art {
    /// Uploads the atlas.
    pub fn new(world: &mut World, spec: &SceneSpec) -> Self {
        let atlas = Atlas::straight(spec);
        // The format is not sRGB, so that Bevy blends the same numbers as the other engines.
        let image = world.resource_mut::<Assets<Image>>().add(Image::new(
            Extent3d { width: atlas.size[0], height: atlas.size[1], depth_or_array_layers: 1 },
            TextureDimension::D2,
            atlas.texels.clone(),
            TextureFormat::Rgba8Unorm,
            RenderAssetUsages::default(),
        ));
        Self { atlas: Arc::new(atlas), image, size: spec.sprite_size as f32 }
    }

    /// Where a texture lies in the atlas.
    pub fn rect(&self, texture: u8) -> Rect {
        Rect::from_center_size(self.atlas.center(texture).into(), Vec2::splat(self.size))
    }

    /// Spawns one sprite. Bevy's sprites cannot be additive, so additive ones get normal blending.
    pub fn spawn(&self, world: &mut World, appearance: Appearance, rest: impl Bundle) -> Entity {
        let (image, size) = (self.image.clone(), Vec2::splat(self.size));
        let rect = Some(self.rect(appearance.texture));
        let slicer = TextureSlicer { border: BorderRect::all(1.0), ..default() };
        let image_mode =
            if appearance.sliced { SpriteImageMode::Sliced(slicer) } else { default() };
        let custom_size = appearance.sliced.then_some(size);
        let sprite = Sprite { image, rect, image_mode, custom_size, ..default() };
        world.spawn((sprite, NoFrustumCulling, rest)).id()
    }
}
