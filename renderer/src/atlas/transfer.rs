//! Filling the texture array on the GPU: from main memory, from other textures, and with mip levels.
//!
//! Each write costs a staging buffer, so small rectangles share one write, and a compute shader puts
//! them in their places.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::IVec2;
use hitofude_scene::sync::{ImageData, Texel, TexelRows};
use hitofude_shaders::{COPY_TEXELS, REDUCE_TEXELS, SCATTER_TEXELS};

use super::allocator::Place;
use super::area::{Area, texels_in};
use super::frames::StaleFrame;
use super::staging::Staging;
use super::store::Upload;
use crate::FrameStats;
use crate::device::Gpu;

/// The texels that one workgroup handles.
const JOB_TEXELS: u32 = 4096;

/// A batch is submitted once it has this many texels or jobs. That bounds the staging memory, and keeps
/// it in the cache.
const BATCH_TEXELS: u64 = 1 << 19;
const BATCH_JOBS: usize = 1 << 14;

/// A rectangle of this many texels gets a write of its own.
const LARGE: u64 = 1 << 14;

/// The values of [`Job::offset`] that are no offsets.
const CLEAR: u32 = u32::MAX;
const LINEAR: u32 = 1;

/// As in `transfer.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    pub corner: u32,
    pub width: u32,
    pub start: u32,
    pub end: u32,
    pub offset: u32,
    pub frame: u32,
    pub level: u32,
    pub source: [u16; 2],
}

/// The jobs of a dispatch start at a multiple of this, which is any device's alignment for a binding.
const JOB_ALIGNMENT: usize = 256 / size_of::<Job>();

#[derive(Clone, Copy)]
enum Step {
    Scatter,
    Copy,
    Reduce,
}

/// What a transfer works on.
#[derive(Clone, Copy)]
pub(super) struct Textures<'a> {
    pub gpu: &'a Gpu,
    pub array: &'a wgpu::TextureView,
    pub frames: &'a wgpu::TextureView,
}

#[derive(Default)]
pub(super) struct Transfers {
    /// By step. Each is made on its first use.
    pipelines: [Option<(wgpu::ComputePipeline, wgpu::BindGroupLayout)>; 3],
    jobs: Vec<Job>,
    dispatches: Vec<(Step, Range<usize>)>,
    /// The jobs and the texels on the GPU.
    buffers: [Option<wgpu::Buffer>; 2],
    chains: Vec<StaleFrame>,
    staging: Staging,
}

impl Transfers {
    pub fn warm_up(&mut self, gpu: &Gpu) {
        [Step::Scatter, Step::Copy, Step::Reduce]
            .into_iter()
            .for_each(|it| _ = self.pipeline(gpu, it));
    }

    pub fn count_draw(&mut self) {
        self.staging.count_draw();
    }

    /// Sends the texels of `uploads`, and empties it.
    pub fn upload(&mut self, to: Textures<'_>, uploads: &mut Vec<Upload>, stats: &mut FrameStats) {
        let mut staged = 0;
        uploads.retain(|upload| !write_directly(to, upload, &mut staged, stats));
        let (mut first, mut texels) = (0, 0);
        for (at, Upload { image, area, to: place, .. }) in uploads.iter().enumerate() {
            let is_clear = ImageData(image).is_on_gpu();
            let offset = if is_clear { CLEAR } else { texels as u32 };
            self.add_jobs(*place, area.size(), Job { offset, ..Job::default() });
            texels += if is_clear { 0 } else { texels_in(area.size()) };
            if texels >= BATCH_TEXELS || self.jobs.len() >= BATCH_JOBS || at + 1 == uploads.len() {
                let (buffer, mut encoder) = (self.buffer(to.gpu, 1, texels * 4), to.gpu.encoder());
                let fill = |bytes: wgpu::WriteOnly<'_, [u8]>| stage(&uploads[first..=at], bytes);
                self.staging.write(to.gpu, &mut encoder, (&buffer, texels * 4), stats, fill);
                self.end_dispatch(&[Step::Scatter], 0);
                self.submit(to, encoder, None, stats);
                (first, texels) = (at + 1, 0);
            }
        }
        uploads.clear();
    }

    /// Copies areas of `picture` to their places, after what `encoder` holds, and submits it.
    pub fn copy(
        &mut self,
        to: Textures<'_>,
        encoder: wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        parts: impl Iterator<Item = (Area, Place)>,
        stats: &mut FrameStats,
    ) {
        let offset = if picture.texture().format().has_srgb_suffix() { LINEAR } else { 0 };
        for (area, place) in parts {
            let source = area.min.to_array().map(|it| it as u16);
            self.add_jobs(place, area.size(), Job { offset, source, ..Job::default() });
        }
        self.end_dispatch(&[Step::Copy], 0);
        self.submit(to, encoder, Some(picture), stats);
    }

