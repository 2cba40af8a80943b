//! The rig of the `skeletons` workload, and the skinning that a game would write for an engine with no skeletons.

use fastrand::Rng;

use crate::geometry::random_offset;
use crate::{Motion, Point};

/// One joint of [`Characters`].
#[derive(Clone, Copy, Debug)]
pub struct Bone {
    /// An earlier bone. The first is its own parent, and has none.
    pub parent: usize,
    /// In its parent's space. No bone is turned in the set-up pose.
    pub position: Point,
    /// Its rotation at each key, in radians. The last key leads back to the first.
    pub angles: [f32; Characters::KEYS],
}

/// One vertex of the mesh of [`Characters`].
#[derive(Clone, Copy, Debug)]
pub struct SkinVertex {
    /// In the character's space, in the set-up pose.
    pub position: Point,
    /// As a fraction of the texture.
    pub uv: Point,
    /// Each has a bone, its weight, and the vertex in that bone's space.
    pub pulls: [(usize, f32, Point); 2],
}

/// The state of [`Script::Act`](crate::Script::Act). Each character paints its mesh with texture 0, and over that a sprite on each
/// of its first [`SLOTS`](Self::SLOTS) bones.
#[derive(Clone, Debug)]
pub struct Characters {
    /// They all have these.
    pub bones: [Bone; Self::BONES],
    /// A grid that hangs from the last four bones.
    pub mesh: Vec<SkinVertex>,
    /// Each one's place, and how many steps it is into the animation.
    pub members: Vec<(Motion, f32)>,
    /// Those of a sprite, around its bone.
    corners: [Point; 4],
}

impl Characters {
    /// In each character.
    pub const BONES: usize = 20;
    /// Its rigid parts.
    pub const SLOTS: usize = 15;
    /// The keys of each bone.
    pub const KEYS: usize = 8;
    /// From one key to the next.
    pub const KEY_STEPS: usize = 8;
    /// The textures that they show.
    pub(crate) const TEXTURES: u8 = 4;
    /// The mesh's columns and rows of vertices.
    const GRID: [usize; 2] = [6, 10];
    /// The cells of the mesh, and the sprites.
    pub const QUADS: usize = (Self::GRID[0] - 1) * (Self::GRID[1] - 1) + Self::SLOTS;
    /// Those of the mesh, and then the corners of the sprites.
    pub const VERTICES: usize = Self::GRID[0] * Self::GRID[1] + 4 * Self::SLOTS;

    pub(crate) fn new(count: usize, sprite_size: u32) -> Self {
        let (mut rng, first_in_mesh, link) = (Rng::with_seed(11), Self::BONES - 4, 6.0);
        let bones = std::array::from_fn(|index| {
            let (parent, position) = match index {
                0 => (0, [0.0; 2]),
                _ if index < first_in_mesh => ((index - 1) / 2, random_offset(&mut rng, 7.0)),
                _ if index == first_in_mesh => (0, [0.0; 2]),
                _ => (index - 1, [0.0, link]),
            };
            Bone { parent, position, angles: std::array::from_fn(|_| 0.6 * rng.f32() - 0.3) }
        });
        let [columns, rows] = Self::GRID;
        let vertex = |index: usize| {
            let uv = [
                (index % columns) as f32 / (columns - 1) as f32,
                (index / columns) as f32 / (rows - 1) as f32,
            ];
            let (position, along) = ([12.0 * uv[0] - 6.0, 3.0 * link * uv[1]], 0.2 + 2.6 * uv[1]);
            let pull = |at: usize, weight| {
                (first_in_mesh + at, weight, [position[0], position[1] - link * at as f32])
            };
            SkinVertex {
                position,
                uv,
                pulls: [
                    pull(along as usize, 1.0 - along.fract()),
                    pull(along as usize + 1, along.fract()),
                ],
            }
        };
        let phase = |motion| (motion, rng.f32() * (Self::KEYS * Self::KEY_STEPS) as f32);
        let half = sprite_size as f32 / 2.0;
        Self {
            bones,
            mesh: (0..columns * rows).map(vertex).collect(),
            members: Motion::scatter(count).into_iter().map(phase).collect(),
            corners: [[-half; 2], [half, -half], [-half, half], [half; 2]],
        }
    }

    /// The texture of a rigid part.
    pub fn texture_of(slot: usize) -> u8 {
        1 + slot as u8 % (Self::TEXTURES - 1)
    }

    /// The corners of each quad among a character's vertices, in the order of [`Quad::corners`](crate::Quad::corners). The cells of the mesh come first.
    pub fn quads() -> impl Iterator<Item = [usize; 4]> {
        let [columns, rows] = Self::GRID;
        let cells = (0..columns * (rows - 1)).filter(move |at| at % columns + 1 < columns);
        let sprites =
            (0..Self::SLOTS).map(move |slot| [0, 1, 2, 3].map(|it| columns * rows + 4 * slot + it));
        cells.map(move |at| [at, at + 1, at + columns, at + columns + 1]).chain(sprites)
    }

    /// The same as triangles.
    pub fn indices() -> impl Iterator<Item = usize> {
        Self::quads().flat_map(|[a, b, c, d]| [a, b, c, c, b, d])
    }

    /// The texture of each vertex, and its place there in texels from the centre.
    pub fn texels(&self) -> impl Iterator<Item = (u8, Point)> {
        let mesh = self
            .mesh
            .iter()
            .map(|it| (0, it.uv.map(|share| (2.0 * share - 1.0) * self.corners[3][0])));
        mesh.chain(
            (0..Self::SLOTS).flat_map(|slot| self.corners.map(|it| (Self::texture_of(slot), it))),
        )
    }

    /// Advances by a frame.
    pub fn step(&mut self) {
        let length = (Self::KEYS * Self::KEY_STEPS) as f32;
        for (motion, age) in &mut self.members {
            motion.step();
            *age += if *age + 1.0 < length { 1.0 } else { 1.0 - length };
        }
    }

    /// Poses one member, and calls `put` with the index and the place on the screen of each of its vertices.
    #[inline(always)]
    pub fn skin(&self, member: usize, mut put: impl FnMut(usize, Point)) {
        let (motion, age) = self.members[member];
        let place = age / Self::KEY_STEPS as f32;
        let (key, share) = (place as usize % Self::KEYS, place - (place as usize) as f32);
        // Each is an origin and an x axis.
        let mut worlds = [(motion.position, [1.0, 0.0]); Self::BONES];
        let placed = |([left, top], [cos, sin]): (Point, Point), [x, y]: Point| {
            [left + cos * x - sin * y, top + sin * x + cos * y]
        };
        for (index, bone) in self.bones.iter().enumerate() {
            let [from, to] = [key, (key + 1) % Self::KEYS].map(|at| bone.angles[at]);
            let ((sin, cos), parent) =
                ((from + (to - from) * share).sin_cos(), worlds[bone.parent]);
            worlds[index] =
                (placed(parent, bone.position), placed(([0.0; 2], parent.1), [cos, sin]));
        }
        for (index, vertex) in self.mesh.iter().enumerate() {
            let [a, b] = vertex
                .pulls
                .map(|(bone, weight, point)| placed(worlds[bone], point).map(|it| it * weight));
            put(index, [a[0] + b[0], a[1] + b[1]]);
        }
        for (slot, &world) in worlds[..Self::SLOTS].iter().enumerate() {
            for (at, corner) in self.corners.into_iter().enumerate() {
                put(Self::VERTICES - 4 * (Self::SLOTS - slot) + at, placed(world, corner));
            }
        }
    }
}
