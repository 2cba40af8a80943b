//! Turning characters into glyphs, and finding how far each moves the pen.

mod bitmap;
#[cfg(feature = "text")]
mod cache;
#[cfg(feature = "text")]
mod digits;
#[cfg(feature = "text")]
mod fallback;
#[cfg(feature = "text")]
mod opentype;
mod word;

use std::cell::RefCell;

pub(super) use self::word::{ShapedGlyph, Word};
use super::font::{Glyphs, Typeface};

/// Each thread has one, since a text can be measured anywhere and without a scene.
#[derive(Default)]
pub(super) struct Shaper {
    #[cfg(feature = "text")]
    words: cache::WordCache,
}

impl Shaper {
    /// Lends this thread's shaper. Calls must not nest.
    #[inline]
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SHAPER: RefCell<Shaper> = RefCell::default());
        SHAPER.with_borrow_mut(work)
    }

    /// Appends the glyphs of `run`, from left to right.
    ///
    /// An outline font shapes the words between spaces one by one, so that they can be cached.
    #[inline]
    pub fn shape(&mut self, typeface: &Typeface, run: Word<'_>, glyphs: &mut Vec<ShapedGlyph>) {
        match &typeface.first().glyphs {
            Glyphs::Bitmap(face) => bitmap::shape(face, run, glyphs),
            #[cfg(feature = "text")]
            Glyphs::OpenType(_) => {
                let (bytes, mut rest) = (run.text.as_bytes(), 0..run.text.len());
                while !rest.is_empty() {
                    let word = take_word(bytes, &mut rest, run.is_right_to_left);
                    let before = if word.start == 0 { run.context[0] } else { "" };
                    let after = if word.end == bytes.len() { run.context[1] } else { "" };
                    let start = word.start as u32;
                    let word = Word { text: &run.text[word], context: [before, after], ..run };
                    self.words.shape(typeface, word, |glyph| {
                        glyphs.push(ShapedGlyph { cluster: start + glyph.cluster, ..glyph });
                    });
                }
            }
        }
    }
}

/// Takes the leftmost word or space off `rest`, which is not empty.
#[cfg(feature = "text")]
#[inline]
fn take_word(
    text: &[u8],
    rest: &mut std::ops::Range<usize>,
    is_right_to_left: bool,
) -> std::ops::Range<usize> {
    let mut bytes = text[rest.clone()].iter().map(|&byte| byte == b' ');
    if is_right_to_left {
        let length = bytes.rev().position(|is_space| is_space).unwrap_or(rest.len()).max(1);
        rest.end -= length;
        rest.end..rest.end + length
    } else {
        let length = bytes.position(|is_space| is_space).unwrap_or(rest.len()).max(1);
        rest.start += length;
        rest.start - length..rest.start
    }
}
