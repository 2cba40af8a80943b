//! Keyframe timelines.

use super::keys::{KeyTracks, sample};
use super::time::{has_reached, non_negative};
use super::{Ease, Property};
use crate::NodeId;
use crate::graph::NodeStore;

/// Keyframes for any properties of any nodes, on one clock.
///
/// Give it to [`Scene::add_timeline`](crate::Scene::add_timeline), then
/// [`play_timeline`](crate::Scene::play_timeline) it. Before its first key and after its last,
/// a property holds that key's value.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::motion::{Ease, Property, Timeline};
/// use hitofude::{Node, Scene};
///
/// let mut scene = Scene::new();
/// let title = scene.add(scene.root(), Node::group());
/// let intro = Timeline::new()
///     .with_key(title, 0.0, Property::Opacity(0.0), Ease::Linear)
///     .with_key(title, 2.0, Property::Opacity(1.0), Ease::Linear);
/// scene.add_timeline("intro", intro);
/// scene.play_timeline("intro")?;
/// scene.advance(0.5);
/// assert_eq!(scene.node(title).unwrap().opacity(), 0.25);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub(crate) keys: KeyTracks<NodeId>,
    pub(crate) looping: bool,
    pub(crate) length: Option<f32>,
}

impl Timeline {
    /// A timeline with no keys, which plays once.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a key: at `time` seconds the property has this value. `ease` shapes the way there from
    /// the key before. Two keys at the same time make a jump.
    #[must_use]
    pub fn with_key(mut self, node: NodeId, time: f32, value: Property, ease: Ease) -> Self {
        self.keys.add(node, time, value, ease);
        self
    }

    /// Sets whether it starts again when it ends.
    #[must_use]
    pub fn with_looping(mut self, looping: bool) -> Self {
        self.looping = looping;
        self
    }

    /// Sets its length, in place of the time of its last key.
    #[must_use]
    pub fn with_seconds(mut self, seconds: f32) -> Self {
        self.length = Some(non_negative(seconds));
        self
    }

    /// Its length.
    pub fn seconds(&self) -> f32 {
        self.length.unwrap_or(self.keys.end)
    }

    fn apply(&self, nodes: &mut NodeStore, time: f32) {
        for (node, keys) in &self.keys.tracks {
            let (property, value) = sample(keys, time);
            property.write(value, nodes.node_mut(*node));
        }
    }
}

/// A timeline in a scene, and how far it has played.
#[derive(Debug)]
pub(super) struct TimelinePlayer {
    pub name: String,
    pub timeline: Timeline,
    /// In seconds; `None` unless it is playing.
    pub position: Option<f64>,
    length: f64,
}

impl TimelinePlayer {
    pub fn new(name: &str, timeline: Timeline) -> Self {
        Self { name: name.to_owned(), length: timeline.seconds().into(), timeline, position: None }
    }

    pub fn advance(&mut self, nodes: &mut NodeStore, seconds: f32) {
        let Some(position) = self.position.map(|position| position + f64::from(seconds)) else {
            return;
        };
        let length = self.length;
        let position = if has_reached(position, length) { position.max(length) } else { position };
        let position = if self.timeline.looping && length > 0.0 {
            position % length
        } else {
            position.min(length)
        };
        self.timeline.apply(nodes, position as f32);
        self.position = (position < length).then_some(position);
    }
}
