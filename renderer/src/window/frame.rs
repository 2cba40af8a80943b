//! The window's picture, as the application's own passes see it.

use hitofude_scene::Rect;

use crate::{PassInfo, Target};

/// What [`App::draw_behind`](super::App::draw_behind) and [`draw_over`](super::App::draw_over) draw into. What they
/// record is submitted when they return.
#[derive(Debug)]
pub struct WindowFrame<'a> {
    device: wgpu::Device,
    target: &'a Target<'a>,
    encoder: Option<wgpu::CommandEncoder>,
    is_blank: bool,
}

impl<'a> WindowFrame<'a> {
    pub(super) fn new(device: &wgpu::Device, target: &'a Target<'a>, is_blank: bool) -> Self {
        Self { device: device.clone(), target, encoder: None, is_blank }
    }

    /// The format for your pipelines. It has one sample, and takes sRGB values as they are unless it has the sRGB suffix.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.target.pass.attachments.color
    }

    /// The size in physical pixels.
    pub fn size(&self) -> glam::UVec2 {
        self.target.pass.size
    }

    /// The pixels that the screen covers, without the bars.
    pub fn screen_area(&self) -> Rect {
        self.target.pass.letterbox().area
    }

    /// Describes its passes, to [prepare](crate::Renderer::prepare) a view for one.
    pub fn pass_info(&self) -> &PassInfo {
        &self.target.pass
    }

    /// Begins a pass over what has been drawn so far, which at first is black.
    pub fn begin_pass(&mut self) -> wgpu::RenderPass<'_> {
        let load = match std::mem::take(&mut self.is_blank) {
            true => wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            false => wgpu::LoadOp::Load,
        };
        let encoder = self
            .encoder
            .get_or_insert_with(|| self.device.create_command_encoder(&Default::default()));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.target.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        })
    }

    /// The encoder and the window's texture, for a pass that you describe yourself, such as one with depth.
    pub fn encoder_and_view(&mut self) -> (&mut wgpu::CommandEncoder, &wgpu::TextureView) {
        if self.is_blank {
            self.begin_pass();
        }
        let encoder = self
            .encoder
            .get_or_insert_with(|| self.device.create_command_encoder(&Default::default()));
        (encoder, self.target.view)
    }

    /// Returns whether the application has drawn.
    pub(super) fn submit(self, queue: &wgpu::Queue) -> bool {
        self.encoder.map(|encoder| queue.submit([encoder.finish()])).is_some()
    }
}
