//! Sending a frame's edits in a few writes.
//!
//! Each write costs a staging buffer, whatever its size. Rows that lie close together go as one
//! range; scattered rows of all tables share one patch buffer, which a compute shader applies.

use bytemuck::Pod;
use hitofude_scene::sync::{Activity, Ledger};

use super::passes::ComputeQueue;
use super::scene_buffers::{SceneBuffers, Table};
use crate::device::Gpu;
use crate::dirty_table::DirtyTable;
use crate::layout::{GpuQuad, QuadId, TableTexel};
use crate::retained::{EDITS, GpuTables, QuadSink, REORDERERS, WRITERS, by_time};
use crate::{FrameStats, RenderError};

/// The most quads that wait in main memory. A large first upload goes in pieces of 2 MiB.
const PIECE_QUADS: usize = 1 << 15;

/// Dirty rows are sent as one range if that takes at most twice the bytes of patching them, plus this.
const RANGE_ALLOWANCE: usize = 4096;

/// The shader copies 8 bytes an invocation or more, in workgroups of 64, and at most 65,535 of those.
const UNIT_BYTES: usize = 8;
pub(crate) const WORKGROUP_SIZE: usize = 64;
const MAX_SECTION_BYTES: usize = UNIT_BYTES * WORKGROUP_SIZE * 65_535;

/// Each table has a section, and one more holds swapped images.
const SECTIONS: usize = Table::ALL.len() + 1;

/// The shader's `Section`s: rows, units a row, and where the indices and the contents start.
type Header = [[u32; 4]; SECTIONS];
pub(crate) const HEADER_WORDS: usize = size_of::<Header>() / 4;

pub(crate) struct Uploader {
    pipeline: wgpu::ComputePipeline,
    patch_buffer: wgpu::Buffer,
    /// A header and then words, as `patch.wgsl` reads them. Empty if nothing is to be patched.
    patch: Vec<u32>,
    quad_ids: Vec<u32>,
    quads: Vec<GpuQuad>,
}

impl Uploader {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pipeline: gpu.compute_pipeline(&hitofude_shaders::PATCH, 0, None),
            patch_buffer: patch_buffer(gpu, 4096),
            patch: Vec::new(),
            quad_ids: Vec::new(),
            quads: Vec::new(),
        }
    }

    /// Starts a frame's uploads, dropping whatever a failed frame left.
    pub fn begin<'a>(
        &'a mut self,
        gpu: &'a Gpu,
        buffers: &'a mut SceneBuffers,
        compute: &'a mut ComputeQueue,
        stats: &'a mut FrameStats,
    ) -> Upload<'a> {
        self.patch.clear();
        compute.clear();
        let counted_bytes = stats.quads_uploaded * size_of::<GpuQuad>() as u64;
        Upload {
            uploader: self,
            gpu,
            buffers,
            compute,
            stats,
            failure: None,
            swap_bytes: 0,
            counted_bytes,
        }
    }
}

/// One frame's uploads to one scene's buffers.
pub(crate) struct Upload<'a> {
    uploader: &'a mut Uploader,
    gpu: &'a Gpu,
    buffers: &'a mut SceneBuffers,
    compute: &'a mut ComputeQueue,
    stats: &'a mut FrameStats,
    failure: Option<RenderError>,
    /// The bytes of all swaps so far, and of those and all quads when they were last counted.
    swap_bytes: u64,
    counted_bytes: u64,
}

impl QuadSink for Upload<'_> {
    #[inline]
    fn write(&mut self, id: QuadId, quad: &GpuQuad) {
        self.uploader.quad_ids.push(id.0);
        self.uploader.quads.push(*quad);
        if self.uploader.quads.len() == PIECE_QUADS {
            self.send_piece();
        }
    }

    fn swap_images(&mut self, rows: &[[u32; 2]], texels: &[TableTexel]) {
        self.swap_bytes += (size_of_val(rows) + size_of_val(texels)) as u64;
        for (at, rows) in rows.chunks(MAX_SECTION_BYTES / UNIT_BYTES).enumerate() {
            if at > 0 {
                self.send_piece();
            }
            let patch = &mut self.uploader.patch;
            open_section(patch, SECTIONS - 1, rows.len(), 2 * rows.len());
            patch.extend_from_slice(rows.as_flattened());
            patch.extend_from_slice(texels.as_flattened());
        }
    }

    fn take_bytes(&mut self) -> u64 {
        let quads = self.stats.quads_uploaded + self.uploader.quads.len() as u64;
        let all = quads * size_of::<GpuQuad>() as u64 + self.swap_bytes;
        all - std::mem::replace(&mut self.counted_bytes, all)
    }

    #[inline]
    fn has_failed(&self) -> bool {
        self.failure.is_some()
    }
}

