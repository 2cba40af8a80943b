//! Adding, finding and removing a scene's nodes, and the settings of the whole scene.

use super::node_ref::NodeRef;
use super::state::Scene;
use crate::graph::NodeIndex;
use crate::{Color, DebugDraw, Error, Filter, Node, NodeId, NodeMut, Warning};

/// # Nodes
impl Scene {
    /// A scene with only a root.
    pub fn new() -> Self {
        Self::default()
    }

    /// The top node. It can be edited like any other, but not removed.
    #[inline]
    pub fn root(&self) -> NodeId {
        self.nodes.id(NodeIndex::ROOT)
    }

    /// The number of nodes, counting the root.
    pub fn node_count(&self) -> usize {
        self.nodes.node_count()
    }

    /// Whether the node is still in the scene.
    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        self.nodes.index_of(id).is_some()
    }

    /// Reads a node; `None` if the handle is stale.
    #[inline]
    pub fn node(&self, id: NodeId) -> Option<NodeRef<'_>> {
        self.nodes.index_of(id).map(|index| NodeRef { scene: self, index })
    }

    /// Edits a node. With a stale handle the edits do nothing.
    #[inline]
    pub fn node_mut(&mut self, id: NodeId) -> NodeMut<'_> {
        self.nodes.node_mut(id)
    }

    /// Finds a node by its [path](NodeRef::path). Without a leading `/` the path starts below
    /// the root: `"hero/sword"`.
    pub fn find(&self, path: &str) -> Option<NodeId> {
        self.nodes.find(NodeIndex::ROOT, path).map(|index| self.nodes.id(index))
    }

    /// Adds `node` as the newest child of `parent`.
    ///
    /// If `parent` is stale nothing is added, and the returned handle is stale too.
    #[inline]
    pub fn add(&mut self, parent: NodeId, node: Node) -> NodeId {
        self.nodes.add(parent, node)
    }

    /// Removes a node and its subtree. Returns false for the root or a stale handle.
    #[inline]
    pub fn remove(&mut self, id: NodeId) -> bool {
        self.nodes.remove(id)
    }

    /// Makes a node the newest child of `parent`. Its local transform stays as it is.
    ///
    /// Does nothing if either handle is stale.
    ///
    /// # Errors
    /// [`Error::Cycle`] if `parent` is the node itself or below it.
    pub fn reparent(&mut self, id: NodeId, parent: NodeId) -> Result<(), Error> {
        self.nodes.reparent(id, parent)
    }

    /// Takes the warnings that editing and drawing have given since the last call. The scene keeps
    /// at most 32. Those of its render textures follow its own.
    ///
    /// A window prints to standard error any warnings that the application does not take.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let mut warnings = self.nodes.take_warnings();
        for texture in &mut self.render_textures {
            let inner = texture.scene.take_warnings().into_iter();
            warnings.extend(inner.map(|it| Warning {
                node: format!("{}:{}", texture.image().name(), it.node),
                ..it
            }));
        }
        warnings
    }
}

/// # Light
impl Scene {
    /// The light that is everywhere. Whatever is lit is multiplied by this plus every
    /// [`Light`](crate::Light). It is white at first, which changes nothing.
    pub fn ambient(&self) -> Color {
        self.ambient
    }

    /// Sets the [`ambient`](Self::ambient) light. Its alpha multiplies it.
    pub fn set_ambient(&mut self, color: Color) {
        self.ambient = color;
    }
}

/// # Pixel art
impl Scene {
    /// How images are sampled where neither their drawable nor their atlas says. It is `Linear` at first.
    pub fn default_filter(&self) -> Filter {
        self.default_filter
    }

    /// Sets the [`default_filter`](Self::default_filter). Tile maps and bitmap fonts follow it, and other
    /// fonts do not. A change rewrites every vertex.
    pub fn set_default_filter(&mut self, filter: Filter) {
        if std::mem::replace(&mut self.default_filter, filter) != filter {
            self.nodes.mark_everything();
        }
    }
}

/// # Debugging
impl Scene {
    /// Draws lines, boxes, circles and text over the scene, for one frame.
    #[inline]
    pub fn debug(&mut self) -> &mut DebugDraw {
        self.debug.begin_edit();
        &mut self.debug
    }
}
