//! How much work a camera spends on light.

use crate::limits;

/// How a [`Camera`](crate::Camera) trades the exactness of shadows for speed. The default is
/// [`EXACT`](Self::EXACT). Drawing fails with an error if a value is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightQuality {
    /// The light buffer's width and height as a part of the viewport's, from 0.05 to 1.
    pub resolution: f32,
    /// The most samples of one light that a pixel tests.
    pub max_samples: u32,
    /// From 1 to 4. Above 1 it hides banding: the texels of each square of this side test different
    /// samples, and a second pass averages them. It blurs hard edges by as many texels.
    pub smoothing: u32,
    /// The angles that each sample's map tells apart, from 4 to 4,096, rounded up to a multiple of
    /// 4. It changes only the speed. `None` chooses by the number of edges.
    pub bins: Option<u32>,
}

impl LightQuality {
    /// Every sample at every pixel: the picture that ray tracing gives.
    pub const EXACT: Self =
        Self { resolution: 1.0, max_samples: limits::LIGHT_SAMPLES, smoothing: 1, bins: None };

    /// Full resolution, and at most 16 samples, smoothed to look like 64.
    pub const HIGH: Self = Self { max_samples: 16, smoothing: 2, ..Self::EXACT };

    /// A third of the resolution, and at most 2 samples, smoothed to look like 18.
    pub const LOW: Self = Self { resolution: 1.0 / 3.0, max_samples: 2, smoothing: 3, bins: None };

    /// Says which value is out of range.
    pub(crate) fn check(&self) -> Result<(), String> {
        let counts = [
            ("max_samples", self.max_samples, 1..=limits::LIGHT_SAMPLES),
            ("smoothing", self.smoothing, 1..=4),
            ("bins", self.bins.unwrap_or(4), 4..=4096),
        ];
        if !(0.05..=1.0).contains(&self.resolution) {
            return Err(format!("`resolution` {} is not from 0.05 to 1", self.resolution));
        }
        counts.iter().find(|(_, count, allowed)| !allowed.contains(count)).map_or(
            Ok(()),
            |(name, count, allowed)| {
                Err(format!(
                    "`{name}` {count} is not from {} to {}",
                    allowed.start(),
                    allowed.end()
                ))
            },
        )
    }
}

impl Default for LightQuality {
    fn default() -> Self {
        Self::EXACT
    }
}
