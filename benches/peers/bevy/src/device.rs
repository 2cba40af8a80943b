//! The wgpu device and the render target that Bevy is given.

use bevy::math::Vec2;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue};
use bevy::render::settings::RenderCreation;
use bevy::render::texture::ManualTextureView;
use bevy::tasks::block_on;
use hitofude_workloads::SCREEN;
use hitofude_workloads::worker::BoxError;

pub struct Device {
    device: wgpu::Device,
    queue: wgpu::Queue,
    texture: wgpu::Texture,
    info: wgpu::AdapterInfo,
}

impl Device {
    /// Opens a real adapter with its features and limits, as Bevy itself would, or else the noop one with those
    /// of a desktop GPU. Sprites that look different share a draw call only where there are arrays of textures.
    pub fn open(real: bool) -> Result<(Self, RenderCreation), BoxError> {
        let mut settings = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        if !real {
            settings.backends = wgpu::Backends::NOOP;
            settings.backend_options.noop.enable = true;
        }
        let instance = wgpu::Instance::new(settings);
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = block_on(async {
            match wgpu::util::initialize_adapter_from_env(&instance, None).await {
                Err(_) => instance.request_adapter(&wanted).await,
                named => named,
            }
        })?;
        let mut unwanted =
            wgpu::Features::all_experimental_mask() | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        // The noop adapter knows nothing of any format.
        unwanted.set(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES, !real);
        let desktop = wgpu::Limits {
            max_binding_array_elements_per_shader_stage: 500_000,
            max_binding_array_sampler_elements_per_shader_stage: 500_000,
            max_storage_buffers_per_shader_stage: 64,
            max_storage_textures_per_shader_stage: 64,
            max_immediate_size: 128,
            ..Default::default()
        };
        let required_limits = if real { adapter.limits() } else { desktop };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() - unwanted,
            required_limits,
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&descriptor))?;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: SCREEN[0] as u32,
                height: SCREEN[1] as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let info = adapter.get_info();
        let creation = RenderCreation::manual(
            device.clone().into(),
            RenderQueue::new(queue.clone()),
            RenderAdapterInfo::new(info.clone()),
            RenderAdapter::new(adapter),
            RenderInstance::new(instance),
        );
        Ok((Self { device, queue, texture, info }, creation))
    }

    pub fn target(&self) -> ManualTextureView {
        ManualTextureView {
            texture_view: self.texture.create_view(&Default::default()).into(),
            size: Vec2::from(SCREEN).as_uvec2(),
            view_format: self.texture.format(),
        }
    }

    pub fn has_texture_arrays(&self) -> bool {
        self.device.features().contains(wgpu::Features::TEXTURE_BINDING_ARRAY)
    }

    pub fn name(&self) -> String {
        format!("{} ({:?})", self.info.name, self.info.backend)
    }

    pub fn wait(&self) -> Result<(), BoxError> {
        if self.info.backend != wgpu::Backend::Noop {
            self.device.poll(wgpu::PollType::wait_indefinitely())?;
        }
        Ok(())
    }

    pub fn read(&self) -> Result<Vec<u8>, BoxError> {
        let (size, row) = (self.texture.size(), self.texture.width() * 4);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row * size.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), to, size);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
