//! Shaping in a bitmap font: a glyph for each character, and kerning.

use icu_properties::CodePointMapData;
use icu_properties::props::BidiMirroringGlyph;

use super::word::{ShapedGlyph, Word};
use crate::text::font::BitmapFace;
use crate::text::unicode::{is_blank, is_ignorable};

pub(super) fn shape(face: &BitmapFace, word: Word<'_>, glyphs: &mut Vec<ShapedGlyph>) {
    let (mut characters, mut previous, em) = (word.text.char_indices(), None, face.size.recip());
    while let Some((at, mut character)) =
        if word.is_right_to_left { characters.next_back() } else { characters.next() }
    {
        // Tools export a box or a hyphen for these, which must not show.
        if is_ignorable(character) {
            continue;
        }
        if word.is_right_to_left {
            let mirrored = CodePointMapData::<BidiMirroringGlyph>::new().get(character);
            character = mirrored.mirroring_glyph.unwrap_or(character);
        }
        if let Some((previous, last)) = previous.replace(character).zip(glyphs.last_mut()) {
            last.advance += face.kerning(previous, character) * em;
        }
        let (own, is_blank) = (face.glyph(character), is_blank(character));
        let id = own.or_else(|| if is_blank { face.glyph(' ') } else { face.replacement() });
        let glyph = id.map(|id| &face.glyphs[id as usize].0);
        let has_ink = !is_blank && glyph.is_some_and(|it| it.region[2] > 0 && it.region[3] > 0);
        let advance = glyph.map_or_else(|| (face.size / 3.0).round(), |it| it.advance);
        let id = id.filter(|_| has_ink).unwrap_or(ShapedGlyph::BLANK);
        let is_missing = own.is_none() && !is_blank;
        glyphs.push(ShapedGlyph { is_missing, ..ShapedGlyph::new(id, at, advance * em) });
    }
}
