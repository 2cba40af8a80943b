//! Frame animations.

use std::sync::Arc;

use super::time::non_negative;
use crate::frame_list::FrameList;
use crate::{Image, Sprite};

/// Pictures to show one after another. Play it with [`animate`](super::animate). Cloning one is cheap.
///
/// A frame sets its node's image and region. The node's sprite keeps its other settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation(pub(super) Arc<FrameList>);

impl Animation {
    /// How long a frame lasts if the atlas or scene file that lists it does not say.
    pub(crate) const FRAME_SECONDS: f32 = 0.1;

    /// Images, or sprites with regions, at a steady rate.
    pub fn new(
        frames: impl IntoIterator<Item = impl Into<Sprite>>,
        frames_per_second: f32,
    ) -> Self {
        Self::timed(frames.into_iter().map(|frame| (frame, 1.0 / frames_per_second)))
    }

    /// Frames that each have their own seconds.
    pub fn timed(frames: impl IntoIterator<Item = (impl Into<Sprite>, f32)>) -> Self {
        let frames =
            frames.into_iter().map(|(frame, seconds)| (frame.into(), non_negative(seconds)));
        Self(Arc::new(FrameList::new(frames.collect())))
    }

    /// Each frame with its seconds.
    pub fn frames(&self) -> &[(Sprite, f32)] {
        self.0.frames()
    }

    /// The frame that shows after `seconds`. From its end on that is the last.
    pub(super) fn frame_at(&self, seconds: f64) -> Option<&Sprite> {
        self.0.frame_at(seconds)
    }

    /// The length of all the frames.
    pub fn seconds(&self) -> f32 {
        self.frames().iter().map(|frame| frame.1).sum()
    }
}

/// A sprite that shows the first frame. If there is none, it shows nothing.
impl From<&Animation> for Sprite {
    fn from(animation: &Animation) -> Self {
        let nothing = || Self::new(&Image::generated("no frame", glam::UVec2::ONE, |_| [0; 4]));
        animation.frames().first().map_or_else(nothing, |(sprite, _)| sprite.clone())
    }
}
