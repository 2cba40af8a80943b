//! A window's surface and device.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use glam::UVec2;
use wgpu::CurrentSurfaceTexture as Acquired;

use crate::{RenderError, Renderer, gpu};

/// A display that is being opened, with the renderer to draw on it.
pub(super) type Opening = Pin<Box<dyn Future<Output = Result<(Display, Renderer), RenderError>>>>;

/// Why a frame was not shown.
#[derive(Debug)]
pub(super) enum Miss {
    /// The window has no area, is hidden or is busy. Try again later.
    Skipped,
    /// The surface or the device is gone, for this reason. Drop the display and open another.
    Lost(String),
    Failed(RenderError),
}

impl From<RenderError> for Miss {
    fn from(error: RenderError) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Display {
    /// The next frame's texture, if it was acquired ahead. It must be dropped before the surface.
    ahead: Option<wgpu::SurfaceTexture>,
    device: wgpu::Device,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The format that is drawn in: the surface's, or its non-sRGB twin.
    format: wgpu::TextureFormat,
    configured: bool,
    device_lost: Arc<AtomicBool>,
    /// The first error that wgpu raised since the last frame.
    error: Arc<Mutex<Option<String>>>,
}

impl Display {
    pub async fn open(
        instance: wgpu::Instance,
        window: Arc<winit::window::Window>,
    ) -> Result<(Self, Renderer), RenderError> {
        let surface = match instance.create_surface(window) {
            Ok(surface) => surface,
            // A machine with no driver at all fails here, and should get the advice about adapters.
            Err(error) => {
                return Err(gpu::open(&instance, None)
                    .await
                    .err()
                    .unwrap_or_else(|| RenderError::window(error)));
            }
        };
        let (adapter, gpu) = gpu::open(&instance, Some(&surface)).await?;
        let (device_lost, error) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
        let (flag, slot) = (Arc::clone(&device_lost), Arc::clone(&error));
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if let Ok(mut slot) = slot.lock() {
                slot.get_or_insert_with(|| error.to_string());
            }
        }));

        let capabilities = surface.get_capabilities(&adapter);
        let can_reinterpret = adapter
            .get_downlevel_capabilities()
            .flags
            .contains(wgpu::DownlevelFlags::SURFACE_VIEW_FORMATS);
        let (Some((stored, format)), Some(mut config)) = (
            choose_format(&capabilities.formats, can_reinterpret),
            surface.get_default_config(&adapter, 1, 1),
        ) else {
            return Err(RenderError::window("its surface offers no format"));
        };
        config.format = stored;
        config.view_formats = if format == stored { Vec::new() } else { vec![format] };
        if capabilities.alpha_modes.contains(&wgpu::CompositeAlphaMode::Opaque) {
            config.alpha_mode = wgpu::CompositeAlphaMode::Opaque;
        }
        let renderer = Renderer::new(&gpu.device, &gpu.queue)?;
        let display = Self {
            ahead: None,
            device: gpu.device,
            surface,
            config,
            format,
            configured: false,
            device_lost,
            error,
        };
        Ok((display, renderer))
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.format
    }

    /// The texture to draw a frame of `size` pixels to. It must be presented or [given up](Self::give_up).
    pub fn acquire(&mut self, size: UVec2, vsync: bool) -> Result<wgpu::SurfaceTexture, Miss> {
        // `AutoVsync` would prefer a mode that tears when a frame is late.
        let mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        let config = &mut self.config;
        if !self.configured
            || (config.width, config.height, config.present_mode) != (size.x, size.y, mode)
        {
            self.ahead = None;
            (config.width, config.height, config.present_mode) = (size.x, size.y, mode);
            self.surface.configure(&self.device, config);
            self.configured = true;
        }
        match self
            .ahead
            .take()
            .map_or_else(|| self.surface.get_current_texture(), Acquired::Success)
        {
            Acquired::Success(frame) => Ok(frame),
            Acquired::Suboptimal(frame) => {
                self.configured = false;
                Ok(frame)
            }
            Acquired::Outdated => {
                self.configured = false;
                Err(Miss::Skipped)
            }
            Acquired::Timeout | Acquired::Occluded => Err(Miss::Skipped),
            Acquired::Lost | Acquired::Validation => {
                Err(Miss::Lost("the surface was lost".to_owned()))
            }
        }
    }

    /// Waits for the display now, so that the next frame's input is read after that wait and not before it.
    pub fn acquire_ahead(&mut self) {
        // A browser takes a texture back at the end of each turn.
        if self.configured && !cfg!(target_arch = "wasm32") {
            match self.surface.get_current_texture() {
                Acquired::Success(frame) => self.ahead = Some(frame),
                Acquired::Suboptimal(_) => self.configured = false,
                _ => {}
            }
        }
    }

    /// A texture that is not presented can be given back only by configuring the surface again.
    pub fn give_up(&mut self) {
        self.configured = false;
    }

    /// Runs the device's callbacks, which otherwise only a submit does.
    pub fn poll(&self) {
        _ = self.device.poll(wgpu::PollType::Poll);
    }

    pub fn is_lost(&self) -> bool {
        self.device_lost.load(Ordering::Relaxed)
    }

    pub fn take_error(&self) -> Option<String> {
        self.error.lock().ok()?.take()
    }
}

/// The format to store and the one to draw in. Blending is in sRGB space, so the second should be
/// a plain 8-bit format, although surfaces list their sRGB ones first.
fn choose_format(
    offered: &[wgpu::TextureFormat],
    can_reinterpret: bool,
) -> Option<(wgpu::TextureFormat, wgpu::TextureFormat)> {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
    let plain = offered.iter().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm));
    let stored = *plain
        .or_else(|| offered.iter().find(|format| format.has_srgb_suffix()))
        .or(offered.first())?;
    Some((stored, if can_reinterpret { stored.remove_srgb_suffix() } else { stored }))
}

#[cfg(test)]
mod tests {
    use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba16Float};

    use super::choose_format;

    #[test]
    fn a_plain_format_is_preferred_and_not_required() {
        assert_eq!(
            choose_format(&[Bgra8UnormSrgb, Rgba16Float, Bgra8Unorm], false),
            Some((Bgra8Unorm, Bgra8Unorm))
        );
        assert_eq!(
            choose_format(&[Rgba16Float, Bgra8UnormSrgb], true),
            Some((Bgra8UnormSrgb, Bgra8Unorm))
        );
        assert_eq!(choose_format(&[Bgra8UnormSrgb], false), Some((Bgra8UnormSrgb, Bgra8UnormSrgb)));
        assert_eq!(choose_format(&[], true), None);
    }
}
