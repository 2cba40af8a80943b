//! A running emitter.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2, Vec4};

use super::births::{Births, Cohort, Moment};
use super::recipe::{self, MAX_REACH, Recipe, STEP_SECONDS};
use super::{Emitter, curve};
use crate::primitive::TexturedRect;
use crate::{Filter, Image, Rect, limits};

/// A long advance takes up to this many steps, so that deaths make room for births as they would in time.
const MAX_STEPS: f32 = 600.0;

const NOWHERE: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

/// An [`Emitter`] that is running on a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Particles(Box<ParticleState>);

/// What every advance reads comes first, to share cache lines.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
struct ParticleState {
    /// The node's transform at the last advance in which it was not flattened. It stays the identity for
    /// an emitter with no trails.
    world: Affine2,
    /// Around all the particles, in the node's space.
    reach: Rect,
    /// The clock that births are timed by, and the seconds since the emitter was last started.
    now: f64,
    seconds: f64,
    /// Seconds until the next birth is due.
    wait: f64,
    /// The time at which a birth would continue the latest cohort, or infinity.
    sequel: f64,
    /// When the first of `trail` was started.
    trail_start: f64,
    /// These three follow from the settings. The spacing is infinite if there is no steady stream.
    spacing: f32,
    duration: f32,
    capacity: u32,
    /// Particles that were asked for, and are born at the next step.
    requested: u32,
    emitting: bool,
    has_bursts: bool,
    has_trails: bool,
    /// Whether the node is flattened, or has not been advanced yet.
    is_flat: bool,
    births: Births,
    /// The latest cohorts that were born while the node was flattened, and so have no place in the world.
    unplaced: usize,
    /// Boxes in the world around the flights of the particles of the latest lifetime, and of the one before.
    trail: [Rect; 2],
    flight: Rect,
    longest_side: f32,
    recipe: Recipe,
    emitter: Emitter,
}

/// What an advance changed.
pub(crate) enum Progress {
    Nothing,
    /// Particles have aged, and cohorts may have come and gone.
    Aged,
    /// Cohorts have been changed as well.
    Moved,
}

/// All that an advance changes about an emitter, apart from its cohorts.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Present {
    /// The first of `count` serial numbers, among which are those of all the living particles.
    pub oldest: u32,
    /// See `oldest`.
    pub count: u32,
    now: Moment,
    /// The first of `cohorts` numbers, which count the cohorts since the emitter was made.
    pub first_cohort: u32,
    /// See `first_cohort`.
    pub cohorts: u32,
    /// The node's place in the world, and the inverse of its axes there.
    origin: Vec2,
    to_node: [Vec2; 2],
}

impl Particles {
    pub(crate) fn new(mut emitter: Emitter) -> Self {
        emitter.bursts.truncate(limits::EMITTER_KEYS);
        curve::tidy(&mut emitter.size_curve);
        curve::tidy(&mut emitter.color_curve);
        let recipe = Recipe::new(&emitter);
        // Settings that are not finite are refused when the drawable is set.
        let is_finite = emitter.is_finite();
        Self(Box::new(ParticleState {
            world: Affine2::IDENTITY,
            reach: NOWHERE,
            now: 0.0,
            seconds: 0.0,
            wait: 0.0,
            sequel: f64::INFINITY,
            trail_start: 0.0,
            spacing: if emitter.rate > 0.0 {
                emitter.rate.recip().min(1e30)
            } else {
                f32::INFINITY
            },
            duration: emitter.duration.unwrap_or(f32::INFINITY),
            capacity: emitter.capacity.min(limits::PARTICLES),
            requested: 0,
            emitting: true,
            has_bursts: !emitter.bursts.is_empty(),
            has_trails: emitter.trails,
            is_flat: emitter.trails,
            births: Births::new(recipe.lives()),
            unplaced: 0,
            trail: [NOWHERE; 2],
            flight: if is_finite { recipe.flight() } else { NOWHERE },
            longest_side: recipe.sides(&emitter)[1],
            recipe,
            emitter,
        }))
    }

    /// The settings.
    pub fn emitter(&self) -> &Emitter {
        &self.0.emitter
    }

    /// The particles that are alive. It counts them one by one.
    pub fn count(&self) -> usize {
        self.0.living().count()
    }

    /// Whether it has stopped emitting and its last particle has died.
    pub fn is_finished(&self) -> bool {
        self.0.requested == 0 && !self.0.is_emitting() && self.0.living().next_back().is_none()
    }

