//! Drawables that wait until the palette is up to date, because they depend on the view.
//!
//! A label is rasterised for its size on the target. An emitter whose one box is out of sight
//! writes no quads at all.

use glam::{Mat2, Vec2};
use hitofude_scene::raw::{self, Flags, NodeIndex, Tables};
use hitofude_scene::{Drawable, Image};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Images;
use super::palette::Palette;
use super::quads::{LocalBox, QuadSink};
use super::write::Writing;
use super::{Batch, Sight};

/// Updates that a label's scale must hold for, before it is rasterised exactly again.
const CALM_UPDATES: u8 = 8;

/// While its scale keeps changing, a label may be drawn at this much of its raster's size.
const TOLERANCE: std::ops::Range<f32> = 0.65..1.1;

/// A label that is out of sight gets glyphs of the second size, in pixels, in place of any over the first.
const LARGE_GLYPHS: f32 = 48.0;
const STAND_IN_GLYPHS: f32 = 8.0;

/// What an update knows of the camera.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewing {
    /// `None` if nothing may be put off for being out of sight.
    pub sight: Option<Sight>,
    /// Pixels for each unit of the world.
    pub scale: f32,
    /// Whether it sees something else than last time.
    pub moved: bool,
}

#[derive(Debug)]
struct Label {
    /// Its node's space, less the translation.
    linear: Mat2,
    bounds: LocalBox,
    font_size: f32,
    /// Its glyphs are stand-ins, since it was out of sight.
    stands_in: bool,
    /// Pixels a unit: on the target when it was last looked at, and in its glyphs.
    wanted: f32,
    rastered: f32,
    /// Updates that are left of [`CALM_UPDATES`].
    restless: u8,
    stale: bool,
    /// Held, so that the texture array keeps them.
    glyphs: Vec<Image>,
}

#[derive(Debug, Default)]
pub(super) struct Late {
    labels: FxHashMap<NodeIndex, Label>,
    /// Labels to write in this update. Some may have gone since.
    stale: Vec<NodeIndex>,
    /// Emitters whose particles have changed since they were written.
    emitters: FxHashSet<NodeIndex>,
    scale: f32,
    any_restless: bool,
    any_stand_ins: bool,
}

impl Late {
    /// Whether there is work even if the scene has not changed.
    #[inline]
    pub fn is_due(&self, viewing: &Viewing) -> bool {
        !self.labels.is_empty() && (self.any_restless || self.scale != viewing.scale)
            || (self.any_stand_ins || !self.emitters.is_empty())
                && (viewing.moved || viewing.sight.is_none())
    }

    /// Takes on the drawable of `node` if it is one that must wait.
    pub fn defer(&mut self, tables: &Tables, node: NodeIndex) -> bool {
        match tables.drawables[node.row()]
            .as_ref()
            .filter(|_| tables.flags(node).contains(Flags::DRAWS))
        {
            Some(Drawable::Text(text)) if text.font().native_size().is_none() => {
                self.emitters.remove(&node);
                let label = self.labels.entry(node).or_insert_with(Label::new);
                if !std::mem::replace(&mut label.stale, true) {
                    self.stale.push(node);
                }
            }
            Some(Drawable::Particles(_)) => {
                self.labels.remove(&node);
                self.emitters.insert(node);
            }
            _ => {
                self.forget(node);
                return false;
            }
        }
        true
    }

    pub fn forget(&mut self, node: NodeIndex) {
        self.labels.remove(&node);
        self.emitters.remove(&node);
    }
}

impl Label {
    fn new() -> Self {
        Self {
            linear: Mat2::IDENTITY,
            bounds: LocalBox::EMPTY,
            font_size: 0.0,
            stands_in: false,
            wanted: -1.0,
            rastered: -1.0,
            restless: 0,
            stale: false,
            glyphs: Vec::new(),
        }
    }

    fn needs_no_more_than_stand_ins(&self, palette: &Palette, sight: Option<Sight>) -> bool {
        self.rastered * self.font_size > LARGE_GLYPHS
            && sight.is_some_and(|sight| sight.hides(self.bounds.in_world(palette)))
    }

