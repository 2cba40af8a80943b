//! The public face of a scene: [`Scene`] with a file for each group of its methods, the view of
//! one node, and cameras.

// The API reference shows the groups of methods in this order.
mod state;

mod nodes;

mod camera;
mod clips;
mod copy;
mod images;
mod interpolation;
mod motion;
mod node_ref;
mod picking;
mod render_textures;
mod tile_maps;

pub use camera::{Camera, Culling};
pub use node_ref::NodeRef;
pub use state::{RenderTexture, Scene};
