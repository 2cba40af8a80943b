//! Playing clips on a scene's nodes, and attaching nodes to bones.

use super::node_ref::NodeRef;
use super::state::Scene;
use crate::motion::{Animator, ClipEvent};
use crate::{Error, NodeId};

/// # Clips and bones
impl Scene {
    /// The controls for the [clips](crate::motion::AnimationClip) that a node plays on its skeleton or its subtree.
    pub fn animator(&mut self, node: NodeId) -> Animator<'_> {
        Animator::new(&mut self.motion.clips, &mut self.nodes, node)
    }

    /// Takes the events that clips have passed since the last call, and their ends. Those of each node's track are in order.
    /// The scene keeps the latest [`limits::CLIP_EVENTS`](crate::limits::CLIP_EVENTS).
    pub fn take_clip_events(&mut self) -> Vec<ClipEvent> {
        self.motion.clips.events.drain(..).collect()
    }

    /// Has a child of a skeleton's node follow one of its bones, or with `None` no longer. Each advance then sets the child's
    /// position, rotation, scale and skew, so for an offset give it a child of its own.
    ///
    /// # Errors
    /// If the node's parent shows no skeleton with that bone.
    pub fn set_bone(&mut self, node: NodeId, bone: Option<&str>) -> Result<(), Error> {
        self.motion.followers.set(&mut self.nodes, node, bone)
    }
}

impl<'a> NodeRef<'a> {
    /// The bone of its parent's skeleton that it [follows](Scene::set_bone).
    pub fn bone(self) -> Option<&'a str> {
        self.scene.motion.followers.bone_of(&self.scene.nodes, self.index)
    }
}
