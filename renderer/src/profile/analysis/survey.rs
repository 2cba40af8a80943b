//! One walk over the tree, which counts its nodes and blames those that are wasteful by themselves.

use glam::{Affine2, Vec4};
use hitofude_scene::raw::{self, Flags};
use hitofude_scene::{Drawable, Rect};

use super::clearness::Clearness;
use super::footprint::Footprint;
use super::grouping::{Blame, Culprit};
use super::outline::{Entry, Place};
use super::tracer::Tracer;
use super::{Cause, Subject};
use crate::profile::NodeCounts;

/// Nodes with nothing to show, and quads off screen, that are worth a finding.
const MANY_NODES: f64 = 200.0;
const MANY_QUADS: f64 = 64.0;

/// Shading for nothing is worth a finding at this part of the viewport, but not below these pixels.
const MUCH_OF_THE_SCREEN: f64 = 0.1;
pub(super) const FEW_PIXELS: f64 = 16_384.0;

/// What a node passes down to its subtree.
#[derive(Clone, Copy)]
struct Heritage {
    to_target: Affine2,
    /// Premultiplied.
    tint: Vec4,
    /// A box on the target around all that its clips and masks let through.
    window: Rect,
    /// Whether it or an ancestor moved or faded in this frame.
    is_animated: bool,
}

pub(super) struct Survey<'a> {
    pub subject: &'a Subject<'a>,
    blame: &'a mut Blame,
    /// By quad: whether it was submitted.
    listed: Vec<bool>,
    pub clearness: Clearness,
    /// In order of place.
    pub footprints: Vec<(Place, Footprint)>,
}

impl Subject<'_> {
    /// Gives the node counts, and the footprint of every quad that is on screen.
    pub(super) fn survey(&self, blame: &mut Blame) -> (NodeCounts, Vec<(Place, Footprint)>) {
        let (listed, clearness) = (self.batch.listed(self.list), Clearness::default());
        let mut survey = Survey { subject: self, blame, listed, clearness, footprints: Vec::new() };
        let total = self.outline.entries.len() as u64;
        let mut counts = NodeCounts { total, skipped_by_flag: total, ..NodeCounts::default() };
        let top = Heritage {
            to_target: self.to_target,
            tint: Vec4::ONE,
            window: self.viewport,
            is_animated: false,
        };
        // The open ancestors, each with the place where its subtree ends.
        let (mut lineage, mut place) = (Vec::<(Place, Heritage)>::new(), 0);
        while let Some(&Entry { node, end, .. }) = self.outline.entries.get(place) {
            while lineage.pop_if(|(end, _)| *end <= place).is_some() {}
            if !survey.enter(place) {
                place = end;
                continue;
            }
            let heritage = self.inherit(place, lineage.last().map_or(&top, |(_, it)| it));
            if self.tables.flags(node).contains(Flags::SHOWN) {
                counts.skipped_by_flag -= 1;
                if self.batch.has_matrix(node) {
                    counts.with_matrix += 1;
                } else if self.tables.local_matrix(node) == Affine2::IDENTITY {
                    counts.skipped_as_identity += 1;
                    survey.blame_wrapper(place);
                }
            }
            if let Some(drawable) = &self.tables.drawables[node.row()] {
                survey.judge(place, drawable, &heritage);
            }
            lineage.push((end, heritage));
            place += 1;
        }
        (counts, survey.footprints)
    }

    fn inherit(&self, place: Place, above: &Heritage) -> Heritage {
        let Entry { node, is_animated, .. } = self.outline.entries[place];
        let (to_target, extras) =
            (above.to_target * self.tables.local_matrix(node), self.tables.extras(node));
        let mask = extras.mask.clone().map(|mask| Drawable::from(mask).bounds());
        let on_target = |area: Rect| Footprint::of_box(area.min, area.max, to_target).bounds();
        let windows = extras.clip.into_iter().chain(mask).map(on_target);
        Heritage {
            to_target,
            tint: above.tint * self.tables.paints[node.row()].factor(),
            window: windows.fold(above.window, Rect::intersection),
            is_animated: is_animated || above.is_animated,
        }
    }
}

