//! Text. A label's glyphs are rasterised for its size on the target, so it is written again when that
//! size changes.
//!
//! Work follows what is seen. A label that changes or is scaled out of sight waits until a camera shows
//! it, and a label in sight rewrites only the quads that differ.

mod glyphs;
mod label;
mod sharpness;
mod update;

use hitofude_scene::NodeId;
use hitofude_scene::sync::{NodeIndex, SceneView};
use rustc_hash::FxHashSet;

use self::glyphs::{Findings, ShownGlyphs};
use self::label::{Change, Label};
use self::sharpness::SETTLING_FRAMES;
use self::update::{CATCH_UPS_PER_UPDATE, Outcome, Update};
use super::context::{Output, QuadSink, Source};
use super::swaps::Swaps;
use super::viewers::Viewers;
use super::writer::QuadWriter;

/// The texels that one update rasterises for glyphs that can wait. That is about a millisecond's work.
const TEXELS_PER_UPDATE: usize = 160_000;

/// The warnings that were given are forgotten when there are this many.
const MOST_WARNINGS: usize = 4096;

const NO_SLOT: u32 = u32::MAX;

/// # Invariants
/// A label that is not pending has quads that show its text, at its exact size when it was last looked at.
#[derive(Debug, Default)]
pub(super) struct Labels {
    labels: Vec<Option<Label>>,
    free: Vec<u32>,
    /// The emptied lists of removed labels, so that showing a label again allocates nothing.
    spare: Vec<ShownGlyphs>,
    /// By node, as far as the last that has been a label: its place in `labels`.
    slots: Vec<u32>,
    /// The slots of the labels that need looking at. A slot may have been freed or taken again since.
    pending: Vec<u32>,
    frame: u64,
    /// [`Viewers::scale`] in the latest update, and the frame in which it last changed.
    view_scale: f32,
    view_rescaled_at: Option<u64>,
    /// The latest frame in which a label was scaled just after it appeared.
    popped_at: Option<u64>,
    any_settling: bool,
    any_waiting: bool,
    findings: Findings,
    warned: FxHashSet<(NodeId, char)>,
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
            (self.labels[slot as usize], self.slots[node.row()]) =
                (Some(Label::new(node, self.spare.pop().unwrap_or_default())), slot);
        }
        self.mark(node, Change::Everything);
    }

    /// Notes that only the glyphs of `node` have changed, and returns whether it is a label.
    #[inline]
    pub fn mark_edited(&mut self, node: NodeIndex) -> bool {
        self.mark(node, Change::Glyphs)
    }

    pub fn remove(&mut self, node: NodeIndex) {
        let slot =
            self.slots.get_mut(node.row()).map_or(NO_SLOT, |it| std::mem::replace(it, NO_SLOT));
        if let Some(mut label) = self.labels.get_mut(slot as usize).and_then(Option::take) {
            // A slot that is still listed is freed when the list is next read, so that none is listed twice.
            self.free.extend((!label.is_pending).then_some(slot));
            label.glyphs.clear();
            self.spare.push(label.glyphs);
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
        let mut update = Update {
            frame: self.frame,
            popped_at: self.popped_at,
            source,
            viewers,
            writer,
            swaps,
            view_rescaled,
            view_zooms,
            catch_ups,
        };
        (self.any_settling, self.any_waiting) = (false, false);
        out.glyphs.allow(TEXELS_PER_UPDATE);
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|&slot| self.visit(slot, &mut update, out));
        (self.pending, self.popped_at) = (pending, update.popped_at);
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
        let outcome = update.refresh(label, &mut self.findings, out);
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
        let new =
            self.findings.missing.drain(..).filter(|&it| self.warned.insert((scene.id(node), it)));
        out.diagnostics.missing.extend(new.map(|character| (node, character)));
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
            assert!(
                update::text_of(scene, label.node).is_some() && label.change == Change::Nothing
            );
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