    /// A copy from before the first particle was born. If this one was stopped, so is the copy.
    pub(crate) fn rewound(&self) -> Self {
        let mut fresh = Self::new(self.0.emitter.clone());
        fresh.0.emitting = self.0.emitting;
        fresh
    }

    /// Whether it was told to stop.
    pub(crate) fn is_stopped(&self) -> bool {
        !self.0.emitting
    }

    pub(crate) fn set_emitting(&mut self, emitting: bool) {
        if emitting && !self.0.is_emitting() {
            (self.0.seconds, self.0.wait) = (0.0, 0.0);
        }
        self.0.emitting = emitting;
    }

    pub(crate) fn emit(&mut self, count: u32) {
        self.0.requested = self.0.requested.saturating_add(count);
    }

    /// It works out where every particle is.
    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.primitives().filter_map(|it| it.transform).flat_map(|place| {
            let half = place.matrix2.abs() * Vec2::splat(0.5);
            [place.translation - half, place.translation + half]
        }))
    }

    /// `world` is the node's transform.
    #[inline]
    pub(crate) fn advance(&mut self, seconds: f32, world: Affine2) -> Progress {
        let state = &mut *self.0;
        let (had_any, mut was_unplaced, mut travel) = (state.births.len() > 0, false, Vec2::ZERO);
        if state.has_trails && (state.is_flat || state.world != world) {
            was_unplaced = state.unplaced > 0;
            travel = state.follow(world);
        }

        // Only the last lifetime is played, since every particle born before it is dead.
        let lived = seconds.min(state.births.lives.longest() + STEP_SECONDS);
        if lived < seconds {
            state.seconds += f64::from(seconds - lived);
            state.requested = 0;
        }
        if lived < STEP_SECONDS * 1.5 {
            state.step(lived, [-travel, Vec2::ZERO]);
        } else {
            let steps = (lived / STEP_SECONDS).round().min(MAX_STEPS);
            let after = |step: u32| travel * (step as f32 / steps - 1.0);
            (0..steps as u32).for_each(|at| state.step(lived / steps, [after(at), after(at + 1)]));
        }
        match had_any || state.births.len() > 0 {
            true if was_unplaced && !state.is_flat => Progress::Moved,
            true => Progress::Aged,
            false => Progress::Nothing,
        }
    }

    pub(crate) fn primitives(&self) -> impl Iterator<Item = TexturedRect<'_>> {
        let (data, present) = (ParticleData(self), ParticleData(self).present());
        self.0.births.iter().filter_map(move |(serial, it)| data.particle(&present, it, serial))
    }
}

impl ParticleState {
    #[inline]
    fn is_emitting(&self) -> bool {
        let is_spent = self.has_bursts
            && self.spacing.is_infinite()
            && self.emitter.bursts.iter().all(|it| it.is_over(self.seconds));
        self.emitting && !is_spent && self.seconds < self.duration.into()
    }

    fn living(&self) -> impl DoubleEndedIterator<Item = (u32, &Cohort)> {
        let (now, lives) = (Moment::new(self.now), self.births.lives);
        self.births.iter().filter(move |&(serial, it)| it.age(serial, now) < lives.of(serial))
    }

    /// Takes the node's new transform, and returns how far its origin has come.
    fn follow(&mut self, world: Affine2) -> Vec2 {
        // Under a flattened and turned parent the determinant is rounding error, and not quite 0.
        let size = world.x_axis.length_squared() + world.y_axis.length_squared();
        let has_area = world.matrix2.determinant().abs() > (size * 1e-3).max(1e-30);
        let was_flat = std::mem::replace(&mut self.is_flat, !(has_area && world.is_finite()));
        self.sequel = f64::INFINITY;
        if self.is_flat {
            return Vec2::ZERO;
        }
        let travel = world.translation - std::mem::replace(&mut self.world, world).translation;
        if self.unplaced > 0 {
            for cohort in self.births.cohorts.iter_mut().rev().take(self.unplaced) {
                (cohort.origin, cohort.axes) = (world.translation, [world.x_axis, world.y_axis]);
            }
            self.unplaced = 0;
            self.extend_trail([Vec2::ZERO; 2]);
        }
        self.measure();
        if was_flat || !travel.is_finite() { Vec2::ZERO } else { travel }
    }

