//! The profiler: what a frame cost, which node is to blame, and what to do about it.
//!
//! [`Renderer::profile`](crate::Renderer::profile) gives a [`Report`] on one frame, and a
//! [`Recording`] gathers a run of them. In a window, F3 shows the same. `docs/profiling.md` is the manual.
//!
//! ```
//! use hitofude::profile::FindingKind;
//! use hitofude::{Camera, Color, Node, Renderer, Scene, Target};
//!
//! let mut scene = Scene::new();
//! let fog = scene.add(scene.root(), Node::group().named("fog").at(32.0, 32.0));
//! for _ in 0..20 {
//!     scene.add(fog, Node::rect([64.0, 64.0], Color::WHITE).with_opacity(0.1));
//! }
//!
//! let mut renderer = Renderer::headless()?;
//! let view = renderer.create_texture([64, 64])?.create_view(&Default::default());
//! let report = renderer.profile(&mut scene, &Camera::new([64.0, 64.0]), &Target::new(&view))?;
//! assert_eq!(report.stats.draw_calls, 1);
//! assert_eq!(report.findings[0].kind, FindingKind::Overdraw);
//! assert_eq!(report.findings[0].node, "/0/fog");
//! # Ok::<(), hitofude::RenderError>(())
//! ```

mod activities;
mod analysis;
mod causes;
mod contribution;
mod cost;
mod cost_book;
mod finding;
mod html;
mod json;
mod numbers;
mod recording;
mod report;
mod text;
#[cfg(feature = "trace")]
mod trace;
mod worst_frames;

pub(crate) use analysis::DrawnScene;
pub use contribution::Contribution;
#[cfg(feature = "window")]
pub(crate) use contribution::describe;
pub use cost::Cost;
pub(crate) use cost_book::CostBook;
#[cfg(feature = "window")]
pub(crate) use finding::path_in;
pub use finding::{Finding, FindingKind, Unit};
#[cfg(all(feature = "window", feature = "text"))]
pub(crate) use numbers::{byte_size, grouped, milliseconds};
pub use recording::Recording;
pub use report::{DrawCall, LayerCost, MemoryUse, NodeCounts, Report};
#[cfg(feature = "trace")]
pub use trace::Trace;
pub use worst_frames::SlowFrame;
#[cfg(feature = "window")]
pub(crate) use worst_frames::WorstFrames;

pub use crate::atlas::AtlasUse;
pub use crate::diagram::Diagram;
pub use crate::timing::{Phase, Timings};
