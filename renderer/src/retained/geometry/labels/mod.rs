//! Text. A label's glyphs are rasterised for its size on the target, so it is written again when that
//! size changes.
//!
//! Work follows what is seen. A label that changes or is scaled out of sight waits until a camera shows
//! it, and a label in sight rewrites only the quads that differ.

mod glyphs;
mod label;
mod sharpness;

use hitofude_scene::sync::{NodeIndex, Resolution, SceneView};
use hitofude_scene::{Drawable, NodeId, Text};
use rustc_hash::FxHashSet;

use self::glyphs::{Findings, ShownGlyphs};
use self::label::{Change, Label};
use self::sharpness::{SETTLING_FRAMES, Sharpness, Sighting};
use super::swaps::Swaps;
use super::viewers::Viewers;
use super::writer::{Output, QuadSink, QuadWriter, Source};

/// The texels that one update rasterises for glyphs that can wait. That is about a millisecond's work.
const TEXELS_PER_UPDATE: usize = 160_000;

/// Glyphs over this size, in pixels, are never rasterised for a label that no camera shows.
const LARGE_GLYPHS: f32 = 48.0;

/// Each update writes this many of the labels that wait out of sight, if they have not changed for this
/// many frames. Otherwise every move of the camera would have to look at all of them, for ever.
const CATCH_UPS_PER_UPDATE: usize = 32;
const CATCH_UP_FRAMES: u64 = 30;

/// The warnings that were given are forgotten when there are this many.
const MOST_WARNINGS: usize = 4096;

const NO_SLOT: u32 = u32::MAX;

/// # Invariants
/// A label that is not pending has quads that show its text, at its exact size when it was last looked at.
#[derive(Debug, Default)]
pub(super) struct Labels {
    labels: Vec<Option<Label>>,
    free: Vec<u32>,
    /// By node, as far as the last that has been a label: its place in `labels`.
    slots: Vec<u32>,
    /// The slots of the labels that need looking at. A slot may have been freed or taken again since.
    pending: Vec<u32>,
    frame: u64,
    /// [`Viewers::scale`] in the latest update, and the frame in which it last changed.
    view_scale: f32,
    view_rescaled_at: Option<u64>,
    any_settling: bool,
    any_waiting: bool,
    findings: Findings,
    warned: FxHashSet<(NodeId, char)>,
}

/// What holds for all labels in one update.
struct Update<'a> {
    source: Source<'a>,
    viewers: &'a Viewers<'a>,
    writer: &'a mut QuadWriter,
    swaps: &'a mut Swaps,
    view_rescaled: bool,
    view_zooms: bool,
    catch_ups: usize,
}

enum Outcome {
    Done,
    /// It is in sight, and will need other glyphs in a later frame.
    Settling,
    /// It is out of sight.
    Waiting,
}

fn text_of(scene: SceneView<'_>, node: NodeIndex) -> Option<&Text> {
    match scene.drawable(node)? {
        Drawable::Text(text) => Some(text),
        _ => None,
    }
}

impl Labels {
    #[inline]
    pub fn count_frame(&mut self) {
        self.frame += 1;
    }

    /// Whether a label may need other glyphs for cameras at `view_scale`, even if it has not changed.
    #[inline]
    pub fn may_rescale(&self, view_scale: f32) -> bool {
        self.labels.len() > self.free.len() && (self.any_settling || self.view_scale != view_scale)
    }

    /// Whether a label waits for a camera to show it.
    #[inline]
    pub fn any_waiting(&self) -> bool {
        self.any_waiting
    }

