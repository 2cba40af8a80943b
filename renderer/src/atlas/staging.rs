//! Mapped memory that carries texels to the GPU, and is used again.
//!
//! The queue's own writes take fresh memory each time. The system must then supply and clear every
//! page of it, which costs more than copying the texels does.

use wgpu::util::StagingBelt;

use crate::FrameStats;
use crate::device::Gpu;

/// Each buffer's size is a multiple of this, so that batches of about one size fit each other's buffers.
const GRAIN: u64 = 1 << 18;

/// The memory is given back after this many draws without a write of over one grain.
const IDLE_DRAWS: u32 = 60;

#[derive(Default)]
pub(super) struct Staging {
    belt: Option<StagingBelt>,
    idle_draws: u32,
}

impl Staging {
    /// Has `fill` write `bytes`, which `encoder` copies to the start of `buffer`.
    pub fn write(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (buffer, bytes): (&wgpu::Buffer, u64),
        stats: &mut FrameStats,
        fill: impl FnOnce(wgpu::WriteOnly<'_, [u8]>),
    ) {
        let Some(room) = wgpu::BufferSize::new(bytes.next_multiple_of(GRAIN)) else { return };
        let belt = self.belt.get_or_insert_with(|| StagingBelt::new(gpu.device.clone(), GRAIN));
        let slice = belt.allocate(room, wgpu::BufferSize::MIN);
        encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), buffer, 0, bytes);
        // Only a lost device refuses the mapping, and the draw reports that.
        if let Ok(mut mapped) = slice.get_mapped_range_mut() {
            fill(mapped.slice(..bytes as usize));
        }
        belt.finish_and_recall_on_submit(encoder);
        if bytes > GRAIN {
            self.idle_draws = 0;
        }
        stats.writes += 1;
        stats.bytes_uploaded += bytes;
    }

    pub fn count_draw(&mut self) {
        self.idle_draws = if self.belt.is_some() { self.idle_draws + 1 } else { 0 };
        if self.idle_draws > IDLE_DRAWS {
            *self = Self::default();
        }
    }
}
