//! What Unicode says about characters, and about the boundaries between them.

use std::ops::Range;
use std::sync::LazyLock;

use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, JoiningType, LineBreak,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use icu_segmenter::{GraphemeClusterSegmenter, LineSegmenter, LineSegmenterBorrowed};

pub(super) const SOFT_HYPHEN: char = '\u{ad}';
pub(super) const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// Whether a character leaves no ink, whatever glyph the font has for it.
#[inline]
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

/// Whether a character has neither ink nor width unless the font gives it a meaning, as a joiner does.
#[inline]
pub(super) fn is_ignorable(character: char) -> bool {
    character >= SOFT_HYPHEN
        && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// Whether a character is a letter of a script whose letters join up, such as Arabic.
pub(super) fn is_cursive(character: char) -> bool {
    let joining = CodePointMapData::<JoiningType>::new().get(character);
    ![JoiningType::NonJoining, JoiningType::Transparent].contains(&joining)
}

/// The same, or of a script whose letters hang from one line, such as Devanagari.
pub(super) fn touches_neighbours(character: char) -> bool {
    ('\u{900}'..='\u{a7f}').contains(&character) || is_cursive(character)
}

/// Whether a character is in a block for right-to-left scripts, or controls the direction.
#[inline]
pub(super) fn may_change_direction(character: char) -> bool {
    character >= '\u{590}'
        && matches!(character,
            '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
            | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}'
            | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

#[inline]
pub(super) fn ends_paragraph(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The parts of `string` between its line breaks, of any of Unicode's kinds.
pub(super) fn paragraphs(string: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let found = string[start..].char_indices().find(|&(_, it)| ends_paragraph(it));
        next = found.map(|(at, character)| match string[start + at..].starts_with("\r\n") {
            true => start + at + 2,
            false => start + at + character.len_utf8(),
        });
        Some(start..found.map_or(string.len(), |(at, _)| start + at))
    })
}

/// Where a line may start, by UAX #14. Thai, Lao, Khmer and Burmese break between dictionary words.
pub(super) fn line_breaks(paragraph: &str) -> impl Iterator<Item = usize> {
    static SEGMENTER: LazyLock<LineSegmenterBorrowed<'static>> = LazyLock::new(|| {
        let mut segmenter = LineSegmenter::new_17_for_non_complex_scripts(Default::default());
        segmenter.load_dictionary();
        segmenter
    });
    // Among letters that no dictionary word has, the segmenter may break before a vowel sign.
    SEGMENTER.segment_str(paragraph).filter(|&at| {
        let is_mark = |it| {
            GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(it))
        };
        let needs_dictionary =
            |it| CodePointMapData::<LineBreak>::new().get(it) == LineBreak::ComplexContext;
        !paragraph[at..]
            .starts_with(|it: char| !it.is_ascii() && needs_dictionary(it) && is_mark(it))
            || paragraph[..at].ends_with([' ', ZERO_WIDTH_SPACE])
    })
}

/// The graphemes of `string`, which are what a reader takes for single characters.
pub(super) fn graphemes(string: &str) -> impl Iterator<Item = Range<usize>> {
    let ends = GraphemeClusterSegmenter::new().segment_str(string).filter(|&end| end > 0);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}
