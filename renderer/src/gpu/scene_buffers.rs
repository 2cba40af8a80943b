//! The storage buffers of one scene.

use glam::{Mat2, Vec2};

use crate::RenderError;
use crate::device::Gpu;
use crate::layout::{GpuClip, GpuParallax, GpuQuad, GpuTint, Slots};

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
}

impl Table {
    pub const ALL: [Self; 7] = [
        Self::Quads,
        Self::Offsets,
        Self::Bases,
        Self::Tints,
        Self::Pages,
        Self::Clips,
        Self::Parallax,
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
        }
    }

    const fn contents(self) -> &'static str {
        match self {
            Self::Quads => "quads",
            Self::Offsets | Self::Bases | Self::Tints => "moving nodes",
            Self::Pages => "pages of quads",
            Self::Clips => "clips and masks",
            Self::Parallax => "nodes with a parallax",
        }
    }

    fn create(self, gpu: &Gpu, rows: usize) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        gpu.buffer(self.contents(), (rows * self.row_bytes()) as u64, usage)
    }
}

#[derive(Debug)]
pub(crate) struct SceneBuffers {
    buffers: [wgpu::Buffer; Table::ALL.len()],
    /// Rises when a buffer is replaced, which outdates every bind group.
    pub(super) generation: u32,
    /// The patch shader's bindings, with the patch buffer that they were made for.
    pub(super) patch_bindings: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl SceneBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            buffers: Table::ALL.map(|table| table.create(gpu, 64)),
            generation: 0,
            patch_bindings: None,
        }
    }

    pub(super) fn buffer(&self, table: Table) -> &wgpu::Buffer {
        &self.buffers[table as usize]
    }

    pub(super) fn bindings(&self) -> [wgpu::BindingResource<'_>; Table::ALL.len()] {
        self.buffers.each_ref().map(wgpu::Buffer::as_entire_binding)
    }

    /// Makes room for `rows`, keeping the contents with a copy on the GPU.
    pub(super) fn reserve(
        &mut self,
        gpu: &Gpu,
        table: Table,
        rows: usize,
    ) -> Result<(), RenderError> {
        let old = self.buffer(table);
        if (rows * table.row_bytes()) as u64 <= old.size() {
            return Ok(());
        }
        let limits = gpu.device.limits();
        // Some drivers address a buffer with signed 32-bit numbers.
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31);
        let limit = bytes / table.row_bytes() as u64;
        if rows as u64 > limit {
            return Err(RenderError::TooLarge { what: table.contents(), limit });
        }
        let new =
            gpu.checked(|| table.create(gpu, rows.next_power_of_two().min(limit as usize)))?;
        // The copy is submitted at once. Queued writes land before the commands of the next submission,
        // so a later copy would overwrite what is written to the new buffer.
        let mut encoder = gpu.encoder();
        encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size());
        gpu.queue.submit([encoder.finish()]);
        self.buffers[table as usize] = new;
        self.generation += 1;
        self.patch_bindings = None;
        Ok(())
    }
}
