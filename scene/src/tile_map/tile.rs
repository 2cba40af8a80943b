//! What a cell holds.

use hitofude_formats::map::flips;

use crate::Color;

/// A tile of a [`Tileset`](crate::Tileset) as a cell shows it.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Tile};
///
/// let tile = Tile::new(7).with_flip(true, false).with_tint(Color::rgb(255, 200, 200));
/// assert_eq!((tile.id(), tile.flip()), (7, [true, false]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    id: u32,
    /// The bits of [`flips`].
    flips: u32,
    tint: Color,
}

impl Tile {
    /// The tile with this id, upright and untinted.
    #[inline]
    pub const fn new(id: u32) -> Self {
        Self { id, flips: 0, tint: Color::WHITE }
    }

    /// Mirrors left and right, and top and bottom.
    #[must_use]
    pub fn with_flip(self, x: bool, y: bool) -> Self {
        self.with_bit(flips::HORIZONTAL, x).with_bit(flips::VERTICAL, y)
    }

    /// Swaps its axes before it is [flipped](Self::with_flip). With a flip on x, that turns it a quarter clockwise. On a
    /// hexagonal grid it turns the tile by 60° instead.
    #[must_use]
    pub fn with_diagonal_flip(self, flips: bool) -> Self {
        self.with_bit(flips::DIAGONAL, flips)
    }

    /// On a hexagonal grid, turns it clockwise by a number of sixths of a turn. This replaces its flips.
    #[must_use]
    pub fn with_hexagonal_turns(self, sixths: u32) -> Self {
        let turned = self.with_flip(sixths % 6 >= 3, sixths % 6 >= 3);
        turned.with_diagonal_flip(sixths % 3 == 1).with_bit(flips::ROTATE_120, sixths % 3 == 2)
    }

    /// Multiplies its picture by a colour.
    #[must_use]
    pub const fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Its id in its tileset.
    #[inline]
    pub const fn id(self) -> u32 {
        self.id
    }

    /// Whether it is mirrored on x and on y.
    pub const fn flip(self) -> [bool; 2] {
        [self.flips & flips::HORIZONTAL != 0, self.flips & flips::VERTICAL != 0]
    }

    /// Whether it has a [diagonal flip](Self::with_diagonal_flip).
    pub const fn diagonal_flip(self) -> bool {
        self.flips & flips::DIAGONAL != 0
    }

    /// Its tint.
    #[inline]
    pub const fn tint(self) -> Color {
        self.tint
    }

    /// What a chunk stores: one more than its id, with its flips. An id too large for that becomes one that no tileset has.
    #[inline]
    pub(crate) fn word(self) -> u32 {
        self.id.saturating_add(1).min(!flips::ALL) | self.flips
    }

    /// `word` must not be that of an empty cell.
    #[inline]
    pub(crate) fn from_word(word: u32, tint: Color) -> Self {
        Self { id: (word & !flips::ALL) - 1, flips: word & flips::ALL, tint }
    }

    pub(crate) fn with_bit(self, bit: u32, is_set: bool) -> Self {
        Self { flips: if is_set { self.flips | bit } else { self.flips & !bit }, ..self }
    }
}
