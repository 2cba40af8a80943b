//! The `sprites` variant, which draws through macroquad's sprite API, and what both variants share.

use hitofude_workloads::worker::BoxError;
use hitofude_workloads::{Atlas, ManualScene, SceneSpec};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
varying vec2 uv;
varying lowp vec4 color;
uniform mat4 Model;
uniform mat4 Projection;
void main() {
    color = color0 / 255.0;
    uv = texcoord;
    gl_Position = Projection * Model * vec4(position, 1);
}";

const FRAGMENT: &str = "#version 100
varying mediump vec2 uv;
varying lowp vec4 color;
uniform sampler2D Texture;
void main() { gl_FragColor = texture2D(Texture, uv) * color; }";

pub trait Painter {
    /// Makes one frame's edits.
    fn step(&mut self);
    fn paint(&mut self);
}

pub fn upload(atlas: &Atlas) -> Texture2D {
    Texture2D::from_rgba8(atlas.size[0] as u16, atlas.size[1] as u16, &atlas.texels)
}

pub fn blending(source: BlendFactor, destination: BlendFactor) -> Result<Material, BoxError> {
    let color_blend = Some(BlendState::new(Equation::Add, source, destination));
    let pipeline_params = PipelineParams { color_blend, ..Default::default() };
    Ok(load_material(
        ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT },
        MaterialParams { pipeline_params, ..Default::default() },
    )?)
}

pub struct Sprites {
    scene: ManualScene,
    atlas: Atlas,
    pub texture: Texture2D,
    additive: Material,
    size: u32,
}

impl Sprites {
    pub fn new(spec: &SceneSpec) -> Result<Self, BoxError> {
        let atlas = Atlas::straight(spec);
        let additive = blending(BlendFactor::Value(BlendValue::SourceAlpha), BlendFactor::One)?;
        Ok(Self {
            scene: ManualScene::new(spec),
            texture: upload(&atlas),
            atlas,
            additive,
            size: spec.sprite_size,
        })
    }
}

impl Painter for Sprites {
    fn step(&mut self) {
        self.scene.step();
    }

    fn paint(&mut self) {
        self.scene.paint(|sprite| {
            if sprite.appearance.additive {
                gl_use_material(&self.additive);
            }
            let center = Vec2::from(self.atlas.center(sprite.appearance.texture));
            let position = Vec2::from(sprite.position);
            sprite.appearance.quads(self.size, |quad| {
                let (min, size) =
                    (Vec2::from(quad.min), Vec2::from(quad.max) - Vec2::from(quad.min));
                let params = DrawTextureParams {
                    source: Some(Rect::new(center.x + min.x, center.y + min.y, size.x, size.y)),
                    rotation: sprite.rotation,
                    pivot: Some(position),
                    ..Default::default()
                };
                let corner = position + min;
                draw_texture_ex(&self.texture, corner.x, corner.y, WHITE, params);
            });
            if sprite.appearance.additive {
                gl_use_default_material();
            }
        });
    }
}
