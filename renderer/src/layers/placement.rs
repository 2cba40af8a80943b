//! Where layers and backdrops lie on one camera's target.

use glam::{Affine2, Mat2, Vec2};
use hitofude_scene::sync::{NodeIndex, SceneView};
use hitofude_scene::{Effect, Rect};
use rustc_hash::FxHashMap;

use super::key::{Key, Stamps};
use super::picture::Picture;
use super::steps::{Placed, reads_frame};
use crate::atlas::ImageStore;
use crate::bounds::{EVERYWHERE, NOWHERE, enclose, translated};
use crate::camera::{CullRect, ViewParams};
use crate::cull::{Item, LayerContents, PageBounds, Subject};
use crate::diagnostics::Diagnostics;
use crate::layout::{ClipIndex, MatrixIndex};
use crate::retained::Parts;

/// What a plan is made from.
pub(crate) struct Inputs<'a> {
    pub scene: SceneView<'a>,
    pub parts: Parts<'a>,
    /// That of the retained scene.
    pub version: u64,
    pub contents: &'a LayerContents,
    pub bounds: &'a mut PageBounds,
    pub images: &'a mut ImageStore,
    pub diagnostics: &'a mut Diagnostics,
    pub params: &'a ViewParams,
    pub stamps: Stamps,
    /// The longest side that a texture may have.
    pub limit: i32,
}

/// Nothing that lies further than this from the target is stored, so that pixels fit in integers.
const FAR: f32 = 1e8;

impl<'a> Inputs<'a> {
    /// From the world, relative to the camera's centre.
    fn to_target(&self) -> Affine2 {
        self.params.world_to_target()
    }

    fn on_target(&self, world: Rect) -> Rect {
        if !world.min.cmple(world.max).all() {
            return NOWHERE;
        }
        let far =
            Rect::from_center(Vec2::ZERO, Vec2::splat(2.0 * FAR / self.params.pixels_per_unit));
        let near = translated(world, -self.params.uniform.center).intersection(far);
        let to_target = self.to_target();
        // A box's centre and size would lose the precision of its near edge.
        let corners =
            [near.min, near.max, near.min.with_y(near.max.y), near.max.with_y(near.min.y)];
        if near.min.cmple(near.max).all() {
            Rect::around(corners.map(|it| to_target.transform_point2(it)))
        } else {
            NOWHERE
        }
    }

    /// What must be listed to draw `area` of the target.
    pub(super) fn view_of(&self, area: Rect) -> CullRect {
        let world =
            translated(enclose(self.params.target_to_world(), area), self.params.uniform.center);
        self.params.cull_rect.over(world)
    }

    /// A box on the target around all that `clip` lets through.
    pub(super) fn window(&self, clip: ClipIndex) -> Rect {
        match clip == ClipIndex::default() {
            true => EVERYWHERE,
            false => self.on_target(self.parts.clips.apparent_bounds(
                clip,
                self.parts.palette,
                self.params.uniform.center,
            )),
        }
    }

    /// The node's palette entry, its axes on the target and its origin there. `None` if it is flat, or lies nowhere.
    pub(super) fn transform_of(&self, node: NodeIndex) -> Option<(MatrixIndex, (Mat2, Vec2))> {
        let (palette, center, to_target) =
            (self.parts.palette, self.params.uniform.center, self.to_target());
        let entry = palette.entry_of(node)?;
        let shift = palette.parallax_shift(palette.parallax_of(entry), center);
        let axes = to_target.matrix2 * palette.basis(entry);
        let origin = to_target.transform_point2(palette.offset(entry) - center + shift);
        (unit_of(axes).is_normal() && origin.is_finite()).then_some((entry, (axes, origin)))
    }

    /// A box on the target around the node's own quads.
    pub(super) fn around_drawable(&self, node: NodeIndex) -> Rect {
        let Parts { quads, palette, .. } = self.parts;
        let each = quads
            .of_node(node)
            .map(|id| palette.apparent_bounds(quads.bounds(id), self.params.uniform.center));
        self.on_target(each.fold(NOWHERE, Rect::union))
    }

    pub(super) fn effects_of(&self, subject: Subject) -> &'a [Effect] {
        let effects = match subject {
            Subject::Layer(node) => self.scene.extras(node).layer.as_ref(),
            Subject::Backdrop(node) => self.scene.extras(node).backdrop.as_ref(),
            Subject::Camera => self.params.effects.as_ref().map(|it| &it.0),
        };
        effects.map_or(&[], |it| it)
    }

    /// The key and the place of a node's layer, in the plan with the number `plan`. `None` if it holds nothing that the
    /// camera chooses. It recurses as deep as layers nest, but only if something in the layer has changed.
    pub(super) fn place_layer(
        &mut self,
        node: NodeIndex,
        (pictures, plan): (&mut FxHashMap<Subject, Picture>, u64),
    ) -> Option<(Key, Placed)> {
        let (parts, subject) = (self.parts, Subject::Layer(node));
        let ((entry, transform @ (axes, origin)), id) =
            (self.transform_of(node)?, parts.layer_of(node));
        let layer = parts.layers.get(id);
        let mut key =
            Key::new(layer.version, transform, layer.dependencies(), (self.params, self.stamps));
        key.colors = parts.palette.colors(entry);
        let picture = pictures.entry(subject).or_default();
        picture.seen_in = plan;
        let known = picture.measured.filter(|(earlier, _)| key.difference(earlier).is_none());
        let frame =
            known.map(|(_, from_origin)| translated(from_origin, origin)).unwrap_or_else(|| {
                let (exact, mut world, mut frame) =
                    (reads_frame(self.effects_of(subject)), NOWHERE, NOWHERE);
                for &item in self.contents.items(id) {
                    world =
                        world.union(self.bounds.around(parts, item, &self.params.cull_rect, exact));
                    if let Item::Picture(inner @ Subject::Layer(node)) = item
                        && let Some((_, placed)) = self.place_layer(node, (pictures, plan))
                    {
                        let window = self.window(parts.layers.get(parts.layer_of(node)).clip);
                        let shown = placed.extent(self.effects_of(inner)).intersection(window);
                        frame = if shown.is_empty() { frame } else { frame.union(shown) };
                    }
                }
                frame = frame.union(self.on_target(world));
                pictures.entry(subject).or_default().measured =
                    Some((key, translated(frame, -origin)));
                frame
            });
        frame
            .min
            .cmple(frame.max)
            .all()
            .then_some((key, Placed { origin, unit: unit_of(axes), frame, repeats: None }))
    }
}

/// The pixels in a unit. Where the two axes differ, it is the mean that keeps areas right.
pub(super) fn unit_of(axes: Mat2) -> f32 {
    axes.determinant().abs().sqrt()
}
