//! A 2D renderer on wgpu. Build the node tree that suits the artist: it is drawn in one call, and
//! a frame costs what changed in it.
//!
//! Edit a [`Scene`], look at it through a [`Camera`], and draw it with a [`Renderer`]: into a
//! texture, a [`Picture`] or your own render pass. The `window` module, a default feature, does
//! that in a window. The renderer knows nothing about any game, and has no global state.
//!
//! ```
//! use hitofude::{Camera, Color, Node, Renderer, Scene};
//!
//! let mut scene = Scene::new();
//! let red = Color::rgb(255, 0, 0);
//! scene.add(scene.root(), Node::rect([20.0, 20.0], red).at(32.0, 32.0));
//!
//! let mut renderer = Renderer::headless()?;
//! let (picture, stats) = renderer.capture(&mut scene, &Camera::new([64.0, 64.0]), [64, 64])?;
//! assert_eq!(picture.pixel(32, 32), Some(red));
//! assert_eq!(stats.draw_calls, 1);
//! # Ok::<(), hitofude::RenderError>(())
//! ```
//!
//! Units are pixels, with the origin at the top left and y down. Angles are clockwise radians.
//! Colours are sRGB, and are blended as sRGB, as art tools do: 50% white over black is 128.

mod atlas;
mod bounds;
mod camera;
mod charges;
mod cull;
mod device;
mod diagnostics;
mod diagram;
mod dirty_table;
mod error;
mod frame;
mod gpu;
mod layers;
mod layout;
mod lights;
mod polygon;
pub mod profile;
mod renderer;
mod retained;
mod scene_state;
mod stats;
mod target;
mod texture_table;
mod timing;
mod view;
#[cfg(feature = "window")]
pub mod window;

#[cfg(test)]
mod tests;

pub use error::RenderError;
pub use glam::{self, IVec2, UVec2, Vec2, Vec4};
#[doc(inline)]
pub use hitofude_scene::{
    Align, Armature, Atlas, Blend, Burst, Camera, Cap, Color, Culling, DebugDraw, Drawable,
    EditableImage, Effect, Emitter, Error, Files, FillDirection, Filter, Font, GlyphEffect,
    Gradient, Image, Join, Light, LightQuality, LightShape, MapObject, MapShape, MapTile, MapValue,
    Markup, Material, Mesh, NineSlice, Node, NodeId, NodeMut, NodeRef, Occluder, Orbit, Paint,
    Parameter, Particles, Picture, Rect, Rectangle, RenderTexture, Rope, Scene, SceneFile, Shape,
    Skeleton, Span, Spread, Sprite, Stroke, Text, TextStyle, Tile, TileGrid, TileLayer, TileMap,
    Tileset, Vertex, VerticalAlign, Warning, limits, motion,
};
pub use renderer::{Progress, Renderer};
pub use stats::{FrameStats, Split, SplitReason};
pub use target::{PassInfo, Target};
pub use view::View;
pub use wgpu;
#[cfg(feature = "window")]
pub use winit;
