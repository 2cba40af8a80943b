//! What a frame cost.

use std::fmt;
use std::ops::AddAssign;

use hitofude_scene::NodeId;

/// One more draw call than the scene would otherwise take, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    /// The node that caused it, which may belong to the scene of a render texture.
    pub node: NodeId,
    /// What about that node.
    pub reason: SplitReason,
}

/// Why a draw was [split](Split). It prints as `material`, `blend` or `render-texture`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitReason {
    /// The node's material differs from its neighbour's in paint order.
    Material,
    /// The node multiplies or screens and its neighbour does not, or the other way round.
    Blend,
    /// The node shows a render texture that had to be drawn again, in a pass of its own.
    /// If no node shows it, this names the root.
    RenderTexture,
}

impl fmt::Display for SplitReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Material => "material",
            Self::Blend => "blend",
            Self::RenderTexture => "render-texture",
        })
    }
}

/// The counters of one frame, each taken where the work happens.
///
/// Add them with `+=` to total several cameras or scenes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls: 1, or 0 if nothing is in view, unless something [splits](Split) the draw or the
    /// target has an sRGB format.
    pub draw_calls: u64,
    /// Render passes begun by the renderer: 0 inside the application's own pass.
    pub render_passes: u64,
    /// Nodes whose transform, drawable or order was read. An idle frame reads none.
    pub nodes_visited: u64,
    /// Quads sent to the rasteriser.
    pub quads_drawn: u64,
    /// Quads left out because they are off screen.
    pub quads_culled: u64,
    /// Quads whose vertices were sent to the GPU.
    pub quads_uploaded: u64,
    /// Palette entries sent to the GPU, whole or only their translation.
    pub matrices_uploaded: u64,
    /// Bytes sent to the GPU, texels included.
    pub bytes_uploaded: u64,
    /// Calls that wrote to a GPU buffer or texture.
    pub writes: u64,
}

impl AddAssign for FrameStats {
    fn add_assign(&mut self, other: Self) {
        *self = Self {
            draw_calls: self.draw_calls + other.draw_calls,
            render_passes: self.render_passes + other.render_passes,
            nodes_visited: self.nodes_visited + other.nodes_visited,
            quads_drawn: self.quads_drawn + other.quads_drawn,
            quads_culled: self.quads_culled + other.quads_culled,
            quads_uploaded: self.quads_uploaded + other.quads_uploaded,
            matrices_uploaded: self.matrices_uploaded + other.matrices_uploaded,
            bytes_uploaded: self.bytes_uploaded + other.bytes_uploaded,
            writes: self.writes + other.writes,
        };
    }
}
