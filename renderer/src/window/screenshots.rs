//! Copying a frame of the window into a picture, without waiting for it.

use hitofude_scene::Picture;
use wgpu::TextureUsages;

use crate::device::Gpu;
use crate::gpu::Readback;
use crate::{PassInfo, RenderError};

#[derive(Debug, Default)]
pub(super) struct Screenshots {
    pub is_wanted: bool,
    pub finished: Option<Result<Picture, RenderError>>,
}

/// A surface cannot be read on every system. So the frame is drawn to a texture, which is then both shown and read.
#[derive(Debug)]
pub(super) struct Shot(pub wgpu::TextureView);

impl Shot {
    pub fn new(gpu: &Gpu, pass: &PassInfo) -> Result<Self, RenderError> {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC;
        let texture = gpu.checked(|| {
            gpu.texture("hitofude screenshot", pass.size, pass.attachments.color, usage)
        })?;
        Ok(Self(texture.create_view(&Default::default())))
    }

    pub fn show_and_read(
        self,
        gpu: &Gpu,
        window: &wgpu::TextureView,
    ) -> Result<Readback, RenderError> {
        let mut encoder = gpu.encoder();
        let blitter = wgpu::util::TextureBlitter::new(&gpu.device, self.0.texture().format());
        blitter.copy(&gpu.device, &mut encoder, &self.0, window);
        gpu.queue.submit([encoder.finish()]);
        Readback::start(gpu, self.0.texture())
    }
}
