//! A device, and an offscreen texture to draw to.

use hitofude::{Renderer, Vec2};
use hitofude_workloads::SCREEN;
use hitofude_workloads::worker::BoxError;

pub(crate) struct Offscreen {
    /// The floor and the ladder use this only for its device and to read the picture back.
    pub renderer: Renderer,
    pub view: wgpu::TextureView,
    real_adapter: bool,
}

impl Offscreen {
    /// Opens the best adapter if `real_adapter` is set. Otherwise it opens the noop device, which
    /// validates commands and copies buffers but draws nothing.
    pub fn new(real_adapter: bool) -> Result<Self, BoxError> {
        let renderer = if real_adapter {
            Renderer::headless()?
        } else {
            let (device, queue) = wgpu::Device::noop(&wgpu::DeviceDescriptor {
                required_features: wgpu::Features::DUAL_SOURCE_BLENDING,
                ..Default::default()
            });
            Renderer::new(&device, &queue)?
        };
        let texture = renderer.create_texture(Vec2::from(SCREEN).as_uvec2())?;
        Ok(Self { view: texture.create_view(&Default::default()), renderer, real_adapter })
    }

    pub fn wait(&self) -> Result<(), BoxError> {
        if self.real_adapter {
            self.renderer.device().poll(wgpu::PollType::wait_indefinitely())?;
        }
        Ok(())
    }

    pub fn picture(&self) -> Result<Vec<u8>, BoxError> {
        Ok(self.renderer.read_texture(self.view.texture())?.into_rgba())
    }

    pub fn adapter(&self) -> String {
        let info = self.renderer.device().adapter_info();
        format!("{} ({:?})", info.name, info.backend)
    }
}