    /// Makes the mip levels of some frames, each in its block.
    pub fn make_mips(
        &mut self,
        to: Textures<'_>,
        frames: impl Iterator<Item = StaleFrame>,
        stats: &mut FrameStats,
    ) {
        let (mut frames, mut texels) = (frames.peekable(), 0);
        while let Some(frame) = frames.next() {
            texels += frame.areas.iter().map(|area| texels_in(area.size())).sum::<u64>();
            // The frames of one region read each other's levels, so they share a batch.
            let may_end = frame.ends_region;
            self.chains.push(frame);
            if may_end && (texels >= BATCH_TEXELS || self.chains.len() >= BATCH_JOBS)
                || frames.peek().is_none()
            {
                self.buffer(to.gpu, 1, std::mem::take(&mut texels) * 4);
                self.list_mip_jobs();
                self.submit(to, to.gpu.encoder(), None, stats);
            }
        }
    }

    /// Each level of all the chains is made together, from the level before.
    fn list_mip_jobs(&mut self) {
        let mut chains = std::mem::take(&mut self.chains);
        for level in 1.. {
            chains.retain(|it| it.chain.levels().len() >= level);
            if chains.is_empty() {
                break;
            }
            let (first, mut offset) = (self.jobs.len(), 0);
            for StaleFrame { id, chain, areas, place, .. } in &chains {
                let (made, area) = (chain.levels()[level - 1], areas[level - 1]);
                let start = area.min - made.stored.min;
                if !area.is_empty() {
                    let source = start.to_array().map(|it| it as u16);
                    let job =
                        Job { offset, frame: id.0, level: level as u32, source, ..Job::default() };
                    self.add_jobs(place.shifted(made.offset + start), area.size(), job);
                    offset += texels_in(area.size()) as u32;
                }
            }
            self.end_dispatch(&[Step::Reduce, Step::Scatter], first);
        }
        self.chains = chains;
    }

    fn add_jobs(&mut self, place: Place, size: IVec2, job: Job) {
        let (corner, width, count) = (place.packed(), size.x as u32, texels_in(size) as u32);
        let run =
            |start: u32| Job { corner, width, start, end: count.min(start + JOB_TEXELS), ..job };
        self.jobs.extend((0..count).step_by(JOB_TEXELS as usize).map(run));
    }

    /// Has each of `steps` run on the jobs from `first` on.
    fn end_dispatch(&mut self, steps: &[Step], first: usize) {
        let jobs = first..self.jobs.len();
        self.dispatches
            .extend(steps.iter().filter(|_| !jobs.is_empty()).map(|&it| (it, jobs.clone())));
        self.jobs.resize(jobs.end.next_multiple_of(JOB_ALIGNMENT), Job::default());
    }

