//! What the pictures of layers cost, and those that cost more than they should.

use glam::Vec4;
use hitofude_scene::Blend;
use hitofude_scene::sync::NodeIndex;

use super::analyser::FEW_PIXELS;
use super::drawn_scene::DrawnScene;
use super::grouping::{Blame, Culprit};
use crate::cull::Subject;
use crate::layers::PictureCost;
use crate::profile::LayerCost;
use crate::profile::causes::Cause;

/// A picture that was drawn in this many frames running counts as drawn in every frame.
const EVERY_FRAME: u32 = 3;

/// Keeping the picture of this many quads saves work, even if it changes no pixel.
const WORTH_KEEPING: u64 = 8;

impl DrawnScene<'_> {
    pub(super) fn layers(&self, blame: &mut Blame) -> Vec<LayerCost> {
        let cost = |&PictureCost { subject, drawn, passes, pixels, kept_pixels }: &PictureCost| {
            let (place, again) = (
                self.tree.place_of(subject.node()),
                drawn.filter(|it| it.1 >= EVERY_FRAME).map(|it| it.0),
            );
            let (kind, cause) = match subject {
                Subject::Layer(node) if self.is_needless(node, again.is_some()) => {
                    ("layer", Some(Cause::NeedlessLayer))
                }
                Subject::Layer(_) => ("layer", again.map(Cause::RedrawnLayer)),
                Subject::Backdrop(_) => ("backdrop", again.map(|_| Cause::RedrawnBackdrop)),
                Subject::Camera => ("camera", None),
            };
            if let Some(cause) = cause {
                let cost = pixels.max(kept_pixels) as f64;
                let weight = if cause == Cause::NeedlessLayer { 1.0 } else { cost / FEW_PIXELS };
                blame.add(
                    cause,
                    Culprit { place, cost, weight, drawables: self.tree.entries[place].drawables },
                );
            }
            LayerCost { node: self.tree.path(place), kind, passes, pixels, kept_pixels }
        };
        self.pictures.iter().map(cost).collect()
    }

    /// Whether the frame showed an earlier picture of the node's layer, or none.
    pub(super) fn skips_layer(&self, node: NodeIndex) -> bool {
        self.parts.pictures_of(node)[0] && !self.redrawn.contains(&node)
    }

    fn is_needless(&self, node: NodeIndex, is_drawn_again: bool) -> bool {
        let (scene, palette, layer) = (self.scene, self.parts.palette, self.parts.layer_of(node));
        let quads = self.contents.quads(layer);
        let is_plain = scene.blend(node) == Blend::Normal
            && palette.entry_of(node).is_some_and(|it| palette.tint(it) == Vec4::ONE);
        // A layer keeps what multiplies, screens or has a backdrop from seeing what lies behind it.
        let entry = self.tree.place_of(node);
        let mut inside = self.tree.entries[entry + 1..self.tree.entries[entry].end].iter();
        let isolates = inside.any(|it| {
            scene.extras(it.node).blend != Blend::Normal || scene.extras(it.node).backdrop.is_some()
        });
        scene.extras(node).layer.as_ref().is_some_and(|effects| effects.is_empty())
            && !isolates
            && (quads == 1 || is_plain && (is_drawn_again || quads < WORTH_KEEPING))
    }
}
