//! When and where an emitter's particles were born, and how many of them count against its capacity.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::recipe::Lives;
use crate::limits;

/// Deaths are counted in this many spans of time, which together are a little longer than any life.
const SPANS: usize = 64;

/// A time on an emitter's clock, in a form that keeps its precision on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Moment {
    whole: u32,
    fraction: f32,
}

impl Moment {
    #[inline]
    pub(super) fn new(seconds: f64) -> Self {
        let whole = seconds as u32;
        Self { whole, fraction: (seconds - f64::from(whole)) as f32 }
    }

    #[inline]
    fn seconds(self) -> f64 {
        f64::from(self.whole) + f64::from(self.fraction)
    }
}

/// Particles that were born at even intervals along a line. It ends where the next cohort starts.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Cohort {
    /// The serial number of its first particle.
    pub first: u32,
    pub(super) start: Moment,
    /// The seconds between two births.
    pub(super) spacing: f32,
    /// Where in the world the first was born, and the way to the next.
    pub(super) origin: Vec2,
    pub(super) step: Vec2,
    /// The emitter's axes in the world.
    pub(super) axes: [Vec2; 2],
}

impl Cohort {
    #[inline]
    pub(super) fn age(&self, serial: u32, now: Moment) -> f32 {
        let first = (now.whole - self.start.whole) as f32 + (now.fraction - self.start.fraction);
        (first - serial.wrapping_sub(self.first) as f32 * self.spacing).max(0.0)
    }
}

/// # Invariants
/// The *window* is the serial numbers from `oldest` to `next`. Every living particle is in it, and the
/// cohorts cover it. Serial numbers wrap around.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub(super) struct Births {
    pub oldest: u32,
    next: u32,
    pub cohorts: VecDeque<Cohort>,
    /// The number of cohorts that have been dropped.
    pub dropped: u32,
    pub lives: Lives,
    /// These three are used only if lives vary. They are the sum of `deaths`, the first span that has
    /// not ended, and the spans in a second.
    undead: u32,
    span: i64,
    span_rate: f64,
    /// By span, as a ring.
    deaths: [u32; SPANS],
}

impl Births {
    pub fn new(lives: Lives) -> Self {
        let is_counted = lives.vary() && lives.longest() > 1e-3;
        Self {
            oldest: 0,
            next: 0,
            cohorts: VecDeque::new(),
            dropped: 0,
            lives,
            undead: 0,
            span: 0,
            span_rate: if is_counted {
                (SPANS - 2) as f64 / f64::from(lives.longest())
            } else {
                0.0
            },
            deaths: [0; SPANS],
        }
    }

    /// The size of the window.
    #[inline]
    pub fn len(&self) -> u32 {
        self.next.wrapping_sub(self.oldest)
    }

    /// Each serial number of the window with its cohort, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, &Cohort)> {
        self.cohorts.iter().enumerate().flat_map(|(at, cohort)| {
            let start = if at == 0 { self.oldest } else { cohort.first };
            let count = self.end_of(at).wrapping_sub(start);
            (0..count).map(move |offset| (start.wrapping_add(offset), cohort))
        })
    }

    /// Forgets the particles that must be dead by `now`.
    #[inline]
    pub fn expire(&mut self, now: f64) {
        while let Some(cohort) = self.cohorts.front() {
            let overdue = now - f64::from(self.lives.longest()) - cohort.start.seconds();
            if overdue < 0.0 {
                break;
            }
            let (end, dead) = (self.end_of(0), overdue / f64::from(cohort.spacing) + 1.0);
            if dead < f64::from(end.wrapping_sub(cohort.first)) {
                self.oldest = cohort.first.wrapping_add(dead as u32);
                break;
            }
            self.cohorts.pop_front();
            (self.oldest, self.dropped) = (end, self.dropped.wrapping_add(1));
        }
        let span = (now * self.span_rate) as i64;
        for ended in self.span..span.min(self.span + SPANS as i64) {
            self.undead -= std::mem::take(&mut self.deaths[ended as usize % SPANS]);
        }
        self.span = span;
    }

    /// How many more may be born. A particle keeps its place until the span of its death has ended.
    #[inline]
    pub fn room(&self, capacity: u32) -> u32 {
        let alive = if self.span_rate > 0.0 { self.undead.min(self.len()) } else { self.len() };
        // Where most particles die at once, the window would grow far beyond the capacity.
        let window = (8 * capacity).min(2 * limits::PARTICLES);
        capacity.saturating_sub(alive).min(window - self.len())
    }

    /// Starts a cohort, whatever its `first` was.
    #[inline]
    pub fn open(&mut self, cohort: Cohort) {
        self.cohorts.push_back(Cohort { first: self.next, ..cohort });
    }

    /// Adds particles to the latest cohort. The first of them is born at `time`.
    #[inline]
    pub fn add(&mut self, count: u32, time: f64, spacing: f64) {
        debug_assert!(!self.cohorts.is_empty());
        if self.span_rate > 0.0 {
            let mut born = time;
            for serial in (0..count).map(|offset| self.next.wrapping_add(offset)) {
                let span = ((born + f64::from(self.lives.of(serial))) * self.span_rate) as i64;
                self.deaths[span.max(self.span) as usize % SPANS] += 1;
                born += spacing;
            }
            self.undead += count;
        }
        self.next = self.next.wrapping_add(count);
    }

    #[inline]
    fn end_of(&self, cohort: usize) -> u32 {
        self.cohorts.get(cohort + 1).map_or(self.next, |next| next.first)
    }
}
