//! What one animation adds to a pose.

use std::sync::Arc;

use hitofude_formats::skeleton::Time;

/// One animation at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    /// Indices into the library, and into that armature.
    pub armature: usize,
    pub animation: usize,
    pub time: Time,
    /// A higher track goes over the lower ones. The weights within a track add up to at most 1.
    pub track: u8,
    pub weight: f32,
    /// Whether it is the newest of its track, and so chooses attachments and their order.
    pub is_lead: bool,
    /// By bone: whether it applies. `None` stands for all.
    pub only: Option<Arc<[bool]>>,
}

impl Layer {
    /// A layer that has its armature to itself.
    pub fn alone(armature: usize, animation: usize, time: Time) -> Self {
        Self { armature, animation, time, track: 0, weight: 1.0, is_lead: true, only: None }
    }

    #[inline]
    pub fn moves(&self, bone: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only[bone])
    }
}
