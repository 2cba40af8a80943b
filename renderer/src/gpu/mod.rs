//! The renderer's buffers, pipelines and passes on the GPU.

mod adapter;
mod light_pipelines;
mod materials;
mod passes;
mod pipelines;
mod readback;
mod render_textures;
mod scene_buffers;
mod shared;
mod timer;
mod upload;
mod view_buffers;

pub(crate) use adapter::open;
pub(crate) use light_pipelines::LightPipelines;
#[cfg(test)]
pub(crate) use passes::StoreJob;
pub(crate) use passes::{DiagramPass, Draw, LightPass, SrgbCopy, draw_pass};
pub(crate) use pipelines::Pipelines;
pub(crate) use readback::{read_texture, readable_texture};
pub(crate) use render_textures::{Redraw, RenderTextures};
pub(crate) use scene_buffers::SceneBuffers;
pub(crate) use timer::GpuTimer;
pub(crate) use upload::Uploader;
#[cfg(test)]
pub(crate) use upload::{
    HEADER_WORDS as PATCH_HEADER_WORDS, WORKGROUP_SIZE as PATCH_WORKGROUP_SIZE,
};
pub(crate) use view_buffers::{DrawInputs, ViewBuffers};
