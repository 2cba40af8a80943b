//! Both variants of the workloads that draw a `ManualGame` over their still nodes.

use hitofude_workloads::worker::BoxError;
use hitofude_workloads::{Atlas, ManualGame, SceneSpec};
use macroquad::prelude::*;

use crate::meshes::{Retained, StampWriter};
use crate::painters::{Painter, Sprites};

pub struct GameSprites {
    game: ManualGame,
    floor: Sprites,
    atlas: Atlas,
    size: Vec2,
}

impl GameSprites {
    pub fn new(spec: &SceneSpec, game: ManualGame) -> Result<Self, BoxError> {
        let size = Vec2::splat(spec.sprite_size as f32);
        Ok(Self { game, floor: Sprites::new(spec)?, atlas: Atlas::straight(spec), size })
    }
}

impl Painter for GameSprites {
    fn step(&mut self) {
        self.game.step();
    }

    fn paint(&mut self) {
        self.floor.paint();
        self.game.paint(|_, stamp| {
            let texel = Vec2::from(self.atlas.center(stamp.texture)) - self.size / 2.0;
            let params = DrawTextureParams {
                source: Some(Rect::new(texel.x, texel.y, self.size.x, self.size.y)),
                dest_size: Some(Vec2::splat(stamp.side)),
                ..Default::default()
            };
            let corner = Vec2::from(stamp.position) - stamp.side / 2.0;
            draw_texture_ex(&self.floor.texture, corner.x, corner.y, stamp.tint.into(), params);
        });
    }
}

pub struct GameMeshes {
    game: ManualGame,
    floor: Retained,
    writer: StampWriter,
}

impl GameMeshes {
    pub fn new(spec: &SceneSpec, game: ManualGame) -> Result<Self, BoxError> {
        Ok(Self { game, floor: Retained::new(spec)?, writer: StampWriter::default() })
    }
}

impl Painter for GameMeshes {
    fn step(&mut self) {
        self.game.step();
    }

    fn paint(&mut self) {
        self.floor.paint();
        self.writer.paint(&self.floor, &mut self.game);
    }
}