    /// `origins` are where the node's origin was at the step's start and at its end, from where it is now.
    #[inline(always)]
    fn step(&mut self, seconds: f32, origins: [Vec2; 2]) {
        let (start, length) = (self.now, f64::from(seconds));
        if start - self.trail_start > f64::from(self.births.lives.longest()) {
            (self.trail, self.trail_start) = ([NOWHERE, self.trail[0]], start);
            self.sequel = f64::INFINITY;
        }
        self.now += length;
        self.births.expire(self.now);
        let window = if self.is_emitting() {
            length.min(f64::from(self.duration) - self.seconds)
        } else {
            0.0
        };
        let mut room = self.births.room(self.capacity);
        if self.requested > 0 || self.has_bursts {
            room = self.burst(start, window, room);
        }
        if self.wait < window && room > 0 && self.spacing.is_finite() {
            // Each is born at its own moment within the step, so a stream is even at any frame rate.
            let (time, spacing) = (start + self.wait, f64::from(self.spacing));
            let count = (((window - self.wait) / spacing) as u32).saturating_add(1).min(room);
            // The latest cohort is dropped as soon as all that were born in it have died.
            let has_cohort = !self.births.cohorts.is_empty();
            if !has_cohort || (time - self.sequel).abs() > 1e-7 || origins[0] != origins[1] {
                let at = |after: f64| origins[0].lerp(origins[1], (after / length).min(1.0) as f32);
                let ends = [at(self.wait), at(self.wait + spacing * f64::from(count - 1))];
                self.open(time, self.spacing, ends, count);
            }
            self.births.add(count, time, spacing);
            self.wait += spacing * f64::from(count);
            self.sequel = if origins[0] == origins[1] { start + self.wait } else { f64::INFINITY };
        }
        self.wait = (self.wait - length).max(0.0);
        self.seconds += length;
    }

    /// Gives the bursts of the `window` seconds from `start`, and returns the room that is left. A burst
    /// comes from where the node is now, since a game moves it there for that purpose.
    #[inline(never)]
    fn burst(&mut self, start: f64, window: f64, mut room: u32) -> u32 {
        let mut give = |state: &mut Self, count: u32, after: f64| {
            let count = Some(count.min(room)).filter(|&it| it > 0)?;
            state.open(start + after, 0.0, [Vec2::ZERO; 2], count);
            state.births.add(count, start + after, 0.0);
            (state.sequel, room) = (f64::INFINITY, room - count);
            Some(())
        };
        let (requested, seconds) = (std::mem::take(&mut self.requested), self.seconds);
        give(self, requested, 0.0);
        for at in 0..self.emitter.bursts.len() {
            let burst = self.emitter.bursts[at];
            let mut times = burst.times(seconds..seconds + window);
            times.try_for_each(|time| give(self, burst.count, (time - seconds).clamp(0.0, window)));
        }
        room
    }

    /// Starts a cohort whose first and last particle are born at `ends`, from where the node is now.
    fn open(&mut self, time: f64, spacing: f32, ends: [Vec2; 2], count: u32) {
        self.births.open(Cohort {
            first: 0,
            start: Moment::new(time),
            spacing,
            origin: self.world.translation + ends[0],
            step: (ends[1] - ends[0]) / (count - 1).max(1) as f32,
            axes: [self.world.x_axis, self.world.y_axis],
        });
        self.unplaced += usize::from(self.is_flat);
        self.extend_trail(ends);
        self.measure();
    }

    #[inline]
    fn extend_trail(&mut self, [first, last]: [Vec2; 2]) {
        let Rect { min, max } = enclose(self.world.matrix2, self.flight, Vec2::ZERO);
        let (first, last) = (first + self.world.translation, last + self.world.translation);
        let flights = Rect { min: min + first.min(last), max: max + first.max(last) };
        self.trail[0] = self.trail[0].union(flights);
    }

    #[inline]
    fn measure(&mut self) {
        let trail = self.trail[0].union(self.trail[1]);
        let Rect { min, max } =
            enclose(self.world.matrix2.inverse(), trail, self.world.translation);
        // In this order a NaN becomes the limit.
        let most = Vec2::splat(MAX_REACH);
        self.reach = Rect {
            min: Vec2::select(min.cmpgt(-most), min, -most) - self.longest_side,
            max: Vec2::select(max.cmplt(most), max, most) + self.longest_side,
        };
    }
}

