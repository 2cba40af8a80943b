//! Shaping in a bitmap font: a glyph for each character, and kerning.

use icu_properties::CodePointMapData;
use icu_properties::props::BidiMirroringGlyph;

use super::word::{ShapedGlyph, Word};
use crate::text::font::BitmapFace;
use crate::text::unicode::{is_blank, is_ignorable};

pub(super) fn shape(face: &BitmapFace, word: Word<'_>, glyphs: &mut Vec<ShapedGlyph>) {
    let mut previous = None;
    let mut add = |(at, character): (usize, char)| {
        // Tools export a box or a hyphen for these, which must not show.
        if is_ignorable(character) {
            return;
        }
        let mirrored = word
            .is_right_to_left
            .then(|| CodePointMapData::<BidiMirroringGlyph>::new().get(character).mirroring_glyph);
        let character = mirrored.flatten().unwrap_or(character);
        if let Some((previous, last)) = previous.replace(character).zip(glyphs.last_mut()) {
            last.advance += face.kerning(previous, character) / face.size;
        }
        let (own, is_blank) = (face.glyph(character), is_blank(character));
        let id = own.or_else(|| if is_blank { face.glyph(' ') } else { face.replacement() });
        let glyph = id.map(|id| &face.glyphs[id as usize].0);
        let has_ink = !is_blank && glyph.is_some_and(|it| !it.region[2..].contains(&0));
        let advance = glyph.map_or((face.size / 3.0).round(), |it| it.advance);
        let id = id.filter(|_| has_ink).unwrap_or(ShapedGlyph::BLANK);
        let is_missing = own.is_none() && !is_blank;
        glyphs.push(ShapedGlyph { is_missing, ..ShapedGlyph::new(id, at, advance / face.size) });
    };
    match word.is_right_to_left {
        true => word.text.char_indices().rev().for_each(&mut add),
        false => word.text.char_indices().for_each(&mut add),
    }
}
