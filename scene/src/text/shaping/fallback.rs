//! Cutting a word into runs that each have one face and one script.

use std::ops::Range;

use harfrust::Script;
use icu_properties::CodePointSetData;
use icu_properties::props::EmojiPresentation;

use crate::text::font::Typeface;
use crate::text::unicode::{graphemes, is_blank, is_ignorable};

const TEXT_SELECTOR: char = '\u{fe0e}';
const EMOJI_SELECTOR: char = '\u{fe0f}';

pub(super) struct Run {
    pub bytes: Range<usize>,
    pub face: u16,
    /// `None` if it has only digits, punctuation and the like.
    pub script: Option<Script>,
}

/// Replaces `runs` with those of `word`, in the order that they are read.
pub(super) fn split(typeface: &Typeface, word: &str, runs: &mut Vec<Run>) {
    runs.clear();
    for bytes in graphemes(word) {
        let grapheme = &word[bytes.clone()];
        let face = choose_face(typeface, grapheme);
        let mut scripts = grapheme.chars().map(|it| harfrust::unicode::script(it.into()));
        let script = scripts.find(|it| ![Script::COMMON, Script::INHERITED].contains(it));
        match runs.last_mut() {
            Some(run)
                if face.is_none_or(|face| face == run.face)
                    && run.script.zip(script).is_none_or(|(known, own)| known == own) =>
            {
                (run.bytes.end, run.script) = (bytes.end, run.script.or(script));
            }
            _ => runs.push(Run { bytes, face: face.unwrap_or(0), script }),
        }
    }
}

/// The first face that has all of a grapheme, or else its first character. It is `None` if any will do.
///
/// An emoji prefers a face with colours, and a character that asks to be text prefers one without.
fn choose_face(typeface: &Typeface, grapheme: &str) -> Option<u16> {
    let needed = || grapheme.chars().filter(|&it| !is_ignorable(it) && !it.is_control());
    let first = needed().next()?;
    if is_blank(first) && grapheme.len() == first.len_utf8() {
        return typeface.candidates(first).next();
    }
    let is_emoji = grapheme.contains(EMOJI_SELECTOR)
        || CodePointSetData::new::<EmojiPresentation>().contains(first);
    let wants_color =
        if grapheme.contains(TEXT_SELECTOR) { Some(false) } else { is_emoji.then_some(true) };
    // A font may have é and no combining accent, and the shaper then composes the two.
    let composed = needed()
        .skip(1)
        .try_fold(u32::from(first), |base, mark| harfrust::unicode::compose(base, mark.into()));
    let composed = composed.and_then(char::from_u32).filter(|&it| it != first);
    let is_whole = |&index: &u16| {
        let face = typeface.face(index);
        needed().skip(1).all(|it| face.has(it)) || composed.is_some_and(|it| face.has(it))
    };
    let whole = || typeface.candidates(first).filter(is_whole);
    let preferred =
        wants_color.and_then(|it| whole().find(|&at| typeface.face(at).has_color == it));
    let face = preferred.or_else(|| whole().next()).or_else(|| typeface.candidates(first).next());
    face.or(Some(0))
}
