//! Tests that look inside the renderer. Those that need only the public API are in `tests/`.

mod compounds;
mod editor;
mod layer_edits;
mod layouts;
mod model;
mod painter;
mod random_edits;
mod skeletons;
mod software_gpu;
mod texts;
mod tile_edits;
mod translation;
mod wgpu_log;
