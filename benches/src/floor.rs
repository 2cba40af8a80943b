//! The floor for `bunnies`: bare wgpu that moves the same sprites, writes their rows once, and
//! submits a pass. It keeps no tree, tracks no changes and culls nothing.

use hitofude::Vec2;

use crate::workloads::{Motion, SCREEN, SPRITES};

pub(crate) struct Floor {
    device: wgpu::Device,
    queue: wgpu::Queue,
    buffer: wgpu::Buffer,
    view: wgpu::TextureView,
    motions: Vec<Motion>,
    /// For each sprite, its translation and then the rest of its row.
    rows: Vec<Vec2>,
}

impl Floor {
    /// One that writes whole matrices of 32 bytes, and one that writes only the translations.
    pub fn all() -> Vec<Self> {
        vec![Self::new(32), Self::new(8)]
    }

    fn new(row_bytes: usize) -> Self {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (SPRITES * row_bytes) as u64,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: SCREEN.x as u32,
                height: SCREEN.y as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let rows = vec![Vec2::ZERO; SPRITES * row_bytes / size_of::<Vec2>()];
        let view = texture.create_view(&Default::default());
        Self { device, queue, buffer, view, motions: Motion::scatter(SPRITES), rows }
    }

    pub fn row_bytes(&self) -> usize {
        size_of_val(&self.rows[..]) / SPRITES
    }

    pub fn frame(&mut self) {
        for (row, motion) in self
            .rows
            .chunks_exact_mut(self.buffer.size() as usize / SPRITES / 8)
            .zip(&mut self.motions)
        {
            row[0] = motion.step();
        }
        self.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&self.rows));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        self.queue.submit([encoder.finish()]);
    }
}