    /// Chooses the scale to rasterise for, and returns whether that changed.
    ///
    /// One change is followed exactly. A run of them, as in a zoom, is followed in steps of √2.
    fn follow(&mut self, palette: &Palette, view_scale: f32) -> bool {
        let world = palette.bases[self.bounds.matrix.row()] * self.linear;
        let lengths = Vec2::new(world.x_axis.length(), world.y_axis.length());
        // This also turns NaN into a number.
        let wanted = f32::min(lengths.max_element() * view_scale, 1e9);
        let (before, is_new) = (self.rastered, self.wanted < 0.0);
        if (wanted - self.wanted).abs() > wanted * 2e-5 {
            if self.restless == 0 {
                self.rastered = wanted;
            } else if !TOLERANCE.contains(&(wanted / self.rastered)) {
                self.rastered = ((2.0 * wanted.log2()).ceil() / 2.0).exp2();
            }
            (self.wanted, self.restless) = (wanted, if is_new { 0 } else { CALM_UPDATES });
        } else if self.restless > 0 {
            self.restless -= 1;
            if self.restless == 0 {
                self.rastered = self.wanted;
            }
        }
        self.rastered != before
    }
}

impl Batch {
    #[inline]
    pub(super) fn bake_late(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        viewing: &Viewing,
    ) {
        if !self.late.labels.is_empty() {
            self.bake_labels(tables, images, sink, viewing);
        } else {
            self.late.any_stand_ins = false;
        }
        self.late.stale.clear();
        if !self.late.emitters.is_empty() {
            let mut emitters = std::mem::take(&mut self.late.emitters);
            emitters.retain(|&node| !self.bake_emitter(tables, images, sink, node, viewing.sight));
            self.late.emitters = emitters;
        }
    }

    fn bake_labels(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        viewing: &Viewing,
    ) {
        let Late { labels, stale, any_restless, any_stand_ins, scale, .. } = &mut self.late;
        let any_may_differ = (std::mem::replace(scale, viewing.scale) != viewing.scale)
            | std::mem::take(any_restless)
            | std::mem::take(any_stand_ins)
            | self.palette.bases.is_dirty();
        if any_may_differ {
            for (node, label) in labels.iter_mut().filter(|(_, label)| !label.stale) {
                let rescaled = label.follow(&self.palette, viewing.scale);
                if label.stands_in
                    && label.needs_no_more_than_stand_ins(&self.palette, viewing.sight)
                {
                    *any_stand_ins = true;
                } else if rescaled || label.stands_in {
                    stale.push(*node);
                }
                *any_restless |= label.restless > 0;
            }
        }
        for index in 0..self.late.stale.len() {
            let node = self.late.stale[index];
            let (Some(label), Some(Drawable::Text(text))) =
                (self.late.labels.get_mut(&node), &tables.drawables[node.row()])
            else {
                continue;
            };
            if std::mem::take(&mut label.stale) {
                let space = self.baker.spaces.inside(tables, &self.palette, node);
                (label.linear, label.font_size) = (space.transform.matrix2, text.font_size());
                label.bounds = space.enclose(raw::ink_bounds(text));
                label.follow(&self.palette, viewing.scale);
                self.late.any_restless |= label.restless > 0;
            }
            label.stands_in = label.needs_no_more_than_stand_ins(&self.palette, viewing.sight);
            self.late.any_stand_ins |= label.stands_in;
            let scale =
                if label.stands_in { STAND_IN_GLYPHS / label.font_size } else { label.rastered };
            let writing = Writing { scale, ..Writing::PLAIN };
            if self.write_quads(tables, images, sink, node, writing) {
                self.find_place(node);
            }
            let glyphs = &mut self.baker.cuttings.glyphs;
            self.late.labels.entry(node).and_modify(|label| {
                label.glyphs.clear();
                label.glyphs.append(glyphs);
            });
        }
    }

    /// Returns whether its quads are now up to date.
    fn bake_emitter(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        node: NodeIndex,
        sight: Option<Sight>,
    ) -> bool {
        let Some(own) = tables.drawables[node.row()].as_ref().map(Drawable::bounds) else {
            return true;
        };
        let space = self.baker.spaces.inside(tables, &self.palette, node);
        let bounds = space.enclose(own);
        if sight.is_some_and(|sight| sight.misses(bounds.in_world(&self.palette))) {
            self.release_quads(node);
            return false;
        }
        if self.write_quads(
            tables,
            images,
            sink,
            node,
            Writing { bounds: Some(bounds), ..Writing::PLAIN },
        ) {
            self.find_place(node);
        }
        true
    }
}
