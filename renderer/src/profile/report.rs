//! All that is known of one frame.

use hitofude_scene::Image;

use super::causes::Cause;
use super::finding::path_in;
use super::{Cost, Finding, Unit};
use crate::atlas::AtlasUse;
use crate::timing::Timings;
use crate::{FrameStats, SplitReason};

/// What one frame cost and why, from [`Renderer::profile`](crate::Renderer::profile). It prints as
/// text for a person to read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The adapter's name and backend.
    pub adapter: String,
    /// The shader that drew the scene, as `hitofude-benches --shader-stats` names it: `sprites`, which
    /// is the cheapest, or `general` or `looks` with the features that are on. It is empty if nothing was drawn.
    pub shader: String,
    /// The frame's counters.
    pub stats: FrameStats,
    /// How the scene's nodes are kept.
    pub nodes: NodeCounts,
    /// How full the renderer's texture array is.
    pub atlas: AtlasUse,
    /// The frame's times.
    pub timings: Timings,
    /// The pixels that the scene's quads cover, over the pixels of the viewport.
    pub overdraw: f64,
    /// Every draw call, in order.
    pub draws: Vec<DrawCall>,
    /// Every layer and backdrop that the frame showed or drew, and last the camera's own picture if it has effects.
    pub layers: Vec<LayerCost>,
    /// The memory of the textures that hold this camera's pictures, and of those that all cameras make them in.
    pub layer_bytes: u64,
    /// The costliest first, and the absorbed last. A clean scene has none.
    pub findings: Vec<Finding>,
    /// What the engine's time on the CPU went into, with the costliest first.
    pub costs: Vec<Cost>,
    /// The memory of the scene and of the whole renderer, with the largest owner first.
    pub memory: Vec<MemoryUse>,
    /// The pixels that the quads of all its passes cover.
    pub(crate) shaded_pixels: f64,
}

/// The memory of one owner. Only large arrays and textures are counted, and none of the driver's own memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// Such as `nodes`, `glyphs` or `image sky.png`. The names may change.
    pub owner: String,
    /// In main memory.
    pub cpu_bytes: u64,
    /// In buffers and textures.
    pub gpu_bytes: u64,
}

/// How a scene's nodes are kept. Those of its render textures are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeCounts {
    /// All of them.
    pub total: u64,
    /// Never visited, since the subtree-drawable flag says that nothing there shows.
    pub skipped_by_flag: u64,
    /// Shown, and never multiplied, since their transform is the identity.
    pub skipped_as_identity: u64,
    /// With a matrix of their own on the GPU. The rest are baked into an ancestor's.
    pub with_matrix: u64,
}

/// One draw call of a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCall {
    /// The path of the first node that it draws; the root's if it draws none.
    pub node: String,
    /// Why it is not part of the call before; `None` for the first.
    pub split: Option<SplitReason>,
    /// The quads that it draws.
    pub quads: u64,
}

/// What the picture of a layer, a backdrop or a camera cost in a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerCost {
    /// The path of its node; the root's for a camera.
    pub node: String,
    /// `layer`, `backdrop` or `camera`.
    pub kind: &'static str,
    /// The passes that it took part in, which others may have shared. It is 0 if it was only shown again.
    pub passes: u64,
    /// The pixels that it filled in them.
    pub pixels: u64,
    /// The pixels that are kept of it.
    pub kept_pixels: u64,
}

impl Report {
    /// The memory of all owners, on the CPU and on the GPU.
    pub(crate) fn total_memory(&self) -> [u64; 2] {
        self.memory.iter().fold([0; 2], |[cpu, gpu], it| [cpu + it.cpu_bytes, gpu + it.gpu_bytes])
    }

    /// Adds the frame's times and the findings that follow from them, and ranks all findings.
    pub(crate) fn timed(mut self, timings: Timings, costs: &[Cost]) -> Self {
        let shading = timings.gpu().zip(timings.gpu_lights()).map(|(all, lights)| all - lights);
        let pixels = (self.shaded_pixels + self.stats.layer_pixels as f64).max(1.0);
        for finding in self.findings.iter_mut().filter(|it| it.unit == Unit::Pixels && !it.absorbed)
        {
            finding.time = shading.map(|it| it.mul_f64((finding.cost as f64 / pixels).min(1.0)));
        }
        self.findings.extend(costs.iter().filter_map(Cost::finding));
        Finding::rank(&mut self.findings);
        Self { timings, costs: costs.to_vec(), ..self }
    }

    /// Appends the draws and findings of a later pass. Their paths get `name` as a prefix.
    pub(crate) fn append(&mut self, mut later: Self, name: Option<&str>, reason: SplitReason) {
        let findings = later.findings.iter_mut();
        let paths = findings.flat_map(|it| it.examples.iter_mut().chain([&mut it.node]));
        let paths = paths.chain(later.layers.iter_mut().map(|layer| &mut layer.node));
        for path in paths.chain(later.draws.iter_mut().map(|draw| &mut draw.node)) {
            *path = path_in(name, path);
        }
        if let Some(first) = later.draws.first_mut().filter(|_| !self.draws.is_empty()) {
            first.split = Some(reason);
        }
        self.draws.append(&mut later.draws);
        self.layers.append(&mut later.layers);
        self.layer_bytes += later.layer_bytes;
        self.shaded_pixels += later.shaded_pixels;
        self.findings.append(&mut later.findings);
    }

    /// Adds the finding for the render texture `image`, which `node` shows.
    pub(crate) fn add_texture_pass(&mut self, node: String, image: &Image, redrawn: bool) {
        let name = image.name().to_owned();
        self.findings.push(Cause::TexturePass { name, redrawn }.finding(node, 1, 1));
    }

    pub(crate) fn add_srgb_copy(&mut self, root: String) {
        self.add_last_pass(root, SplitReason::SrgbTarget, Cause::SrgbTarget);
    }

    pub(crate) fn add_enlargement(&mut self, root: String) {
        self.add_last_pass(root, SplitReason::LowResolution, Cause::LowResolution);
    }

    fn add_last_pass(&mut self, root: String, reason: SplitReason, cause: Cause) {
        let split = Some(reason).filter(|_| !self.draws.is_empty());
        self.draws.push(DrawCall { node: root.clone(), split, quads: 0 });
        self.findings.push(cause.finding(root, 1, 1));
    }

    /// Every count of the frame, with its key in JSON.
    pub(crate) fn counts(&self) -> Vec<(&'static str, u64)> {
        let mut counts = self.stats.named();
        let visited = counts.iter().position(|(key, _)| *key == "nodes_visited").unwrap_or(0);
        let nodes = [
            ("nodes_skipped_by_flag", self.nodes.skipped_by_flag),
            ("nodes_skipped_as_identity", self.nodes.skipped_as_identity),
            ("nodes_with_matrix", self.nodes.with_matrix),
        ];
        counts.splice(visited + 1..visited + 1, nodes);
        counts
    }
}