    /// Has all of `node` written again. It becomes a label if it was none.
    pub fn mark_changed(&mut self, node: NodeIndex) {
        self.slots.resize(self.slots.len().max(node.row() + 1), NO_SLOT);
        if self.slots[node.row()] == NO_SLOT {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.labels.push(None);
                self.labels.len() as u32 - 1
            });
            (self.labels[slot as usize], self.slots[node.row()]) = (Some(Label::new(node)), slot);
        }
        self.mark(node, Change::Everything);
    }

    /// Notes that only the glyphs of `node` have changed, and returns whether it is a label.
    #[inline]
    pub fn mark_edited(&mut self, node: NodeIndex) -> bool {
        self.mark(node, Change::Glyphs)
    }

    pub fn remove(&mut self, node: NodeIndex) {
        if let Some(slot) = self.slots.get_mut(node.row()).filter(|slot| **slot != NO_SLOT) {
            // A slot that is still listed is freed when the list is next read, so that none is listed twice.
            if self.labels[*slot as usize].take().is_some_and(|label| !label.is_pending) {
                self.free.push(*slot);
            }
            *slot = NO_SLOT;
        }
    }

    /// Writes the labels in sight that changed, and those that need glyphs of another size.
    #[inline]
    pub fn write(
        &mut self,
        source: Source<'_>,
        viewers: &Viewers<'_>,
        (writer, swaps): (&mut QuadWriter, &mut Swaps),
        out: &mut Output<'_, impl QuadSink>,
    ) {
        let old_scale = std::mem::replace(&mut self.view_scale, viewers.scale);
        if self.labels.is_empty() {
            return;
        }
        let view_rescaled = old_scale != viewers.scale && old_scale != 0.0;
        let is_recent = |frame: u64| self.frame - frame <= SETTLING_FRAMES;
        let was_zooming = self.view_rescaled_at.is_some_and(is_recent) && !viewers.scale_jumped;
        if view_rescaled {
            self.view_rescaled_at = Some(self.frame).filter(|_| !viewers.scale_jumped);
        }
        if view_rescaled || source.palette.any_basis_changed() {
            self.list_rescaled(source, viewers, view_rescaled);
        }
        let catch_ups = if view_rescaled || was_zooming { 0 } else { CATCH_UPS_PER_UPDATE };
        let view_zooms = view_rescaled && was_zooming;
        let mut update =
            Update { source, viewers, writer, swaps, view_rescaled, view_zooms, catch_ups };
        (self.any_settling, self.any_waiting) = (false, false);
        out.glyphs.allow(TEXELS_PER_UPDATE);
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|&slot| self.visit(slot, &mut update, out));
        self.pending = pending;
    }

    #[inline]
    fn mark(&mut self, node: NodeIndex, change: Change) -> bool {
        let slot = self.slots.get(node.row()).copied().unwrap_or(NO_SLOT);
        let Some(Some(label)) = self.labels.get_mut(slot as usize) else { return false };
        label.change = label.change.max(change);
        if !std::mem::replace(&mut label.is_pending, true) {
            self.pending.push(slot);
        }
        true
    }

    /// Lists the labels whose size on the target has changed.
    fn list_rescaled(&mut self, source: Source<'_>, viewers: &Viewers<'_>, view_rescaled: bool) {
        for (slot, label) in (0..).zip(&mut self.labels) {
            if let Some(label) = label.as_mut().filter(|label| !label.is_pending)
                && (view_rescaled || label.has_new_basis(source.palette))
                && let Some(sharpness) = &label.sharpness
                && sharpness.differs_from(label.scale(source.palette, viewers.scale))
            {
                label.is_pending = true;
                self.pending.push(slot);
            }
        }
    }

    /// Does what a pending label needs in this update, and returns whether it is still pending.
    #[inline]
    fn visit(
        &mut self,
        slot: u32,
        update: &mut Update<'_>,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let Some(label) = &mut self.labels[slot as usize] else {
            self.free.push(slot);
            return false;
        };
        let outcome = refresh(label, self.frame, update, &mut self.findings, out);
        self.any_settling |= matches!(outcome, Outcome::Settling);
        self.any_waiting |= matches!(outcome, Outcome::Waiting);
        label.is_pending = !matches!(outcome, Outcome::Done);
        let (node, is_pending) = (label.node, label.is_pending);
        if !self.findings.missing.is_empty() {
            self.warn_of_missing(update.source.scene, node, out);
        }
        is_pending
    }

    #[cold]
    fn warn_of_missing(
        &mut self,
        scene: SceneView<'_>,
        node: NodeIndex,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        if self.warned.len() >= MOST_WARNINGS {
            self.warned.clear();
        }
        for character in self.findings.missing.drain(..) {
            if self.warned.insert((scene.id(node), character)) {
                let code = u32::from(character);
                out.diagnostics.warn(node, || {
                    format!("its font has no glyph for {character:?} (U+{code:04X})")
                });
            }
        }
    }

    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.labels.iter().flatten().map(|label| label.node)
    }

    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>, quads: &super::Quads) {
        for (slot, label) in (0..).zip(&self.labels) {
            let listed = self.pending.iter().filter(|&&it| it == slot).count();
            let Some(label) = label else {
                assert_eq!(listed + self.free.iter().filter(|&&it| it == slot).count(), 1);
                continue;
            };
            assert!(text_of(scene, label.node).is_some() && label.change == Change::Nothing);
            assert_eq!(
                (self.slots[label.node.row()], listed),
                (slot, usize::from(label.is_pending))
            );
            assert!(!label.is_pending || self.any_waiting || self.any_settling);
            assert!(label.is_pending || !label.is_unwritten && !label.is_blurred);
            assert!(!label.is_unwritten || quads.of_node(label.node).next().is_none());
        }
    }
}

