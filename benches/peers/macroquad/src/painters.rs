//! Two ways to hand sprites to macroquad.

use hitofude_workloads::worker::Failure;
use hitofude_workloads::{Atlas, HandScene, Plan, Script};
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

/// Quads in a mesh: few enough to stay in the first-level cache. macroquad joins the meshes.
const MESH_QUADS: usize = 96;

pub trait Painter {
    fn paint(&mut self, scene: &mut HandScene);
}

fn upload(atlas: &Atlas) -> Texture2D {
    Texture2D::from_rgba8(atlas.size[0] as u16, atlas.size[1] as u16, &atlas.texels)
}

fn blending(source: BlendFactor, destination: BlendFactor) -> Result<Material, Failure> {
    let color_blend = Some(BlendState::new(Equation::Add, source, destination));
    let pipeline_params = PipelineParams { color_blend, ..Default::default() };
    Ok(load_material(
        ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT },
        MaterialParams { pipeline_params, ..Default::default() },
    )?)
}

pub struct Sprites {
    atlas: Atlas,
    texture: Texture2D,
    additive: Material,
    size: u32,
}

impl Sprites {
    pub fn new(plan: &Plan) -> Result<Self, Failure> {
        let atlas = Atlas::straight(plan);
        let additive = blending(BlendFactor::Value(BlendValue::SourceAlpha), BlendFactor::One)?;
        Ok(Self { texture: upload(&atlas), atlas, additive, size: plan.sprite_size })
    }
}

impl Painter for Sprites {
    fn paint(&mut self, scene: &mut HandScene) {
        scene.paint(|sprite| {
            if sprite.look.additive {
                gl_use_material(&self.additive);
            }
            let center = Vec2::from(self.atlas.center(sprite.look.texture));
            let position = Vec2::from(sprite.position);
            sprite.look.quads(self.size, |quad| {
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
            if sprite.look.additive {
                gl_use_default_material();
            }
        });
    }
}

pub struct Meshes {
    atlas: Atlas,
    premultiplied: Material,
    size: u32,
    mesh: Mesh,
    /// For a still scene: every mesh, once it has been written.
    kept: Option<Vec<Mesh>>,
}

impl Meshes {
    pub fn new(plan: &Plan) -> Result<Self, Failure> {
        let atlas = Atlas::premultiplied(plan);
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let indices = (0..MESH_QUADS as u16)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner))
            .collect();
        Ok(Self {
            mesh: Mesh { vertices: Vec::new(), indices, texture: Some(upload(&atlas)) },
            atlas,
            premultiplied: blending(BlendFactor::One, behind)?,
            size: plan.sprite_size,
            kept: matches!(plan.script, Script::Still).then(Vec::new),
        })
    }

    fn send(mesh: &mut Mesh, kept: &mut Option<Vec<Mesh>>) {
        let indices = &mesh.indices[..mesh.vertices.len() / 4 * 6];
        crate::driver::with_context(|context| {
            context.quad_gl.texture(mesh.texture.as_ref());
            context.quad_gl.geometry(&mesh.vertices, indices);
        });
        if let Some(kept) = kept {
            let (vertices, texture) = (mesh.vertices.clone(), mesh.texture.clone());
            kept.push(Mesh { vertices, indices: indices.to_vec(), texture });
        }
        mesh.vertices.clear();
    }
}

impl Painter for Meshes {
    fn paint(&mut self, scene: &mut HandScene) {
        gl_use_material(&self.premultiplied);
        if let Some(kept) = self.kept.as_ref().filter(|kept| !kept.is_empty()) {
            return kept.iter().for_each(draw_mesh);
        }
        let texel = Vec2::from(self.atlas.size.map(|side| 1.0 / side as f32));
        scene.paint(|sprite| {
            let center = Vec2::from(self.atlas.center(sprite.look.texture));
            let color = [255, 255, 255, if sprite.look.additive { 0 } else { 255 }];
            sprite.look.quads(self.size, |quad| {
                self.mesh.vertices.extend(quad.corners().map(|corner| Vertex {
                    position: Vec2::from(sprite.to_screen(corner)).extend(0.0),
                    uv: (center + Vec2::from(corner)) * texel,
                    color,
                    normal: Vec4::ZERO,
                }));
                if self.mesh.vertices.len() == MESH_QUADS * 4 {
                    Self::send(&mut self.mesh, &mut self.kept);
                }
            });
        });
        Self::send(&mut self.mesh, &mut self.kept);
    }
}
