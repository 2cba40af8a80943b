//! What the skeletons of one rig share: the shapes of its attachments and, in a crowd, its poses.

use std::sync::Arc;

use hitofude_scene::sync::{Course, NodeIndex, PartId, Pose, SkeletonData};
use hitofude_scene::{Rect, Skeleton};
use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::Shape;
use super::poses::PoseLayout;
use crate::retained::geometry::context::{Output, QuadSink, Source};
use crate::retained::geometry::tracks::{Block, TrackTable};
use crate::retained::geometry::writer::QuadWriter;

/// With fewer members in view, working out each one's pose costs less than storing those of whole animations.
const CROWD: u32 = 8;

/// In the armature's units. An interval in which a blend of its ends is further off is not shared.
const TOLERANCE: f32 = 0.1;

/// The shared poses of one troupe take at most this many texels, which is 16 MiB.
const MOST_SHARED: u32 = 1 << 20;

/// The parts that a skeleton shows, back to front.
pub(super) type Arrangement = Arc<[PartId]>;

/// A short stretch of an animation.
#[derive(Clone, Debug, Default)]
pub(super) enum Interval {
    #[default]
    Unknown,
    /// Each skeleton needs a pose of its own here.
    Uneven,
    /// The poses at its ends, a box around both, and what they show.
    Even([u32; 2], Option<Rect>, Arrangement),
}

#[derive(Debug)]
pub(super) struct Troupe {
    pub members: u32,
    pub layout: PoseLayout,
    pub shapes: FxHashMap<PartId, Shape>,
    /// The skeletons that show each shape with an image of a game's own. It is freed with the last.
    borrowers: FxHashMap<PartId, u32>,
    courses: FxHashMap<Course, Vec<Interval>>,
    /// Equal ones are one, so that comparing their addresses is mostly enough.
    arrangements: FxHashSet<Arrangement>,
    shared: Vec<Block>,
    shared_texels: u32,
    /// It keeps the rig alive, and so its address unique.
    _rig: Skeleton,
}

impl Troupe {
    pub fn new(data: SkeletonData<'_>) -> Self {
        let (shapes, borrowers, courses, arrangements, shared) = Default::default();
        let _rig = Skeleton::new(&data.0.armature());
        Self {
            members: 0,
            layout: PoseLayout::of(data),
            shapes,
            borrowers,
            courses,
            arrangements,
            shared,
            shared_texels: 0,
            _rig,
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.shapes.values().map(|shape| &shape.block).chain(&self.shared)
    }

    pub fn free(self, table: &mut TrackTable) {
        self.blocks().for_each(|&Block { first, len }| table.give_back(Block { first, len }));
    }

    /// It is empty for a course that has not come up yet.
    pub fn intervals_of(&self, course: Course) -> &[Interval] {
        self.courses.get(&course).map_or(&[], |it| it)
    }

    /// The interval that a skeleton is in and how far through it, if it can share its pose.
    #[inline]
    pub fn interval(
        &mut self,
        data: SkeletonData<'_>,
        poses: &mut [Pose; 3],
        table: &mut TrackTable,
    ) -> Option<(&Interval, f32)> {
        let (course, at, share) = data.course().filter(|_| self.members >= CROWD)?;
        let intervals = self
            .courses
            .entry(course)
            .or_insert_with(|| vec![Interval::Unknown; course.intervals as usize]);
        let interval = &mut intervals[at as usize];
        if let Interval::Unknown = interval {
            std::hint::cold_path();
            *interval = Interval::Uneven;
            if self.shared_texels < MOST_SHARED
                && data.strike_interval(course, at, poses) <= TOLERANCE
            {
                let (block, layout) = (table.take(2 * self.layout.texels), self.layout);
                let firsts = [block.first, block.first + layout.texels];
                firsts.iter().zip(&*poses).for_each(|(&first, pose)| {
                    layout.write(pose, table.edit(first, layout.texels))
                });
                self.shared_texels += block.len;
                self.shared.push(block);
                let known = self.arrangements.get(&poses[0].parts[..]).cloned();
                let arrangement = known.unwrap_or_else(|| poses[0].parts[..].into());
                self.arrangements.insert(Arc::clone(&arrangement));
                *interval = Interval::Even(
                    firsts,
                    poses[..2].iter().filter_map(|it| data.box_in(it)).reduce(Rect::union),
                    arrangement,
                );
            }
        }
        Some((interval, share))
    }

    /// Makes sure that it has the shape of each of `parts`, for one more skeleton.
    pub fn borrow(
        &mut self,
        source: Source<'_>,
        (node, data): (NodeIndex, SkeletonData<'_>),
        parts: &[PartId],
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        for &id in parts {
            if !self.shapes.contains_key(&id)
                && let Some(part) = data.part(id)
            {
                self.shapes.insert(id, Shape::new(source, (node, data), (id, part), writer, out));
            }
            if id.other_image != 0 {
                *self.borrowers.entry(id).or_default() += 1;
            }
        }
    }

    /// One skeleton no longer shows `parts`.
    pub fn give_back(&mut self, parts: &[PartId], table: &mut TrackTable) {
        for id in parts.iter().filter(|id| id.other_image != 0) {
            let count = self.borrowers.entry(*id).or_insert(1);
            *count -= 1;
            if *count == 0 {
                self.borrowers.remove(id);
                self.shapes.remove(id).into_iter().for_each(|shape| table.give_back(shape.block));
            }
        }
    }
}