    fn submit(
        &mut self,
        to: Textures<'_>,
        mut encoder: wgpu::CommandEncoder,
        picture: Option<&wgpu::TextureView>,
        stats: &mut FrameStats,
    ) {
        let gpu = to.gpu;
        let jobs = self.buffer(gpu, 0, size_of_val(&*self.jobs) as u64);
        let texels = self.buffer(gpu, 1, 0);
        gpu.write(&jobs, 0, bytemuck::cast_slice(&self.jobs), stats);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut dispatches = std::mem::take(&mut self.dispatches);
        for (step, range) in dispatches.drain(..) {
            use wgpu::BindingResource::{Buffer, TextureView};
            let offset = (range.start * size_of::<Job>()) as u64;
            let jobs = (0, Buffer(wgpu::BufferBinding { buffer: &jobs, offset, size: None }));
            let texels = (5, texels.as_entire_binding());
            let resources: &[_] = match (step, picture) {
                (Step::Reduce, _) => {
                    &[jobs, texels, (3, TextureView(to.array)), (1, TextureView(to.frames))]
                }
                (_, Some(picture)) => {
                    &[jobs, (2, TextureView(to.array)), (4, TextureView(picture))]
                }
                (_, None) => &[jobs, texels, (2, TextureView(to.array))],
            };
            let (pipeline, layout) = self.pipeline(gpu, step);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &gpu.sparse_bind_group(layout, resources), &[]);
            pass.dispatch_workgroups(range.len() as u32, 1, 1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        self.dispatches = dispatches;
        self.jobs.clear();
        self.buffers[1].take_if(|it| it.size() > 2 * 4 * BATCH_TEXELS);
    }

    fn pipeline(
        &mut self,
        gpu: &Gpu,
        step: Step,
    ) -> &(wgpu::ComputePipeline, wgpu::BindGroupLayout) {
        self.pipelines[step as usize].get_or_insert_with(|| {
            let program = [SCATTER_TEXELS, COPY_TEXELS, REDUCE_TEXELS][step as usize];
            let pipeline = gpu.compute_pipeline(&program, 0, None);
            let layout = pipeline.get_bind_group_layout(0);
            (pipeline, layout)
        })
    }

    /// One of `self.buffers`, with room for `bytes`.
    fn buffer(&mut self, gpu: &Gpu, index: usize, bytes: u64) -> wgpu::Buffer {
        self.buffers[index].take_if(|it| it.size() < bytes);
        let size = bytes.next_power_of_two().max(4096);
        let create = || gpu.buffer("hitofude transfer", size, wgpu::BufferUsages::STORAGE);
        self.buffers[index].get_or_insert_with(create).clone()
    }
}

/// Writes a large rectangle straight from its image, and returns whether it could. `staged` counts the
/// texels since the last submission.
fn write_directly(
    to: Textures<'_>,
    upload: &Upload,
    staged: &mut u64,
    stats: &mut FrameStats,
) -> bool {
    let size = upload.area.size();
    texels_in(size) >= LARGE
        && ImageData(&upload.image).read(|rows| {
            if upload.area.intersection(area_of(rows)) != upload.area {
                return false;
            }
            let (start, stride) = (upload.area.min - rows.corner.as_ivec2(), rows.size.x as usize);
            let band = (2 * BATCH_TEXELS / size.x as u64) as i32;
            for y in (0..size.y).step_by(band as usize) {
                // Submitting lets wgpu use the staging memory again.
                if *staged >= 2 * BATCH_TEXELS {
                    to.gpu.queue.submit([]);
                    *staged = 0;
                }
                let (place, size) =
                    (upload.to.shifted(IVec2::Y * y), size.with_y(band.min(size.y - y)));
                let texels = &rows.texels[(start.y + y) as usize * stride + start.x as usize..];
                let place = texels_at(to.array.texture(), place);
                to.gpu.write_texels(
                    place,
                    size.as_uvec2(),
                    texels.as_flattened(),
                    stride * 4,
                    stats,
                );
                *staged += texels_in(size);
            }
            true
        })
}

/// Writes the texels of `uploads` to `rest`, one rectangle after another.
fn stage(uploads: &[Upload], mut rest: wgpu::WriteOnly<'_, [u8]>) {
    // Writes `count` texels, of which `texels` start after `before` clear ones. The rest are clear too.
    let mut put = |count: i32, before: i32, texels: &[Texel]| {
        let Some(row) = rest.split_off(..count as usize * 4) else { return };
        let (mut left, row) = row.split_at(before as usize * 4);
        let (mut middle, mut right) = row.split_at(size_of_val(texels));
        left.fill(0);
        middle.copy_from_slice(texels.as_flattened());
        right.fill(0);
    };
    for Upload { image, area, .. } in uploads.iter().filter(|it| !ImageData(&it.image).is_on_gpu())
    {
        ImageData(image).read(|rows| {
            let (all, known) = (area_of(rows), area.intersection(area_of(rows)));
            if *area == all {
                return put(rows.texels.len() as i32, 0, rows.texels);
            }
            for y in area.min.y..area.max.y {
                if known.is_empty() || !(known.min.y..known.max.y).contains(&y) {
                    put(area.size().x, 0, &[]);
                    continue;
                }
                let start = (y - all.min.y) * all.size().x + known.min.x - all.min.x;
                let texels = &rows.texels[start as usize..][..known.size().x as usize];
                put(area.size().x, known.min.x - area.min.x, texels);
            }
        });
    }
}

fn area_of(rows: TexelRows<'_>) -> Area {
    Area { min: rows.corner.as_ivec2(), max: (rows.corner + rows.size).as_ivec2() }
}

pub(super) fn texels_at(array: &wgpu::Texture, place: Place) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin =
        wgpu::Origin3d { x: place.corner.x as u32, y: place.corner.y as u32, z: place.layer };
    wgpu::TexelCopyTextureInfo { origin, ..array.as_image_copy() }
}
