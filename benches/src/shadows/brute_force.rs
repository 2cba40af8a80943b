//! The baseline for shadows: a fragment shader that tests the ray from every light sample against
//! every edge.

use hitofude::Renderer;

use super::test_scene::{RANGE, ShadowScene};

/// The lengths of the arrays in `brute_force.wgsl`.
const SAMPLES: usize = 16;
const EDGES: usize = 1000;

pub(super) struct BruteForce {
    pipeline: wgpu::RenderPipeline,
    uniform: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

impl BruteForce {
    pub fn new(renderer: &Renderer) -> Self {
        let device = renderer.device();
        let module = &device.create_shader_module(wgpu::include_wgsl!("brute_force.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16 * (1 + SAMPLES + EDGES) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }],
        });
        Self { pipeline, uniform, bindings }
    }

    pub fn draw(&self, renderer: &Renderer, test_scene: &ShadowScene, view: &wgpu::TextureView) {
        let (samples, edges) = (test_scene.samples(), test_scene.edges());
        let mut rows = vec![[edges.len() as f32, samples.len() as f32, RANGE, 0.0]];
        rows.extend(samples.iter().map(|it| [it.x, it.y, 0.0, 0.0]));
        rows.resize(1 + SAMPLES, [0.0; 4]);
        rows.extend(edges.iter().map(|[from, to]| [from.x, from.y, to.x, to.y]));
        renderer.queue().write_buffer(&self.uniform, 0, bytemuck::cast_slice(&rows));

        let mut encoder = renderer.device().create_command_encoder(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        renderer.queue().submit([encoder.finish()]);
    }
}
