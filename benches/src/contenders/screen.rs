//! A device, and a texture to draw to.

use hitofude::{Renderer, Vec2};
use hitofude_workloads::SCREEN;
use hitofude_workloads::worker::Failure;

pub(super) struct Screen {
    /// The bare programs use it only for its device, and to read the picture.
    pub renderer: Renderer,
    pub view: wgpu::TextureView,
    real: bool,
}

impl Screen {
    /// On the best adapter if `real`. Else on the noop device, which validates and copies buffers
    /// but draws nothing.
    pub fn new(real: bool) -> Result<Self, Failure> {
        let renderer = if real {
            Renderer::headless()?
        } else {
            let (device, queue) = wgpu::Device::noop(&Default::default());
            Renderer::new(&device, &queue)?
        };
        let texture = renderer.create_texture(Vec2::from(SCREEN).as_uvec2())?;
        Ok(Self { view: texture.create_view(&Default::default()), renderer, real })
    }

    pub fn wait(&self) -> Result<(), Failure> {
        if self.real {
            self.renderer.device().poll(wgpu::PollType::wait_indefinitely())?;
        }
        Ok(())
    }

    pub fn picture(&self) -> Result<Vec<u8>, Failure> {
        Ok(self.renderer.read_texture(self.view.texture())?.into_rgba())
    }

    pub fn adapter(&self) -> String {
        let info = self.renderer.device().adapter_info();
        format!("{} ({:?})", info.name, info.backend)
    }
}
