//! Counting what frames cost, on a device that draws nothing.

use hitofude::profile::Report;
use hitofude::{Camera, FrameStats, Image, Node, RenderError, Renderer, Scene, Target, Vec2, wgpu};

pub const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);

pub struct Meter {
    pub scene: Scene,
    pub camera: Camera,
    pub renderer: Renderer,
    view: wgpu::TextureView,
    dot: Image,
}

impl Meter {
    pub fn new() -> Self {
        Self::with_limits(wgpu::Limits::default())
    }

    pub fn with_limits(required_limits: wgpu::Limits) -> Self {
        let (device, queue) =
            wgpu::Device::noop(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let renderer = Renderer::new(&device, &queue).unwrap();
        let texture = renderer.create_texture(SCREEN.as_uvec2()).unwrap();
        Self {
            scene: Scene::new(),
            camera: Camera::new(SCREEN),
            renderer,
            view: texture.create_view(&Default::default()),
            dot: Image::from_rgba("dot", [4, 4], vec![200; 64]).unwrap(),
        }
    }

    /// A 4 × 4 sprite.
    pub fn dot(&self, position: impl Into<Vec2>) -> Node {
        Node::sprite(&self.dot).with_position(position)
    }

    pub fn try_frame(&mut self) -> Result<FrameStats, RenderError> {
        self.renderer.render(&mut self.scene, &self.camera, &Target::new(&self.view))
    }

    pub fn report(&mut self) -> Report {
        self.renderer.profile(&mut self.scene, &self.camera, &Target::new(&self.view)).unwrap()
    }

    pub fn frame(&mut self) -> FrameStats {
        self.try_frame().unwrap()
    }
}
