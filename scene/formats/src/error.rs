//! The error that every reader returns.

/// What is wrong with a file. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It breaks its format, or a limit.
    #[error("{0}")]
    Damaged(String),
    /// It is well formed, but uses a format or a feature that is named here.
    #[error("{0}")]
    Unsupported(String),
}

/// Puts the place of a fault before its cause, so that nested places read from the outside in.
pub trait Context {
    fn at(self, place: impl FnOnce() -> String) -> Self;
}

impl<T> Context for Result<T, Error> {
    fn at(self, place: impl FnOnce() -> String) -> Self {
        self.map_err(|error| match error {
            Error::Damaged(cause) => Error::Damaged(format!("{}: {cause}", place())),
            Error::Unsupported(cause) => Error::Unsupported(format!("{}: {cause}", place())),
        })
    }
}
