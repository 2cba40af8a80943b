//! The edits that a workload makes each frame. Each engine applies them through its own API, and
//! the time that takes is part of its result.

use fastrand::Rng;

use crate::geometry::random_point;
use crate::{Characters, Counters, Motion, Playhead, Point, SCREEN, Survivors, Tiles};

/// The edits of every frame. Nodes are named by their index in
/// [`SceneSpec::nodes`](crate::SceneSpec::nodes).
#[derive(Clone, Debug)]
pub enum Script {
    /// Nothing changes.
    Still,
    /// Some nodes circle around where they started.
    Sway(Sway),
    /// The root's children bounce around the screen. There is one motion for each child, in order.
    Bounce(Vec<Motion>),
    /// Every node but the root rotates. There is one joint for each of them, in order.
    Spin(Vec<Joint>),
    /// The camera moves along the root's children, which are strips of equal width.
    Pan(Pan),
    /// Sprites are removed from and added to the groups under the root.
    Churn(Churn),
    /// Every sprite bounces and turns. The list is in no order.
    Swarm(Vec<Flyer>),
    /// Each of the root's children loops a clip. There is one playhead for each child, in order.
    Animate(Vec<Playhead>),
    /// A [`Sparks::FOUNTAIN`](crate::Sparks::FOUNTAIN) follows each motion.
    Fountains(Vec<Motion>),
    /// A game is played over the nodes, which stand still.
    Survive(Survivors),
    /// Every label shows another number.
    Count(Counters),
    /// Skeletal characters loop an animation, and bounce around the screen.
    Act(Box<Characters>),
    /// The camera pans over layers of tiles, some of which are changed.
    Dig(Tiles),
}

/// One sprite of [`Script::Swarm`].
#[derive(Clone, Copy, Debug)]
pub struct Flyer {
    /// The sprite's index.
    pub node: u32,
    /// Its position.
    pub motion: Motion,
    /// Its rotation.
    pub joint: Joint,
}

/// The state of [`Script::Sway`].
#[derive(Clone, Debug)]
pub struct Sway {
    /// The index of each node that moves, and the position that it circles around.
    pub movers: Vec<(u32, Point)>,
    pub(crate) phase: f32,
}

impl Sway {
    /// Advances by a frame, and returns the offset of every moving node from its centre.
    pub fn step(&mut self) -> Point {
        self.phase += 0.05;
        [self.phase.cos() * 6.0, self.phase.sin() * 6.0]
    }
}

/// An angle that grows steadily.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub(crate) angle: f32,
    pub(crate) speed: f32,
}

impl Joint {
    /// Advances by a frame, and returns the new angle, clockwise in radians.
    #[inline]
    pub fn step(&mut self) -> f32 {
        self.angle += self.speed;
        self.angle
    }
}

/// The state of [`Script::Pan`].
#[derive(Clone, Debug)]
pub struct Pan {
    /// The world x at the screen's left edge.
    pub left: f32,
    pub(crate) strips: usize,
}

impl Pan {
    pub(crate) const STRIP_WIDTH: f32 = 64.0;

    /// Advances by a frame, and returns the new [`left`](Self::left). At the end of the world it
    /// jumps back to the start.
    pub fn step(&mut self) -> f32 {
        self.left += 8.0;
        if self.left + SCREEN[0] > self.strips as f32 * Self::STRIP_WIDTH {
            self.left = 0.0;
        }
        self.left
    }

    /// The indices of the strips that may be in view. This is the culling that a peer's user would
    /// write by hand.
    pub fn strips_in_view(&self) -> std::ops::Range<usize> {
        let strip = |x: f32| (x / Self::STRIP_WIDTH) as usize;
        strip(self.left - 2.0)..self.strips.min(strip(self.left + SCREEN[0] + 2.0) + 1)
    }
}

/// The state of [`Script::Churn`]. The engine keeps a list of its sprites, which starts in the
/// scene's order. Each frame it applies [`removals`](Self::removals) and then
/// [`additions`](Self::additions).
#[derive(Clone, Debug)]
pub struct Churn {
    pub(crate) rng: Rng,
    pub(crate) groups: usize,
    pub(crate) sprites: usize,
}

impl Churn {
    pub(crate) const GROUP_AREA: Point = [200.0; 2];
    const EDITS_PER_FRAME: usize = 1000;

    /// The indices to `swap_remove` from the list, one after another.
    pub fn removals(&mut self) -> impl Iterator<Item = usize> {
        (0..Self::EDITS_PER_FRAME).map(|gone| self.rng.usize(..self.sprites - gone))
    }

    /// The sprites to push on the list. Each is its group's index among the root's children, and
    /// its position in that group.
    pub fn additions(&mut self) -> impl Iterator<Item = (usize, Point)> {
        (0..Self::EDITS_PER_FRAME)
            .map(|_| (self.rng.usize(..self.groups), random_point(&mut self.rng, Self::GROUP_AREA)))
    }
}
