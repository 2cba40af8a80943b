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

/// Why a draw was [split](Split). It prints as its name in lower case, such as `render-texture`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitReason {
    /// The node's material has another shader than its neighbour's in paint order.
    Material,
    /// The node multiplies or screens and its neighbour does not, or the other way round. That splits the draw
    /// only on a device without dual-source blending.
    Blend,
    /// The node shows a render texture that had to be drawn again, in a pass of its own.
    /// If no node shows it, this names the root.
    RenderTexture,
    /// The picture is copied to a target that has an sRGB format. Only a [report](crate::profile::Report) lists this.
    SrgbTarget,
    /// A window has another camera. Only a [report](crate::profile::Report) lists this.
    Camera,
    /// The picture of a [low-resolution](crate::Camera::low_resolution) camera is enlarged. This names the root.
    LowResolution,
}

impl fmt::Display for SplitReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Material => "material",
            Self::Blend => "blend",
            Self::RenderTexture => "render-texture",
            Self::SrgbTarget => "srgb-target",
            Self::Camera => "camera",
            Self::LowResolution => "low-resolution",
        })
    }
}

/// Declares the counters, so that a new one is summed and reported like the rest.
macro_rules! counters {
    ($($(#[$doc:meta])+ $name:ident,)+) => {
        /// The counters of one frame, each taken where the work happens.
        ///
        /// Add them with `+=` to total several cameras or scenes.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct FrameStats {
            $($(#[$doc])+ pub $name: u64,)+
        }

        impl FrameStats {
            /// Each counter after its field's name.
            pub(crate) fn named(&self) -> Vec<(&'static str, u64)> {
                vec![$((stringify!($name), self.$name)),+]
            }
        }

        impl AddAssign for FrameStats {
            fn add_assign(&mut self, other: Self) {
                $(self.$name += other.$name;)+
            }
        }
    };
}

counters! {
    /// Draw calls: 1, or 0 if nothing is in view, unless something [splits](Split) the draw or the
    /// target has an sRGB format.
    draw_calls,
    /// Render passes begun by the renderer: 0 inside the application's own pass.
    render_passes,
    /// Pipelines, bind groups, buffers, viewports and scissors that were set in those passes.
    state_changes,
    /// Nodes whose transform, drawable or order was read. An idle frame reads none.
    nodes_visited,
    /// Quads sent to the rasteriser.
    quads_drawn,
    /// Quads left out because they are off screen.
    quads_culled,
    /// Quads whose vertices were sent to the GPU.
    quads_uploaded,
    /// Palette entries sent to the GPU, whole or only their translation.
    matrices_uploaded,
    /// Skeletons whose bones were worked out and sent. One that shares its pose with a crowd does not count.
    skeletons_posed,
    /// Blocks of up to 64 cells, and pieces of overviews, that got quads because they came into view.
    tile_blocks_built,
    /// Bytes sent to the GPU, texels included.
    bytes_uploaded,
    /// Calls that wrote to a GPU buffer or texture.
    writes,
    /// Lights in view.
    lights_drawn,
    /// Lights whose shadow maps were built again, because they or an occluder near them changed.
    light_maps_built,
    /// Passes, of one draw call each, that made the light buffer. They are in no other count of
    /// passes, calls or states. If neither the camera nor anything near a light changed, there is none.
    light_passes,
    /// Pictures of layers, of backdrops and of the camera that had to be drawn, and not only shown again.
    layers_drawn,
    /// Passes that drew those pictures and their effects. Like the next two, they are in no other count.
    layer_passes,
    /// Draw calls in those passes.
    layer_draw_calls,
    /// Pixels that those passes filled.
    layer_pixels,
    /// Pipelines that had to be compiled, each of which can stall the frame. A
    /// [warm-up](crate::Renderer::warm_up) makes them ahead of time.
    pipelines_made,
    /// Pictures of glyphs and their outlines that were made, because text was new or changed its size.
    glyphs_rasterised,
}
