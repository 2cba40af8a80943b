//! The data behind images, materials, lights and cameras.

use std::path::Path;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2, Vec4};

use crate::image::{Origin, Texel};
use crate::light::PolygonInfo;
use crate::{Camera, Error, Image, Light, LightQuality, Material, Occluder, Picture, Rect};

/// An image's texels.
#[derive(Clone, Copy, Debug)]
pub struct ImageData<'a>(pub &'a Image);

impl ImageData<'_> {
    /// One texel. Everything outside the image is clear.
    #[inline]
    pub fn texel(self, at: UVec2) -> Texel {
        self.0.texel(at)
    }

    /// The only texels that can affect a picture, at any mip level. It is empty for a clear image.
    #[inline]
    pub fn trimmed(self) -> Rect {
        self.0.trimmed()
    }

    /// Whether a renderer draws its texels, so that it has none here.
    #[inline]
    pub fn is_render_texture(self) -> bool {
        matches!(self.0.origin(), Origin::RenderTexture)
    }

    /// An even number that all its clones share. No other image has it while a
    /// [weak reference](Self::downgrade) to this one lives.
    #[inline]
    pub fn address(self) -> usize {
        self.0.address()
    }

    /// A reference that tells when the image's last clone has been dropped.
    pub fn downgrade(self) -> Weak<dyn Send + Sync> {
        self.0.downgrade()
    }
}

/// A material as its shader sees it.
#[derive(Clone, Copy, Debug)]
pub struct MaterialData<'a>(pub &'a Material);

impl MaterialData<'_> {
    /// Whether the shader may read the scene's time.
    pub fn reads_time(self) -> bool {
        self.0.reads_time()
    }

    /// The parameters' values in the order of their names, each padded with zeros.
    pub fn values(self) -> impl Iterator<Item = Vec4> {
        self.0.parameters().map(|(_, value)| value.to_vec4())
    }
}

/// A light's sample points, in its node's space.
#[derive(Clone, Copy, Debug)]
pub struct LightData<'a>(pub &'a Light);

impl LightData<'_> {
    /// Fails with the reason if the light cannot be drawn.
    pub fn check(self) -> Result<(), String> {
        self.0.check()
    }

    /// Fails with the reason if a camera cannot draw lights at `quality`.
    pub fn check_quality(quality: &LightQuality) -> Result<(), String> {
        quality.check()
    }

    /// A box around every sample that the light may have.
    pub fn sample_bounds(self) -> Rect {
        self.0.shape.bounds()
    }

    /// Appends `count` samples that cover the light's shape evenly. Every nth of them does too.
    pub fn spread_samples(self, count: usize, samples: &mut Vec<Vec2>) {
        self.0.shape.spread(count, samples);
    }
}

impl From<&Occluder> for PolygonInfo {
    fn from(occluder: &Occluder) -> Self {
        occluder.info
    }
}

/// Tells `camera` from every other, its clones included, and tells when it has been dropped.
pub fn camera_identity(camera: &Camera) -> Weak<()> {
    Arc::downgrade(camera.identity())
}

/// Replaces the file at `path`, or leaves it as it was. The profiler saves its reports with this.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    crate::disk::write(path, bytes)
}

/// The bytes of a PNG file. `path` appears in the message of a failure.
pub fn encode_png(picture: &Picture, path: &Path) -> Result<Vec<u8>, Error> {
    picture.png(path)
}
