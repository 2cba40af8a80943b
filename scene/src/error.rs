//! What can go wrong: errors that stop an operation, and warnings that do not.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a file, an image or an edit was refused.
///
/// The message is written for the user, and is complete by itself. If a file could not be read or
/// written, [`source`](std::error::Error::source) also gives the [`io::Error`], even when another
/// file named that one.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", printable(path.display()))]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system reported.
        #[source]
        cause: io::Error,
    },
    /// An image is damaged, too large or in an unsupported format.
    #[error("{}: {}", printable(name), printable_lines(cause))]
    #[non_exhaustive]
    Image {
        /// The image's file or name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// An atlas, font, emitter, map or shader is damaged, too large or unsupported.
    #[error("{}: {}", printable(name), printable_lines(cause))]
    #[non_exhaustive]
    Asset {
        /// The file, or the name that its bytes were given.
        name: String,
        /// What is wrong with it.
        cause: String,
        /// Read it through `std::error::Error::source`.
        #[doc(hidden)]
        source: Option<io::Error>,
    },
    /// Nothing has the name that was asked for.
    #[error("{} {name:?}{}", printable(what), nearest.as_ref().map(|name| format!("; did you mean {name:?}?")).unwrap_or_default())]
    #[non_exhaustive]
    NotFound {
        /// Where it was looked for, as the start of the message.
        what: String,
        /// The name as given.
        name: String,
        /// The most similar name that exists.
        nearest: Option<String>,
    },
    /// Points that do not make the mesh or the occluder that was asked for.
    #[error("{cause}")]
    #[non_exhaustive]
    Geometry {
        /// What is wrong with them.
        cause: String,
    },
    /// A tileset cannot be made, or a tile cannot be set.
    #[error("{}", printable(cause))]
    #[non_exhaustive]
    Tiles {
        /// Why not.
        cause: String,
    },
    /// A scene file breaks the format, or a scene cannot be written in it.
    #[error("{}: {}: {}", printable(path.display()), printable(place), printable_lines(cause))]
    #[non_exhaustive]
    SceneFile {
        /// The scene file.
        path: PathBuf,
        /// A line and column, a key, or a node's path.
        place: String,
        /// What is wrong there.
        cause: String,
        /// Read it through `std::error::Error::source`.
        #[doc(hidden)]
        source: Option<io::Error>,
    },
    /// Text that is not a colour.
    #[error("{text:?} is not a colour; write #rrggbb or #rrggbbaa")]
    #[non_exhaustive]
    Color {
        /// The text as given.
        text: String,
    },
    /// A string that [`Markup`](crate::Markup) cannot read.
    #[error("line {line}, column {column} of the markup: {}", printable(cause))]
    #[non_exhaustive]
    Markup {
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A node cannot become its own descendant. This also rules out moving the root.
    #[error(
        "cannot move {} under {}, which is in its own subtree",
        printable(node),
        printable(parent)
    )]
    #[non_exhaustive]
    Cycle {
        /// The path of the node to be moved.
        node: String,
        /// The path of the requested parent.
        parent: String,
    },
}

/// Prints the same message as `Display`, because `unwrap` and a failing `main` show this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error {
    pub(crate) fn tiles(cause: String) -> Self {
        Self::Tiles { cause }
    }

    pub(crate) fn asset(path: &Path, cause: impl ToString) -> Self {
        Self::Asset { name: path.display().to_string(), cause: cause.to_string(), source: None }
    }

    /// Adds the file's name to an error from a format's reader.
    pub(crate) fn format(path: &Path, error: hitofude_formats::Error) -> Self {
        match error {
            hitofude_formats::Error::Linked(cause, source) => {
                Self::Asset { name: path.display().to_string(), cause, source }
            }
            error => Self::asset(path, error),
        }
    }

    /// Splits the error into its message and its source, for an error that wraps it.
    pub(crate) fn into_parts(self) -> (String, Option<io::Error>) {
        let message = self.to_string();
        match self {
            Self::Io { cause, .. } => (message, Some(cause)),
            Self::Asset { source, .. } | Self::SceneFile { source, .. } => (message, source),
            _ => (message, None),
        }
    }

    /// Returns a [`NotFound`](Self::NotFound) that suggests the most similar of the `known` names.
    pub(crate) fn not_found<'a>(
        what: impl ToString,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        // Edit distance is quadratic in the length, so only the last 100 characters are compared.
        let folded =
            |name: &str| -> String { name.to_lowercase().chars().rev().take(100).collect() };
        let wanted = folded(name);
        let nearest = known.into_iter().min_by_key(|&known| {
            let folded = folded(known);
            // A name that lacks only its folder or its ending is nearer than any other.
            let is_part =
                folded.split(['/', '.']).any(|part| part == wanted) || folded.starts_with(&wanted);
            (!is_part, strsim::osa_distance(&wanted, &folded), known)
        });
        let (what, name) = (what.to_string(), name.to_owned());
        Self::NotFound { what, name, nearest: nearest.map(str::to_owned) }
    }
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
    /// Set if the only problem is that the node's fonts lack this character. The node is still drawn.
    pub missing_character: Option<char>,
    /// Whether the node is still drawn whole, as it is with a missing character or a material that has no effect.
    pub is_drawn: bool,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.node), printable_lines(&self.message))
    }
}

/// Escapes control characters, so that a name from a file cannot move a terminal's cursor or
/// change its colours.
pub fn printable(text: impl ToString) -> String {
    escaped(&text.to_string(), &[])
}

/// Like [`printable`], but keeps line breaks and tabs, for a message that quotes a shader.
fn printable_lines(text: &str) -> String {
    escaped(&text.replace("\r\n", "\n"), &['\n', '\t'])
}

fn escaped(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() && !kept.contains(&character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}
