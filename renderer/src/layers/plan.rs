//! The work that one frame has for a camera's pictures, sorted into passes.
//!
//! Jobs that do not show each other make a *round*. Its first pass draws the contents of them all, each further one
//! takes a step of each, and the last one takes every job's last step into the pool.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{IVec2, Vec2, Vec4Swizzles};
use hitofude_scene::Rect;
use hitofude_scene::sync::{MaterialData, MaterialProgram, NodeIndex};

use super::key::Reason;
use super::patch::Patch;
use super::steps::{InLane, Step, StepKind};
use crate::atlas::{Area, ImageStore, texels_in};
use crate::cull::{Listing, Section, Subject};
use crate::diagnostics::Diagnostics;
use crate::dirty_table::DirtyTable;
use crate::layout::{GpuPicture, GpuStep, QuadId, TableTexel, sampling};
use crate::retained::push_parameters;

/// A picture that must be drawn.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub subject: Subject,
    pub reason: Reason,
    /// It is above that of every job whose picture it shows.
    pub level: u32,
    /// The section of the draw list with its contents, and the patch that they are drawn to.
    pub section: usize,
    pub contents: Patch,
    pub steps: Range<usize>,
    pub is_clear_beyond: bool,
    /// Where the result goes in the pool, and where it lies on the target.
    pub corner: IVec2,
    pub area: Rect,
    /// The sizes of its two lanes.
    pub lanes: [IVec2; 2],
    pub pixels: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// One of the two textures that hold the lanes.
    Scratch(usize),
    Pool,
}

