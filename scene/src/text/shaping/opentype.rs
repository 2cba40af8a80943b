//! Shaping in an OpenType font, through HarfRust.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec2;
use harfrust::{
    Buffer, ClusterLevel, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag,
};
use rustc_hash::FxHashMap;

use super::fallback::{self, Run};
use super::word::{ShapedGlyph, Word};
use crate::text::font::{OpenTypeFace, Typeface};
use crate::text::unicode::{is_blank, is_ignorable};

/// All plans are forgotten when there are this many.
const MOST_PLANS: usize = 128;

/// The face, the script, whether it runs from right to left, and whether letters are kept apart.
type PlanKey = (u32, Option<Script>, bool, bool);

#[derive(Default)]
pub(super) struct OpenTypeShaper {
    plans: FxHashMap<PlanKey, ShapePlan>,
    buffer: Buffer,
    runs: Vec<Run>,
}

impl OpenTypeShaper {
    /// Appends the glyphs of `word`.
    pub fn shape(&mut self, typeface: &Typeface, word: Word<'_>, glyphs: &mut Vec<ShapedGlyph>) {
        let mut runs = std::mem::take(&mut self.runs);
        // The shaper trusts a font's tables further than loading can check them.
        _ = catch_unwind(AssertUnwindSafe(|| {
            fallback::split(typeface, word.text, &mut runs);
            if word.is_right_to_left {
                runs.reverse();
            }
            for run in &runs {
                let face = typeface.face(run.face);
                if let Some(opentype) = face.opentype() {
                    self.shape_run((face.id, opentype), word, run);
                    self.append_glyphs(opentype, word.text, run, glyphs);
                }
            }
        }));
        self.runs = runs;
    }

    fn shape_run(&mut self, (id, face): (u32, &OpenTypeFace), word: Word<'_>, run: &Run) {
        let Self { plans, buffer, .. } = self;
        let direction =
            if word.is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        buffer.clear();
        let (before, after) = (&word.text[..run.bytes.start], &word.text[run.bytes.end..]);
        buffer.push_str(&word.text[run.bytes.clone()]);
        buffer.set_pre_context(if before.is_empty() { word.context[0] } else { before });
        buffer.set_post_context(if after.is_empty() { word.context[1] } else { after });
        buffer.set_direction(direction);
        buffer.set_script(run.script);
        buffer.set_cluster_level(ClusterLevel::MonotoneCharacters);

        let no_ligatures = [b"liga", b"clig"].map(|tag| Feature::new(Tag::new(tag), 0, ..));
        let features = if word.keeps_letters_apart { &no_ligatures[..] } else { &[] };
        if plans.len() >= MOST_PLANS {
            plans.clear();
        }
        let plan = plans
            .entry((id, run.script, word.is_right_to_left, word.keeps_letters_apart))
            .or_insert_with(|| ShapePlan::new(&face.font, direction, run.script, None, features));
        let options = ShapeOptions::new().plan(Some(plan)).features(features);
        if harfrust::shape(&ShaperFont::new(&face.font), buffer, options).is_err() {
            buffer.clear();
        }
    }

    fn append_glyphs(
        &self,
        face: &OpenTypeFace,
        word: &str,
        run: &Run,
        glyphs: &mut Vec<ShapedGlyph>,
    ) {
        // The shaper hides an ignorable character as a space of no width.
        let (em, space) = (face.ems_per_unit(), face.font.charmap().map_unicode(' '));
        for (info, place) in self.buffer.glyph_infos().iter().zip(self.buffer.glyph_positions()) {
            let at = run.bytes.start + info.cluster as usize;
            let character = word.get(at..).and_then(|it| it.chars().next()).unwrap_or(' ');
            let is_space = space.is_some_and(|it| it.to_u32() == info.glyph_id);
            let is_hidden = character.is_control() || is_ignorable(character) && info.glyph_id == 0;
            let has_ink = !(is_space || is_hidden || is_blank(character));
            let growth = if has_ink && place.x_advance != 0 { face.growth } else { 0.0 };
            glyphs.push(ShapedGlyph {
                id: if has_ink { info.glyph_id } else { ShapedGlyph::BLANK },
                cluster: at as u32,
                advance: if is_hidden { 0.0 } else { place.x_advance as f32 * em + 2.0 * growth },
                offset: Vec2::new(place.x_offset as f32 * em + growth, -place.y_offset as f32 * em),
                face: run.face,
                is_missing: has_ink && info.glyph_id == 0,
            });
        }
    }
}
