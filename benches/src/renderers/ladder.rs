//! The ladder: a plain recursive renderer, to which each *rung* adds one more of the optimisations
//! of Final Fantasy Record Keeper. Every rung has the same atlas and pipeline, and uploads its
//! vertices and its matrices in one write each, so only the technique differs.

use std::ops::Range;

use hitofude::Vec2;
use hitofude::glam::Affine2;
use hitofude_workloads::worker::{BenchRenderer, BoxError, Counts};
use hitofude_workloads::{Atlas, SCREEN, SceneSpec, Script, Sway};

use super::quad_pipeline::{self, Matrix, PALETTE_SIZE, QuadPipeline, Vertex};

/// A dynamic offset must be a multiple of 256 bytes.
const MATRICES_PER_OFFSET: usize = 256 / size_of::<Matrix>();

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rung {
    pub name: &'static str,
    drawable_flags: bool,
    identity_skipping: bool,
    x_culling: bool,
    /// How many matrices, and so how many sprites, one draw can use.
    palette: usize,
}

pub(crate) const RUNGS: [Rung; 5] = {
    let plain = Rung {
        name: "recursive",
        drawable_flags: false,
        identity_skipping: false,
        x_culling: false,
        palette: 1,
    };
    let flags = Rung { name: "+ drawable flags", drawable_flags: true, ..plain };
    let identities = Rung { name: "+ identity skipping", identity_skipping: true, ..flags };
    let culling = Rung { name: "+ X culling", x_culling: true, ..identities };
    let palette = Rung { name: "+ 30-matrix palette", palette: PALETTE_SIZE, ..culling };
    [plain, flags, identities, culling, palette]
};

struct Node {
    local: Affine2,
    is_identity: bool,
    has_drawable: bool,
    /// The vertices of the node's own sprite, in its local space.
    vertices: Vec<Vertex>,
    children: Vec<u32>,
}

/// The buffers and draws that one traversal of the tree produces.
#[derive(Default)]
struct Frame {
    vertices: Vec<Vertex>,
    matrices: Vec<Matrix>,
    /// For each draw, the byte offset of its palette in `matrices`, and its range of quads.
    draws: Vec<(u32, Range<u32>)>,
    /// How many matrices the last draw has used so far.
    used: usize,
    visited: u64,
}

struct Tree {
    nodes: Vec<Node>,
    rung: Rung,
    half_size: f32,
}

pub(super) struct Recursive {
    pipeline: QuadPipeline,
    tree: Tree,
    sway: Sway,
    frame: Frame,
}

impl Recursive {
    pub fn new(spec: SceneSpec, rung: Rung, real_adapter: bool) -> Result<Self, BoxError> {
        let atlas = Atlas::premultiplied(&spec);
        let parts = spec.nodes.iter().zip(spec.children()).zip(spec.drawable_subtrees());
        let nodes: Vec<_> = parts
            .map(|((node, children), has_drawable)| {
                let local = Affine2::from_angle_translation(node.rotation, node.position.into());
                let mut vertices = Vec::new();
                if let Some(appearance) = node.appearance {
                    quad_pipeline::push_sprite(&mut vertices, &atlas, appearance, spec.sprite_size);
                }
                let is_identity = local == Affine2::IDENTITY;
                Node { local, is_identity, has_drawable, vertices, children }
            })
            .collect();
        let quads = nodes.iter().map(|node| node.vertices.len() / 4).sum();
        let pipeline =
            QuadPipeline::new(&spec, real_adapter, "by_matrix", quads, nodes.len() * 256)?;
        let tree = Tree { nodes, rung, half_size: spec.sprite_size as f32 / 2.0 };
        let Script::Sway(sway) = spec.script else {
            return Err("the ladder runs only the battle".into());
        };
        Ok(Self { pipeline, tree, sway, frame: Frame::default() })
    }
}

impl Tree {
    fn visit(&self, node: &Node, parent: &Affine2, frame: &mut Frame) {
        frame.visited += 1;
        let product;
        let world = if self.rung.identity_skipping && node.is_identity {
            parent
        } else {
            product = *parent * node.local;
            &product
        };
        if !(node.vertices.is_empty() || self.rung.x_culling && self.is_outside_x(world)) {
            frame.add(&node.vertices, world, self.rung.palette);
        }
        for child in node.children.iter().map(|&child| &self.nodes[child as usize]) {
            if child.has_drawable || !self.rung.drawable_flags {
                self.visit(child, world, frame);
            }
        }
    }

    fn is_outside_x(&self, world: &Affine2) -> bool {
        let reach = (world.x_axis.x.abs() + world.y_axis.x.abs()) * self.half_size;
        world.translation.x + reach < 0.0 || world.translation.x - reach > SCREEN[0]
    }
}

impl Frame {
    fn add(&mut self, vertices: &[Vertex], world: &Affine2, palette: usize) {
        if self.draws.is_empty() || self.used == palette {
            let start = self.matrices.len().next_multiple_of(MATRICES_PER_OFFSET);
            let quad = self.vertices.len() as u32 / 4;
            self.matrices.resize(start, Matrix::default());
            self.draws.push(((start * size_of::<Matrix>()) as u32, quad..quad));
            self.used = 0;
        }
        self.matrices.push([world.x_axis, world.y_axis, world.translation, Vec2::ZERO]);
        self.vertices.extend(vertices.iter().map(|&vertex| vertex.with_matrix(self.used as u32)));
        self.used += 1;
        if let Some((_, quads)) = self.draws.last_mut() {
            quads.end = self.vertices.len() as u32 / 4;
        }
    }
}

impl BenchRenderer for Recursive {
    fn first_draw(&mut self) -> Result<(), BoxError> {
        let Self { pipeline, tree, frame, .. } = self;
        frame.vertices.clear();
        frame.matrices.clear();
        frame.draws.clear();
        frame.visited = 0;
        tree.visit(&tree.nodes[0], &Affine2::IDENTITY, frame);
        pipeline.write(&pipeline.vertices, bytemuck::cast_slice(&frame.vertices));
        pipeline.write(&pipeline.uniforms, bytemuck::cast_slice(&frame.matrices));
        pipeline.draw(&frame.draws)
    }

    fn frame(&mut self) -> Result<(), BoxError> {
        let offset = Vec2::from(self.sway.step());
        for &(node, home) in &self.sway.movers {
            let node = &mut self.tree.nodes[node as usize];
            node.local.translation = Vec2::from(home) + offset;
            node.is_identity = false;
        }
        self.first_draw()
    }

    fn counted_frame(&mut self) -> Result<Counts, BoxError> {
        self.frame()?;
        let Frame { vertices, matrices, draws, visited, .. } = &self.frame;
        Ok(Counts {
            draw_calls: draws.len() as u64,
            quads: vertices.len() as u64 / 4,
            bytes: Some((size_of_val(&vertices[..]) + size_of_val(&matrices[..])) as u64),
            nodes_visited: Some(*visited),
        })
    }

    fn picture(&mut self) -> Result<Vec<u8>, BoxError> {
        self.pipeline.offscreen.picture()
    }

    fn adapter(&self) -> String {
        self.pipeline.offscreen.adapter()
    }
}
