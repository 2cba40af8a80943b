//! What can go wrong: errors that stop an operation, and warnings that do not.

use std::fmt;
use std::path::PathBuf;

/// Why a file, an image or an edit was refused. The message is written for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system reported.
        cause: std::io::Error,
    },
    /// An image is damaged, too large or in an unsupported format.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Image {
        /// The image's file or name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A scene file breaks the format, or a scene cannot be written in it.
    #[error("{}: {place}: {cause}", path.display())]
    #[non_exhaustive]
    SceneFile {
        /// The scene file.
        path: PathBuf,
        /// A line and column, a key, or a node's path.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// Text that is not a colour.
    #[error("{text:?} is not a colour; write #rrggbb or #rrggbbaa")]
    #[non_exhaustive]
    Color {
        /// The text as given.
        text: String,
    },
    /// A node cannot become its own descendant. This also rules out moving the root.
    #[error("cannot move {node} under {parent}, which is in its own subtree")]
    #[non_exhaustive]
    Cycle {
        /// The path of the node to be moved.
        node: String,
        /// The path of the requested parent.
        parent: String,
    },
}

/// A problem with one node that did not stop the rest of the scene from drawing.
///
/// See [`Scene::take_warnings`](crate::Scene::take_warnings).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The node's path when the problem arose.
    pub node: String,
    /// What happened, and what was done instead.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.node, self.message)
    }
}
