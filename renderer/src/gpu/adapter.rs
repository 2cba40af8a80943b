//! Choosing an adapter and opening a device on it.

use wgpu::{DeviceType, DownlevelFlags, PowerPreference};

use crate::RenderError;
use crate::device::Gpu;

/// Opens the best adapter that works, with the highest limits that it has.
pub(crate) async fn open(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<(wgpu::Adapter, Gpu), RenderError> {
    let mut adapters = match cfg!(target_arch = "wasm32") {
        // A browser lists only one, and would choose the frugal one.
        true => {
            let power_preference = PowerPreference::HighPerformance;
            let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
            Vec::from_iter(instance.request_adapter(&options).await)
        }
        false => instance.enumerate_adapters(wgpu::Backends::all()).await,
    };
    let save_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    adapters.sort_by_cached_key(|adapter| rank(&adapter.get_info(), save_power));
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();

    let mut refusals = Vec::new();
    for adapter in adapters {
        let info = adapter.get_info();
        let refusal = if !info.name.to_lowercase().contains(&wanted) {
            format!("does not match WGPU_ADAPTER_NAME={wanted}")
        } else if !adapter
            .get_downlevel_capabilities()
            .flags
            .contains(DownlevelFlags::COMPUTE_SHADERS)
        {
            "lacks compute shaders".to_owned()
        } else if surface.is_some_and(|surface| !adapter.is_surface_supported(surface)) {
            "cannot draw in this window".to_owned()
        } else {
            let descriptor = wgpu::DeviceDescriptor {
                label: Some("hitofude"),
                required_limits: adapter.limits(),
                required_features: adapter.features()
                    & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::DUAL_SOURCE_BLENDING),
                ..Default::default()
            };
            match adapter.request_device(&descriptor).await {
                Ok((device, queue)) => return Ok((adapter, Gpu::new(device, queue))),
                Err(error) => {
                    format!("did not open with the driver {} ({error})", info.driver_info)
                }
            }
        };
        refusals.push(format!("{} on {} {refusal}", info.name, info.backend));
    }
    let cause = match std::env::var("WGPU_BACKEND") {
        _ if !refusals.is_empty() => refusals.join("; "),
        Ok(backend) => format!("none was found with WGPU_BACKEND={backend}"),
        Err(_) => "none was found".to_owned(),
    };
    Err(RenderError::NoAdapter { cause })
}

/// Lower is better: any GPU before software, and a native API before GL.
fn rank(info: &wgpu::AdapterInfo, save_power: bool) -> (bool, bool, u8) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => u8::from(save_power),
        DeviceType::IntegratedGpu => u8::from(!save_power),
        _ => 2,
    };
    (info.device_type == DeviceType::Cpu, info.backend == wgpu::Backend::Gl, kind)
}
