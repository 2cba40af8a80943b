//! The `skeletons` workload, for both variants. macroquad's own way to draw a skin is `draw_mesh`, and one mesh for a whole character
//! is faster than a sprite for each part.

use hitofude_workloads::{Atlas, Characters, Point, SceneSpec};
use macroquad::prelude::*;

use crate::painters::{Painter, upload};

pub struct Skinned {
    characters: Characters,
    mesh: Mesh,
}

impl Skinned {
    pub fn new(spec: &SceneSpec, characters: Characters) -> Self {
        let atlas = Atlas::straight(spec);
        let vertex = |[u, v]: Point| Vertex::new(0.0, 0.0, 0.0, u, v, WHITE);
        let mesh = Mesh {
            vertices: atlas.uvs(&characters).into_iter().map(vertex).collect(),
            indices: Characters::indices().map(|it| it as u16).collect(),
            texture: Some(upload(&atlas)),
        };
        Self { characters, mesh }
    }
}

impl Painter for Skinned {
    fn step(&mut self) {
        self.characters.step();
    }

    fn paint(&mut self) {
        for member in 0..self.characters.members.len() {
            let vertices = &mut self.mesh.vertices[..Characters::VERTICES];
            self.characters.skin(member, |at, place| {
                [vertices[at].position.x, vertices[at].position.y] = place
            });
            draw_mesh(&self.mesh);
        }
    }
}
