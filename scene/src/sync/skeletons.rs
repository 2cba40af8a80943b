//! What a renderer reads of a skeleton.

use std::sync::Arc;

use hitofude_formats::skeleton::Time;

use crate::skeleton::{Layer, Part, PartId, Pose};
use crate::{Filter, Image, Rect, Skeleton};

/// Each frame of an animation is cut into intervals, of which a second has at least this many.
const INTERVALS_A_SECOND: f64 = 120.0;

/// An animation with more intervals is not shared.
const MOST_INTERVALS: u32 = 1 << 14;

/// Where an interval is tested. It is off the middle, where an even turn of any size would pass.
const TESTED_SHARE: f64 = 0.4;

/// A skeleton, for a renderer.
#[derive(Clone, Copy, Debug)]
pub struct SkeletonData<'a>(pub &'a Skeleton);

/// All the skeletons of one rig that have the same course strike the same poses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Course {
    animation: u16,
    skin: u16,
    wraps: bool,
    /// How many intervals it has. No key lies within one.
    pub intervals: u32,
}

impl<'a> SkeletonData<'a> {
    /// A number that only skeletons of the same rig have, for as long as one of them lives.
    #[inline]
    pub fn rig_address(self) -> usize {
        Arc::as_ptr(self.0.rig()).addr()
    }

    /// The numbers of its bones and of its slots.
    pub fn counts(self) -> [usize; 2] {
        [self.0.rig().bone_count, self.0.rig().slot_count]
    }

    /// Whether any of its meshes can be deformed.
    pub fn has_deforms(self) -> bool {
        self.0.rig().has_deforms
    }

    /// The filter that it was given.
    pub fn explicit_filter(self) -> Option<Filter> {
        self.0.explicit_filter()
    }

    /// The filter for one of its images, unless it leaves that to its scene.
    pub fn filter_for(self, image: &Image) -> Option<Filter> {
        self.0.filter_for(image)
    }

    /// A box around it in any pose.
    #[inline]
    pub fn reach(self) -> Rect {
        Rect::from_center([0.0; 2], [2.0 * self.0.radius(); 2])
    }

    /// Works out its present pose.
    pub fn strike(self, pose: &mut Pose) {
        self.0.strike(self.0.layers(), pose);
    }

    /// A box around it in `pose`, if that shows anything.
    pub fn box_in(self, pose: &Pose) -> Option<Rect> {
        self.0.box_in(pose)
    }

    /// One of the parts that its poses list.
    pub fn part(self, id: PartId) -> Option<Part<'a>> {
        self.0.part(id)
    }

    /// If it only plays one animation: its course, the interval that it is in, and how far through that it is.
    #[inline]
    pub fn course(self) -> Option<(Course, u32, f32)> {
        let (rig, overrides) = (self.0.rig(), self.0.overrides());
        let [layer @ Layer { weight: 1.0, only: None, .. }] = self.0.layers() else { return None };
        if rig.is_nested()
            || layer.armature != rig.index()
            || !(overrides.slots.is_empty() && overrides.bones.is_empty())
        {
            return None;
        }
        let animation = &rig.armature().animations[layer.animation];
        // It is rounded up without `ceil`, which is a call on most x86 targets.
        let cuts = (INTERVALS_A_SECOND / animation.frames_per_second + 0.999) as u32;
        let (intervals, place) =
            (animation.frames.saturating_mul(cuts), layer.time.frame * f64::from(cuts));
        let course = Course {
            animation: layer.animation as u16,
            skin: overrides.skin as u16,
            wraps: layer.time.wraps(),
            intervals,
        };
        let interval = place as u32;
        (!animation.has_shifted_tracks && interval < intervals && intervals <= MOST_INTERVALS)
            .then(|| (course, interval, (place - f64::from(interval)) as f32))
    }

    /// Works out the poses at the start and at the end of an interval of its course, and leaves a third as scratch. Returns how far
    /// a point can be off if the poses between them are taken to be blends of those two.
    pub fn strike_interval(self, course: Course, interval: u32, poses: &mut [Pose; 3]) -> f32 {
        let (rig, animation) = (self.0.rig(), usize::from(course.animation));
        let cuts = f64::from(course.intervals / rig.armature().animations[animation].frames);
        for (pose, share) in poses.iter_mut().zip([0.0, 1.0 - 1e-6, TESTED_SHARE]) {
            let time = Time {
                frame: (f64::from(interval) + share) / cuts,
                round: 0,
                rounds: (!course.wraps).then_some(1),
            };
            self.0.strike(&[Layer::alone(rig.index(), animation, time)], pose);
        }
        self.0.straying(&poses[2], [&poses[0], &poses[1]], TESTED_SHARE as f32)
    }
}
