//! The paths by which timelines and cameras name nodes.

use hitofude_formats::encoding::lossy_name;

use super::error::ValueError;
use crate::{Error, NodeId, Scene};

/// How many names deep a map may lie, for a layer whose name lost letters to be found.
const LOSSY_DEPTH: usize = 64;

/// Returns the node at `path`. If there is none, the error suggests the most similar path.
pub(super) fn find(scene: &Scene, path: &str) -> Result<NodeId, ValueError> {
    // A layer of a map that is not UTF-8 may have lost letters of its name.
    // The nodes above the map are named in the scene file, and are intact.
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    let lossy_from = |at| scene.find(&(path[..at].to_owned() + &lossy_name(&path[at..])?));
    scene.find(path).or_else(|| starts.take(LOSSY_DEPTH).find_map(lossy_from)).ok_or_else(|| {
        let paths: Vec<_> = scene.nodes.named_paths().take(1000).collect();
        Error::not_found("no node has the path", path, paths.iter().map(String::as_str)).into()
    })
}

/// Returns the path of `node` from the root, or `None` if the node was removed.
pub(super) fn path(scene: &Scene, node: NodeId) -> Option<String> {
    scene.node(node).map(|node| node.path_below_root())
}
