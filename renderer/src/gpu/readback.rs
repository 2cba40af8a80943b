//! From a texture to a [`Picture`].

use std::sync::mpsc;

use glam::UVec2;
use hitofude_scene::{Picture, limits};
use wgpu::{TextureFormat, TextureUsages};

use crate::RenderError;
use crate::device::{Gpu, extent};

/// A texture to draw or write to, and then read.
pub(crate) fn readable_texture(gpu: &Gpu, size: UVec2) -> Result<wgpu::Texture, RenderError> {
    check_size(size, gpu.device.limits().max_texture_dimension_2d)?;
    let usage = TextureUsages::RENDER_ATTACHMENT
        | TextureUsages::TEXTURE_BINDING
        | TextureUsages::COPY_SRC
        | TextureUsages::COPY_DST;
    gpu.checked(|| gpu.texture("hitofude capture", size, TextureFormat::Rgba8Unorm, usage))
}

pub(crate) fn read_texture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Picture, RenderError> {
    RenderError::unless_waiting_is_allowed("Renderer::read_texture")?;
    let readback = Readback::start(gpu, texture)?;
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(RenderError::device)?;
    readback.picture(readback.mapped.recv().map_err(RenderError::device)?, unpremultiply)
}

/// A texture on its way to main memory.
#[derive(Debug)]
pub(crate) struct Readback {
    buffer: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    size: UVec2,
    blue_first: bool,
}

impl Readback {
    pub fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Self, RenderError> {
        let blue_first = match texture.format().remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => false,
            TextureFormat::Bgra8Unorm => true,
            other => {
                return Err(RenderError::target(format!(
                    "a texture of format {other:?} cannot be read"
                )));
            }
        };
        if !texture.usage().contains(TextureUsages::COPY_SRC) || texture.sample_count() != 1 {
            return Err(RenderError::target(
                "to be read, a texture needs the COPY_SRC usage and one sample",
            ));
        }
        let size = UVec2::new(texture.width(), texture.height());
        check_size(size, limits::IMAGE_SIDE)?;
        let row_bytes = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.checked(|| {
            let buffer = gpu.buffer(
                "hitofude readback",
                u64::from(row_bytes) * u64::from(size.y),
                wgpu::BufferUsages::MAP_READ,
            );
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row_bytes),
                ..Default::default()
            };
            let mut encoder = gpu.encoder();
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                extent(size, 1),
            );
            gpu.queue.submit([encoder.finish()]);
            buffer
        })?;

        let (sender, mapped) = mpsc::channel();
        gpu.checked(|| {
            buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)))
        })?;
        Ok(Self { buffer, mapped, size, blue_first })
    }

    /// The picture as an opaque window shows it, once it has arrived.
    #[cfg(feature = "window")]
    pub fn try_opaque_picture(&self) -> Option<Result<Picture, RenderError>> {
        Some(self.picture(self.mapped.try_recv().ok()?, |pixel| pixel[3] = 255))
    }

    fn picture(
        &self,
        mapped: Result<(), wgpu::BufferAsyncError>,
        convert: impl Fn(&mut [u8; 4]),
    ) -> Result<Picture, RenderError> {
        mapped.map_err(|_| RenderError::device("it was lost while drawing"))?;
        let (size, padded) =
            (self.size, self.buffer.get_mapped_range(..).map_err(RenderError::device)?);
        let mut rgba = Vec::with_capacity(size.element_product() as usize * 4);
        for row in padded.chunks_exact(padded.len() / size.y as usize) {
            rgba.extend_from_slice(&row[..size.x as usize * 4]);
        }
        for pixel in rgba.as_chunks_mut().0 {
            if self.blue_first {
                pixel.swap(0, 2);
            }
            convert(pixel);
        }
        Ok(Picture::new(size, rgba)?)
    }
}

fn check_size(size: UVec2, longest: u32) -> Result<(), RenderError> {
    let pixels = u64::from(size.x) * u64::from(size.y);
    if pixels == 0 || pixels > limits::IMAGE_PIXELS || size.max_element() > longest {
        let most = limits::IMAGE_PIXELS;
        return Err(RenderError::target(format!(
            "the size {size} is not from 1 to {longest} a side and at most {most} pixels"
        )));
    }
    Ok(())
}

/// From premultiplied alpha to straight.
fn unpremultiply(pixel: &mut [u8; 4]) {
    // Light added over nothing has colour but no alpha. It gets the least alpha that can carry it.
    if pixel[3] != 255
        && let alpha @ 1.. = pixel.iter().fold(0, |most, &channel| most.max(u32::from(channel)))
    {
        *pixel = pixel.map(|channel| ((u32::from(channel) * 255 + alpha / 2) / alpha) as u8);
        pixel[3] = alpha as u8;
    }
}
