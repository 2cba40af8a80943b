//! What clips tell a game.

use crate::NodeId;
use crate::motion::AnimationClip;
use crate::motion::clip::Marker;

/// A clip has passed one of its events, or has ended. See [`Scene::take_clip_events`](crate::Scene::take_clip_events).
#[derive(Clone, Debug, PartialEq)]
pub struct ClipEvent {
    /// The node that plays the clip.
    pub node: NodeId,
    /// The track that it plays on.
    pub track: u8,
    /// The clip.
    pub clip: AnimationClip,
    pub(super) marker: Option<usize>,
}

impl ClipEvent {
    /// The event's name, or `None` if the clip has ended.
    pub fn name(&self) -> Option<&str> {
        self.marker().map(|it| &*it.name)
    }

    /// Whether the clip has played its last round, or has given way to a queued one. One that is replaced or stopped does not end.
    pub fn is_end(&self) -> bool {
        self.marker.is_none()
    }

    /// The integers and then the floats that the animator gave the event.
    pub fn numbers(&self) -> &[f32] {
        self.marker().map_or(&[], |it| &it.numbers)
    }

    /// The strings that the animator gave the event.
    pub fn strings(&self) -> &[String] {
        self.marker().map_or(&[], |it| &it.strings)
    }

    fn marker(&self) -> Option<&Marker> {
        self.clip.0.markers.get(self.marker?)
    }
}
