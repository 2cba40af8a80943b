//! What can be chosen about a window.

use glam::{UVec2, Vec2};
use hitofude_scene::{Camera, Picture};
use winit::keyboard::KeyCode;
use winit::window::CursorIcon;

use crate::target::Letterbox;

/// How the screen is fitted to a window of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// The screen keeps its size, and black bars fill the rest.
    #[default]
    Bars,
    /// The screen grows wider or taller until it fills the window. A camera that filled the screen grows with it,
    /// and so shows more around its centre.
    Expand,
    /// The screen is always the window's size in logical pixels, as a tool wants. A camera that filled the screen keeps the top left of its view.
    Resize,
}

/// What the pointer looks like over the window.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// Nothing.
    Hidden,
    /// One of the system's own.
    System(CursorIcon),
    /// A picture, and the pixel of it that points.
    Picture(Picture, UVec2),
}

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub title: String,
    pub design_size: UVec2,
    pub camera: Camera,
    pub updates_per_second: u32,
    pub vsync: bool,
    pub frame_cap: Option<u32>,
    pub fit: Fit,
    pub has_whole_scale: bool,
    pub is_fullscreen: bool,
    pub icon: Option<Picture>,
    pub interpolates: bool,
    pub reloads: bool,
    pub draws_on_change: bool,
    pub profiler_key: Option<KeyCode>,
}

impl Settings {
    /// The size of the screen in a window of `size` physical pixels.
    pub fn screen_size(&self, size: UVec2, scale_factor: f32) -> Vec2 {
        let design = self.design_size.as_vec2();
        match self.fit {
            Fit::Bars => design,
            Fit::Expand => {
                let scale = Letterbox::fit(design, size, self.has_whole_scale).scale;
                match self.has_whole_scale && scale >= 1.0 {
                    // Each side grows by whole pixels, so that pixel art stays on them.
                    true => {
                        design + ((size.as_vec2() - design * scale) / 2.0).floor() * 2.0 / scale
                    }
                    false => size.as_vec2() / scale,
                }
            }
            Fit::Resize if self.has_whole_scale => size.as_vec2() / scale_factor.round().max(1.0),
            Fit::Resize => size.as_vec2() / scale_factor,
        }
    }
}
