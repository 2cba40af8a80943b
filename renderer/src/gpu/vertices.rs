//! The vertices of the quads that one camera sees. A compute shader makes them from the scene's tables,
//! and they are kept for as long as nothing changes.

use super::features::Features;
use super::passes::ComputeQueue;
use super::pipelines::Pipelines;
use super::scene_buffers::SceneBuffers;
use crate::atlas::TextureArray;
use crate::cull::DrawList;
use crate::device::Gpu;
use crate::layout::{ListEntry, PAGE_SIZE};
use crate::{FrameStats, RenderError};

/// A binding starts at a multiple of this many quads or list entries. Both make a multiple of 256 bytes.
pub(crate) const BINDING_QUADS: u32 = 16;
const BINDING_ENTRIES: usize = 32;

/// The buffer has room for this many quads at least.
const FEWEST_QUADS: u64 = 256;

/// Up to this many spare quads take so little memory that a new buffer may have a larger share of them.
const SMALL_SPARE_QUADS: u64 = 8192;

/// It is given back once it has been less than a quarter full in this many draws running.
const SHRINK_DELAY: u32 = 120;

/// What vertices are made from.
pub(super) struct Source<'a> {
    pub gpu: &'a Gpu,
    pub uniform: &'a wgpu::Buffer,
    pub buffers: &'a SceneBuffers,
    pub textures: &'a TextureArray,
    /// The view's picture table, or any table if it has none.
    pub pictures: &'a wgpu::TextureView,
    pub features: Features,
}

pub(super) struct Vertices {
    buffer: wgpu::Buffer,
    /// The size of four vertices, for the features of the latest update.
    quad_bytes: u64,
    list_buffer: wgpu::Buffer,
    sent_list: Vec<ListEntry>,
    /// The list's quads, with the background.
    quads: u32,
    /// The bindings for the start of the list, after the generations of the scene's buffers and of the
    /// texture array that they were made for, and the picture table.
    bindings: Option<([u32; 2], wgpu::TextureView, wgpu::BindGroup)>,
    /// The features that the buffer's contents were made for, unless they are out of date.
    made_with: Option<Features>,
    sparse_draws: u32,
}

