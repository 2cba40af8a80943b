//! Copying a picture on the GPU into its place in the texture array, with its gutter and mip levels.

use bytemuck::{Pod, Zeroable};
use hitofude_scene::sync::MIP_LEVELS;

use crate::FrameStats;
use crate::atlas::Tile;
use crate::device::{Gpu, extent};

/// The shader's `Job`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    pub corner: [i32; 2],
    pub size: [u32; 2],
    pub starts: [u32; 4],
    pub strides: [u32; 4],
}

pub(in crate::gpu) struct StorePass {
    pipeline: wgpu::ComputePipeline,
    job: wgpu::Buffer,
    texels: wgpu::Buffer,
}

impl StorePass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pipeline: gpu.compute_pipeline("hitofude store", hitofude_shaders::STORE),
            job: gpu.buffer("hitofude store", size_of::<Job>() as u64, wgpu::BufferUsages::UNIFORM),
            texels: texel_buffer(gpu, 256),
        }
    }

    pub fn store(
        &mut self,
        gpu: &Gpu,
        picture: &wgpu::TextureView,
        tile: &Tile,
        array: &wgpu::Texture,
        stats: &mut FrameStats,
    ) {
        let (corner, origin, size) = tile.stored();
        let mut job = Job { corner: corner.into(), size: size.into(), ..Job::default() };
        let mut texels = 0;
        for level in 0..MIP_LEVELS as usize {
            job.starts[level] = texels;
            job.strides[level] =
                (size.x >> level).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
            texels += job.strides[level] * (size.y >> level);
        }
        if u64::from(texels) * 4 > self.texels.size() {
            self.texels = texel_buffer(gpu, u64::from(texels) * 4);
        }
        gpu.write(&self.job, 0, bytemuck::bytes_of(&job), stats);
        let picture = wgpu::BindingResource::TextureView(picture);
        let resources = [self.job.as_entire_binding(), picture, self.texels.as_entire_binding()];
        let bindings = gpu.bind_group(&self.pipeline.get_bind_group_layout(0), resources);

        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(size.x.div_ceil(8), size.y.div_ceil(8), MIP_LEVELS);
        drop(pass);
        for mip_level in 0..MIP_LEVELS {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: u64::from(job.starts[mip_level as usize]) * 4,
                bytes_per_row: Some(job.strides[mip_level as usize] * 4),
                rows_per_image: None,
            };
            let origin = wgpu::Origin3d {
                x: origin.x >> mip_level,
                y: origin.y >> mip_level,
                z: tile.layer,
            };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &self.texels, layout },
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..array.as_image_copy() },
                extent(size >> mip_level, 1),
            );
        }
        // Each tile has its own submission, since the next one's job overwrites this one's.
        gpu.queue.submit([encoder.finish()]);
    }
}

fn texel_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    gpu.buffer("hitofude store", bytes, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
}
