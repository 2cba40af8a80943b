//! One thing that is slow, or that would be elsewhere.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use super::numbers::{grouped, milliseconds};

/// The most findings of one kind that are kept. Those that cost and those that are absorbed are
/// counted apart.
const MAX_OF_A_KIND: usize = 12;

/// What sort of waste a [`Finding`] is. It prints as its name in lower case, such as `empty-draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// A drawable has no quads.
    EmptyDraw,
    /// A drawable is shown but changes no pixel.
    InvisibleSprite,
    /// A render texture or an sRGB target takes a pass of its own.
    ExtraPass,
    /// Equal materials are in separate draws.
    RedundantState,
    /// An image is mostly clear.
    TransparentArea,
    /// Many nodes have nothing to draw.
    LayoutNodes,
    /// Many drawables are out of view.
    Offscreen,
    /// A material or a blending splits the draw.
    BatchBreak,
    /// Many layers are drawn on the same pixels.
    Overdraw,
    /// A [layer](crate::Node::with_layer) or a backdrop is drawn again in every frame.
    RedrawnLayer,
    /// A layer makes no difference to the picture, and saves no work.
    NeedlessLayer,
    /// Much text is laid out and written.
    TextLayout,
    /// Many glyphs are rasterised.
    NewGlyphs,
    /// Large or many images are packed and sent.
    ImageUpload,
    /// Many nodes are put in order again.
    Sorting,
    /// A large subtree is built again.
    RebuiltSubtree,
    /// Many nodes are added or removed.
    NodeChurn,
    /// Many shadow maps are built.
    ShadowMaps,
    /// Many skeletons need a pose of their own.
    SkeletonPoses,
    /// Many blocks of tiles are built.
    TileBlocks,
    /// A pipeline is compiled in the middle of play.
    Pipelines,
    /// Finding or picking nodes takes long.
    Search,
    /// Nothing is wasted, but there is a lot to do.
    Workload,
}

/// What a [`Finding`]'s cost counts. It prints as a plural, such as `draw calls`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// Nodes of the tree.
    Nodes,
    /// Quads.
    Quads,
    /// Pixels of the target, once for each quad that covers them.
    Pixels,
    /// Draw calls.
    DrawCalls,
    /// Render passes.
    Passes,
    /// The CPU's time in one frame. JSON and text give it in milliseconds.
    Microseconds,
}

/// One cause of waste in one subtree. It prints as a paragraph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort it is.
    pub kind: FindingKind,
    /// The [path](crate::NodeRef::path) of the deepest node that holds the whole cause. In another
    /// scene, such as a render texture's, it follows that scene's name and a colon.
    pub node: String,
    /// The paths of up to three of the costliest nodes below that one.
    pub examples: Vec<String>,
    /// How many of `unit` it takes in this frame, or would take if it were not `absorbed`.
    pub cost: u64,
    /// What `cost` counts.
    pub unit: Unit,
    /// The time that it takes in one frame, where that was measured. For pixels it is their share of the GPU's time.
    pub time: Option<Duration>,
    /// The engine already avoids this cost, so mending it would make no frame faster.
    pub absorbed: bool,
    /// What was found. The wording may change.
    pub message: String,
    /// What to do, or why nothing needs doing. The wording may change.
    pub remedy: String,
}

impl Finding {
    /// Sorts them, and keeps only the costliest few of each kind, so that no kind crowds out another.
    pub(crate) fn rank(findings: &mut Vec<Self>) {
        findings.sort_by(Self::by_rank);
        let mut counts = HashMap::new();
        findings.retain(|it| {
            *counts.entry((it.kind, it.absorbed)).and_modify(|count| *count += 1).or_insert(1)
                <= MAX_OF_A_KIND
        });
    }

    /// The longest time first, then what was not timed, and whatever is absorbed after all that is not.
    pub(super) fn by_rank(a: &Self, b: &Self) -> Ordering {
        a.absorbed.cmp(&b.absorbed).then(b.time.cmp(&a.time)).then(b.weight().cmp(&a.weight()))
    }

    /// The same without the times, which differ between frames where the cost does not.
    pub(super) fn by_cost(a: &Self, b: &Self) -> Ordering {
        a.absorbed.cmp(&b.absorbed).then(b.weight().cmp(&a.weight()))
    }

    /// The cost in pixels, at rates that are only a convention.
    fn weight(&self) -> u64 {
        self.cost.saturating_mul(match self.unit {
            Unit::Pixels => 1,
            Unit::Nodes | Unit::Quads => 50,
            Unit::Microseconds => 10_000,
            Unit::DrawCalls => 20_000,
            Unit::Passes => 200_000,
        })
    }

    /// Such as `1 draw call` or `1.250 ms`.
    pub(crate) fn price(&self) -> String {
        match (self.unit, self.time.map(milliseconds)) {
            (Unit::Microseconds, Some(time)) => format!("{time} ms"),
            (unit, Some(time)) => format!("{}, about {time} ms on the GPU", unit.count(self.cost)),
            (unit, None) => unit.count(self.cost),
        }
    }
}

impl Unit {
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Nodes => ["node", "nodes"],
            Self::Quads => ["quad", "quads"],
            Self::Pixels => ["pixel", "pixels"],
            Self::DrawCalls => ["draw call", "draw calls"],
            Self::Passes => ["pass", "passes"],
            Self::Microseconds => ["microsecond", "microseconds"],
        }
    }

    pub(super) fn count(self, number: u64) -> String {
        format!("{} {}", grouped(number), self.words()[usize::from(number != 1)])
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words()[1])
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::EmptyDraw => "empty-draw",
            Self::InvisibleSprite => "invisible-sprite",
            Self::ExtraPass => "extra-pass",
            Self::RedundantState => "redundant-state",
            Self::TransparentArea => "transparent-area",
            Self::LayoutNodes => "layout-nodes",
            Self::Offscreen => "offscreen",
            Self::BatchBreak => "batch-break",
            Self::Overdraw => "overdraw",
            Self::RedrawnLayer => "redrawn-layer",
            Self::NeedlessLayer => "needless-layer",
            Self::TextLayout => "text-layout",
            Self::NewGlyphs => "new-glyphs",
            Self::ImageUpload => "image-upload",
            Self::Sorting => "sorting",
            Self::RebuiltSubtree => "rebuilt-subtree",
            Self::NodeChurn => "node-churn",
            Self::ShadowMaps => "shadow-maps",
            Self::SkeletonPoses => "skeleton-poses",
            Self::TileBlocks => "tile-blocks",
            Self::Pipelines => "pipelines",
            Self::Search => "search",
            Self::Workload => "workload",
        })
    }
}

/// The path of a node in another scene than the main one follows that scene's name.
pub(crate) fn path_in(scene: Option<&str>, path: &str) -> String {
    scene.map_or_else(|| path.to_owned(), |name| format!("{name}:{path}"))
}
