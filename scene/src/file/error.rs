//! The errors of a scene file, which gain a place and then the file's name as they are passed up.

use std::path::Path;
use std::{fmt, io};

use crate::Error;

/// What is wrong with one key's value.
#[derive(Debug)]
pub(super) struct ValueError {
    message: String,
    /// Set if the value names a file that could not be read.
    source: Option<io::Error>,
}

impl ValueError {
    /// Puts the name of the enclosing key before the message.
    pub fn under(self, key: &str) -> Self {
        Self { message: format!("{key}: {}", self.message), ..self }
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<String> for ValueError {
    fn from(message: String) -> Self {
        Self { message, source: None }
    }
}

impl From<&str> for ValueError {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Error> for ValueError {
    fn from(error: Error) -> Self {
        let (message, source) = error.into_parts();
        Self { message, source }
    }
}

/// A [`ValueError`] and its place: a line and column, a key, or a node's path.
pub(super) struct LocatedError {
    pub place: String,
    pub cause: ValueError,
}

impl LocatedError {
    pub fn new(place: impl ToString, cause: impl Into<ValueError>) -> Self {
        Self { place: place.to_string(), cause: cause.into() }
    }

    /// Adds the scene file's name, which makes it the public error.
    pub fn in_file(self, path: &Path) -> Error {
        let ValueError { message, source } = self.cause;
        Error::SceneFile { path: path.to_owned(), place: self.place, cause: message, source }
    }
}
