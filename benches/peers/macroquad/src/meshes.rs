//! Drawing past the sprite API, with vertices that the game writes itself.

use hitofude_workloads::worker::Failure;
use hitofude_workloads::{Atlas, HandScene, Look, Placed, Plan, Point, Quad, Script};
use macroquad::miniquad::{BlendFactor, BlendValue};
use macroquad::prelude::*;

use crate::driver::with_context;
use crate::painters::{Painter, blending, upload};

/// Quads that are handed over at once: few enough to stay in the first-level cache. macroquad joins them.
const CHUNK: usize = 128;

type Corners = [Vertex; 4];

struct Brush {
    atlas: Atlas,
    texel: Vec2,
    texture: Texture2D,
    premultiplied: Material,
    indices: Vec<u16>,
    size: u32,
}

impl Brush {
    fn new(plan: &Plan) -> Result<Self, Failure> {
        let atlas = Atlas::premultiplied(plan);
        let indices = (0..CHUNK as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|it| quad * 4 + it));
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        Ok(Self {
            texel: Vec2::from(atlas.size.map(|side| 1.0 / side as f32)),
            texture: upload(&atlas),
            premultiplied: blending(BlendFactor::One, behind)?,
            indices: indices.collect(),
            size: plan.sprite_size,
            atlas,
        })
    }

    /// In place, and only the fields that vary.
    #[inline(always)]
    fn write(&self, vertices: &mut Corners, sprite: &Placed, quad: Quad) {
        let center = Vec2::from(self.atlas.center(sprite.look.texture));
        let color = [255, 255, 255, if sprite.look.additive { 0 } else { 255 }];
        for (at, vertex) in vertices.iter_mut().enumerate() {
            let corner = [[quad.min, quad.max][at % 2][0], [quad.min, quad.max][at / 2][1]];
            [vertex.position.x, vertex.position.y] = sprite.to_screen(corner);
            vertex.uv = (center + Vec2::from(corner)) * self.texel;
            vertex.color = color;
        }
    }

    fn begin(&self) {
        gl_use_material(&self.premultiplied);
        with_context(|context| context.quad_gl.texture(Some(&self.texture)));
    }

    fn send(&self, quads: &[Corners]) {
        for quads in quads.chunks(CHUNK) {
            let indices = &self.indices[..quads.len() * 6];
            with_context(|context| context.quad_gl.geometry(quads.as_flattened(), indices));
        }
    }
}

fn blank() -> Corners {
    [Vertex::new(0.0, 0.0, 0.0, 0.0, 0.0, WHITE); 4]
}

/// For sprites that move: every vertex is written each frame.
pub struct Streamed {
    scene: HandScene,
    brush: Brush,
    quads: Box<[Corners; CHUNK]>,
}

impl Streamed {
    pub fn new(plan: &Plan) -> Result<Self, Failure> {
        let quads = Box::new([blank(); CHUNK]);
        Ok(Self { scene: HandScene::new(plan), brush: Brush::new(plan)?, quads })
    }
}

impl Painter for Streamed {
    fn step(&mut self) {
        self.scene.step();
    }

    fn paint(&mut self) {
        let (brush, quads, mut used) = (&self.brush, &mut *self.quads, 0);
        brush.begin();
        self.scene.paint(
            #[inline(always)]
            |sprite| {
                sprite.look.quads(
                    brush.size,
                    #[inline(always)]
                    |quad| {
                        brush.write(&mut quads[used % CHUNK], &sprite, quad);
                        used += 1;
                        if used % CHUNK == 0 {
                            brush.send(quads);
                        }
                    },
                );
            },
        );
        brush.send(&quads[..used % CHUNK]);
    }
}

#[derive(Default)]
struct Group {
    position: Point,
    quads: Vec<Corners>,
    serials: Vec<u64>,
}

/// For sprites that stand still, under the root or its children: their vertices are written once.
pub struct Kept {
    brush: Brush,
    script: Script,
    groups: Vec<Group>,
    /// For churn: each sprite's group and serial number.
    sprites: Vec<(usize, u64)>,
    serial: u64,
}

impl Kept {
    pub fn suits(plan: &Plan) -> bool {
        matches!(plan.script, Script::Still | Script::Pan(_) | Script::Churn(_))
    }

    pub fn new(plan: &Plan) -> Result<Self, Failure> {
        let (brush, script) = (Brush::new(plan)?, plan.script.clone());
        let mut kept = Self { brush, script, groups: Vec::new(), sprites: Vec::new(), serial: 0 };
        let mut groups = vec![0; plan.nodes.len()];
        for (index, node) in plan.nodes.iter().enumerate() {
            if let Some(look) = node.look {
                kept.add(groups[node.parent as usize], node.position, look);
            } else {
                groups[index] = kept.groups.len();
                kept.groups.push(Group { position: node.position, ..Group::default() });
            }
        }
        Ok(kept)
    }

    fn add(&mut self, index: usize, position: Point, look: Look) {
        let group = &mut self.groups[index];
        let position = (Vec2::from(group.position) + Vec2::from(position)).into();
        let sprite = Placed { position, rotation: 0.0, axis: [1.0, 0.0], look };
        self.serial += 1;
        self.sprites.push((index, self.serial));
        look.quads(self.brush.size, |quad| {
            let mut corners = blank();
            self.brush.write(&mut corners, &sprite, quad);
            group.quads.push(corners);
            group.serials.push(self.serial);
        });
    }
}

impl Painter for Kept {
    fn step(&mut self) {
        let mut script = std::mem::replace(&mut self.script, Script::Still);
        if let Script::Pan(pan) = &mut script {
            pan.step();
        } else if let Script::Churn(churn) = &mut script {
            for place in churn.leavers() {
                let (group, serial) = self.sprites.swap_remove(place);
                let group = &mut self.groups[group];
                let at = group.serials.partition_point(|&other| other < serial);
                group.serials.remove(at);
                group.quads.remove(at);
            }
            churn.newcomers().for_each(|(group, at)| self.add(1 + group, at, Look::default()));
        }
        self.script = script;
    }

    fn paint(&mut self) {
        let (left, groups) = match &self.script {
            Script::Pan(pan) => (pan.left, &self.groups[1..][pan.strips_in_view()]),
            _ => (0.0, &self.groups[..]),
        };
        self.brush.begin();
        with_context(|it| it.quad_gl.push_model_matrix(Mat4::from_translation(Vec3::X * -left)));
        groups.iter().for_each(|group| self.brush.send(&group.quads));
    }
}
