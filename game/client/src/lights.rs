//! The player's setting for the quality of Snowfield's shadows.

use hitofude::{LightQuality, wgpu};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, serde::Serialize,
)]
#[serde(rename_all = "lowercase")]
pub enum LightSetting {
    Low,
    High,
}

impl LightSetting {
    /// Low on a software adapter, where shadows are expensive, and high otherwise.
    pub fn default_for(device: &wgpu::Device) -> Self {
        if device.adapter_info().device_type == wgpu::DeviceType::Cpu {
            Self::Low
        } else {
            Self::High
        }
    }

    pub fn other(self) -> Self {
        if self == Self::Low { Self::High } else { Self::Low }
    }

    pub fn quality(self) -> LightQuality {
        if self == Self::Low { LightQuality::LOW } else { LightQuality::HIGH }
    }
}
