//! The renderer's buffers, pipelines and passes on the GPU.

mod adapter;
mod effect_pipelines;
mod features;
mod light_pipelines;
mod materials;
mod passes;
mod pipelines;
mod readback;
mod rehearsal;
mod render_textures;
mod scene_buffers;
mod scratch;
mod shared;
mod timer;
mod upload;
mod vertices;
mod view_buffers;
mod view_clips;
mod view_pictures;

pub(crate) use adapter::open;
pub(crate) use features::Features;
pub(crate) use light_pipelines::LightPipelines;
#[cfg(feature = "window")]
pub(crate) use materials::check as check_material;
#[cfg(test)]
pub(crate) use materials::compose as compose_material;
pub(crate) use passes::{ComputeQueue, DiagramPass, Draw, LightPass, SrgbCopy, draw_pass};
pub(crate) use pipelines::Pipelines;
#[cfg(feature = "window")]
pub(crate) use readback::Readback;
pub(crate) use readback::{read_texture, readable_texture};
pub(crate) use rehearsal::Rehearsal;
pub(crate) use render_textures::{Redraw, RenderTextures};
pub(crate) use scene_buffers::SceneBuffers;
pub(crate) use scratch::Scratch;
pub(crate) use shared::PICTURE_FORMAT;
pub(crate) use timer::GpuTimer;
pub(crate) use upload::Uploader;
#[cfg(test)]
pub(crate) use upload::{
    HEADER_WORDS as PATCH_HEADER_WORDS, WORKGROUP_SIZE as PATCH_WORKGROUP_SIZE,
};
#[cfg(test)]
pub(crate) use vertices::BINDING_QUADS;
pub(crate) use view_buffers::{DrawInputs, ViewBuffers};
pub(crate) use view_pictures::ViewPictures;
