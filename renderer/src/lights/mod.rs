//! Lights and shadows, on the CPU. Nothing here knows wgpu.
//!
//! The [`LightScene`] knows where a scene's lights and occluders are in the world. Each camera has a
//! [`LightList`], which keeps a [`caster_map`] in the [`heap`] for each light that the camera sees, and
//! lists for each of its [`tiles`] the lights that reach it. The shader does the rest.

mod caster_map;
mod grid;
mod heap;
mod index;
mod layout;
mod list;
mod scene;
mod shared_map;
mod sweep;
mod tile_casters;
mod tiles;

#[cfg(test)]
pub(crate) use layout::TILE_SIZE;
pub(crate) use layout::{HEAP_WIDTH, Job, LightUniform};
pub(crate) use list::LightList;
pub(crate) use scene::LightScene;
pub(crate) use tiles::LightWindow;
