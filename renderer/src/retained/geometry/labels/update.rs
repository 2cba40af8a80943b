//! What one update does with a label that needs looking at.

use hitofude_scene::sync::{Activity, NodeIndex, Resolution, SceneView, is_laid_out};
use hitofude_scene::{Drawable, Text};

use super::glyphs::Findings;
use super::label::{Change, Label};
use super::sharpness::{Sharpness, Sighting};
use crate::retained::geometry::context::{Output, QuadSink, Source};
use crate::retained::geometry::swaps::Swaps;
use crate::retained::geometry::viewers::Viewers;
use crate::retained::geometry::writer::QuadWriter;

/// Glyphs over this size, in pixels, are never rasterised for a label that no camera shows.
const LARGE_GLYPHS: f32 = 48.0;

/// Each update writes this many of the labels that wait out of sight, if they have not changed for this
/// many frames. Otherwise every move of the camera would have to look at all of them, for ever.
pub(super) const CATCH_UPS_PER_UPDATE: usize = 32;
const CATCH_UP_FRAMES: u64 = 30;

/// For this many frames after a label has popped in, a new one that is scaled is expected to pop too. Damage
/// numbers each appear at a size of their own, which is not worth rasterising for one frame.
const POPS_EXPECTED_FRAMES: u64 = 60;

/// What holds for all labels in one update.
pub(super) struct Update<'a> {
    pub frame: u64,
    pub source: Source<'a>,
    pub viewers: &'a Viewers<'a>,
    pub writer: &'a mut QuadWriter,
    pub swaps: &'a mut Swaps,
    pub view_rescaled: bool,
    pub view_zooms: bool,
    /// The latest frame in which a label popped in.
    pub popped_at: Option<u64>,
    /// How many more labels may catch up.
    pub catch_ups: usize,
}

pub(super) enum Outcome {
    Done,
    /// It is in sight, and will need other glyphs in a later frame.
    Settling,
    /// It is out of sight.
    Waiting,
}

#[inline]
pub(super) fn text_of(scene: SceneView<'_>, node: NodeIndex) -> Option<&Text> {
    match scene.drawable(node)? {
        Drawable::Text(text) => Some(text),
        _ => None,
    }
}

impl Update<'_> {
    #[inline]
    pub fn refresh(
        &mut self,
        label: &mut Label,
        findings: &mut Findings,
        out: &mut Output<'_, impl QuadSink>,
    ) -> Outcome {
        let (source, node) = (self.source, label.node);
        let text = || text_of(source.scene, node);
        let (is_new, had_quads) = (label.changed_at == 0, !label.is_unwritten);
        let change = std::mem::replace(&mut label.change, Change::Nothing);
        if let Some(text) = (change != Change::Nothing).then(text).flatten() {
            if change == Change::Everything {
                label.set_space(&self.writer.space_of(source, node), text);
            }
            label.set_text(text, self.frame);
        }
        let is_hidden = label.is_hidden(text, source.palette, self.viewers);
        if is_hidden && !self.writes_unseen(label, is_new, out.glyphs.has_allowance()) {
            // A new label's node may still have the quads of another drawable.
            if label.is_unwritten && (had_quads || is_new) {
                self.writer.release(node);
                self.writer.list_as_reallocated(node);
                label.glyphs.clear();
            }
            return Outcome::Waiting;
        }
        let sharpness = self.follow_scale(label);
        if let Some(text) = (label.is_unwritten || label.is_blurred).then(text).flatten() {
            let can_wait = sharpness.resolution.can_wait && !label.is_unwritten;
            let wanted = (text, Resolution { can_wait, ..sharpness.resolution });
            let rasterised = out.glyphs.count();
            let keeps_layout = out.ledger().is_on() && is_laid_out(text);
            label.glyphs.write((source, node), wanted, findings, (self.writer, self.swaps), out);
            let ledger = &mut out.diagnostics.ledger;
            let activity = if keeps_layout { Activity::Reveals } else { Activity::Text };
            ledger.note(activity, node, text.string().len() as u64);
            ledger.note(Activity::Glyphs, node, out.glyphs.count() - rasterised);
            (label.is_unwritten, label.is_blurred) = (false, findings.any_postponed);
        }
        match sharpness.is_settled() && !label.is_blurred {
            true => Outcome::Done,
            false if is_hidden => Outcome::Waiting,
            false => Outcome::Settling,
        }
    }

    /// Whether a label that is out of sight is written all the same. A new one is, so that a level's text
    /// is made while the level loads.
    #[inline]
    fn writes_unseen(&mut self, label: &Label, is_new: bool, has_allowance: bool) -> bool {
        let palette = self.source.palette;
        let is_due = self.catch_ups > 0
            && has_allowance
            && self.frame - label.changed_at >= CATCH_UP_FRAMES
            && !label.has_new_basis(palette);
        let size = || label.font_size.unwrap_or(0.0) * label.scale(palette, self.viewers.scale);
        let writes = (is_new || is_due) && size() <= LARGE_GLYPHS;
        self.catch_ups -= usize::from(writes && is_due);
        writes
    }

    /// Chooses the label's resolution for this frame, and marks it as blurred if that is a new one.
    #[inline]
    fn follow_scale(&mut self, label: &mut Label) -> Sharpness {
        let seen = Sighting {
            frame: self.frame,
            scale: label.scale(self.source.palette, self.viewers.scale),
            font_size: label.font_size.unwrap_or(1.0),
            is_moving: label.has_moved(self.source.palette),
            view_rescaled: self.view_rescaled,
            view_zooms: self.view_zooms && label.font_size.is_some(),
        };
        match &mut label.sharpness {
            Some(known) if !self.viewers.scale_jumped => {
                if known.pops(&seen) && known.differs_from(seen.scale) {
                    self.popped_at = Some(self.frame);
                }
                label.is_blurred |= known.follow(&seen);
                *known
            }
            unknown => {
                label.is_blurred = true;
                let may_pop =
                    self.popped_at.is_some_and(|frame| self.frame - frame <= POPS_EXPECTED_FRAMES)
                        && seen.scale != self.viewers.scale
                        && label.font_size.is_some();
                *unknown.insert(Sharpness::new(&seen, may_pop))
            }
        }
    }
}
