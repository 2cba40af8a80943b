//! The plain wgpu code that the floor and the ladder share. It draws quads from a vertex buffer,
//! with one hand-packed atlas and one pipeline.

use bytemuck::{Pod, Zeroable};
use hitofude::Vec2;
use hitofude_workloads::worker::BoxError;
use hitofude_workloads::{Appearance, Atlas, Point, SceneSpec};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::offscreen::Offscreen;

/// The number of matrices that one draw can index. The shader's array has the same length.
pub(super) const PALETTE_SIZE: usize = 30;

/// A 2D transform as the shader reads it: the x axis, the y axis, the translation and padding.
pub(super) type Matrix = [Vec2; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub position: Point,
    uv: Vec2,
    pub color: [u8; 4],
    matrix: u32,
}

impl Vertex {
    pub fn plain(position: Point, uv: Point) -> Self {
        Self { position, uv: uv.into(), color: [255; 4], matrix: 0 }
    }

    /// This vertex, transformed by the matrix at index `matrix` in its draw's palette.
    pub fn with_matrix(self, matrix: u32) -> Self {
        Self { matrix, ..self }
    }
}

/// Appends the vertices of a sprite that is centred on the origin.
pub(super) fn push_sprite(
    vertices: &mut Vec<Vertex>,
    atlas: &Atlas,
    appearance: Appearance,
    size: u32,
) {
    let center = Vec2::from(atlas.center(appearance.texture));
    let extent = Vec2::from(atlas.size.map(|side| side as f32));
    let color = [255, 255, 255, if appearance.additive { 0 } else { 255 }];
    appearance.quads(size, |quad| {
        vertices.extend(quad.corners().map(|position| Vertex {
            position,
            uv: (center + Vec2::from(position)) / extent,
            color,
            matrix: 0,
        }));
    });
}

pub(super) struct QuadPipeline {
    pub offscreen: Offscreen,
    pub vertices: wgpu::Buffer,
    /// Holds the ladder's matrix palettes, or the numbers that the floor uploads.
    pub uniforms: wgpu::Buffer,
    indices: wgpu::Buffer,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

impl QuadPipeline {
    /// Allocates buffers for `quads` quads and `uniform_bytes` of uniforms. `entry` names one of
    /// the vertex shaders in `quad_pipeline.wgsl`.
    pub fn new(
        spec: &SceneSpec,
        real_adapter: bool,
        entry: &str,
        quads: usize,
        uniform_bytes: usize,
    ) -> Result<Self, BoxError> {
        let offscreen = Offscreen::new(real_adapter)?;
        let device = offscreen.renderer.device();
        let buffer = |bytes: usize, usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: bytes as u64,
                usage: usage | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let palette_bytes = PALETTE_SIZE * size_of::<Matrix>();
        let uniforms = buffer(uniform_bytes + palette_bytes, BufferUsages::UNIFORM);
        let indices: Vec<u32> = (0..quads as u32)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner))
            .collect();
        let layout = binding_layout(device);
        let resources = [
            wgpu::BindingResource::TextureView(&atlas_view(
                &offscreen,
                &Atlas::premultiplied(spec),
            )),
            wgpu::BindingResource::Sampler(&device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            })),
            wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &uniforms,
                offset: 0,
                size: wgpu::BufferSize::new(palette_bytes as u64),
            }),
        ];
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        Ok(Self {
            vertices: buffer(quads * 4 * size_of::<Vertex>(), BufferUsages::VERTEX),
            indices: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&indices),
                usage: BufferUsages::INDEX,
            }),
            pipeline: pipeline(device, &layout, entry),
            bindings: device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &entries,
            }),
            uniforms: uniforms.clone(),
            offscreen,
        })
    }

    pub fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.offscreen.renderer.queue().write_buffer(buffer, 0, bytes);
        }
    }

    /// Clears the target, makes the draws and waits for them. Each draw is the byte offset of its
    /// palette and its range of quads.
    pub fn draw(&self, draws: &[(u32, std::ops::Range<u32>)]) -> Result<(), BoxError> {
        let mut encoder =
            self.offscreen.renderer.device().create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.offscreen.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (offset, quads) in draws {
            pass.set_bind_group(0, &self.bindings, &[*offset]);
            pass.draw_indexed(quads.start * 6..quads.end * 6, 0, 0..1);
        }
        drop(pass);
        self.offscreen.renderer.queue().submit([encoder.finish()]);
        self.offscreen.wait()
    }
}

fn atlas_view(offscreen: &Offscreen, atlas: &Atlas) -> wgpu::TextureView {
    let [width, height] = atlas.size;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let (device, queue) = (offscreen.renderer.device(), offscreen.renderer.queue());
    device
        .create_texture_with_data(queue, &descriptor, Default::default(), &atlas.texels)
        .create_view(&Default::default())
}

fn binding_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let kinds = [
        wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        },
    ];
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(kinds)
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

fn pipeline(
    device: &wgpu::Device,
    bindings: &wgpu::BindGroupLayout,
    entry: &str,
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("quad_pipeline.wgsl"));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bindings)],
        ..Default::default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4, 3 => Uint32
                ],
            })],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: wgpu::TextureFormat::Rgba8Unorm,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
