//! The `meshes` variant, which bypasses the sprite API and writes its own vertices.

use hitofude_workloads::worker::BoxError;
use hitofude_workloads::{
    Appearance, Atlas, ManualGame, ManualScene, PlacedSprite, Point, Quad, SceneSpec, Script,
};
use macroquad::miniquad::{BlendFactor, BlendValue};
use macroquad::prelude::*;

use crate::driver::with_context;
use crate::painters::{Painter, blending, upload};

/// How many quads are passed to macroquad at once. They fit in the L1 cache, and macroquad joins
/// the chunks into one draw.
const CHUNK: usize = 128;

type Corners = [Vertex; 4];

struct QuadWriter {
    atlas: Atlas,
    texel: Vec2,
    texture: Texture2D,
    premultiplied: Material,
    indices: Vec<u16>,
    size: u32,
}

impl QuadWriter {
    fn new(spec: &SceneSpec) -> Result<Self, BoxError> {
        let atlas = Atlas::premultiplied(spec);
        let indices = (0..CHUNK as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|it| quad * 4 + it));
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        Ok(Self {
            texel: Vec2::from(atlas.size.map(|side| 1.0 / side as f32)),
            texture: upload(&atlas),
            premultiplied: blending(BlendFactor::One, behind)?,
            indices: indices.collect(),
            size: spec.sprite_size,
            atlas,
        })
    }

    /// Writes a quad's vertices in place, touching only the fields that vary.
    #[inline(always)]
    fn write(&self, vertices: &mut Corners, sprite: &PlacedSprite, quad: Quad) {
        let center = Vec2::from(self.atlas.center(sprite.appearance.texture));
        let color = [255, 255, 255, if sprite.appearance.additive { 0 } else { 255 }];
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

/// The painter for sprites that move. It writes every vertex each frame.
pub struct Streamed {
    scene: ManualScene,
    writer: QuadWriter,
    quads: Box<[Corners; CHUNK]>,
}

impl Streamed {
    pub fn new(spec: &SceneSpec) -> Result<Self, BoxError> {
        let quads = Box::new([blank(); CHUNK]);
        Ok(Self { scene: ManualScene::new(spec), writer: QuadWriter::new(spec)?, quads })
    }
}

impl Painter for Streamed {
    fn step(&mut self) {
        self.scene.step();
    }

    fn paint(&mut self) {
        let (writer, quads, mut used) = (&self.writer, &mut *self.quads, 0);
        writer.begin();
        self.scene.paint(
            #[inline(always)]
            |sprite| {
                sprite.appearance.quads(
                    writer.size,
                    #[inline(always)]
                    |quad| {
                        writer.write(&mut quads[used % CHUNK], &sprite, quad);
                        used += 1;
                        if used % CHUNK == 0 {
                            writer.send(quads);
                        }
                    },
                );
            },
        );
        writer.send(&quads[..used % CHUNK]);
    }
}

#[derive(Default)]
struct Group {
    position: Point,
    quads: Vec<Corners>,
    serials: Vec<u64>,
}

/// The painter for sprites that stand still under the root or its children. It writes their
/// vertices once.
pub struct Retained {
    writer: QuadWriter,
    script: Script,
    groups: Vec<Group>,
    /// Each sprite's group and serial number, in the order that the churn script indexes them.
    sprites: Vec<(usize, u64)>,
    serial: u64,
}

impl Retained {
    pub fn suits(spec: &SceneSpec) -> bool {
        matches!(spec.script, Script::Still | Script::Pan(_) | Script::Churn(_))
    }

    pub fn new(spec: &SceneSpec) -> Result<Self, BoxError> {
        let (writer, script) = (QuadWriter::new(spec)?, spec.script.clone());
        let mut retained =
            Self { writer, script, groups: Vec::new(), sprites: Vec::new(), serial: 0 };
        let mut groups = vec![0; spec.nodes.len()];
        for (index, node) in spec.nodes.iter().enumerate() {
            if let Some(appearance) = node.appearance {
                retained.add(groups[node.parent as usize], node.position, appearance);
            } else {
                groups[index] = retained.groups.len();
                retained.groups.push(Group { position: node.position, ..Group::default() });
            }
        }
        Ok(retained)
    }

    fn add(&mut self, index: usize, position: Point, appearance: Appearance) {
        let group = &mut self.groups[index];
        let position = (Vec2::from(group.position) + Vec2::from(position)).into();
        let sprite = PlacedSprite { position, rotation: 0.0, axis: [1.0, 0.0], appearance };
        self.serial += 1;
        self.sprites.push((index, self.serial));
        appearance.quads(self.writer.size, |quad| {
            let mut corners = blank();
            self.writer.write(&mut corners, &sprite, quad);
            group.quads.push(corners);
            group.serials.push(self.serial);
        });
    }
}

impl Painter for Retained {
    fn step(&mut self) {
        let mut script = std::mem::replace(&mut self.script, Script::Still);
        if let Script::Pan(pan) = &mut script {
            pan.step();
        } else if let Script::Churn(churn) = &mut script {
            for index in churn.removals() {
                let (group, serial) = self.sprites.swap_remove(index);
                let group = &mut self.groups[group];
                let at = group.serials.partition_point(|&other| other < serial);
                group.serials.remove(at);
                group.quads.remove(at);
            }
            churn
                .additions()
                .for_each(|(group, at)| self.add(1 + group, at, Appearance::default()));
        }
        self.script = script;
    }

    fn paint(&mut self) {
        let (left, groups) = match &self.script {
            Script::Pan(pan) => (pan.left, &self.groups[1..][pan.strips_in_view()]),
            _ => (0.0, &self.groups[..]),
        };
        self.writer.begin();
        with_context(|it| it.quad_gl.push_model_matrix(Mat4::from_translation(Vec3::X * -left)));
        groups.iter().for_each(|group| self.writer.send(&group.quads));
    }
}

/// Writes the vertices of a game's sprites.
pub struct StampWriter(Box<[Corners; CHUNK]>);

impl Default for StampWriter {
    fn default() -> Self {
        Self(Box::new([blank(); CHUNK]))
    }
}

impl StampWriter {
    /// Goes on with the draw that `floor` has begun.
    pub fn paint(&mut self, floor: &Retained, game: &mut ManualGame) {
        let (writer, quads, mut used) = (&floor.writer, &mut *self.0, 0);
        game.paint(
            #[inline(always)]
            |_, stamp| {
                let (center, color) =
                    (Vec2::from(writer.atlas.center(stamp.texture)), stamp.premultiplied());
                for (at, vertex) in quads[used % CHUNK].iter_mut().enumerate() {
                    let corner = vec2((at % 2) as f32, (at / 2) as f32) - 0.5;
                    [vertex.position.x, vertex.position.y] =
                        (Vec2::from(stamp.position) + corner * stamp.side).into();
                    vertex.uv = (center + corner * writer.size as f32) * writer.texel;
                    vertex.color = color;
                }
                used += 1;
                if used % CHUNK == 0 {
                    writer.send(quads);
                }
            },
        );
        writer.send(&quads[..used % CHUNK]);
    }
}
