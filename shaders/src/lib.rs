//! The WGSL of the Hitofude renderer, as constants.
//!
//! This crate holds text and knows nothing about wgpu. It belongs to the `hitofude` crate of the
//! same version: bindings and layouts are not public API.
//!
//! ```
//! assert!(hitofude_shaders::QUADS.contains("@vertex"));
//! ```

/// Draws pages of quads: the one pipeline that every drawable goes through.
pub const QUADS: &str = concat!(
    include_str!("tables.wgsl"),
    include_str!("sampling.wgsl"),
    include_str!("clips.wgsl"),
    include_str!("quads.wgsl"),
    include_str!("diagrams.wgsl"),
    include_str!("srgb.wgsl")
);

/// Calls a custom material. It needs the material's own text beside it, and [`QUADS`] with
/// `hitofude_` before every name that it declares.
pub const MATERIAL: &str = include_str!("material.wgsl");

/// Prepares a render texture's picture for the texture array.
pub const STORE: &str = include_str!("store.wgsl");

/// Scatters one buffer of edits into the renderer's tables.
pub const PATCH: &str = include_str!("patch.wgsl");

/// Copies a finished picture to a target that can only be written as sRGB.
pub const COPY: &str =
    concat!(include_str!("cover.wgsl"), include_str!("copy.wgsl"), include_str!("srgb.wgsl"));

/// Colours each pixel by the number of layers that were counted on it.
pub const HEAT: &str = concat!(include_str!("cover.wgsl"), include_str!("heat.wgsl"));

/// Sums lights into the light buffer, testing each pixel's rays against the edges in their bins.
pub const LIGHT: &str = include_str!("light.wgsl");

/// Averages the squares of a light buffer whose texels tested different samples.
pub const SMOOTH: &str = concat!(include_str!("cover.wgsl"), include_str!("smooth.wgsl"));
