//! A table that the GPU holds as a texture, with its rows one after another in texels of 16 bytes.
//!
//! That leaves the storage buffers that wgpu allows by default to the other tables. A software adapter
//! also reads a texture twice as fast as a buffer.

use bytemuck::Pod;
use glam::UVec2;

use crate::FrameStats;
use crate::device::Gpu;
use crate::dirty_table::DirtyTable;
use crate::layout::{TABLE_WIDTH, TEXEL_BYTES};

const WIDTH: usize = TABLE_WIDTH as usize;

/// Sending this many bytes costs about as much as one more write.
const GAP_BYTES: usize = 1 << 14;

#[derive(Debug)]
pub(crate) struct TextureTable(wgpu::TextureView);

impl TextureTable {
    /// A table with room for `bytes`, which must be within [`Self::most_bytes`].
    pub fn new(gpu: &Gpu, label: &str, bytes: usize) -> Self {
        use wgpu::TextureUsages as Usage;
        let texels = bytes.div_ceil(TEXEL_BYTES).max(1);
        let size = UVec2::new(texels.min(WIDTH) as u32, texels.div_ceil(WIDTH) as u32);
        let usage =
            Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_DST | Usage::COPY_SRC;
        Self(
            gpu.texture(label, size, wgpu::TextureFormat::Rgba32Uint, usage)
                .create_view(&Default::default()),
        )
    }

    /// The size of the largest table on this device.
    pub fn most_bytes(gpu: &Gpu) -> usize {
        gpu.device.limits().max_texture_dimension_2d as usize * WIDTH * TEXEL_BYTES
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.0
    }

    pub fn bytes(&self) -> usize {
        self.0.texture().width() as usize * self.0.texture().height() as usize * TEXEL_BYTES
    }

    /// Writes whole texels from the byte `offset` on. It takes up to three writes: for the rest of a
    /// line of the texture, for whole lines, and for the start of a line.
    pub fn write(&self, gpu: &Gpu, offset: usize, mut bytes: &[u8], stats: &mut FrameStats) {
        let mut at = offset / TEXEL_BYTES;
        while !bytes.is_empty() {
            let (x, texels) = (at % WIDTH, bytes.len() / TEXEL_BYTES);
            let (width, height) = if x == 0 && texels >= WIDTH {
                (WIDTH, texels / WIDTH)
            } else {
                (texels.min(WIDTH - x), 1)
            };
            let origin = wgpu::Origin3d { x: x as u32, y: (at / WIDTH) as u32, z: 0 };
            let place = wgpu::TexelCopyTextureInfo { origin, ..self.0.texture().as_image_copy() };
            let (part, rest) = bytes.split_at(width * height * TEXEL_BYTES);
            gpu.write_texels(
                place,
                UVec2::new(width as u32, height as u32),
                part,
                width * TEXEL_BYTES,
                stats,
            );
            (at, bytes) = (at + width * height, rest);
        }
    }

    /// Sends the dirty rows of a table that fits. Those that lie close together share a write.
    pub fn send<T: Pod>(&self, gpu: &Gpu, rows: &mut DirtyTable<T>, stats: &mut FrameStats) {
        let mut dirty = rows.dirty_rows().peekable();
        while let Some(first) = dirty.next() {
            let mut last = first;
            while let Some(next) = dirty.next_if(|next| (next - last) * size_of::<T>() <= GAP_BYTES)
            {
                last = next;
            }
            self.write(
                gpu,
                first * size_of::<T>(),
                bytemuck::cast_slice(&rows[first..=last]),
                stats,
            );
        }
        drop(dirty);
        rows.mark_sent();
    }

    /// Records a copy of all its contents to a larger table.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, larger: &Self) {
        let (from, to) = (self.0.texture(), larger.0.texture());
        encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
    }
}