#[inline]
fn refresh(
    label: &mut Label,
    frame: u64,
    update: &mut Update<'_>,
    findings: &mut Findings,
    out: &mut Output<'_, impl QuadSink>,
) -> Outcome {
    let (source, viewers, node) = (update.source, update.viewers, label.node);
    let text = || text_of(source.scene, node);
    let (change, had_quads) =
        (std::mem::replace(&mut label.change, Change::Nothing), !label.is_unwritten);
    let is_new = change == Change::Everything && label.changed_at == 0;
    if let Some(text) = (change != Change::Nothing).then(text).flatten() {
        if change == Change::Everything {
            label.set_space(&update.writer.space_of(source, node), text);
        }
        label.set_text(text, frame);
    }
    let is_hidden = label.is_hidden(text, source.palette, viewers);
    if is_hidden {
        let is_due = frame - label.changed_at >= CATCH_UP_FRAMES && update.catch_ups > 0;
        let is_small = || {
            label.font_size.unwrap_or(0.0) * label.scale(source.palette, viewers.scale)
                <= LARGE_GLYPHS
        };
        // A new label is written at once, so that a level's text is made while the level loads.
        if !((is_new
            || is_due && out.glyphs.has_allowance() && !label.has_new_basis(source.palette))
            && is_small())
        {
            if label.is_unwritten && (had_quads || change == Change::Everything) {
                update.writer.release(node);
                update.writer.list_as_reallocated(node);
                label.glyphs = ShownGlyphs::default();
            }
            return Outcome::Waiting;
        }
        update.catch_ups -= usize::from(!is_new);
    }

    let seen = Sighting {
        frame,
        scale: label.scale(source.palette, viewers.scale),
        font_size: label.font_size.unwrap_or(1.0),
        is_moving: label.has_moved(source.palette),
        view_rescaled: update.view_rescaled,
        view_zooms: update.view_zooms && label.font_size.is_some(),
    };
    let sharpness = match &mut label.sharpness {
        Some(known) if !viewers.scale_jumped => {
            label.is_blurred |= known.follow(&seen);
            known
        }
        unknown => {
            label.is_blurred = true;
            unknown.insert(Sharpness::new(&seen))
        }
    };
    if let Some(text) = (label.is_unwritten || label.is_blurred).then(text).flatten() {
        let can_wait = sharpness.resolution.can_wait && !label.is_unwritten;
        let resolution = Resolution { can_wait, ..sharpness.resolution };
        label.glyphs.write(
            (source, node),
            (text, resolution),
            findings,
            (update.writer, update.swaps),
            out,
        );
        (label.is_unwritten, label.is_blurred) = (false, findings.any_postponed);
    }
    match sharpness.is_settled() && !label.is_blurred {
        true => Outcome::Done,
        false if is_hidden => Outcome::Waiting,
        false => Outcome::Settling,
    }
}
