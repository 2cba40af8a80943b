//! Every cause that the profiler knows, with what it says about each.

use super::numbers::grouped;
use super::{Finding, FindingKind, Unit};
use crate::layers::Reason;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    NoQuads,
    FadedOut,
    /// Too faint for 8 bits, or black and additive.
    Faint,
    BareNodes,
    Wrappers,
    Culled,
    /// These three are like `FadedOut`, `BareNodes` and `Culled`, but the nodes moved or faded.
    FadedAnimated,
    BareAnimated,
    CulledAnimated,
    /// Outside a turned camera, but inside the box around its view.
    OnlyInCameraBounds,
    /// On an axis that the camera does not cull.
    Unculled,
    ClippedAway,
    /// The image's name, and how much of it is clear, in percent.
    ClearMargins(String, u8),
    ClearInside(String, u8),
    ClearUnseen(String, u8),
    ClearMesh(String),
    /// A shape has a stroke and no fill.
    HollowShape,
    /// How many curves a pixel of a path tests.
    DetailedPath(u32),
    /// The most layers on one spot.
    Layers(u32),
    Blend(String),
    Material(Shader),
    /// A material's shader is set again.
    Scattered(Shader),
    TexturePass {
        name: String,
        redrawn: bool,
    },
    SrgbTarget,
    LowResolution,
    RedrawnLayer(Reason),
    RedrawnBackdrop,
    NeedlessLayer,
}

/// A material's name, and a number that tells it from others of that name.
pub(super) type Shader = (String, usize);