impl Upload<'_> {
    /// Sends the remaining quads and the dirty rows of the other tables.
    pub fn finish(mut self, tables: GpuTables<'_>, ledger: &mut Ledger) -> Result<(), RenderError> {
        let mut charge = |among: &[Activity], bytes: usize| {
            let time = ledger.split();
            ledger.spread(among, by_time, (time, bytes as u64));
        };
        let bytes = |table: Table, rows: usize| rows * table.row_bytes();
        self.send_quads();
        charge(WRITERS, 0);
        self.failure.take().map_or(Ok(()), Err)?;
        let palette = [
            (Table::Offsets, self.send_rows(Table::Offsets, tables.offsets)?),
            (Table::Bases, self.send_rows(Table::Bases, tables.bases)?),
            (Table::Tints, self.send_rows(Table::Tints, tables.tints)?),
            (Table::Looks, self.send_rows(Table::Looks, tables.looks)?),
        ];
        self.stats.matrices_uploaded += palette.iter().fold(0, |most, it| most.max(it.1)) as u64;
        let parallax = bytes(Table::Parallax, self.send_rows(Table::Parallax, tables.parallax)?);
        charge(
            &[Activity::Moves],
            palette.iter().fold(parallax, |sum, it| sum + bytes(it.0, it.1)),
        );
        charge(REORDERERS, bytes(Table::Pages, self.send_rows(Table::Pages, tables.pages)?));
        let clips = bytes(Table::Clips, self.send_rows(Table::Clips, tables.clips)?);
        charge(&[Activity::Properties], clips);
        charge(WRITERS, bytes(Table::Tracks, self.send_rows(Table::Tracks, tables.tracks)?));
        self.send_patch();
        charge(EDITS, 0);
        Ok(())
    }

    #[cold]
    fn send_piece(&mut self) {
        self.send_quads();
        self.send_patch();
        // Submitting lets wgpu free the staging memory of the pieces so far.
        let mut encoder = self.gpu.encoder();
        self.compute.record(self.gpu, &mut encoder, None);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn send_quads(&mut self) {
        let Uploader { quad_ids: ids, quads, patch, .. } = self.uploader;
        let Some(&highest) = ids.iter().max() else { return };
        if let Err(error) = self.buffers.reserve(self.gpu, Table::Quads, highest as usize + 1) {
            self.failure = Some(error);
        } else if ids.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
            self.buffers.write(
                self.gpu,
                Table::Quads,
                ids[0] as usize,
                bytemuck::cast_slice(quads),
                self.stats,
            );
        } else {
            open_section(patch, Table::Quads as usize, ids.len(), ids.len());
            patch.extend_from_slice(ids);
            patch.extend_from_slice(bytemuck::cast_slice(quads));
        }
        self.stats.quads_uploaded += quads.len() as u64;
        ids.clear();
        quads.clear();
    }

    /// Returns the number of rows sent.
    fn send_rows<T: Pod>(
        &mut self,
        table: Table,
        rows: &mut DirtyTable<T>,
    ) -> Result<usize, RenderError> {
        let Some((span, dirty)) = rows.dirty_span() else { return Ok(0) };
        self.buffers.reserve(self.gpu, table, rows.len())?;
        let patch_bytes = dirty * (size_of::<T>() + size_of::<u32>());
        let whole = span.len() * size_of::<T>() <= 2 * patch_bytes + RANGE_ALLOWANCE
            || patch_bytes > MAX_SECTION_BYTES;
        if whole {
            let bytes = bytemuck::cast_slice(&rows[span.clone()]);
            self.buffers.write(self.gpu, table, span.start, bytes, self.stats);
        } else {
            let patch = &mut self.uploader.patch;
            open_section(patch, table as usize, dirty, dirty);
            let start = patch.len();
            rows.dirty_rows().for_each(|row| patch.push(row as u32));
            for at in start..patch.len() {
                let row = std::slice::from_ref(&rows[patch[at] as usize]);
                patch.extend_from_slice(bytemuck::cast_slice(row));
            }
        }
        rows.mark_sent();
        Ok(if whole { span.len() } else { dirty })
    }

    fn send_patch(&mut self) {
        let Uploader { pipeline, patch_buffer: buffer, patch, .. } = self.uploader;
        if patch.is_empty() {
            return;
        }
        let bytes: &[u8] = bytemuck::cast_slice(patch);
        if bytes.len() as u64 > buffer.size() {
            *buffer = patch_buffer(self.gpu, bytes.len().next_power_of_two());
        }
        self.gpu.write(buffer, 0, bytes, self.stats);

        let bindings = match self.buffers.patch_bindings.take() {
            Some((made_for, bindings)) if made_for == *buffer => bindings,
            _ => {
                let tables = self.buffers.bindings();
                let resources: [_; SECTIONS] = std::array::from_fn(|at| match at {
                    0 => buffer.as_entire_binding(),
                    _ => tables[at - 1].clone(),
                });
                self.gpu.bind_group(&pipeline.get_bind_group_layout(0), resources)
            }
        };
        self.buffers.patch_bindings = Some((buffer.clone(), bindings.clone()));
        let units = patch[..HEADER_WORDS]
            .chunks(4)
            .map(|section| section[0] * section[1])
            .fold(0, u32::max);
        let workgroups = [units.div_ceil(WORKGROUP_SIZE as u32), SECTIONS as u32];
        self.compute.push(pipeline.clone(), bindings, workgroups);
        patch.clear();
    }
}

/// Says that a section of `rows` rows follows, whose indices take `words`.
fn open_section(patch: &mut Vec<u32>, section: usize, rows: usize, words: usize) {
    if patch.is_empty() {
        let units = |table: &Table| (table.row_bytes() / table.unit_bytes()) as u32;
        let header: Header =
            std::array::from_fn(|at| [0, Table::ALL.get(at).map_or(1, units), 0, 0]);
        patch.extend_from_slice(header.as_flattened());
    }
    let (start, section) = (patch.len() - HEADER_WORDS, &mut patch[section * 4..]);
    (section[0], section[2], section[3]) = (rows as u32, start as u32, (start + words) as u32);
}

fn patch_buffer(gpu: &Gpu, bytes: usize) -> wgpu::Buffer {
    gpu.buffer("hitofude patch", bytes as u64, wgpu::BufferUsages::STORAGE)
}
