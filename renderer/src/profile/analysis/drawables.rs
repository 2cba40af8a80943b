//! Blaming one drawable: for having no quads, being out of view, too faint, or clipped away.

use glam::{Affine2, Vec4};
use hitofude_scene::sync::{self, NodeFlags};
use hitofude_scene::{Blend, Drawable, Rect};

use super::analyser::{Analyser, Inherited};
use super::drawn_scene::DrawnScene;
use super::flat_tree::TreeIndex;
use super::footprint::Footprint;
use super::primitives::FootprintSink;
use crate::profile::causes::Cause;

/// Quads off screen that are worth a finding.
const MANY_QUADS: f64 = 64.0;

/// A layer with more tiles than this is not read tile by tile.
const MANY_TILES: usize = 1 << 14;

impl Analyser<'_> {
    pub fn blame_drawable(&mut self, place: TreeIndex, drawable: &Drawable, inherited: &Inherited) {
        let DrawnScene { scene, viewport, .. } = *self.drawn;
        let node = self.drawn.tree.entries[place].node;
        let tiles = scene.tiles(node);
        // A map's empty layers wait to be filled, and an integer grid is only read.
        if tiles.is_some_and(|it| it.0.tile_count() == 0 || it.is_only_data()) {
            return;
        }
        let is_spent = matches!(drawable, Drawable::Particles(it) if it.is_finished());
        if is_spent || !scene.flags(node).contains(NodeFlags::DRAWS) {
            let is_clear = match drawable {
                Drawable::Sprite(_) | Drawable::Rectangle(_) | Drawable::NineSlice(_) => {
                    !drawable.bounds().is_empty()
                }
                Drawable::Text(text) => text.font_size() > 0.0 && !text.string().trim().is_empty(),
                _ => false,
            };
            return self.add(
                if is_clear { Cause::FadedOut } else { Cause::NoQuads },
                place,
                1.0,
                1.0,
            );
        }
        if !self.drawn.params.cull_rect.chooses_mask(inherited.camera_mask) || inherited.is_kept {
            return;
        }
        // Tiles out of view are the renderer's own reserve, and follow it as it pans.
        if tiles.is_none() {
            self.blame_offscreen_quads(place, drawable);
        }

        let start = self.footprints.len();
        let color = self.trace(place, drawable, inherited.to_target) * inherited.tint;
        let area_in =
            |window| self.footprints[start..].iter().map(|(_, it)| it.area_in(window)).sum::<f64>();
        let pixels = area_in(viewport);
        let clipped =
            if inherited.window == viewport { 0.0 } else { pixels - area_in(inherited.window) };
        let strength = if scene.drawable_blend(node) == Blend::Add {
            color.truncate().max_element()
        } else {
            color.w
        };
        // A fade passes through faintness on its way, and a flash or a material may ignore the colour.
        let is_faint = strength < 0.5 / 255.0
            && !inherited.is_animated
            && !inherited.is_flashed
            && scene.extras(node).backdrop.is_none()
            && self.drawn.parts.material_of(scene, node).is_none();
        if pixels > 0.0 && is_faint {
            self.add(Cause::Faint, place, pixels, 1.0);
        } else if clipped > pixels / 2.0
            && self.drawn.quads_of(node).any(|(id, _)| self.listed[id.row()])
        {
            self.add(Cause::ClippedAway, place, clipped, self.weight_of_pixels(clipped));
        }
    }

    fn blame_offscreen_quads(&mut self, place: TreeIndex, drawable: &Drawable) {
        let DrawnScene { params, tree, to_target, viewport, .. } = self.drawn;
        let (mut all, mut culled, mut unculled, mut cornered) = (0, 0, 0, 0);
        for (id, bounds) in self.drawn.quads_of(tree.entries[place].node) {
            let on_target = Footprint::of_box(bounds.min, bounds.max, *to_target)
                .bounds()
                .intersection(*viewport);
            all += 1;
            if self.listed[id.row()] && params.cull_rect.could_cull(bounds) {
                unculled += 1;
            } else if params.cull_rect.hides(bounds) {
                culled += 1;
            } else if on_target.size().min_element() < -1.0 {
                cornered += 1;
            }
        }
        // An emitter or a skeleton that is out of view has no quads at all, and a label there may have none.
        match drawable {
            Drawable::Particles(particles) if all == 0 => culled = particles.count(),
            Drawable::Text(_) | Drawable::Skeleton(_) if all == 0 => {
                culled = self.drawn.scene.estimated_quads(tree.entries[place].node) as usize;
            }
            _ => {}
        }
        // A child for another camera, such as a dot on a minimap, needs the node to go on moving.
        let (scene, node) = (self.drawn.scene, tree.entries[place].node);
        let serves_others =
            || scene.children(node).any(|it| scene.extras(it).camera_mask.is_some());
        if tree.entries[place].is_animated && culled > 0 && culled >= all && !serves_others() {
            return self.add(Cause::CulledAnimated, place, 1.0, 1.0 / MANY_QUADS);
        }
        for (cause, quads) in [
            (Cause::Culled, culled),
            (Cause::Unculled, unculled),
            (Cause::OnlyInCameraBounds, cornered),
        ] {
            if quads > 0 {
                self.add(cause, place, quads as f64, quads as f64 / MANY_QUADS);
            }
        }
    }

    /// Adds the footprints of a drawable, and blames it for its clear texels. Gives the most of each
    /// channel among its own colours.
    fn trace(&mut self, place: TreeIndex, drawable: &Drawable, to_target: Affine2) -> Vec4 {
        let drawn = self.drawn;
        let node = drawn.tree.entries[place].node;
        // A material may paint on clear texels, so its quads are not trimmed.
        let untrimmed_quads = drawn.parts.material_of(drawn.scene, node).is_some();
        let mut sink =
            FootprintSink { analyser: self, place, to_target, untrimmed_quads, color: Vec4::ZERO };
        match drawable {
            // A label's glyphs would have to be rasterised again, and a layer can have any number of tiles. Their quads stand in.
            _ if matches!(drawable, Drawable::Text(_))
                || drawn.scene.tiles(node).is_some_and(|it| it.0.tile_count() > MANY_TILES) =>
            {
                let is_chosen =
                    |it: &(_, _)| drawn.params.cull_rect.chooses(drawn.parts.audience_of(it.0));
                for (_, Rect { min, max }) in drawn.quads_of(node).filter(is_chosen) {
                    sink.keep(Footprint::of_box(min, max, drawn.to_target));
                    sink.color = Vec4::ONE;
                }
            }
            _ => sync::primitives(drawable, &mut Default::default(), 1.0, &mut sink),
        }
        sink.color
    }
}
