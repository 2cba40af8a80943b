//! Copying subtrees, so that one scene can be a template for parts of another.

use super::node_ref::NodeRef;
use super::state::Scene;
use crate::NodeId;

/// # Copying
impl Scene {
    /// Adds a copy of a subtree of another scene under `parent`, and starts its actions, clips and emitters
    /// afresh. Timelines and render textures stay with their own scene, so a sprite that shows one
    /// has its picture only while that scene is drawn too.
    pub fn add_copy(&mut self, parent: NodeId, top: NodeRef<'_>) -> NodeId {
        let source = top.scene;
        let mut copies = rustc_hash::FxHashMap::default();
        let mut playing = Vec::new();
        let mut next = Some(top.index);
        while let Some(index) = next {
            let node = NodeRef { scene: source, index };
            let above = node.parent().and_then(|above| copies.get(&above)).copied();
            let copy = self.add(above.unwrap_or(parent), node.to_node());
            copies.insert(node.id(), copy);
            playing.extend(source.motion.clips.playbacks(node.id()).map(|it| (copy, it)));
            // The top's new parent may have no such bone, and it then stays where it was.
            self.set_bone(copy, node.bone()).ok();
            next = source.nodes.next_in_subtree(index, top.index, true);
        }
        for (copy, (playback, is_queued)) in playing {
            self.motion.clips.play(&mut self.nodes, copy, playback.clone(), is_queued, 0.0);
        }
        for (node, action) in source.actions() {
            if let Some(&copy) = copies.get(&node) {
                self.run(copy, action.clone());
            }
        }
        copies[&top.id()]
    }
}
