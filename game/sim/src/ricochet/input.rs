//! A Ricochet player's input for one tick. It packs into one byte, and every byte is valid.

use crate::Point;

/// The sine of each heading from 0 to a quarter turn inclusive, multiplied by 4,096.
const SINES: [i32; 17] = [
    0, 401, 799, 1189, 1567, 1931, 2276, 2598, 2896, 3166, 3406, 3612, 3784, 3920, 4017, 4076, 4096,
];

/// One of 64 directions, counted clockwise from straight up in the player's own view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heading(u8);

impl Heading {
    /// The number of headings in a whole turn.
    pub const COUNT: u8 = 64;

    /// Straight up, which is towards the opponent's end.
    pub const UP: Self = Self(0);

    /// The heading with this index, modulo [`COUNT`](Self::COUNT).
    pub fn new(index: u8) -> Self {
        Self(index % Self::COUNT)
    }

    /// The heading that is closest to the direction of `offset`.
    pub fn towards(offset: Point) -> Self {
        let dot_product = |heading: &Self| {
            let direction = heading.velocity(4096);
            i64::from(direction.x) * i64::from(offset.x)
                + i64::from(direction.y) * i64::from(offset.y)
        };
        (0..Self::COUNT).rev().map(Self).max_by_key(dot_product).unwrap_or_default()
    }

    /// The heading as a number below [`COUNT`](Self::COUNT).
    pub fn index(self) -> u8 {
        self.0
    }

    pub(super) fn velocity(self, speed: i32) -> Point {
        let within = usize::from(self.0 % 16);
        let [sine, cosine] = [within, 16 - within].map(|at| (SINES[at] * speed + 2048) / 4096);
        (0..self.0 / 16).fold(Point { x: sine, y: -cosine }, |direction, _| Point {
            x: -direction.y,
            y: direction.x,
        })
    }
}

/// One player's input for one tick. The default faces the opponent and does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShipInput {
    /// The direction to face.
    pub heading: Heading,
    /// Whether to move in that direction.
    pub moves: bool,
    /// Whether to fire. It is ignored during the cooldown.
    pub fires: bool,
}

impl From<u8> for ShipInput {
    fn from(byte: u8) -> Self {
        Self { heading: Heading::new(byte), moves: byte & 0x40 != 0, fires: byte & 0x80 != 0 }
    }
}

impl From<ShipInput> for u8 {
    fn from(input: ShipInput) -> Self {
        input.heading.0 | Self::from(input.moves) << 6 | Self::from(input.fires) << 7
    }
}
