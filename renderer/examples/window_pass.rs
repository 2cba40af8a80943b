//! A pass of your own in a window: a wgpu pipeline paints the sky behind the scene.

use hitofude::window::{App, Stage, Window, WindowFrame};
use hitofude::{Camera, Color, Image, Node, RenderError, Scene, wgpu};
use hitofude_assets::duel::CABIN;

const SKY: &str = "
struct Corner { @builtin(position) position: vec4f, @location(0) place: vec2f }

@vertex fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let place = vec2f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1);
    return Corner(vec4f(place, 0, 1), place);
}

@fragment fn sky(in: Corner) -> @location(0) vec4f {
    let rays = 0.04 * sin(24 * atan2(in.place.y + 1.2, in.place.x));
    return vec4f(mix(vec3f(0.95, 0.55, 0.3), vec3f(0.1, 0.1, 0.35), in.place.y * 0.5 + 0.5) + rays, 1);
}";

#[derive(Default)]
struct Sunrise {
    pipeline: Option<wgpu::RenderPipeline>,
}

impl App for Sunrise {
    fn update(&mut self, _: &mut Stage) {}

    fn draw_behind(&mut self, stage: &mut Stage, frame: &mut WindowFrame<'_>) {
        let pipeline =
            self.pipeline.get_or_insert_with(|| sky_pipeline(stage.device(), frame.format()));
        let mut pass = frame.begin_pass();
        pass.set_pipeline(pipeline);
        pass.draw(0..3, 0..1);
    }

    fn on_new_device(&mut self, _: &mut Stage) {
        self.pipeline = None;
    }
}

fn sky_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SKY.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sky"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn main() -> Result<(), RenderError> {
    let mut scene = Scene::new();
    scene.add(scene.root(), Node::sprite(Image::decode(CABIN.name, CABIN.bytes)?).at(320.0, 240.0));
    let camera = Camera::new([640.0, 360.0]).with_background(Color::TRANSPARENT);
    Window::new("Own pass", [640, 360]).with_camera(camera).run_app(scene, &mut Sunrise::default())
}
