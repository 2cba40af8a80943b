//! The error that every reader returns.

/// What is wrong with a file. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file breaks its format or exceeds a limit.
    #[error("{0}")]
    Damaged(String),
    /// The file is in another format, or uses a feature that is not supported.
    #[error("{0}")]
    Unsupported(String),
    /// Another file that this one needs could not be loaded.
    #[error("{0}")]
    Linked(String, #[source] Option<std::io::Error>),
}

/// Adds the place of an error to its message.
pub trait Context {
    /// Puts `place` before the message, so that nested places read from the outside in.
    fn at(self, place: impl FnOnce() -> String) -> Self;
}

impl<T> Context for Result<T, Error> {
    fn at(mut self, place: impl FnOnce() -> String) -> Self {
        if let Err(Error::Damaged(cause) | Error::Unsupported(cause) | Error::Linked(cause, _)) =
            &mut self
        {
            *cause = format!("{}: {cause}", place());
        }
        self
    }
}