impl Survey<'_> {
    /// Whether there is more to see in a subtree than what this has blamed its top for.
    fn enter(&mut self, place: Place) -> bool {
        let Subject { tables, outline, .. } = self.subject;
        let Entry { node, drawables, .. } = outline.entries[place];
        let paint = tables.paints[node.row()];
        let (cause, cost, worth) = if !tables.flags(node).contains(Flags::VISIBLE) {
            // Hiding is deliberate.
            return false;
        } else if drawables == 0 && tables.flags(node).contains(Flags::BEARS_OPTICS) {
            return true;
        } else if drawables == 0 {
            (Cause::BareNodes, outline.size(place) as f64, outline.size(place) as f64 / MANY_NODES)
        } else if paint.opacity == 0.0 || paint.tint.alpha() == 0 {
            (Cause::FadedOut, drawables.into(), 1.0)
        } else {
            return true;
        };
        let animated = outline.entries[place..place + outline.size(place)]
            .iter()
            .filter(|it| it.is_animated)
            .count() as f64;
        let (cause, cost, worth) = match cause {
            Cause::BareNodes if animated > 0.0 => {
                (Cause::BareAnimated, animated, animated / MANY_NODES)
            }
            _ if animated >= MANY_NODES => (Cause::FadedAnimated, animated, 1.0),
            _ => (cause, cost, worth),
        };
        self.blame.add(cause, Culprit { place, cost, worth, drawables });
        if drawables == 0 && animated > 0.0 {
            let cost = outline.size(place) as f64 - animated;
            self.blame.add(
                Cause::BareNodes,
                Culprit { place, cost, worth: cost / MANY_NODES, drawables },
            );
        }
        false
    }

    fn blame_wrapper(&mut self, place: Place) {
        let (tables, node) = (self.subject.tables, self.subject.outline.entries[place].node);
        if tables.drawables[node.row()].is_none() && tables.children(node).take(2).count() == 1 {
            let culprit = Culprit { place, cost: 1.0, worth: 1.0 / MANY_NODES, drawables: 0 };
            self.blame.add(Cause::Wrappers, culprit);
        }
    }

    pub fn add(&mut self, cause: Cause, place: Place, cost: f64, worth: f64) {
        self.blame.add(cause, Culprit { place, cost, worth, drawables: 1 });
    }

    pub fn worth_of_pixels(&self, pixels: f64) -> f64 {
        pixels / (self.subject.pixels() * MUCH_OF_THE_SCREEN).max(FEW_PIXELS)
    }

    fn judge(&mut self, place: Place, drawable: &Drawable, heritage: &Heritage) {
        let Subject { tables, viewport, .. } = *self.subject;
        let node = self.subject.outline.entries[place].node;
        let is_spent = matches!(drawable, Drawable::Particles(it) if it.is_finished());
        if is_spent || !tables.flags(node).contains(Flags::DRAWS) {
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
        self.blame_offscreen_quads(place, drawable);

        let start = self.footprints.len();
        let color = self.trace(place, drawable, heritage.to_target) * heritage.tint;
        let area_in =
            |window| self.footprints[start..].iter().map(|(_, it)| it.area_in(window)).sum::<f64>();
        let pixels = area_in(viewport);
        let clipped =
            if heritage.window == viewport { 0.0 } else { pixels - area_in(heritage.window) };
        let strength =
            if tables.is_additive(node) { color.truncate().max_element() } else { color.w };
        // A fade passes through faintness on its way, and a material may ignore the colour.
        let is_faint = strength < 0.5 / 255.0
            && !heritage.is_animated
            && tables.extras(node).material.is_none();
        if pixels > 0.0 && is_faint {
            self.add(Cause::Faint, place, pixels, 1.0);
        } else if clipped > pixels / 2.0 {
            self.add(Cause::ClippedAway, place, clipped, self.worth_of_pixels(clipped));
        }
    }

    fn blame_offscreen_quads(&mut self, place: Place, drawable: &Drawable) {
        let Subject { batch, lens, outline, to_target, viewport, .. } = self.subject;
        let (mut all, mut culled, mut unculled, mut cornered) = (0, 0, 0, 0);
        for (id, bounds) in batch.quads_of(outline.entries[place].node) {
            let on_target = Footprint::of_box(bounds.min, bounds.max, *to_target)
                .bounds()
                .intersection(*viewport);
            all += 1;
            if self.listed[id.row()] && lens.sight.could_cull(bounds) {
                unculled += 1;
            } else if lens.sight.hides(bounds) {
                culled += 1;
            } else if on_target.size().min_element() < -1.0 {
                cornered += 1;
            }
        }
        // An emitter that is out of sight has no quads at all.
        if let (0, Drawable::Particles(particles)) = (all, drawable) {
            culled = particles.count();
        }
        if outline.entries[place].is_animated && culled > 0 && culled >= all {
            return self.add(Cause::CulledAnimated, place, 1.0, 1.0 / MANY_QUADS);
        }
        for (cause, quads) in
            [(Cause::Culled, culled), (Cause::Unculled, unculled), (Cause::Cornered, cornered)]
        {
            if quads > 0 {
                self.add(cause, place, quads as f64, quads as f64 / MANY_QUADS);
            }
        }
    }

    /// Adds the footprints of a drawable, and blames it for its clear texels. Gives the most of each
    /// channel among its own colours.
    fn trace(&mut self, place: Place, drawable: &Drawable, to_target: Affine2) -> Vec4 {
        let subject = self.subject;
        let node = subject.outline.entries[place].node;
        // A material may paint on clear texels, so its quads are not trimmed.
        let whole = subject.tables.extras(node).material.is_some();
        let mut tracer = Tracer { survey: self, place, to_target, whole, color: Vec4::ZERO };
        match drawable {
            // Its shapes would have to be rasterised again.
            Drawable::Text(_) => subject.batch.quads_of(node).for_each(|(_, Rect { min, max })| {
                tracer.keep(Footprint::of_box(min, max, subject.to_target));
                tracer.color = Vec4::ONE;
            }),
            _ => raw::shapes(drawable, &mut Default::default(), 1.0, &mut tracer),
        }
        tracer.color
    }
}