#[derive(Clone, Debug)]
pub(crate) enum Task {
    /// Its corners are still in texels.
    Step(StepKind, GpuStep),
    /// A section of the draw list, which is drawn `shift` further on. The texel `placement` of the picture table
    /// is left for it. With a material, it is a step of that node's effects.
    Section {
        index: usize,
        scissor: Area,
        shift: IVec2,
        placement: u32,
        material: Option<(MaterialProgram, NodeIndex)>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Work {
    /// Its round, and its pass in that.
    pub pass: [u32; 2],
    /// The scratch texture that it reads. Contents read the pool.
    pub reads: usize,
    pub task: Task,
}

const LAST_PASS: u32 = u32::MAX;

impl Work {
    pub fn destination(&self) -> Destination {
        match self.pass[1] {
            LAST_PASS => Destination::Pool,
            pass => Destination::Scratch(pass as usize % 2),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub listing: Listing,
    /// For a camera with effects: the section that shows its finished picture.
    pub camera_section: Option<usize>,
    /// The picture table. Rows are written over those of the last plan, so that only the changes are sent.
    pub table: DirtyTable<TableTexel>,
    /// In order.
    pub work: Vec<Work>,
    /// The size that both scratch textures need.
    pub scratch: IVec2,
    pub(super) jobs: Vec<Job>,
    pub(super) steps: Vec<Step>,
    table_len: u32,
    parameters: Vec<TableTexel>,
}

/// Whether two lanes fit a square with the side `limit`.
pub(super) fn lanes_fit([own, side]: [IVec2; 2], limit: i32) -> bool {
    own.max(side).max_element() <= limit && (own + side).min_element() <= limit
}

impl Plan {
    /// The number of pictures that it draws, and the pixels that those shade.
    pub fn cost(&self) -> (u64, u64) {
        (self.jobs.len() as u64, self.jobs.iter().map(|job| job.pixels).sum())
    }

    /// Whether the material of any step reads the scene's time.
    pub fn reads_time(&self) -> bool {
        self.steps
            .iter()
            .filter_map(|step| step.material.as_ref())
            .any(|it| MaterialData(it).program().reads_time())
    }

    /// Leaves it with nothing to draw, and showing the same.
    pub(super) fn clear_work(&mut self) {
        self.jobs.clear();
        self.steps.clear();
        self.work.clear();
        self.scratch = IVec2::ZERO;
    }

    pub(super) fn clear(&mut self) {
        self.clear_work();
        self.listing.shown.clear();
        self.listing.sections.clear();
        (self.camera_section, self.table_len) = (None, 0);
        self.push_texels(&[bytemuck::cast([0.0, 0.0, 1.0_f32, 0.0])]);
    }

    /// Returns the texel at which the row starts.
    pub(super) fn push_row(&mut self, row: &GpuPicture) -> u32 {
        self.push_texels(bytemuck::cast_slice(bytemuck::bytes_of(row)))
    }

    /// Returns its index in the draw list.
    pub(super) fn push_section(&mut self, section: Section) -> usize {
        self.listing.sections.push(section);
        self.listing.sections.len()
    }

    fn push_texels(&mut self, texels: &[TableTexel]) -> u32 {
        let first = self.reserve(texels.len() as u32);
        (first as usize..).zip(texels).for_each(|(at, &texel)| self.table.update(at, texel));
        first
    }

    fn reserve(&mut self, texels: u32) -> u32 {
        self.table_len += texels;
        self.table.grow((self.table_len as usize).saturating_sub(self.table.len()), [0; 4]);
        self.table_len - texels
    }

    /// Gives each job its lanes in textures of at most `limit` a side, and lists the work.
    pub(super) fn schedule(
        &mut self,
        limit: i32,
        images: &mut ImageStore,
        diagnostics: &mut Diagnostics,
    ) {
        let (mut jobs, mut round) = (std::mem::take(&mut self.jobs), 0);
        jobs.sort_unstable_by_key(|job| (job.level, -job.lanes[0].y, job.steps.start));
        for level in jobs.chunk_by(|a, b| a.level == b.level) {
            let blocks = || level.iter().map(|job| block_of(job.lanes, limit));
            let texels: u64 = blocks().map(|(size, _)| texels_in(size)).sum();
            let width = blocks()
                .map(|(size, _)| size.x)
                .fold(texels.isqrt() as i32 * 5 / 4, i32::max)
                .min(limit);
            // The blocks are put on shelves, from left to right.
            let (mut at, mut bottom) = (IVec2::ZERO, 0);
            for (job, (size, side)) in level.iter().zip(blocks()) {
                if at.x + size.x > width {
                    at = IVec2::new(0, bottom);
                }
                if at.y + size.y > limit {
                    (at, bottom, round) = (IVec2::ZERO, 0, round + 1);
                }
                self.list_job(job, round, [at, at + side], (images, diagnostics));
                self.scratch = self.scratch.max(at + size);
                (at.x, bottom) = (at.x + size.x, bottom.max(at.y + size.y));
            }
            round += 1;
        }
        self.jobs = jobs;
        self.work.sort_unstable_by_key(|work| match work.task {
            Task::Step(kind, _) => (work.pass, 0, kind as usize, work.reads),
            Task::Section { index, .. } => (work.pass, 1, index, 0),
        });
    }

    fn list_job(
        &mut self,
        job: &Job,
        round: u32,
        lanes: [IVec2; 2],
        (images, diagnostics): (&mut ImageStore, &mut Diagnostics),
    ) {
        self.list_section(([round, 0], 1), (job.contents, lanes[0]), job.section, None);
        for (count, index) in (1..).zip(job.steps.clone()) {
            let Step { kind, material, result, sources, values } = self.steps[index].clone();
            let (pass, at) = match index + 1 == job.steps.end {
                true => (LAST_PASS, job.corner),
                false => (count, lanes[result.lane]),
            };
            let when = ([round, pass], (count as usize - 1) % 2);
            let sources = sources.map(|InLane { patch, lane }| {
                patch.stored(lanes[lane], Vec2::ZERO, job.is_clear_beyond)
            });
            let Some(material) = material else {
                let step = GpuStep {
                    sources,
                    values: values.map(Into::into),
                    ..filling(result.patch, at)
                };
                self.work.push(Work { pass: when.0, reads: when.1, task: Task::Step(kind, step) });
                continue;
            };
            let (Rect { min, max }, [frame, size]) =
                (result.patch.area(), [0, 1].map(|it| [values[it].xy(), values[it].zw()]));
            let row = self.push_row(&GpuPicture {
                area: [min, max],
                patch: sources[0],
                frame,
                size,
                ..plain_row()
            });
            let mut parameters = std::mem::take(&mut self.parameters);
            push_parameters(job.subject.node(), &material, (images, diagnostics), &mut parameters);
            self.push_texels(&parameters);
            parameters.clear();
            self.parameters = parameters;
            let (section, program) = (
                self.push_section(Section::Picture(row)),
                MaterialData(&material).program().clone(),
            );
            self.list_section(
                when,
                (result.patch, at),
                section,
                Some((program, job.subject.node())),
            );
        }
    }

    /// Has a section drawn on a clear patch.
    fn list_section(
        &mut self,
        (pass, reads): ([u32; 2], usize),
        (patch, at): (Patch, IVec2),
        index: usize,
        material: Option<(MaterialProgram, NodeIndex)>,
    ) {
        let (scissor, placement) = (Area { min: at, max: at + patch.size }, self.reserve(1));
        let section =
            Task::Section { index, scissor, shift: at - patch.corner, placement, material };
        self.work.extend(
            [Task::Step(StepKind::Clear, filling(patch, at)), section].map(|task| Work {
                pass,
                reads,
                task,
            }),
        );
    }
}

/// A row that shows its picture as it is.
pub(super) fn plain_row() -> GpuPicture {
    GpuPicture {
        quad: QuadId::NONE,
        color: [255; 4],
        sampling: sampling::UNLIT,
        ..GpuPicture::zeroed()
    }
}

/// A step that fills `patch` where it is stored `at`.
fn filling(patch: Patch, at: IVec2) -> GpuStep {
    let (corners, shift) =
        ([at, at + patch.size].map(|it| it.as_vec2()), (patch.corner - at * patch.texel).as_vec2());
    GpuStep { corners, to_pixel: [shift.x, shift.y, patch.texel as f32, 0.0], ..GpuStep::default() }
}

/// The size of a box around two lanes, and where the second lies in it.
fn block_of([own, side]: [IVec2; 2], limit: i32) -> (IVec2, IVec2) {
    let is_beside = own.x + side.x <= limit && (own.x <= own.y || own.y + side.y > limit);
    let start = own * if is_beside { IVec2::X } else { IVec2::Y };
    (own.max(start + side), start)
}
