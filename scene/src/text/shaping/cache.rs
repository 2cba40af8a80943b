//! Shaped words, kept so that a label which changes costs a few look-ups.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::digits::DigitTable;
use super::opentype::OpenTypeShaper;
use super::word::{ShapedGlyph, Word};
use crate::text::font::Typeface;

/// Longer words are not kept.
const LONGEST_WORD: usize = 24;

/// All words are forgotten when there are this many, or this many glyphs. They then take about 2 MB.
const MOST_WORDS: usize = 14_000;
const MOST_GLYPHS: usize = 1 << 16;

/// A typeface gets a [`DigitTable`] once it has had to shape this many numbers, which cost about as
/// much as making one.
const NUMBERS_BEFORE_TABLE: u32 = 256;
const MOST_TABLES: usize = 32;

/// The word's bytes, and then its length, its flags and its typeface.
type Key = [u64; LONGEST_WORD / 8 + 1];

enum Numbers {
    Counted(u32),
    Table(Box<DigitTable>),
    /// The font does more to digits than a table can hold.
    Irregular,
}

#[derive(Default)]
pub(super) struct WordCache {
    shaper: OpenTypeShaper,
    words: FxHashMap<Key, Range<u32>>,
    glyphs: Vec<ShapedGlyph>,
    /// By typeface.
    numbers: Vec<(u32, Numbers)>,
}

impl WordCache {
    /// Calls `take` with each glyph of `word`.
    #[inline]
    pub fn shape(&mut self, typeface: &Typeface, word: Word<'_>, take: impl FnMut(ShapedGlyph)) {
        let is_alone = word.context[0].is_empty() && word.context[1].is_empty();
        let is_number = is_alone
            && !(word.is_right_to_left || word.keeps_letters_apart)
            && word.text.bytes().all(|byte| byte.is_ascii_digit());
        if is_number
            && let Some((_, Numbers::Table(table))) =
                self.numbers.iter().find(|it| it.0 == typeface.id)
        {
            return table.shape(word.text).for_each(take);
        }
        let key = (is_alone && word.text.len() <= LONGEST_WORD).then(|| key(typeface, word));
        let known = key.as_ref().and_then(|key| self.words.get(key)).cloned();
        let range = known.unwrap_or_else(|| self.add(typeface, word, key, is_number));
        self.glyphs[range.start as usize..range.end as usize].iter().copied().for_each(take);
        if key.is_none() {
            self.glyphs.truncate(range.start as usize);
            self.glyphs.shrink_to(2 * MOST_GLYPHS);
        }
    }

    #[inline(never)]
    fn add(
        &mut self,
        typeface: &Typeface,
        word: Word<'_>,
        key: Option<Key>,
        is_number: bool,
    ) -> Range<u32> {
        if self.words.len() >= MOST_WORDS || self.glyphs.len() >= MOST_GLYPHS {
            self.words.clear();
            self.glyphs.clear();
        }
        if is_number {
            self.count_number(typeface);
        }
        let start = self.glyphs.len() as u32;
        self.shaper.shape(typeface, word, &mut self.glyphs);
        let range = start..self.glyphs.len() as u32;
        self.words.extend(key.map(|key| (key, range.clone())));
        range
    }

    fn count_number(&mut self, typeface: &Typeface) {
        match self.numbers.iter_mut().find(|it| it.0 == typeface.id).map(|it| &mut it.1) {
            Some(Numbers::Counted(count @ ..NUMBERS_BEFORE_TABLE)) => *count += 1,
            Some(numbers @ Numbers::Counted(_)) => {
                let table = DigitTable::learn(|text| {
                    let mut glyphs = Vec::new();
                    self.shaper.shape(typeface, Word { text, ..Word::default() }, &mut glyphs);
                    glyphs
                });
                *numbers = table.map_or(Numbers::Irregular, |table| Numbers::Table(table.into()));
            }
            Some(_) => {}
            None => {
                self.numbers.truncate(MOST_TABLES - 1);
                self.numbers.insert(0, (typeface.id, Numbers::Counted(1)));
            }
        }
    }
}

#[inline]
fn key(typeface: &Typeface, word: Word<'_>) -> Key {
    let mut key = Key::default();
    for (part, bytes) in key.iter_mut().zip(word.text.as_bytes().chunks(8)) {
        *part = bytes.iter().fold(0, |part, &byte| part << 8 | u64::from(byte));
    }
    let flags = u64::from(word.is_right_to_left) << 8 | u64::from(word.keeps_letters_apart) << 9;
    key[LONGEST_WORD / 8] = u64::from(typeface.id) << 32 | flags | word.text.len() as u64;
    key
}
