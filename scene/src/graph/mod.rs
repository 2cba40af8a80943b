//! The node store: the tree as flat arrays, and the edits that keep them consistent.
//!
//! Nothing here recurses, so a tree may be any depth.

mod bounds;
mod content;
mod edit;
mod edit_timer;
mod extras;
mod flags;
mod flipbooks;
mod hierarchy;
mod ids;
mod interpolation;
mod ledger;
mod lifecycle;
mod lighting;
mod mesh_edits;
mod node;
mod parallax;
mod parameters;
mod paths;
mod pick;
mod probe;
mod skeleton_edits;
mod sort_key;
mod store;
mod strides;
mod text_edits;
mod tile_edits;
mod timed_edits;
mod transform;
mod trig;
mod validate;

pub use edit::NodeMut;
pub use extras::{DEFAULT_CAMERA_MASK, Extras};
pub use flags::{Dirty, NodeFlags};
pub use flipbooks::Flipbook;
pub use ids::{NodeId, NodeIndex};
pub use ledger::{Account, Activity, Ledger};
pub use node::Node;
pub(crate) use parameters::Owner;
pub use paths::SiblingList;
pub(crate) use probe::{Polygon, Probe};
pub use sort_key::SortKey;
pub use store::NodeHeader;
pub(crate) use store::NodeStore;
pub(crate) use strides::{Placement, Stride};
pub use transform::LinearTransform;
