//! What can go wrong, in words for a player.

use crate::Fingerprint;
use crate::protocol::{CloseReason, VERSION};

/// Why a connection could not be made, or ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Text that is no join address, or names no known host.
    #[error("\"{text}\" is not a server's address: {cause}.")]
    Address {
        /// As it was given, made plain.
        text: String,
        /// What is wrong with it.
        cause: String,
    },
    /// Nothing answered.
    #[error("The server does not answer. Check the address, and that its UDP port is open.")]
    Unreachable,
    /// It went silent.
    #[error("The connection to the server was lost.")]
    Lost,
    /// Its certificate is not the one that was expected.
    #[error(
        "This is not the server that was expected: its fingerprint is {found}, not {expected}. \
         If its owner confirms the new one, join with #{found} after the address."
    )]
    FingerprintMismatch {
        /// From the address, or from an earlier visit.
        expected: Fingerprint,
        /// What it showed.
        found: Fingerprint,
    },
    /// One side closed the connection, and said why.
    #[error("{}", match .0 {
        CloseReason::Bye => "The connection was closed.".to_owned(),
        CloseReason::Full => "The server is full. Try again later.".to_owned(),
        CloseReason::Shutdown => "The server has shut down.".to_owned(),
        CloseReason::Replaced => "You have joined again from somewhere else.".to_owned(),
        CloseReason::Malformed => "The other side could not be understood.".to_owned(),
        CloseReason::Flooding => "The connection was closed for sending too much.".to_owned(),
        CloseReason::Stalled => "The connection was closed for falling too far behind.".to_owned(),
        CloseReason::Version(theirs) => format!(
            "The server runs another version of the game: its protocol is {theirs}, and yours is {VERSION}."
        ),
    })]
    Closed(CloseReason),
    /// QUIC or TLS failed.
    #[error("The connection failed: {0}.")]
    Transport(String),
}

impl Error {
    /// The cause may quote the other side.
    pub(crate) fn transport(cause: impl ToString) -> Self {
        Self::Transport(crate::protocol::sanitize(&cause.to_string(), 200))
    }
}
