//! One walk over the tree, which counts its nodes and blames those that are wasteful by themselves.

use glam::{Affine2, Vec4};
use hitofude_scene::sync::{DEFAULT_CAMERA_MASK, NodeFlags};
use hitofude_scene::{Drawable, Rect};

use super::drawn_scene::DrawnScene;
use super::flat_tree::{Entry, TreeIndex};
use super::footprint::Footprint;
use super::grouping::{Blame, Culprit};
use super::transparency::TransparencyCache;
use crate::profile::NodeCounts;
use crate::profile::causes::Cause;

/// This many nodes with nothing to show are worth a finding.
const MANY_NODES: f64 = 200.0;

/// Shading for nothing is worth a finding at this part of the viewport, but not below these pixels.
const MUCH_OF_THE_SCREEN: f64 = 0.1;
pub(super) const FEW_PIXELS: f64 = 16_384.0;

/// What a node passes down to its subtree.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    pub to_target: Affine2,
    /// Premultiplied.
    pub tint: Vec4,
    /// A box on the target around all that its clips and masks let through.
    pub window: Rect,
    /// Whether it or an ancestor moved or faded in this frame.
    pub is_animated: bool,
    pub is_flashed: bool,
    pub camera_mask: u32,
    /// Whether it is in a layer that this frame did not draw.
    pub is_kept: bool,
}

pub(super) struct Analyser<'a> {
    pub drawn: &'a DrawnScene<'a>,
    blame: &'a mut Blame,
    /// By quad: whether it was submitted.
    pub listed: Vec<bool>,
    pub transparency: TransparencyCache,
    /// In order of place.
    pub footprints: Vec<(TreeIndex, Footprint)>,
}

impl DrawnScene<'_> {
    /// Gives the node counts, and the footprint of every quad that is on screen.
    pub(super) fn analyser(&self, blame: &mut Blame) -> (NodeCounts, Vec<(TreeIndex, Footprint)>) {
        let (listed, transparency) =
            (self.list.listed_quads(self.parts), TransparencyCache::default());
        let mut analyser =
            Analyser { drawn: self, blame, listed, transparency, footprints: Vec::new() };
        let total = self.tree.entries.len() as u64;
        let mut counts = NodeCounts { total, skipped_by_flag: total, ..NodeCounts::default() };
        let top = Inherited {
            to_target: self.to_target,
            tint: Vec4::ONE,
            window: self.viewport,
            is_animated: false,
            is_flashed: false,
            camera_mask: DEFAULT_CAMERA_MASK,
            is_kept: false,
        };
        // The open ancestors, each with the place where its subtree ends.
        let (mut ancestors, mut place) = (Vec::<(TreeIndex, Inherited)>::new(), 0);
        while let Some(&Entry { node, end, .. }) = self.tree.entries.get(place) {
            while ancestors.pop_if(|(end, _)| *end <= place).is_some() {}
            if !analyser.enter(place) {
                place = end;
                continue;
            }
            let inherited = self.inherit(place, ancestors.last().map_or(&top, |(_, it)| it));
            if self.scene.flags(node).contains(NodeFlags::SHOWN) {
                counts.skipped_by_flag -= 1;
                if self.parts.palette.entry_of(node).is_some() {
                    counts.with_matrix += 1;
                } else if self.scene.apparent_matrix(node, self.params.uniform.center)
                    == Affine2::IDENTITY
                {
                    counts.skipped_as_identity += 1;
                    analyser.blame_wrapper(place);
                }
            }
            if let Some(drawable) = self.scene.drawable(node) {
                analyser.blame_drawable(place, drawable, &inherited);
            }
            ancestors.push((end, inherited));
            place += 1;
        }
        (counts, analyser.footprints)
    }

    fn inherit(&self, place: TreeIndex, above: &Inherited) -> Inherited {
        let Entry { node, is_animated, .. } = self.tree.entries[place];
        let (to_target, extras) = (
            above.to_target * self.scene.apparent_matrix(node, self.params.uniform.center),
            self.scene.extras(node),
        );
        let mask = extras.mask.clone().map(|mask| Drawable::from(mask).bounds());
        let on_target = |area: Rect| Footprint::of_box(area.min, area.max, to_target).bounds();
        let windows = extras.clip.into_iter().chain(mask).map(on_target);
        Inherited {
            to_target,
            tint: above.tint * self.scene.modulate(node),
            window: windows.fold(above.window, Rect::intersection),
            is_animated: is_animated || above.is_animated,
            is_flashed: above.is_flashed
                || self.scene.look(node).is_some_and(|(flash, _)| flash.w > 0.0),
            camera_mask: extras.camera_mask.unwrap_or(above.camera_mask),
            is_kept: above.is_kept
                || self.scene.flags(node).contains(NodeFlags::SHOWN) && self.skips_layer(node),
        }
    }
}

impl Analyser<'_> {
    /// Returns whether the walk should enter a subtree. If the whole subtree is waste, its top is
    /// blamed here and the walk skips it.
    fn enter(&mut self, place: TreeIndex) -> bool {
        let DrawnScene { scene, tree, .. } = self.drawn;
        let Entry { node, drawables, .. } = tree.entries[place];
        let (cause, cost, weight) = if !scene.flags(node).contains(NodeFlags::VISIBLE) {
            // Hiding is deliberate.
            return false;
        } else if drawables == 0 && scene.flags(node).contains(NodeFlags::SUBTREE_LIGHTING) {
            return true;
        } else if drawables == 0 {
            (Cause::BareNodes, tree.size(place) as f64, tree.size(place) as f64 / MANY_NODES)
        } else if scene.modulate(node).w == 0.0 {
            (Cause::FadedOut, drawables.into(), 1.0)
        } else {
            return true;
        };
        let animated = tree.entries[place..place + tree.size(place)]
            .iter()
            .filter(|it| it.is_animated)
            .count() as f64;
        let (cause, cost, weight) = match cause {
            Cause::BareNodes if animated > 0.0 => {
                (Cause::BareAnimated, animated, animated / MANY_NODES)
            }
            _ if animated >= MANY_NODES => (Cause::FadedAnimated, animated, 1.0),
            _ => (cause, cost, weight),
        };
        self.blame.add(cause, Culprit { place, cost, weight, drawables });
        if drawables == 0 && animated > 0.0 {
            let cost = tree.size(place) as f64 - animated;
            self.blame.add(
                Cause::BareNodes,
                Culprit { place, cost, weight: cost / MANY_NODES, drawables },
            );
        }
        false
    }

    fn blame_wrapper(&mut self, place: TreeIndex) {
        let (scene, node) = (self.drawn.scene, self.drawn.tree.entries[place].node);
        if scene.drawable(node).is_none() && scene.children(node).take(2).count() == 1 {
            let culprit = Culprit { place, cost: 1.0, weight: 1.0 / MANY_NODES, drawables: 0 };
            self.blame.add(Cause::Wrappers, culprit);
        }
    }

    pub fn add(&mut self, cause: Cause, place: TreeIndex, cost: f64, weight: f64) {
        self.blame.add(cause, Culprit { place, cost, weight, drawables: 1 });
    }

    pub fn weight_of_pixels(&self, pixels: f64) -> f64 {
        pixels / (self.drawn.pixels() * MUCH_OF_THE_SCREEN).max(FEW_PIXELS)
    }
}