/// A box around `area`, measured from `origin` and then transformed.
#[inline]
fn enclose(linear: Mat2, area: Rect, origin: Vec2) -> Rect {
    let (center, half) = (linear * (area.center() - origin), linear.abs() * area.size() / 2.0);
    Rect { min: center - half, max: center + half }
}

/// What a renderer needs to work out an emitter's particles itself.
#[derive(Clone, Copy, Debug)]
pub struct ParticleData<'a>(pub &'a Particles);

impl<'a> ParticleData<'a> {
    /// The settings.
    pub fn recipe(self) -> &'a Recipe {
        &self.0.0.recipe
    }

    /// The keys of the size curve and then of the colour curve, each as a share of the life and a factor.
    pub fn curve_keys(self) -> impl Iterator<Item = (f32, Vec4)> {
        let Emitter { size_curve, color_curve, .. } = self.0.emitter();
        let sizes = size_curve.iter().map(|&(at, it)| (at, recipe::size_factor(it)));
        sizes.chain(color_curve.iter().map(|&(at, it)| (at, recipe::channels(it))))
    }

    /// What a particle can show, each as a white square with a side of 1 around the origin.
    pub fn frames(self) -> impl Iterator<Item = TexturedRect<'a>> {
        self.0.emitter().shown_images().iter().map(move |image| self.frame(image))
    }

    /// The least side that a particle can have.
    pub fn shortest_side(self) -> f32 {
        self.recipe().sides(self.0.emitter())[0]
    }

    /// The [`Present::count`] that its steady stream comes to.
    pub fn steady_count(self) -> u32 {
        let state = &*self.0.0;
        let seconds = state.births.lives.longest().min(state.duration);
        // At its capacity, it gives births only as fast as particles die.
        let mean_life = state.emitter.life.mean.max(state.births.lives.longest() / 4.0);
        let spacing = state.spacing.max(mean_life / (state.capacity as f32 * 1.1));
        ((seconds / spacing) as u32).saturating_add(2)
    }

    /// A box in the node's space around all the particles, if there are any. It seldom changes.
    #[inline]
    pub fn reach(self) -> Option<Rect> {
        (self.0.0.births.len() > 0).then_some(self.0.0.reach)
    }

    /// Where the latest advance left it.
    #[inline]
    pub fn present(self) -> Present {
        let ParticleState { births, world, now, .. } = &*self.0.0;
        let to_node = world.matrix2.inverse();
        Present {
            oldest: births.oldest,
            count: births.len(),
            now: Moment::new(*now),
            first_cohort: births.dropped,
            cohorts: births.cohorts.len() as u32,
            origin: world.translation,
            to_node: [to_node.x_axis, to_node.y_axis],
        }
    }

    /// One of the cohorts that [`Present`] numbers.
    #[inline]
    pub fn cohort(self, number: u32) -> &'a Cohort {
        let births = &self.0.0.births;
        &births.cohorts[number.wrapping_sub(births.dropped) as usize]
    }

    /// A particle of `cohort` in the node's space, unless it is dead.
    pub fn particle(
        self,
        present: &Present,
        cohort: &Cohort,
        serial: u32,
    ) -> Option<TexturedRect<'a>> {
        let (emitter, images) = (self.0.emitter(), self.0.emitter().shown_images());
        let pose = self.recipe().pose(emitter, serial, cohort.age(serial, present.now))?;
        let [to_node, axes] = [present.to_node, cohort.axes].map(|[x, y]| Mat2::from_cols(x, y));
        let along = cohort.step * serial.wrapping_sub(cohort.first) as f32;
        let center = to_node * (cohort.origin - present.origin + along + axes * pose.position);
        // Its axes lose their scale, so that its picture grows and shrinks with the node.
        let [x, y] = cohort.axes.map(|axis| (to_node * axis).normalize_or_zero());
        let linear = Mat2::from_cols(x, y) * Mat2::from_angle(pose.spin) * pose.side;
        let frame = ((pose.frame * images.len() as f32) as usize).min(images.len() - 1);
        center.abs().cmplt(Vec2::splat(MAX_REACH)).all().then(|| TexturedRect {
            transform: Some(Affine2::from_mat2_translation(linear, center)),
            color: pose.color,
            ..self.frame(&images[frame])
        })
    }

    fn frame(self, image: &'a Image) -> TexturedRect<'a> {
        TexturedRect {
            filter: self.0.emitter().filter.or(Filter::of_atlas(image)),
            ..TexturedRect::new(Some(image), Vec2::splat(-0.5), Vec2::splat(0.5))
        }
    }
}
