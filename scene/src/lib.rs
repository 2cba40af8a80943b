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

mod armature;
mod atlas;
mod blend;
mod color;
mod debug_draw;
mod disk;
mod drawable;
mod editable_image;
mod effect;
mod error;
mod file;
mod files;
mod frame_list;
mod graph;
mod image;
mod light;
pub mod limits;
mod loop_timing;
mod map_file;
mod material;
mod memory;
pub mod motion;
mod particles;
mod prefetch;
mod primitive;
mod reader;
mod rect;
mod reload;
mod scene;
mod shape;
mod shape_row;
mod skeleton;
mod sortable;
mod storage;
mod text;
mod tile_map;

pub use armature::Armature;
pub use atlas::Atlas;
pub use blend::Blend;
pub use color::Color;
pub use debug_draw::DebugDraw;
pub use drawable::{Drawable, FillDirection, Mesh, NineSlice, Rectangle, Rope, Sprite};
pub use editable_image::EditableImage;
pub use effect::Effect;
pub use error::{Error, Warning};
pub use file::SceneFile;
pub use files::Files;
pub use graph::{Node, NodeId, NodeMut};
pub use image::{Image, Picture};
pub use light::{Light, LightQuality, LightShape, Occluder};
pub use map_file::{MapObject, MapShape, MapTile, TileMap};
pub use material::{Material, Parameter};
#[doc(hidden)]
pub use memory::capacity_in_bytes;
pub use particles::{Burst, Emitter, Orbit, Particles, Spread};
pub use primitive::{Filter, Vertex};
pub use rect::Rect;
pub use scene::{Camera, Culling, NodeRef, RenderTexture, Scene};
pub use shape::{Cap, Gradient, Join, Paint, Shape, Stroke};
pub use skeleton::Skeleton;
pub use text::{Align, Font, GlyphEffect, Markup, Span, Text, TextStyle, VerticalAlign};
pub use tile_map::{MapValue, Tile, TileGrid, TileLayer, Tileset};

#[doc(hidden)]
pub mod sync;
