//! The paths by which timelines and cameras name nodes.

use hitofude_formats::encoding::lossy_name;

use super::error::ValueError;
use crate::{Error, NodeId, Scene};

/// Returns the node at `path`. If there is none, the error suggests the most similar path.
pub(super) fn find(scene: &Scene, path: &str) -> Result<NodeId, ValueError> {
    // A layer of a map that is not UTF-8 may have lost letters of its name.
    scene.find(path).or_else(|| scene.find(&lossy_name(path)?)).ok_or_else(|| {
        let paths: Vec<_> = scene.nodes.named_paths().take(1000).collect();
        Error::not_found("no node has the path", path, paths.iter().map(String::as_str)).into()
    })
}

/// Returns the path of `node` from the root, or `None` if the node was removed.
pub(super) fn path(scene: &Scene, node: NodeId) -> Option<String> {
    scene.node(node).map(|node| node.path_below_root())
}
