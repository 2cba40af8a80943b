//! The GPU's copy of one scene's tables.

use glam::{Mat2, Vec2};

use crate::device::Gpu;
use crate::layout::{
    GpuClip, GpuLook, GpuParallax, GpuQuad, GpuTint, Slots, TEXEL_BYTES, TableTexel,
};
use crate::texture_table::TextureTable;
use crate::{FrameStats, RenderError};

/// The tables, in the order that the shaders bind them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    Quads,
    Offsets,
    Bases,
    Tints,
    Pages,
    Clips,
    Parallax,
    Tracks,
    Looks,
}

impl Table {
    pub const ALL: [Self; 9] = [
        Self::Quads,
        Self::Offsets,
        Self::Bases,
        Self::Tints,
        Self::Pages,
        Self::Clips,
        Self::Parallax,
        Self::Tracks,
        Self::Looks,
    ];

    pub const fn row_bytes(self) -> usize {
        match self {
            Self::Quads => size_of::<GpuQuad>(),
            Self::Offsets => size_of::<Vec2>(),
            Self::Bases => size_of::<Mat2>(),
            Self::Tints => size_of::<GpuTint>(),
            Self::Pages => size_of::<Slots>(),
            Self::Clips => size_of::<GpuClip>(),
            Self::Parallax => size_of::<GpuParallax>(),
            Self::Tracks => size_of::<TableTexel>(),
            Self::Looks => size_of::<GpuLook>(),
        }
    }

    /// The bytes that one invocation of the patch shader copies.
    pub const fn unit_bytes(self) -> usize {
        if matches!(self, Self::Quads | Self::Tracks) { TEXEL_BYTES } else { 8 }
    }

    const fn contents(self) -> &'static str {
        match self {
            Self::Quads => "quads",
            Self::Offsets | Self::Bases | Self::Tints | Self::Looks => "moving nodes",
            Self::Pages => "pages of quads",
            Self::Clips => "clips and masks",
            Self::Parallax => "nodes with a parallax",
            Self::Tracks => "rows for looping animations, particles, shapes and materials",
        }
    }

    fn create(self, gpu: &Gpu, rows: usize) -> Storage {
        let (label, bytes) = (self.contents(), rows * self.row_bytes());
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        match self {
            Self::Quads | Self::Tracks => Storage::Texture(TextureTable::new(gpu, label, bytes)),
            _ => Storage::Buffer(gpu.buffer(label, bytes as u64, usage)),
        }
    }
}

#[derive(Debug)]
enum Storage {
    Buffer(wgpu::Buffer),
    Texture(TextureTable),
}

#[derive(Debug)]
pub(crate) struct SceneBuffers {
    buffers: [Storage; Table::ALL.len()],
    /// Rises when a table's storage is replaced, which outdates every bind group.
    pub(super) generation: u32,
    /// The patch shader's bindings, with the patch buffer that they were made for.
    pub(super) patch_bindings: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl SceneBuffers {
    pub fn bytes(&self) -> u64 {
        Table::ALL.iter().map(|&it| (self.capacity(it) * it.row_bytes()) as u64).sum()
    }

    pub fn new(gpu: &Gpu) -> Self {
        Self {
            buffers: Table::ALL.map(|table| table.create(gpu, 64)),
            generation: 0,
            patch_bindings: None,
        }
    }

    /// Writes rows from `first` on.
    #[inline]
    pub(super) fn write(
        &self,
        gpu: &Gpu,
        table: Table,
        first: usize,
        bytes: &[u8],
        stats: &mut FrameStats,
    ) {
        match &self.buffers[table as usize] {
            Storage::Buffer(buffer) => gpu.write(buffer, first * table.row_bytes(), bytes, stats),
            Storage::Texture(texture) => {
                texture.write(gpu, first * table.row_bytes(), bytes, stats)
            }
        }
    }

    pub(super) fn bindings(&self) -> [wgpu::BindingResource<'_>; Table::ALL.len()] {
        self.buffers.each_ref().map(|storage| match storage {
            Storage::Buffer(buffer) => buffer.as_entire_binding(),
            Storage::Texture(texture) => wgpu::BindingResource::TextureView(texture.view()),
        })
    }

    /// The rows that a table has room for.
    #[inline]
    pub(super) fn capacity(&self, table: Table) -> usize {
        let bytes = match &self.buffers[table as usize] {
            Storage::Buffer(buffer) => buffer.size() as usize,
            Storage::Texture(texture) => texture.bytes(),
        };
        bytes / table.row_bytes()
    }

    /// Makes room for `rows`, keeping the contents with a copy on the GPU.
    pub(super) fn reserve(
        &mut self,
        gpu: &Gpu,
        table: Table,
        rows: usize,
    ) -> Result<(), RenderError> {
        let old = &self.buffers[table as usize];
        if rows <= self.capacity(table) {
            return Ok(());
        }
        let limits = gpu.device.limits();
        let bytes = match old {
            Storage::Buffer(_) => {
                limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
            }
            Storage::Texture(_) => TextureTable::most_bytes(gpu) as u64,
        };
        // Some drivers address memory with signed 32-bit numbers.
        let bytes = bytes.min(1 << 31);
        let limit = bytes / table.row_bytes() as u64;
        if rows as u64 > limit {
            return Err(RenderError::TooLarge { what: table.contents(), limit });
        }
        let new =
            gpu.checked(|| table.create(gpu, rows.next_power_of_two().min(limit as usize)))?;
        // The copy is submitted at once. Queued writes land before the commands of the next submission,
        // so a later copy would overwrite what is written to the new buffer.
        let mut encoder = gpu.encoder();
        match (old, &new) {
            (Storage::Buffer(old), Storage::Buffer(new)) => {
                encoder.copy_buffer_to_buffer(old, 0, new, 0, old.size())
            }
            (Storage::Texture(old), Storage::Texture(new)) => old.copy_to(&mut encoder, new),
            _ => unreachable!("a table keeps its kind of storage"),
        }
        gpu.queue.submit([encoder.finish()]);
        self.buffers[table as usize] = new;
        self.generation += 1;
        self.patch_bindings = None;
        Ok(())
    }
}
