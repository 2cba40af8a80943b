//! Looping sprites whose frame follows from the clock, so that playing them edits nothing.
//!
//! A *flipbook* holds what one kind of sprite looks like in each frame of one animation. A node that
//! plays it stores only a phase. Any edit of that node's drawable takes it out of the flipbook.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ids::NodeIndex;
use crate::frame_list::FrameList;
use crate::loop_timing::LoopTiming;
use crate::{Drawable, Sprite};

/// The most frames in all the flipbooks of a scene. Further loops edit their nodes frame by frame.
const MAX_FRAMES: usize = 1 << 16;

/// With more nodes than this, some frame is taken to change in every step.
const TIMED_NODES: usize = 256;

/// The frames, and the bits of the sprite's other settings.
type Key = (Arc<FrameList>, [u32; 5]);

/// What one kind of sprite shows in each frame of one animation.
#[derive(Debug)]
pub struct Flipbook {
    key: Key,
    id: u64,
    frames: Box<[Drawable]>,
    /// The largest of any frame.
    pub(super) reach: f32,
}

impl Flipbook {
    /// A number that no other flipbook of its scene has ever had.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A sprite for each frame. None is blank.
    pub fn frames(&self) -> &[Drawable] {
        &self.frames
    }

    /// When each frame shows.
    pub fn timing(&self) -> &LoopTiming {
        self.key.0.timing()
    }
}

/// # Invariants
/// `books` holds exactly the flipbooks that `players` use, and `frames` counts their frames. Each
/// player shows the same frame at `shown_clock` as at `clock`.
#[derive(Debug, Default)]
pub(crate) struct Flipbooks {
    books: FxHashMap<Key, Arc<Flipbook>>,
    /// Each with its phase.
    players: FxHashMap<NodeIndex, (Arc<Flipbook>, u32)>,
    frames: usize,
    made: u64,
    clock: u64,
    shown_clock: u64,
    /// No player changes its frame for this many more nanoseconds.
    time_left: u64,
}

impl Flipbooks {
    /// The nanoseconds that the scene has advanced.
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// A clock that gives every player the same frame as [`Self::clock`], but stands still for as long as
    /// it can. While it does, a renderer has nothing to do.
    #[inline]
    pub fn shown_clock(&self) -> u64 {
        self.shown_clock
    }

    /// Moves the shown clock to the present, because an animated tile has changed its frame.
    #[inline]
    pub fn show_clock(&mut self) {
        self.shown_clock = self.clock;
    }

    pub fn advance(&mut self, seconds: f32) {
        let step = (f64::from(seconds) * 1e9).round() as u64;
        self.clock = self.clock.wrapping_add(step);
        self.time_left = self.time_left.checked_sub(step).unwrap_or_else(|| {
            self.shown_clock = self.clock;
            if self.players.len() > TIMED_NODES {
                return 0;
            }
            // Walking a map takes as long as its capacity.
            self.players.shrink_to(2 * TIMED_NODES);
            let each = self
                .players
                .values()
                .map(|(book, phase)| book.timing().time_left(self.clock, *phase));
            each.min().unwrap_or(u64::MAX)
        });
    }

    /// The flipbook that `node` plays, and its phase.
    pub fn of_node(&self, node: NodeIndex) -> Option<(&Flipbook, u32)> {
        self.players.get(&node).map(|(book, phase)| (&**book, *phase))
    }

    /// What `node` shows now, if it plays a flipbook.
    #[inline(never)]
    pub fn frame_of(&self, node: NodeIndex) -> Option<&Drawable> {
        let (book, phase) = self.of_node(node)?;
        Some(&book.frames[book.timing().index_at(self.clock, phase)])
    }

    /// Has `node` play `list` with the other settings of `sprite`. It returns `None` if a frame would be
    /// blank or not finite, or there is no room.
    pub(super) fn join(
        &mut self,
        node: NodeIndex,
        sprite: &Sprite,
        list: &Arc<FrameList>,
        phase: u32,
    ) -> Option<&Flipbook> {
        let key = (Arc::clone(list), sprite.settings_bits());
        let book = match self.books.get(&key) {
            Some(book) => Arc::clone(book),
            None => self.add(key, sprite)?,
        };
        self.shown_clock = self.clock;
        self.time_left = self.time_left.min(list.timing().time_left(self.clock, phase));
        Some(&self.players.entry(node).insert_entry((book, phase)).into_mut().0)
    }

    pub(super) fn leave(&mut self, node: NodeIndex) {
        // The other reference is that of `books`.
        let unused = self.players.remove(&node).filter(|(book, _)| Arc::strong_count(book) == 2);
        if let Some((book, _)) = unused {
            self.books.remove(&book.key);
            self.frames -= book.frames.len();
        }
    }

    fn add(&mut self, key: Key, sprite: &Sprite) -> Option<Arc<Flipbook>> {
        let list = Some(key.0.frames()).filter(|it| self.frames + it.len() <= MAX_FRAMES)?;
        let frames = list.iter().map(|(frame, _)| {
            Some(Drawable::from(sprite.showing(frame)))
                .filter(|it| it.is_finite() && !it.is_blank())
        });
        let frames: Box<[_]> = frames.collect::<Option<_>>()?;
        (self.frames, self.made) = (self.frames + frames.len(), self.made + 1);
        let reach = frames.iter().map(Drawable::reach).fold(0.0, f32::max);
        let book = Arc::new(Flipbook { key: key.clone(), id: self.made, frames, reach });
        self.books.insert(key, Arc::clone(&book));
        Some(book)
    }

    pub(super) fn debug_validate(&self) {
        let users = self.books.values().map(|book| Arc::strong_count(book) - 1);
        assert_eq!(users.inspect(|&users| assert!(users > 0)).sum::<usize>(), self.players.len());
        assert_eq!(self.books.values().map(|book| book.frames.len()).sum::<usize>(), self.frames);
        for (book, phase) in self.players.values() {
            let [now, shown] =
                [self.clock, self.shown_clock].map(|at| book.timing().index_at(at, *phase));
            assert_eq!(now, shown);
        }
    }
}
