//! Dividing a frame's light among tiles, jobs and submissions.

use std::ops::Range;

use glam::{Affine2, UVec2, Vec2};
use hitofude_scene::Rect;

use super::layout::{Job, LightUniform, TILE_SIZE, Texel};
use crate::bounds::enclose;

/// The most loop iterations that one pixel of a job may take. Mesa's software drivers stop at 65,535.
const STEPS_A_JOB: u32 = 30_000;

/// The most iterations over all pixels in one submission. A weak GPU takes a few tenths of a second for them,
/// and a driver resets one that is busy for two seconds.
const STEPS_A_SUBMISSION: u64 = 1 << 31;

/// The iterations that a sample takes besides those of its edges.
const STEPS_A_SAMPLE: u32 = 3;

/// The part of the world that a light buffer covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LightWindow {
    /// The camera's centre.
    pub center: Vec2,
    /// From the buffer's texels to the world, relative to `center`.
    pub to_world: Affine2,
    /// In texels.
    pub size: UVec2,
}

impl LightWindow {
    pub(super) fn bounds(&self) -> Rect {
        let Rect { min, max } =
            enclose(self.to_world, Rect { min: Vec2::ZERO, max: self.size.as_vec2() });
        Rect { min: min + self.center, max: max + self.center }
    }

    pub fn uniform(&self, smoothing: u32) -> LightUniform {
        let Affine2 { matrix2, translation: origin } = self.to_world;
        let (across, down, size) = (matrix2.x_axis, matrix2.y_axis, self.size.as_vec2());
        LightUniform { origin, across, down, size, smoothing, padding: 0 }
    }

    /// The tiles that touch `bounds`, and lie within `range` of `shape`. Both are in the world.
    pub(super) fn tiles_near(
        &self,
        bounds: Rect,
        shape: Rect,
        range: f32,
    ) -> impl Iterator<Item = UVec2> + Clone + use<> {
        let to_tiles = Affine2::from_scale(Vec2::splat(1.0 / TILE_SIZE as f32))
            * self.to_world.as_daffine2().inverse().as_affine2();
        let [bounds, shape] = [bounds.intersection(self.bounds()), shape].map(|it| {
            enclose(to_tiles, Rect { min: it.min - self.center, max: it.max - self.center })
        });
        let range =
            range * to_tiles.matrix2.x_axis.length().max(to_tiles.matrix2.y_axis.length()) * 1.01;
        let count = (self.size + TILE_SIZE - 1) / TILE_SIZE;
        let [first, end] = [(bounds.min - 0.01).floor(), (bounds.max + 0.01).ceil()]
            .map(|it| it.as_uvec2().min(count));
        let all =
            (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)));
        all.filter(move |tile| {
            let gap = (shape.min - tile.as_vec2() - 1.0).max(tile.as_vec2() - shape.max);
            gap.max(Vec2::ZERO).length() <= range
        })
    }
}

/// Some samples of one light, on one tile.
#[derive(Clone, Copy, Debug)]
struct Part {
    tile: UVec2,
    /// From the start of the frame's block.
    light: u32,
    samples: [u32; 2],
    steps: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Tiles {
    parts: Vec<Part>,
    /// These two are for sorting.
    unsorted: Vec<Part>,
    starts: Vec<u32>,
    pub jobs: Vec<Job>,
    /// Ranges of `jobs`.
    pub submissions: Vec<Range<u32>>,
}

impl Tiles {
    pub(super) fn clear(&mut self) {
        self.parts.clear();
        self.jobs.clear();
        self.submissions.clear();
    }

    /// The texels that the jobs' lists take.
    pub(super) fn len(&self) -> usize {
        self.parts.len()
    }

    /// Adds a light whose texels lie at `light`, and whose samples each take up to `edge_steps` for their edges.
    pub(super) fn add(
        &mut self,
        tiles: impl Iterator<Item = UVec2>,
        light: u32,
        samples: u32,
        edge_steps: u32,
    ) {
        let each = STEPS_A_SAMPLE + edge_steps;
        let at_once = (STEPS_A_JOB / each).max(1);
        for tile in tiles {
            self.parts.extend((0..samples).step_by(at_once as usize).map(|first| {
                let count = at_once.min(samples - first);
                Part { tile, light, samples: [first, count], steps: count * each }
            }));
        }
    }

    /// A counting sort, which keeps each tile's lights in their order.
    fn sort_by_tile(&mut self) {
        let Self { parts, unsorted, starts, .. } = self;
        let size = parts.iter().fold(UVec2::ZERO, |size, part| size.max(part.tile + 1));
        let index = |part: &Part| (part.tile.y * size.x + part.tile.x) as usize;
        starts.clear();
        starts.resize(size.element_product() as usize + 1, 0);
        parts.iter().for_each(|part| starts[index(part) + 1] += 1);
        (1..starts.len()).for_each(|tile| starts[tile] += starts[tile - 1]);
        unsorted.clone_from(parts);
        for part in &*unsorted {
            parts[starts[index(part)] as usize] = *part;
            starts[index(part)] += 1;
        }
    }

    /// Makes the jobs, and appends their lists to the frame's block, which will lie at `start`.
    ///
    /// A tile's lights are summed in one job where they can be, since each job rounds to half floats.
    pub(super) fn finish(&mut self, block: &mut Vec<Texel>, start: u32) {
        self.sort_by_tile();
        let (mut job_steps, mut submitted_steps) = (0, 0);
        for part in &self.parts {
            let (at, tile) = (start + block.len() as u32, part.tile.to_array());
            block.push([start + part.light, part.samples[0], part.samples[1], 0]);
            job_steps += part.steps;
            submitted_steps += u64::from(part.steps) * u64::from(TILE_SIZE * TILE_SIZE);
            match self.jobs.last_mut() {
                Some(job) if job.tile == tile && job_steps <= STEPS_A_JOB => job.list[1] += 1,
                _ => {
                    job_steps = part.steps;
                    self.jobs.push(Job { tile, list: [at, at + 1] });
                    let jobs = self.jobs.len() as u32;
                    match self.submissions.last_mut() {
                        Some(last) if submitted_steps <= STEPS_A_SUBMISSION => last.end = jobs,
                        _ => {
                            submitted_steps = 0;
                            self.submissions.push(jobs - 1..jobs);
                        }
                    }
                }
            }
        }
    }
}
