//! The two Santa modes, and the field that each is played on.

use serde::{Deserialize, Serialize};

use crate::rules::{BOTTOM, FOOTPRINT, MARGIN, SCREEN, TOP};
use crate::{PIXEL, Point, SEATS, Seat};

/// A kind of Santa match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Mode {
    /// Two Santas share one screen and walk only up and down. The first to 100 points wins.
    Duel,
    /// Up to eight Santas roam six screens of trees and walls, in timed rounds.
    Snowfield,
}

/// The kinds of obstacle, which differ in size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// A fir tree.
    Tree,
    /// A wall of snow blocks that runs up the screen.
    Wall,
}

/// Something that stops Santas and presents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// Whether it is a tree or a wall.
    pub kind: ObstacleKind,
    /// The centre of its collision box, in the same plane as the Santas' centres.
    pub position: Point,
}

impl Obstacle {
    /// The size of its collision box, in units.
    pub fn size(self) -> Point {
        match self.kind {
            ObstacleKind::Tree => Point::from_pixels(44, 56),
            ObstacleKind::Wall => Point::from_pixels(40, 112),
        }
    }
}

const fn tree(x: i32, y: i32) -> Obstacle {
    Obstacle { kind: ObstacleKind::Tree, position: Point::from_pixels(x, y) }
}

const fn wall(x: i32, y: i32) -> Obstacle {
    Obstacle { kind: ObstacleKind::Wall, position: Point::from_pixels(x, y) }
}

/// Snowfield's obstacles, with one screen on each line. They must stay sorted by x, because
/// `overlaps_obstacle` searches them by bisection.
#[rustfmt::skip]
static SNOWFIELD: [Obstacle; 30] = [
    tree(150, 230), tree(260, 440), wall(480, 330), tree(690, 215), tree(820, 455),
    wall(1080, 240), tree(1260, 400), tree(1420, 250), wall(1640, 420), tree(1830, 290),
    tree(2010, 460), wall(2200, 290), tree(2420, 215), tree(2500, 430), wall(2720, 340),
    wall(3040, 320), tree(3260, 225), tree(3340, 450), wall(3560, 370), tree(3750, 210),
    tree(3930, 380), wall(4120, 245), tree(4340, 420), tree(4500, 270), wall(4680, 425),
    tree(4940, 220), tree(5070, 445), wall(5280, 330), tree(5500, 235), tree(5610, 430),
];

/// Where each seat starts in Snowfield, in pixels. The points are close enough for the players to
/// find each other.
const SPAWN_POINTS: [(i32, i32); SEATS] = [
    (2600, 250),
    (3160, 410),
    (2320, 380),
    (3440, 290),
    (2880, 460),
    (2880, 200),
    (2080, 220),
    (3680, 450),
];

impl Mode {
    /// The seats that a match of this mode has.
    pub fn seats(self) -> impl Iterator<Item = Seat> + Clone {
        Seat::all().take(if self == Self::Duel { 2 } else { SEATS })
    }

    /// The size of this mode's field, in units.
    pub fn field_size(self) -> Point {
        Point { x: SCREEN.x * if self == Self::Duel { 1 } else { 6 }, y: SCREEN.y }
    }

    /// This mode's obstacles, sorted by x.
    pub fn obstacles(self) -> &'static [Obstacle] {
        if self == Self::Duel { &[] } else { &SNOWFIELD }
    }

    /// The most ticks that a present can fly for.
    pub fn max_flight_ticks(self) -> i32 {
        if self == Self::Duel { 120 } else { 80 }
    }

    pub(crate) fn spawn_point(self, seat: Seat) -> Point {
        match self {
            Self::Duel => {
                Point { x: [MARGIN, SCREEN.x - MARGIN][seat.index() % 2], y: (TOP + BOTTOM) / 2 }
            }
            Self::Snowfield => {
                Point::from_pixels(SPAWN_POINTS[seat.index()].0, SPAWN_POINTS[seat.index()].1)
            }
        }
    }

    /// Whether a box of `size`, centred on `position`, overlaps any obstacle.
    pub(crate) fn overlaps_obstacle(self, position: Point, size: Point) -> bool {
        let (all, search_radius) = (self.obstacles(), 64 * PIXEL);
        let near = &all[all.partition_point(|it| it.position.x < position.x - search_radius)..];
        near.iter()
            .take_while(|it| it.position.x < position.x + search_radius)
            .any(|it| position.overlaps(size, it.position, it.size()))
    }

    pub(crate) fn is_walkable(self, position: Point) -> bool {
        (MARGIN / 2..=self.field_size().x - MARGIN / 2).contains(&position.x)
            && (TOP..=BOTTOM).contains(&position.y)
            && !self.overlaps_obstacle(position, FOOTPRINT)
    }
}
