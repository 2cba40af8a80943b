//! The scene graph of Hitofude: nodes, drawables, images, cameras and scene files.
//!
//! This crate knows nothing about wgpu or windows. Games use it through the `hitofude` crate,
//! which re-exports everything here.
//!
//! ```
//! use hitofude_scene::{Color, Node, Scene};
//!
//! let mut scene = Scene::new();
//! let ship = scene.add(scene.root(), Node::group().named("ship").at(100.0, 50.0));
//! let hull = scene.add(ship, Node::rect([40.0, 10.0], Color::WHITE).at(5.0, 0.0));
//! scene.node_mut(ship).set_scale([2.0, 2.0]);
//!
//! let origin = scene.node(hull).unwrap().local_to_world([0.0, 0.0]);
//! assert_eq!(origin.to_array(), [110.0, 50.0]);
//! ```

mod camera;
mod color;
mod disk;
mod drawable;
mod error;
mod file;
mod graph;
mod image;
pub mod limits;
mod rect;

pub use camera::{Camera, Culling};
pub use color::Color;
pub use drawable::{Blend, Drawable, Filter, Rectangle, Sprite};
pub use error::{Error, Warning};
pub use file::SceneFile;
pub use graph::{Node, NodeId, NodeMut, NodeRef, Scene};
pub use image::{Image, Picture};
pub use rect::Rect;

/// What the renderer reads. Not public API: it changes without notice.
#[doc(hidden)]
pub mod raw {
    pub use crate::graph::tables::{Flags, Head, Links, NodeIndex, Paint, Pose, Tables};
    pub use crate::image::packing::{GUTTER, LAYER_SIZE, MIP_LEVELS, Packer, Tile};

    /// The tables behind `scene`.
    pub fn tables(scene: &crate::Scene) -> &Tables {
        &scene.tables
    }

    /// The tables behind `scene`, for taking its recorded changes.
    pub fn tables_mut(scene: &mut crate::Scene) -> &mut Tables {
        &mut scene.tables
    }
}