/// A cause's kind and unit, whether it is absorbed, its message and its remedy.
type Wording = (FindingKind, Unit, bool, String, &'static str);

impl Cause {
    /// Whether the cause is a relation between its nodes, so that they must stay in one finding.
    pub(super) fn is_indivisible(&self) -> bool {
        matches!(self, Self::Scattered(_))
    }

    pub fn finding(&self, node: String, culprits: u64, cost: u64) -> Finding {
        let (kind, unit, absorbed, message, remedy) = self.wording(culprits, cost);
        let remedy = remedy.to_owned();
        Finding {
            kind,
            node,
            examples: Vec::new(),
            cost,
            unit,
            time: None,
            absorbed,
            message,
            remedy,
        }
    }

    fn wording(&self, culprits: u64, cost: u64) -> Wording {
        use FindingKind as Kind;
        let some = |count: u64, one: &str, many: &str| match count {
            1 => format!("1 {one}"),
            _ => format!("{} {many}", grouped(count)),
        };
        let drawables_are = |count| some(count, "drawable is", "drawables are");
        match self {
            Self::NoQuads => (
                Kind::EmptyDraw,
                Unit::Nodes,
                true,
                format!(
                    "{} empty: no size, no text, no triangles or no particles left.",
                    drawables_are(cost)
                ),
                "It is never submitted. Remove it only if it is a mistake.",
            ),
            Self::FadedOut => (
                Kind::InvisibleSprite,
                Unit::Nodes,
                true,
                format!("{} wholly transparent.", drawables_are(cost)),
                "It is never submitted. Set `visible` to false if it is meant to be hidden.",
            ),
            Self::Faint => (
                Kind::InvisibleSprite,
                Unit::Pixels,
                false,
                format!(
                    "{} shaded, but too faint or dark to change a pixel.",
                    drawables_are(culprits)
                ),
                "Set the opacity to exactly 0, or `visible` to false.",
            ),
            Self::BareNodes => (
                Kind::LayoutNodes,
                Unit::Nodes,
                true,
                format!("{} nodes have no drawable on or below them.", grouped(cost)),
                "The subtree-drawable flag skips them. They take only memory.",
            ),
            Self::Wrappers => (
                Kind::LayoutNodes,
                Unit::Nodes,
                true,
                format!("{} groups only wrap one child, with no transform.", grouped(cost)),
                "They share their parent's matrix. They take only memory.",
            ),
            Self::Culled => (
                Kind::Offscreen,
                Unit::Quads,
                true,
                format!("{} wholly or partly off screen.", drawables_are(culprits)),
                "Culling skips them, but for a few that share a page with quads in view.",
            ),
            Self::FadedAnimated => (
                Kind::InvisibleSprite,
                Unit::Nodes,
                false,
                format!("{} nodes are animated under a wholly transparent one.", grouped(cost)),
                "Stop animating them while they cannot be seen.",
            ),
            Self::BareAnimated => (
                Kind::LayoutNodes,
                Unit::Nodes,
                false,
                format!("{} nodes are animated, with no drawable on or below them.", grouped(cost)),
                "Stop animating them, or move one parent in their place.",
            ),
            Self::CulledAnimated => (
                Kind::Offscreen,
                Unit::Nodes,
                false,
                format!(
                    "{} animated off screen. They are culled, but their matrices are still sent.",
                    drawables_are(cost)
                ),
                "Stop animating what is far from view, or move one parent in their place.",
            ),
            Self::OnlyInCameraBounds => (
                Kind::Offscreen,
                Unit::Quads,
                false,
                format!(
                    "{} off screen, but within the box around the turned camera's view.",
                    drawables_are(culprits)
                ),
                "Culling cannot tell. If they stay there, set `visible` to false.",
            ),
            Self::ClearUnseen(name, percent) => (
                Kind::TransparentArea,
                Unit::Pixels,
                true,
                format!("The image {name:?} is {percent}% clear."),
                "It costs nothing while it is out of view.",
            ),
            Self::ClearMesh(name) => (
                Kind::TransparentArea,
                Unit::Pixels,
                false,
                format!("Triangles cover clear parts of the image {name:?}."),
                "Make the mesh follow the image's shape.",
            ),
            Self::Unculled => (
                Kind::Offscreen,
                Unit::Quads,
                false,
                format!(
                    "{} off screen on an axis that the camera does not cull.",
                    drawables_are(culprits)
                ),
                "Set the camera's culling to both axes.",
            ),
            Self::ClippedAway => (
                Kind::Offscreen,
                Unit::Pixels,
                false,
                format!(
                    "{} on screen but mostly outside a clip or mask, and shaded all the same.",
                    drawables_are(culprits)
                ),
                "Set `visible` to false on whatever has scrolled out of its window, and make the rest no larger than it.",
            ),
            Self::ClearMargins(name, percent) => (
                Kind::TransparentArea,
                Unit::Pixels,
                true,
                format!("The image {name:?} is {percent}% clear, mostly in its margins."),
                "Its quad is trimmed to the part that shows.",
            ),
            Self::ClearInside(name, percent) => (
                Kind::TransparentArea,
                Unit::Pixels,
                false,
                format!(
                    "The image {name:?} is {percent}% clear where trimming cannot reach, in {}.",
                    some(culprits, "drawable", "drawables")
                ),
                "Cut it into pieces, or into a mesh that follows its shape, or merge it into the art behind it.",
            ),
            Self::Layers(most) => (
                Kind::Overdraw,
                Unit::Pixels,
                false,
                format!("{} stacked, up to {most} layers deep.", drawables_are(culprits)),
                "Use fewer and denser layers, hide those that are covered, or give the still ones a `layer`, which is drawn once.",
            ),
            Self::HollowShape => (
                Kind::TransparentArea,
                Unit::Pixels,
                false,
                "A large shape has only a thin stroke, but every pixel of the box around it is shaded.".to_owned(),
                "Draw it with `Mesh::line` and antialiasing, or as several smaller shapes.",
            ),
            Self::DetailedPath(curves) => (
                Kind::Overdraw,
                Unit::Pixels,
                false,
                format!("Each pixel of a large path tests about {curves} curves."),
                "Split it into several smaller shapes, or give it a `layer`, which is drawn once.",
            ),
            Self::Blend(name) => (
                Kind::BatchBreak,
                Unit::DrawCalls,
                false,
                format!("The blending `{name}` splits the draw, because the device has no dual-source blending."),
                "If you open the device yourself, ask for `DUAL_SOURCE_BLENDING`. A black shadow looks the same with normal blending.",
            ),
            Self::Material((name, _)) => (
                Kind::BatchBreak,
                Unit::DrawCalls,
                false,
                format!("The material {name:?} splits the draw."),
                "Use a tint, a flash or an image if one will do. First or last in paint order, a material takes one call and not two.",
            ),
            Self::Scattered((name, _)) => (
                Kind::RedundantState,
                Unit::DrawCalls,
                false,
                format!("The shader of the material {name:?} is set again and again, with other nodes drawn between."),
                "Give the material to the nodes between too, with parameters that change nothing. That keeps the order, so it suits y-sorted nodes.",
            ),
            Self::TexturePass { name, redrawn: true } => (
                Kind::ExtraPass,
                Unit::Passes,
                false,
                format!("The render texture {name:?} changed, and was drawn again."),
                "Put its nodes in the scene itself: clips and masks take no pass. Or change it less often.",
            ),
            Self::TexturePass { name, redrawn: false } => (
                Kind::ExtraPass,
                Unit::Passes,
                true,
                format!("The render texture {name:?} has a pass of its own."),
                "That runs only in a frame in which it has changed.",
            ),
            Self::LowResolution => (
                Kind::ExtraPass,
                Unit::Passes,
                true,
                "The camera has a low resolution, so its picture is enlarged in a pass of its own.".to_owned(),
                "That usually costs less than drawing the scene at full resolution.",
            ),
            Self::RedrawnLayer(reason) => {
                let (why, remedy) = match reason {
                    Reason::Transformed => ("it turns, or its scale or the zoom changes", "Only moving and fading a layer are free. Take the layer away while it turns or grows."),
                    Reason::Colored => ("a flash or a saturation changes", "Use a tint on the layer's node, which is free."),
                    Reason::Animated => ("it holds a looping animation, an image that changes, or a material that reads the time", "Move that node out of the layer, or keep the layer small."),
                    Reason::Lit => ("it is lit, and the lights, the camera or the layer move", "Set `lit` to false on it if it needs no light, or keep the layer small."),
                    Reason::Moved => ("it or the camera moves, and it holds a parallax, particles, or a material that reads its place", "Move that node out of the layer, or keep the layer small."),
                    _ => ("a node in it or one of its effects changes", "Move what changes out of the layer, or keep the layer small. To fade or move all of it, edit the layer's own node."),
                };
                let message = format!("{} drawn again in every frame, because {why}.", some(culprits, "layer is", "layers are"));
                (Kind::RedrawnLayer, Unit::Pixels, false, message, remedy)
            }
            Self::RedrawnBackdrop => (
                Kind::RedrawnLayer,
                Unit::Pixels,
                false,
                format!("{} drawn again in every frame, with all that lies behind, because some of that changes.", some(culprits, "backdrop is", "backdrops are")),
                "Pause what is behind it, and keep the camera still. Or make it smaller.",
            ),
            Self::NeedlessLayer => (
                Kind::NeedlessLayer,
                Unit::Pixels,
                false,
                format!("{} no effects and would look the same as plain nodes.", some(culprits, "layer has", "layers have")),
                "Take the layer away. A group that fades as one needs it only while it fades.",
            ),
            Self::SrgbTarget => (
                Kind::ExtraPass,
                Unit::Passes,
                false,
                "The target has an sRGB format, so the picture is drawn elsewhere and copied."
                    .to_owned(),
                "Draw to a format that is not sRGB, such as `Rgba8Unorm`, or to such a view.",
            ),
        }
    }
}
