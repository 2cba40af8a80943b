//! The data behind images, materials, effects, lights and cameras.

use std::path::Path;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2, Vec4};

use crate::effect::EffectKind;
use crate::image::{self, Origin, Texel, TexelRows, WeakImage};
use crate::light::PolygonInfo;
use crate::material::MaterialProgram;
use crate::{Camera, Effect, Error, Image, Light, LightQuality, Material, Occluder, Picture, Rect};

/// An image's texels.
#[derive(Clone, Copy, Debug)]
pub struct ImageData<'a>(pub &'a Image);

impl<'a> ImageData<'a> {
    /// One texel. Everything outside the image is clear.
    #[inline]
    pub fn texel(self, at: UVec2) -> Texel {
        self.0.texel(at)
    }

    /// Lends out the texels that are in main memory.
    pub fn read<T>(self, read: impl FnOnce(TexelRows<'_>) -> T) -> T {
        self.0.read(read)
    }

    /// Calls `changed` with the start and the end of rectangles that cover every edit after version
    /// `known`, and returns the present version. A new image has version 0.
    pub fn changes_since(self, known: u64, changed: impl FnMut(UVec2, UVec2)) -> u64 {
        self.0.changes_since(known, changed)
    }

    /// The box around the texels that are not clear, with a margin of one. It is empty for a clear
    /// image.
    #[inline]
    pub fn trimmed(self) -> Rect {
        self.0.trimmed()
    }

    /// Its normal map and its emissive map.
    #[inline]
    pub fn maps(self) -> [Option<&'a Image>; 2] {
        [self.0.normal_map(), self.0.emissive_map()]
    }

    /// Whether its texels never change.
    #[inline]
    pub fn is_fixed(self) -> bool {
        self.0.current().is_fixed()
    }

    /// Whether a renderer provides its texels, so that it has none here.
    #[inline]
    pub fn is_on_gpu(self) -> bool {
        self.0.is_on_gpu()
    }

    /// Whether [`external_image`] made it.
    pub fn is_external(self) -> bool {
        self.is_on_gpu() && !matches!(self.0.origin(), Origin::RenderTexture)
    }

    /// A number that all its clones share. No other image has it while a
    /// [weak reference](Self::downgrade) to this one lives. It changes when the image is first reloaded.
    #[inline]
    pub fn address(self) -> usize {
        self.0.current().address()
    }

    /// A reference that tells when the image's last clone has been dropped.
    pub fn downgrade(self) -> WeakImage {
        self.0.current().downgrade()
    }
}

/// An image whose texels a renderer copies from a texture of the application's.
pub fn external_image(name: &str, size: UVec2) -> Result<Image, Error> {
    image::check_size(name, size)?;
    Ok(Image::on_gpu(name, Origin::Memory, size))
}

/// The error that refuses the image called `name`.
pub fn image_error(name: &str, cause: String) -> Error {
    Error::Image { name: name.to_owned(), cause }
}

/// A material as its shader sees it.
#[derive(Clone, Copy, Debug)]
pub struct MaterialData<'a>(pub &'a Material);

impl<'a> MaterialData<'a> {
    /// What its compiled shader depends on.
    pub fn program(self) -> &'a MaterialProgram {
        self.0.program()
    }

    /// The parameters' values in the order of their names, each padded with zeros.
    pub fn values(self) -> impl Iterator<Item = Vec4> {
        self.0.parameters().map(|(_, value)| value.to_vec4())
    }
}

/// An effect as a renderer reads it.
#[derive(Clone, Copy, Debug)]
pub struct EffectData<'a>(pub &'a Effect);

impl<'a> EffectData<'a> {
    /// What it does.
    pub fn kind(self) -> &'a EffectKind {
        self.0.kind()
    }

    /// Its parameters in the order of its constructor, each padded with zeros. Colours are premultiplied.
    pub fn values(self) -> [Vec4; 3] {
        self.0.values().map(|value| value.to_vec4())
    }

    /// Its one length that is limited to [`EFFECT_PIXELS`](crate::limits::EFFECT_PIXELS), or 0.
    pub fn length(self) -> f32 {
        let [first, second, _] = self.values();
        let length = match self.kind() {
            EffectKind::Blur | EffectKind::Outline | EffectKind::Pixelate => first.x,
            EffectKind::Shadow | EffectKind::Bloom => second.x,
            EffectKind::Displacement(_) => first.abs().max_element(),
            EffectKind::Material(material) => material.padding(),
            _ => 0.0,
        };
        length.max(0.0)
    }

    /// How many times its [`length`](Self::length) it spreads a picture by.
    pub fn spread(self) -> f32 {
        let blurs =
            matches!(self.kind(), EffectKind::Blur | EffectKind::Shadow | EffectKind::Bloom);
        if blurs { 3.0 } else { 1.0 }
    }

    /// How far it moves what it has spread.
    pub fn offset(self) -> Vec2 {
        let offset = self.values()[0].truncate().truncate();
        if matches!(self.kind(), EffectKind::Shadow) { offset } else { Vec2::ZERO }
    }

    /// The material that it runs, if it is of that kind.
    pub fn material(self) -> Option<&'a Material> {
        self.0.own_material()
    }

    /// The images that it reads.
    pub fn images(self) -> impl Iterator<Item = &'a Image> {
        self.0.images()
    }

    /// Whether all its numbers are.
    pub fn is_finite(self) -> bool {
        self.0.is_finite()
    }
}

/// The effects of `camera`, if it has any, in a form that is cheap to keep.
pub fn camera_effects(camera: &Camera) -> Option<Arc<[Effect]>> {
    camera.shared_effects().cloned()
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
