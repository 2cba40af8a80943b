//! The floor: a lower bound on any renderer's cost. It is bare wgpu that runs the script, uploads
//! the resulting numbers in one write, and makes one draw. It keeps no tree, multiplies no
//! matrices, sorts nothing and culls nothing.
//!
//! It is not a working renderer. Its shader never reads the uploaded numbers, and it always draws
//! the validation frame, from vertices that were transformed once.

use hitofude_workloads::worker::{BenchRenderer, BoxError, Counts, VALIDATION_FRAME};
use hitofude_workloads::{
    Appearance, Atlas, Characters, ManualGame, ManualScene, SceneSpec, Script,
};

use super::quad_pipeline::{self, QuadPipeline, Vertex};

pub(super) struct Floor {
    pipeline: QuadPipeline,
    script: Script,
    numbers: Vec<f32>,
    quads: u32,
}

impl Floor {
    pub fn new(spec: SceneSpec, real_adapter: bool) -> Result<Self, BoxError> {
        let (mut scene, atlas, mut vertices) =
            (ManualScene::new(&spec), Atlas::premultiplied(&spec), Vec::new());
        (0..VALIDATION_FRAME).for_each(|_| scene.step());
        scene.paint(|sprite| {
            let start = vertices.len();
            quad_pipeline::push_sprite(&mut vertices, &atlas, sprite.appearance, spec.sprite_size);
            for vertex in &mut vertices[start..] {
                vertex.position = sprite.to_screen(vertex.position);
            }
        });
        if let Some(mut game) = ManualGame::new(&spec) {
            (0..VALIDATION_FRAME).for_each(|_| game.step());
            game.paint(|_, stamp| {
                let (start, scale) = (vertices.len(), stamp.side / spec.sprite_size as f32);
                let appearance = Appearance { texture: stamp.texture, ..Appearance::default() };
                quad_pipeline::push_sprite(&mut vertices, &atlas, appearance, spec.sprite_size);
                for vertex in &mut vertices[start..] {
                    vertex.position =
                        [0, 1].map(|axis| stamp.position[axis] + vertex.position[axis] * scale);
                    vertex.color = stamp.premultiplied();
                }
            });
        }
        if let Script::Act(mut characters) = spec.script.clone() {
            (0..VALIDATION_FRAME).for_each(|_| characters.step());
            let (uvs, mut positions) = (atlas.uvs(&characters), [[0.0; 2]; Characters::VERTICES]);
            for member in 0..characters.members.len() {
                characters.skin(member, |at, position| positions[at] = position);
                let vertex = |at: usize| Vertex::plain(positions[at], uvs[at]);
                vertices.extend(Characters::quads().flatten().map(vertex));
            }
        }
        let quads = vertices.len() / 4;
        let pipeline = QuadPipeline::new(
            &spec,
            real_adapter,
            "on_screen",
            quads,
            spec.nodes.len().max(quads) * 12,
        )?;
        pipeline.write(&pipeline.vertices, bytemuck::cast_slice(&vertices));
        Ok(Self { pipeline, script: spec.script, numbers: Vec::new(), quads: quads as u32 })
    }
}

impl BenchRenderer for Floor {
    fn first_draw(&mut self) -> Result<(), BoxError> {
        self.pipeline.draw(&[(0, 0..self.quads)])
    }

    fn frame(&mut self) -> Result<(), BoxError> {
        let numbers = &mut self.numbers;
        numbers.clear();
        match &mut self.script {
            Script::Still => {}
            Script::Sway(sway) => {
                let [x, y] = sway.step();
                numbers.extend(sway.movers.iter().flat_map(|(_, home)| [home[0] + x, home[1] + y]));
            }
            Script::Count(counters) => {
                counters.step();
                numbers.extend(counters.numbers.iter().map(|it| it.1 as f32));
            }
            Script::Survive(game) => {
                game.step();
                let motions = game.enemies.iter().map(|enemy| &enemy.0).chain(&game.bullets);
                numbers.extend(motions.flat_map(|it| it.position));
                numbers.extend(game.numbers.iter().flat_map(|it| it.position));
            }
            Script::Bounce(motions) | Script::Fountains(motions) => {
                numbers.extend(motions.iter_mut().flat_map(|it| it.step()))
            }
            Script::Act(characters) => {
                characters.step();
                numbers.extend(
                    characters
                        .members
                        .iter()
                        .flat_map(|(it, age)| [it.position[0], it.position[1], *age]),
                );
            }
            Script::Spin(joints) => numbers.extend(joints.iter_mut().map(|it| it.step())),
            Script::Swarm(flyers) => numbers.extend(flyers.iter_mut().flat_map(|it| {
                let [x, y] = it.motion.step();
                [x, y, it.joint.step()]
            })),
            // Only the clock changes.
            Script::Animate(_) => numbers.push(0.0),
            Script::Dig(tiles) => {
                tiles.step();
                numbers.extend(tiles.corner);
                numbers.extend(tiles.edits.iter().flat_map(|it| {
                    [it.layer, it.cell[0], it.cell[1], it.id.into()].map(|it| it as f32)
                }));
            }
            Script::Pan(pan) => numbers.push(pan.step()),
            Script::Churn(churn) => {
                numbers.extend(churn.removals().map(|at| at as f32));
                numbers.extend(churn.additions().flat_map(|(group, [x, y])| [group as f32, x, y]));
            }
        }
        self.pipeline.write(&self.pipeline.uniforms, bytemuck::cast_slice(numbers));
        self.first_draw()
    }

    fn counted_frame(&mut self) -> Result<Counts, BoxError> {
        self.frame()?;
        let bytes = Some(size_of_val(&self.numbers[..]) as u64);
        Ok(Counts { draw_calls: 1, quads: self.quads.into(), bytes, nodes_visited: None })
    }

    fn picture(&mut self) -> Result<Vec<u8>, BoxError> {
        self.pipeline.offscreen.picture()
    }

    fn adapter(&self) -> String {
        self.pipeline.offscreen.adapter()
    }
}