impl Vertices {
    pub fn new(gpu: &Gpu) -> Self {
        let quad_bytes = 4 * Features::empty().vertex_bytes();
        Self {
            buffer: vertex_buffer(gpu, FEWEST_QUADS * quad_bytes),
            quad_bytes,
            list_buffer: list_buffer(gpu, 1024),
            sent_list: Vec::new(),
            quads: 0,
            bindings: None,
            made_with: None,
            sparse_draws: 0,
        }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub fn outdate(&mut self) {
        self.made_with = None;
    }

    /// Sends the part of a new list that differs from the last one.
    pub fn set_list(&mut self, gpu: &Gpu, list: &DrawList, stats: &mut FrameStats) {
        let entries = list.entries();
        (self.quads, self.made_with) = (list.quads_before(entries.len() as u32), None);
        if size_of_val(entries) as u64 > self.list_buffer.size() {
            self.list_buffer = list_buffer(gpu, size_of_val(entries).next_power_of_two());
            self.bindings = None;
            self.sent_list.clear();
        }
        let differs = |at: &usize| self.sent_list.get(*at) != Some(&entries[*at]);
        let mut different = (0..entries.len()).filter(differs);
        if let Some(first) = different.next() {
            let changed = &entries[first..=different.next_back().unwrap_or(first)];
            gpu.write(
                &self.list_buffer,
                first * size_of::<ListEntry>(),
                bytemuck::cast_slice(changed),
                stats,
            );
            self.sent_list.clear();
            self.sent_list.extend_from_slice(entries);
        }
        self.sent_list.truncate(entries.len());
    }

    /// Queues the making of the vertices, unless the buffer holds them already. Returns whether it did.
    #[inline]
    pub fn update(
        &mut self,
        source: &Source<'_>,
        pipelines: &mut Pipelines,
        compute: &mut ComputeQueue,
    ) -> Result<bool, RenderError> {
        self.quad_bytes = 4 * source.features.vertex_bytes();
        self.fit_buffer(source.gpu)?;
        let generations = [source.buffers.generation, source.textures.generation];
        self.bindings
            .take_if(|(made_for, table, _)| (*made_for, &*table) != (generations, source.pictures));
        if self.bindings.is_some() && self.made_with == Some(source.features) {
            return Ok(false);
        }
        let (pipeline, layout) =
            (pipelines.expand(source.gpu, source.features)?, &pipelines.shared.expand);
        let bindings = match &self.bindings {
            Some((.., bindings)) => bindings.clone(),
            None => self
                .bindings
                .insert((generations, source.pictures.clone(), self.bind(source, layout, 0)))
                .2
                .clone(),
        };
        // A binding cannot reach all of a very large buffer, so a long list takes several dispatches.
        let (entries, most) = (
            self.sent_list.len(),
            entries_per_binding(source.gpu, self.sent_list.len(), self.quad_bytes),
        );
        compute.push(pipeline.clone(), bindings, [entries.min(most) as u32, 1]);
        for first in (most..entries).step_by(most) {
            let bindings = self.bind(source, layout, first);
            compute.push(pipeline.clone(), bindings, [(entries - first).min(most) as u32, 1]);
        }
        self.made_with = Some(source.features);
        Ok(true)
    }

    #[inline]
    fn fit_buffer(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        let (needed, room) = (u64::from(self.quads), self.buffer.size() / self.quad_bytes);
        let is_sparse = needed.max(FEWEST_QUADS) * 4 < room;
        self.sparse_draws = if is_sparse { self.sparse_draws + 1 } else { 0 };
        if needed <= room && self.sparse_draws < SHRINK_DELAY {
            return Ok(());
        }
        // Some drivers address a buffer with signed 32-bit numbers.
        let limit = gpu.device.limits().max_buffer_size.min(1 << 31) / self.quad_bytes;
        if needed > limit {
            return Err(RenderError::TooLarge {
                what: "quads in one camera's view",
                limit: limit - 1,
            });
        }
        // Making a large buffer is slow, so one that grows at least doubles.
        let least = if needed > room { 2 * room } else { FEWEST_QUADS };
        // A view of tiles gains up to half as many again once it no longer lines up with their blocks.
        let spare = (needed / 4).max((needed / 2).min(SMALL_SPARE_QUADS));
        let quads = (needed + spare).max(least).min(limit);
        (self.buffer, self.bindings) =
            (gpu.checked(|| vertex_buffer(gpu, quads * self.quad_bytes))?, None);
        Ok(())
    }

    /// The bindings for the list's entries from `first` on.
    fn bind(
        &self,
        source: &Source<'_>,
        layout: &wgpu::BindGroupLayout,
        first: usize,
    ) -> wgpu::BindGroup {
        let [quads, offsets, bases, tints, pages, _, parallax, tracks, looks] =
            source.buffers.bindings();
        let part = |buffer, offset: u64| {
            let size = wgpu::Buffer::size(buffer) - offset;
            let size = wgpu::BufferSize::new(size.min(binding_bytes(source.gpu)));
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
        };
        let first_quad = self.sent_list[first].first_quad / BINDING_QUADS * BINDING_QUADS;
        let resources = [
            source.uniform.as_entire_binding(),
            wgpu::BindingResource::TextureView(source.textures.frame_table()),
            offsets,
            bases,
            tints,
            parallax,
            quads,
            pages,
            part(&self.list_buffer, (first * size_of::<ListEntry>()) as u64),
            part(&self.buffer, u64::from(first_quad) * self.quad_bytes),
            tracks,
            looks,
            wgpu::BindingResource::TextureView(source.pictures),
        ];
        source.gpu.bind_group(layout, resources)
    }
}

fn binding_bytes(gpu: &Gpu) -> u64 {
    gpu.device.limits().max_storage_buffer_binding_size / 16 * 16
}

/// How many of a list's `entries` one dispatch may take.
#[inline]
fn entries_per_binding(gpu: &Gpu, entries: usize, quad_bytes: u64) -> usize {
    if entries <= BINDING_ENTRIES {
        return BINDING_ENTRIES;
    }
    let quads = (binding_bytes(gpu) / quad_bytes).saturating_sub(BINDING_QUADS.into());
    let most = (quads as usize / PAGE_SIZE).min(u16::MAX.into());
    (most / BINDING_ENTRIES).max(1) * BINDING_ENTRIES
}

fn vertex_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
    gpu.buffer("hitofude vertices", bytes, usage)
}

fn list_buffer(gpu: &Gpu, bytes: usize) -> wgpu::Buffer {
    gpu.buffer("hitofude draw list", bytes as u64, wgpu::BufferUsages::STORAGE)
}
