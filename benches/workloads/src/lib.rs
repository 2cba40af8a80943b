//! The benchmark scenes as plain data, and the timing that every engine shares.
//!
//! It knows no engine. Each one builds its own scene from a [`Plan`], follows the plan's [`Script`]
//! in its own idiom, and is timed as a [`worker`] process.
//!
//! ```
//! let battle = hitofude_workloads::find("battle").unwrap();
//! assert_eq!((battle.plan)().nodes.len(), 2000);
//! ```

mod atlas;
mod by_hand;
mod plan;
mod scenes;
mod script;
pub mod worker;

pub use atlas::Atlas;
pub use by_hand::{HandScene, Placed, Quad};
pub use plan::{Look, Plan, PlannedNode, Point, SCREEN};
pub use scenes::{EXTRAS, WORKLOADS, Workload, find};
pub use script::{Churn, Joint, Motion, Pan, Script, Sway};
