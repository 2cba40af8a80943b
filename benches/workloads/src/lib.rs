//! The benchmark scenes as plain data, and the timing that every engine shares.
//!
//! It knows no engine. Each one builds its own scene from a [`SceneSpec`], follows the plan's [`Script`]
//! in its own idiom, and is timed as a [`worker`] process.
//!
//! ```
//! let battle = hitofude_workloads::find("battle").unwrap();
//! assert_eq!((battle.generate)().nodes.len(), 2000);
//! ```

mod atlas;
mod geometry;
mod manual_scene;
mod scenes;
mod script;
mod spec;
pub mod worker;

pub use atlas::Atlas;
pub use geometry::{Point, SCREEN};
pub use manual_scene::{ManualScene, PlacedSprite, Quad};
pub use scenes::{EXTRAS, WORKLOADS, Workload, find};
pub use script::{Churn, Joint, Motion, Pan, Script, Sway};
pub use spec::{Appearance, NodeSpec, SceneSpec};
