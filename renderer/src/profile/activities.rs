//! What the profiler says about each activity of the engine.

use hitofude_scene::sync::Activity;

use super::FindingKind as Kind;

/// The remedy where the engine does no more than it is asked to.
const WORKLOAD: &str = "Nothing is wasted: this is just a lot of work.";

pub(super) struct Wording {
    pub kind: Kind,
    /// The amount from which it gets a finding. Each takes about a fifth of a millisecond on a desktop.
    pub much: u64,
    /// What follows an amount of one, and any other.
    pub done: [&'static str; 2],
    pub advice: &'static str,
}

impl Wording {
    pub fn remedy(&self) -> String {
        match self.kind {
            Kind::Workload => format!("{WORKLOAD} {}", self.advice).trim_end().to_owned(),
            _ => self.advice.to_owned(),
        }
    }
}

#[rustfmt::skip]
pub(super) fn wording(activity: Activity) -> Wording {
    let (kind, much, done, advice) = match activity {
        Activity::Moves => (Kind::Workload, 20_000, ["node moved or faded", "nodes moved or faded"],
            "If they move together, move one parent in their place."),
        Activity::Actions => (Kind::Workload, 5_000, ["action ran", "actions ran"],
            "If they move together, run one action on a parent."),
        Activity::Timelines => (Kind::Workload, 5_000, ["track of a timeline played", "tracks of timelines played"], ""),
        Activity::Clips => (Kind::Workload, 2_000, ["node played clips", "nodes played clips"], ""),
        Activity::Particles => (Kind::Workload, 1_000, ["emitter or trail advanced", "emitters and trails advanced"], ""),
        Activity::Swaps => (Kind::Workload, 10_000, ["sprite changed its image", "sprites changed their images"],
            "If they go through frames in a loop, `loop_animation` plays that on the GPU."),
        Activity::Redraws => (Kind::Workload, 2_000, ["drawable was changed and written again", "drawables were changed and written again"],
            "A change of a node's scale, tint or opacity costs less than one of its drawable's size or colour."),
        Activity::Properties => (Kind::Workload, 1_000, ["clip, mask, material or light was edited", "clips, masks, materials or lights were edited"], ""),
        Activity::Visibility => (Kind::Workload, 2_000, ["node was shown or hidden", "nodes were shown or hidden"], ""),
        Activity::TileEdits => (Kind::Workload, 5_000, ["edit of a tile layer was made", "edits of tile layers were made"], ""),
        Activity::Reveals => (Kind::Workload, 20_000, ["byte of text was written again in the same layout", "bytes of text were written again in the same layout, as for a reveal or an effect"], ""),
        Activity::Culling => (Kind::Workload, u64::MAX, ["quad was culled or listed", "quads were culled or listed"], ""),
        Activity::Submitting => (Kind::Workload, u64::MAX, ["passes were recorded and submitted"; 2], ""),
        Activity::Churn => (Kind::NodeChurn, 2_000, ["node was added or removed", "nodes were added or removed"],
            "Keep the nodes and edit them, in place of making them anew. Add a large level behind a loading screen, or a part in each frame."),
        Activity::Rebuilds => (Kind::RebuiltSubtree, 2_000, ["node was built again", "nodes were built again, because the top of their subtree got another parent, or gained or lost a clip, a layer or something else that they inherit"],
            "Leave the subtree under one parent, and change its z or its position. Keep a clip or a layer and change its values, in place of taking it away."),
        Activity::Sorting => (Kind::Sorting, 5_000, ["node was put in order again", "nodes were put in order again, because a z changed or a y-sorted node moved"],
            "Keep what overlaps nothing, or lies flat on the ground, outside the y-sorted parent, and leave its z alone. For nodes that must be sorted this is just a lot of work."),
        Activity::Text => (Kind::TextLayout, 2_000, ["byte of text was laid out and written", "bytes of text were laid out and written"],
            "Give the part that changes a label of its own. For a typewriter, set the whole string once and use `set_reveal`."),
        Activity::Glyphs => (Kind::NewGlyphs, 24, ["glyph was rasterised", "glyphs were rasterised, for characters or sizes that had not been shown lately"],
            "Use few font sizes and outlines. Add labels of up to 48 px out of view while the level loads, and move them in when they are needed."),
        Activity::Images => (Kind::ImageUpload, 250_000, ["texel was packed and sent", "texels of new or edited images were packed and sent"],
            "Keep an image in place of making it again, and send new ones ahead with `Renderer::preload`. In an editable image, write only the part that changed."),
        Activity::Skeletons => (Kind::SkeletonPoses, 100, ["skeleton needed a pose of its own", "skeletons each needed a pose of their own"],
            "Skeletons share their poses while each plays one clip and has no bone aimed or placed. Call `reset_bone` where that does not show."),
        Activity::Tiles => (Kind::TileBlocks, 64, ["block of tiles was built", "blocks of tiles were built, because they came into view or their layer was replaced"],
            "Edit a layer's cells in place of replacing it, and move the camera less far in one frame."),
        Activity::ShadowMaps => (Kind::ShadowMaps, 16, ["shadow map was built", "shadow maps were built, because their lights or occluders near them moved"],
            "Keep lights and occluders still: flicker with the intensity, and scroll with the camera and not with a parent. For lights that must move this is just a lot of work."),
        Activity::Layers => (Kind::RedrawnLayer, 64, ["picture of a layer or a backdrop was drawn", "pictures of layers or backdrops were drawn"],
            "Move what changes out of the layers, or give one layer to their parent."),
        Activity::RenderTextures => (Kind::ExtraPass, 8, ["render texture was drawn", "render textures were drawn"],
            "Put their nodes in the scene itself: clips and masks take no pass. Or change them less often."),
        Activity::Pipelines => (Kind::Pipelines, 1, ["pipeline was compiled", "pipelines were compiled"],
            "Call `Renderer::warm_up` while loading, with a scene that holds the materials."),
        Activity::Finds => (Kind::Search, 1, ["node was looked up by its path", "nodes were looked up by their paths"],
            "`find` walks the siblings on the way. Call it once, and keep the `NodeId`."),
        Activity::Picks => (Kind::Search, 1, ["pick was made", "picks were made"],
            "Picking may visit every node. Set `pickable` to false on the parent of what cannot be clicked."),
    };
    Wording { kind, much, done, advice }
}
