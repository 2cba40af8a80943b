//! Text in outline fonts. A label's glyphs are rasterised for its size on the target, so it is
//! written again when that size changes.

use glam::{Mat2, Vec2};
use hitofude_scene::sync::{self, NodeIndex};
use hitofude_scene::{Drawable, Image};
use rustc_hash::FxHashMap;

use super::viewers::Viewers;
use super::writer::{Output, QuadSink, QuadWriter, Source, WriteOptions};
use crate::retained::transforms::{LocalBox, Palette};

/// A label is rasterised exactly again once its scale has stayed the same for this many updates.
const SETTLING_UPDATES: u8 = 8;

/// While its scale keeps changing, a label keeps its glyphs as long as it is drawn at this much of
/// their size.
const TOLERANCE: std::ops::Range<f32> = 0.65..1.1;

/// Glyphs over this size, in pixels, are not rasterised for a label that no camera shows.
const LARGE_GLYPHS: f32 = 48.0;

/// Such a label gets placeholder glyphs of this size.
const PLACEHOLDER_GLYPHS: f32 = 8.0;

#[derive(Debug)]
struct Label {
    /// The linear part of its node's space, relative to its palette entry.
    linear: Mat2,
    bounds: LocalBox,
    font_size: f32,
    has_placeholders: bool,
    /// Target pixels for each unit of its space when it was last looked at; `None` if it is new.
    target_scale: Option<f32>,
    /// The scale that its glyphs are made for, unless they are placeholders.
    raster_scale: f32,
    /// How many of [`SETTLING_UPDATES`] are left.
    settling: u8,
    /// Whether its text or its space changed in this update.
    is_changed: bool,
    /// Held so that the texture store keeps them.
    glyphs: Vec<Image>,
}

#[derive(Debug, Default)]
pub(super) struct Labels {
    labels: FxHashMap<NodeIndex, Label>,
    /// The labels to write in this update. Some may have been removed since they were listed.
    to_write: Vec<NodeIndex>,
    /// [`Viewers::scale`] in the latest update.
    view_scale: f32,
    any_settling: bool,
    any_placeholders: bool,
}

impl Labels {
    /// Whether a label may need other glyphs for cameras at `view_scale`, even if it has not changed.
    #[inline]
    pub fn may_rescale(&self, view_scale: f32) -> bool {
        !self.labels.is_empty() && (self.any_settling || self.view_scale != view_scale)
    }

    #[inline]
    pub fn any_placeholders(&self) -> bool {
        self.any_placeholders
    }

    pub fn mark_changed(&mut self, node: NodeIndex) {
        let label = self.labels.entry(node).or_insert_with(Label::new);
        if !std::mem::replace(&mut label.is_changed, true) {
            self.to_write.push(node);
        }
    }

    pub fn remove(&mut self, node: NodeIndex) {
        self.labels.remove(&node);
    }

    /// Writes the labels that changed, and those that need glyphs of another size.
    #[inline]
    pub fn write(
        &mut self,
        source: Source<'_>,
        viewers: &Viewers<'_>,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        let any_may_rescale = (std::mem::replace(&mut self.view_scale, viewers.scale)
            != viewers.scale)
            | std::mem::take(&mut self.any_settling)
            | std::mem::take(&mut self.any_placeholders)
            | source.palette.any_basis_changed();
        if any_may_rescale {
            self.list_rescaled(source.palette, viewers);
        }
        for node in self.to_write.drain(..) {
            let (Some(label), Some(Drawable::Text(text))) =
                (self.labels.get_mut(&node), source.scene.drawable(node))
            else {
                continue;
            };
            if std::mem::take(&mut label.is_changed) {
                let space = writer.space_of(source, node);
                (label.linear, label.font_size) = (space.transform.matrix2, text.font_size());
                label.bounds = space.enclose(sync::ink_bounds(text));
                label.choose_raster_scale(source.palette, viewers);
                self.any_settling |= label.settling > 0;
            }
            label.has_placeholders = label.can_have_placeholders(source.palette, viewers);
            self.any_placeholders |= label.has_placeholders;
            let scale = match label.has_placeholders {
                true => PLACEHOLDER_GLYPHS / label.font_size,
                false => label.raster_scale,
            };
            if writer.write(source, node, WriteOptions { scale, ..WriteOptions::PLAIN }, out) {
                writer.list_as_reallocated(node);
            }
            writer.take_glyphs(&mut label.glyphs);
        }
    }

    /// Lists the unchanged labels whose glyphs have the wrong size.
    fn list_rescaled(&mut self, palette: &Palette, viewers: &Viewers<'_>) {
        for (&node, label) in self.labels.iter_mut().filter(|(_, label)| !label.is_changed) {
            let is_rescaled = label.choose_raster_scale(palette, viewers);
            if label.has_placeholders && label.can_have_placeholders(palette, viewers) {
                self.any_placeholders = true;
            } else if is_rescaled || label.has_placeholders {
                self.to_write.push(node);
            }
            self.any_settling |= label.settling > 0;
        }
    }

    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.labels.keys().copied()
    }

    #[cfg(test)]
    pub fn debug_validate(&self, scene: sync::SceneView<'_>) {
        assert!(self.to_write.is_empty());
        for (&node, label) in &self.labels {
            assert!(matches!(scene.drawable(node), Some(Drawable::Text(_))) && !label.is_changed);
            assert!(self.any_placeholders || !label.has_placeholders);
            assert!(self.any_settling || label.settling == 0);
        }
    }
}

impl Label {
    fn new() -> Self {
        Self {
            linear: Mat2::IDENTITY,
            bounds: LocalBox::EMPTY,
            font_size: 0.0,
            has_placeholders: false,
            target_scale: None,
            raster_scale: 0.0,
            settling: 0,
            is_changed: false,
            glyphs: Vec::new(),
        }
    }

    fn can_have_placeholders(&self, palette: &Palette, viewers: &Viewers<'_>) -> bool {
        self.raster_scale * self.font_size > LARGE_GLYPHS && viewers.all_hide(palette, &self.bounds)
    }

    /// Updates `raster_scale`, and returns whether it changed.
    ///
    /// A single change of scale is followed exactly. A run of changes, as in a zoom, is followed in
    /// steps of √2, so that the glyphs are not rasterised in every frame.
    fn choose_raster_scale(&mut self, palette: &Palette, viewers: &Viewers<'_>) -> bool {
        let world = palette.basis(self.bounds.matrix) * self.linear;
        let lengths = Vec2::new(world.x_axis.length(), world.y_axis.length());
        // `min` also turns NaN into a number.
        let wanted = f32::min(lengths.max_element() * viewers.scale, 1e9);
        let before = self.raster_scale;
        match self.target_scale.filter(|_| !viewers.scale_jumped) {
            None => {
                (self.target_scale, self.raster_scale, self.settling) = (Some(wanted), wanted, 0)
            }
            Some(known) if (wanted - known).abs() > wanted * 2e-5 => {
                if self.settling == 0 {
                    self.raster_scale = wanted;
                } else if !TOLERANCE.contains(&(wanted / self.raster_scale)) {
                    self.raster_scale = ((2.0 * wanted.log2()).ceil() / 2.0).exp2();
                }
                (self.target_scale, self.settling) = (Some(wanted), SETTLING_UPDATES);
            }
            Some(known) => {
                if self.settling == 1 {
                    self.raster_scale = known;
                }
                self.settling = self.settling.saturating_sub(1);
            }
        }
        self.raster_scale != before
    }
}
