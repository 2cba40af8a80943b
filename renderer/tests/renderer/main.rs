//! The renderer through its public API. Costs are counted on wgpu's noop device. Pictures are drawn
//! on a real adapter, and fail if there is none.

mod animation_pictures;
mod camera_pictures;
mod canvas;
mod clip_pictures;
mod content_costs;
mod costs;
mod debug_pictures;
mod findings;
mod image_costs;
mod image_pictures;
mod light_costs;
mod light_pictures;
mod look_costs;
mod look_pictures;
mod map_pictures;
mod material_pictures;
mod meter;
mod motion_costs;
mod multi_camera_pictures;
mod order_pictures;
mod particle_pictures;
mod pattern_pictures;
mod pipelines;
mod pixel_art_pictures;
mod profile_pictures;
mod sampling_pictures;
mod shadow_pictures;
mod shape_pictures;
mod smooth_pictures;
mod split_pictures;
mod sprite_pictures;
mod target_pictures;
mod text_costs;
mod text_pictures;
